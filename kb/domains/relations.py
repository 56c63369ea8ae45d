"""Words as a tree of broader, narrower and the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kb.core.progress import Progress, quietly
from kb.core.text import counted
from kb.domains.arenas import comparer_for
from kb.rules.comparing import SECONDS
from kb.rules.concepts import Concept
from kb.world.domain import Domain


@dataclass(frozen=True)
class Relations:
    """Words are given by their places in `concepts`."""

    concepts: Sequence[Concept]
    groups: list[list[int]]  # of words that mean the same, in the order of their labels
    broader: list[list[int]]  # by group: the groups directly above it
    extent: str
    undecided: int  # pairs

    def _branch(self, group: int, lead: str, indent: str, seen: set[int]) -> Iterator[str]:
        below = [at for at, above in enumerate(self.broader) if group in above]
        again = " (as above)" if group in seen and below else ""
        yield f"{lead}{' = '.join(self.concepts[at].label for at in self.groups[group])}{again}"
        seen.add(group)
        for at in [] if again else below:
            marks = ("└─ ", "   ") if at == below[-1] else ("├─ ", "│  ")
            yield from self._branch(at, indent + marks[0], indent + marks[1], seen)

    def tree(self) -> list[str]:
        """Each word stands under every word that is directly broader."""
        seen: set[int] = set()
        return [line for at, above in enumerate(self.broader) if not above for line in self._branch(at, "", "", seen)]

    @property
    def caveat(self) -> str:
        late = (
            f" Time ran out for {counted(self.undecided, 'pair')}, which may be related too." if self.undecided else ""
        )
        return f"I looked at {self.extent}.{late}"


def relations(
    domain: Domain, concepts: Sequence[Concept], seconds: float = SECONDS, progress: Progress = quietly
) -> Relations:
    comparer = comparer_for(domain, concepts, seconds, progress)
    within, undecided = comparer.inclusions([concept.meaning for concept in concepts], progress)
    by_first: dict[int, list[int]] = {}
    for at in sorted(range(len(concepts)), key=lambda at: concepts[at].label):
        by_first.setdefault(int((within[at] & within[:, at]).argmax()), []).append(at)
    firsts = list(by_first)
    strictly = within[np.ix_(firsts, firsts)] & ~within[np.ix_(firsts, firsts)].T
    directly = strictly & (strictly.astype(np.float32) @ strictly.astype(np.float32) == 0)
    broader = [np.flatnonzero(row).tolist() for row in directly]
    return Relations(concepts, list(by_first.values()), broader, comparer.arena.extent, undecided)
