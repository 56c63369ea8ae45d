"""Rules evaluated on many scenes at once. numpy only combines the features that clingo derived."""

import operator
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any, Protocol

import numpy as np

from kb.core.arrays import Bools, Ints
from kb.core.scenes import Scene
from kb.core.terms import natural_order
from kb.rules.features import MISSING, FeatureTable, Numbers, compute_features
from kb.rules.names import Feature, Kind, Pairing, Thing, features_of
from kb.world.theory import Theory

OPS: dict[str, Callable[[Any, Any], Bools]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
    "even": lambda count, _: count % 2 == 0,
    "odd": lambda count, _: count % 2 == 1,
    "multiple": lambda count, number: count % max(number, 1) == 0,
}


class Passable(Protocol):
    def passes(self, judge: "Judge", kind: Kind) -> Bools: ...


class Judgeable(Protocol):
    def kinds(self) -> set[str]: ...

    def holds(self, judge: "Judge") -> Bools: ...


class Judge:
    """Its arrays have a row for each slot (the first thing, the second, ...) and a column for each scene."""

    def __init__(self, table: FeatureTable) -> None:
        self.table = table
        self._passed: dict[tuple[Kind, Passable], Bools] = {}
        self._spreads: dict[tuple[Kind, tuple[Passable, ...], Feature], Ints] = {}

    @staticmethod
    def of(domain: Theory, scenes: Sequence[Scene], *rules: Judgeable) -> "Judge":
        """A judge with just the features that these rules need."""
        kinds = {kind for rule in rules for kind in rule.kinds()}
        return Judge(FeatureTable(scenes, compute_features(domain, scenes, kinds, features_of(*rules))))

    def present(self, kind: Kind) -> Bools:
        return self.table.present(kind.term)

    def values(self, kind: Kind, feature: Feature) -> Numbers:
        return self.table.values(kind.term, feature.term)

    def amounts(self, kind: Kind, feature: Feature) -> Numbers:
        """A missing number is 0."""
        return self.table.amounts(kind.term, feature.term)

    def pairs(self, kind: Kind, pairing: Pairing | None) -> Bools:
        """By the thing's slot, its partner's slot and the scene. With no pairing, any other thing is a partner."""
        return self.table.pairs(kind.term, pairing and pairing.term)

    def passes(self, kind: Kind, test: Passable) -> Bools:
        """Is there a thing, and does it pass?"""
        if (passed := self._passed.get((kind, test))) is None:
            passed = self._passed[kind, test] = test.passes(self, kind) & self.present(kind)
        return passed

    def passing(self, kind: Kind, tests: Sequence[Passable]) -> Bools:
        passed = self.present(kind)
        for test in tests:
            passed = passed & self.passes(kind, test)
        return passed

    def count(self, kind: Kind, tests: Sequence[Passable]) -> Numbers:
        return np.asarray(self.passing(kind, tests).sum(axis=0, dtype=np.int32))

    def spread(self, kind: Kind, tests: tuple[Passable, ...], feature: Feature) -> Ints:
        """By scene: the greatest value less the least, among the things that pass. With none, it is below 0."""
        if (spread := self._spreads.get((kind, tests, feature))) is None:
            values = self.values(kind, feature).astype(np.int64)
            counted = self.passing(kind, tests) & (values != MISSING)
            spread = np.where(counted, values, MISSING).max(axis=0) - np.where(counted, values, 2**31).min(axis=0)
            self._spreads[kind, tests, feature] = spread
        return spread

    def names(self, kind: Kind, marked: Bools, scene: int) -> list[Thing]:
        """The things in the marked slots of one scene."""
        terms = compress(self.table.things(kind.term, scene), marked[:, scene])
        return [Thing(kind, each) for each in sorted(terms, key=natural_order)]

    def holds(self, rule: Judgeable) -> Bools:
        """One truth value a scene."""
        return rule.holds(self)
