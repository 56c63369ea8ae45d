"""Scenes made to order: one in which some atoms hold and others do not, as like a given scene as comes easily."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kb.core.scenes import Scene
from kb.core.terms import Term
from kb.solver.running import Atoms
from kb.solver.steering import SteeredSolver


@dataclass(frozen=True)
class SceneSpace:
    program: str  # it has an answer set for each scene
    choices: Sequence[Term]  # the atoms that it is free to choose
    choices_of: Callable[[Scene], Atoms]
    scene_of: Callable[[Atoms], Scene]  # from the atoms that it shows


class SceneSearch:
    def __init__(self, space: SceneSpace, definitions: str, goals: Sequence[Term], conflicts: int, rules: int | None):
        """`definitions` derive the goals from a scene. The limits are in steps, so any machine finds the same."""
        self._space = space
        self._solver = SteeredSolver(f"{space.program}\n{definitions}", space.choices, goals, conflicts, rules)

    def find(self, keep: Iterable[Term], avoid: Iterable[Term], like: Scene | None = None) -> Scene | None:
        """With nothing to be like, the scene is small. None if there is none, or it is too hard to find."""
        found = self._solver.solve(keep, avoid, self._space.choices_of(like) if like else frozenset())
        return None if found is None else self._space.scene_of(found)
