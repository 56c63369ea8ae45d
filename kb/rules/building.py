"""Using a concept: judging scenes by it, and planning the way to a scene that fits it."""

from collections.abc import Callable, Iterable, Sequence

from kb.core.errors import NoPlanError
from kb.core.progress import Progress, quietly
from kb.core.scenes import Scene, State
from kb.core.terms import Term, as_facts
from kb.rules.asp import PREFIX, program
from kb.rules.clauses import OneOf
from kb.rules.concepts import Concept
from kb.rules.forms import Rule
from kb.rules.judge import Judge
from kb.rules.names import features_of
from kb.rules.reasons import Explanation, explanation
from kb.solver.running import Machine, showing
from kb.world.domain import Domain
from kb.world.physics import Physics
from kb.world.planning import Nearest, Plan, barred, nearest, plan

_BATCH = 2048
_EXAMPLES, _DOUBTS = 10, 5  # the most that are looked at, and said


def classify(domain: Domain, concept: Concept, scenes: Sequence[Scene]) -> list[bool]:
    concept.require_fit(domain)
    rule, batches = concept.meaning, (scenes[start : start + _BATCH] for start in range(0, len(scenes), _BATCH))
    return [bool(verdict) for batch in batches for verdict in Judge.of(domain, batch, rule).holds(rule)]


def explain(domain: Domain, concept: Concept, scene: Scene) -> Explanation:
    concept.require_fit(domain)
    return explanation(domain, concept.meaning, scene)


def doubts_about(domain: Domain, concept: Concept, scenes: Sequence[Scene]) -> list[str]:
    """Each thing that may make a verdict mislead, with the first scene that has it."""
    features, found = features_of(concept.meaning), dict[str, int]()
    for number, scene in enumerate(scenes, 1):
        for doubt in domain.doubts(scene, features, concept.instances[:_EXAMPLES]):
            found.setdefault(doubt, number)
    return [f'scene {number}, for "{concept.word}": {doubt}.' for doubt, number in found.items()][:_DOUBTS]


def _nearest_fit(
    domain: Domain, rule: Rule, scene: Scene, progress: Progress, shunned: Iterable[Term]
) -> Nearest | None:
    if Judge.of(domain, [scene], rule).holds(rule)[0]:
        return Nearest(scene.state, 0)
    condition = f"{program(domain, [(f'{PREFIX}fits', rule)])}\n:- not {PREFIX}fits."
    return nearest(domain, scene, condition + "".join(f" :- {fluent}." for fluent in sorted(shunned)), progress)


def fitting_state(domain: Domain, rule: Rule, scene: Scene) -> State | None:
    """An arrangement of the scene's things in which the rule holds, near the present one."""
    found = _nearest_fit(domain, rule, scene, quietly, ())
    return found.state if found else None


def build(physics: Physics, state: State, concept: Concept, progress: Progress = quietly) -> Plan:
    """Moves to the nearest scene that fits. The plan is shortest only if no scene that fits can be nearer."""
    domain, scene = physics.domain, Scene(physics.fixed, state)
    concept.require_fit(domain)
    never = barred(domain, scene)
    if target := _nearest_fit(domain, concept.meaning, scene, progress, never):
        moves = plan(physics, state, target.state, progress).moves
        return Plan(moves, len(moves) <= target.fewest_moves)
    if never and fitting_state(domain, concept.meaning, scene):
        raise NoPlanError(f'The rules forbid a move on every way to "{concept.word}".')
    why = "its examples need other things" if isinstance(concept.meaning, OneOf) else f"it means that {concept.text}"
    raise NoPlanError(f'No arrangement of what is here is "{concept.word}": {why}.')


def verdicts(domain: Domain, fixed: frozenset[Term], rule: Rule) -> Callable[[State], bool]:
    """A quick judge of one arrangement after another."""
    machine = Machine(f"{program(domain, [('holds', rule)])}\n{as_facts(fixed)}{showing('holds/0')}")
    return lambda state: bool(machine.solve(state)[0])
