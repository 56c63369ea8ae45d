"""One way in to the domains whose plans are sheets."""

from pathlib import Path

from kb.core.errors import InputError
from kb.core.progress import Progress
from kb.domains.rota.making import make_rota
from kb.domains.rota.ward import Ward
from kb.domains.seating.domain import Seating
from kb.rules.concepts import Concept
from kb.rules.filling import Made
from kb.world.domain import Domain


def make_sheet(
    domain: Domain,
    concept: Concept,
    start: Path | None,
    keep: Path | None,
    target: Path,
    seconds: float,
    progress: Progress,
) -> Made:
    """With `start`, that sheet is mended."""
    if isinstance(domain, Ward):
        return make_rota(domain, concept, start, keep, target, seconds, progress)
    if isinstance(domain, Seating):
        return domain.make_plan(concept, start, keep, target, seconds, progress)
    raise InputError("Only wards and seating plans are written as sheets. For moves, give --from and no --out.")
