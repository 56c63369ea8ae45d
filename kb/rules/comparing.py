"""How meanings relate. The solver looks through every scene up to some size for one that tells them apart."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kb.core.progress import Progress, quietly
from kb.core.records import Line, Record
from kb.core.scenes import Scene
from kb.core.terms import Term
from kb.rules.features import Bools
from kb.rules.forms import Rule, parts_of
from kb.solver.deciding import Decider
from kb.solver.running import Atoms

SECONDS = 60.0
_SHARE = 3  # one question may take this fraction of the time that is left

Relation = Literal["same", "narrower", "broader", "overlap", "exclude", "unknown"]


@dataclass(frozen=True)
class Arena:
    """The scenes to look among."""

    program: str  # it has an answer set for each, and derives each rule's head where the rule holds
    heads: dict[Rule, Term]
    scene_of: Callable[[Atoms], Scene]
    extent: str  # such as "every scene of up to 8 blocks"
    bounds: Sequence[Term] = ()  # avoiding one keeps a scene small, and the first smallest
    follows: Callable[[Sequence[Rule], Rule], bool] = lambda rules, rule: rule in rules  # without any search


class Difference(Record, frozen=True):
    """A rule of one meaning, and a scene that breaks it though the other meaning accepts it."""

    rule: Rule
    scene: Scene


class Comparison(Record, frozen=True):
    relation: Relation  # of the first to the second
    only_first: tuple[Difference, ...]
    only_second: tuple[Difference, ...]
    extent: Line
    undecided: tuple[Rule, ...] = ()  # of which time ran out


class Comparer:
    def __init__(self, arena: Arena, seconds: float = SECONDS, progress: Progress = quietly) -> None:
        self.arena, self._deadline = arena, time.monotonic() + seconds
        self._decider = Decider(arena.program, [*arena.heads.values(), *arena.bounds], progress)

    def find(self, keep: Sequence[Rule], breaking: Sequence[Rule] = (), small: bool = False) -> Scene | bool:
        """A scene; or False if there is none, and True if time ran out, so that there may be one."""
        if any(self.arena.follows(keep, rule) for rule in breaking):
            return False
        kept, broken = ([self.arena.heads[rule] for rule in rules] for rules in (keep, breaking))
        if (seconds := (self._deadline - time.monotonic()) / _SHARE) <= 0:
            return True
        found = self._decider.solve(kept, broken, seconds)
        if found.atoms is None:
            return not found.finished
        smaller = (self._decider.solve(kept, [*broken, bound], seconds).atoms for bound in self.arena.bounds if small)
        return self.arena.scene_of(next((atoms for atoms in smaller if atoms is not None), found.atoms))

    def _lacked(self, demanded: Sequence[Rule], other: Sequence[Rule]) -> tuple[list[Difference], list[Rule]]:
        found = [(rule, self.find(other, [rule], small=True)) for rule in demanded]
        differences = [Difference(rule, scene) for rule, scene in found if isinstance(scene, Scene)]
        return differences, [rule for rule, scene in found if scene is True]

    def compare(self, first: Rule, second: Rule) -> Comparison:
        ones, others = parts_of(first, "and"), parts_of(second, "and")
        (only_first, unsure_first), (only_second, unsure_second) = (
            self._lacked(ones, others),
            self._lacked(others, ones),
        )
        relation: Relation
        if (unsure_first and not only_first) or (unsure_second and not only_second):
            relation = "unknown"
        elif only_first and only_second:
            both = self.find([*ones, *others])
            relation = "unknown" if both is True else "overlap" if both else "exclude"
        else:
            relation = "narrower" if only_first else "broader" if only_second else "same"
        undecided = (*unsure_first, *unsure_second)
        return Comparison(relation, tuple(only_first), tuple(only_second), self.arena.extent, undecided)

    def inclusions(self, meanings: Sequence[Rule], progress: Progress = quietly) -> tuple[Bools, int]:
        """By pair: whether all that fits the one fits the other. Also how many pairs time left undecided."""
        words = [parts_of(meaning, "and") for meaning in meanings]
        parts = list(dict.fromkeys(part for word in words for part in word))
        uses = np.array([[part in word for part in parts] for word in map(set, words)], bool)
        implied, refuted, unsure = uses.copy(), np.zeros_like(uses), np.zeros_like(uses)
        for at, word in enumerate(words):
            progress("Comparing", at / len(words))
            while len(open_parts := np.flatnonzero(~(implied[at] | refuted[at] | unsure[at]))):
                part = int(open_parts[0])
                if isinstance(found := self.find(word, [parts[part]]), Scene):
                    # Any scene that is found speaks for every word at once.
                    broken = np.array([self.arena.heads[each] not in self._decider.held for each in parts])
                    refuted[~(uses & broken).any(axis=1)] |= broken
                elif found:
                    unsure[at, part] = True
                else:
                    implied[at, part] = True
                    implied[at] |= implied[~(uses & ~implied[at]).any(axis=1)].any(axis=0)
        demands = uses.T.astype(np.float32)
        within, apart = ~implied @ demands == 0, refuted @ demands > 0
        return within, int((~within & ~apart).sum())
