"""Rules evaluated on many scenes at once. numpy only combines the features that clingo derived."""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, assert_never

import numpy as np

from kb.core.scenes import Scene
from kb.core.text import counted
from kb.rules.english import english
from kb.rules.features import MISSING, Bools, FeatureTable, Numbers, compute_features
from kb.rules.forms import (
    SCENE,
    Alike,
    Amount,
    Compare,
    Count,
    Every,
    Extreme,
    Fact,
    Feature,
    Has,
    Join,
    Kind,
    Known,
    OneOf,
    Rule,
    Shares,
    Test,
    Versus,
    features_of,
    kinds_of,
)
from kb.world.domain import Domain

_OPS: dict[str, Callable[[Any, Any], Bools]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<=": operator.le,
    "even": lambda count, _: count % 2 == 0,
    "odd": lambda count, _: count % 2 == 1,
}


class Judge:
    def __init__(self, table: FeatureTable) -> None:
        self.table = table
        self.present = lru_cache(maxsize=None)(table.present)
        self.passes = lru_cache(maxsize=1024)(self._passes)

    @staticmethod
    def of(domain: Domain, scenes: Sequence[Scene], *rules: Rule) -> "Judge":
        """A judge with just the features that these rules need."""
        return Judge(FeatureTable(scenes, compute_features(domain, scenes, kinds_of(*rules), features_of(*rules))))

    def _values(self, kind: Kind, feature: Feature) -> Numbers:
        return self.table.values(kind.term, feature.term)

    def amounts(self, kind: Kind, feature: Feature) -> Numbers:
        values = self._values(kind, feature)
        return np.where(values == MISSING, 0, values)

    def _passes(self, kind: Kind, test: Test) -> Bools:
        """By slot and scene: is there a thing, and does it pass?"""
        passed: Any
        match test:
            case Has(feature, negated):
                passed = self.table.has(kind.term, feature.term) ^ negated
            case Amount(feature, op, number):
                passed = _OPS[op](self.amounts(kind, feature), number)
            case Versus(feature, op, other):
                passed = _OPS[op](self.amounts(kind, feature), self.amounts(kind, other))
            case Shares(feature, differing, negated):
                values = self._values(kind, feature)
                pairs = (values[:, None] == values) & (values != MISSING) & ~np.eye(len(values), dtype=bool)[..., None]
                if differing:
                    others = self._values(kind, differing)
                    pairs &= (others[:, None] != others) & (others != MISSING) & (others[:, None] != MISSING)
                passed = pairs.any(axis=1) ^ negated
            case Extreme(feature, greatest, negated):
                values = self._values(kind, feature)
                signed = np.where(values == MISSING, MISSING, values if greatest else -values)
                passed = ((signed == signed.max(axis=0)) & (values != MISSING)) ^ negated
            case _:
                assert_never(test)
        return np.asarray(passed & self.present(kind.term))

    def passing(self, kind: Kind, tests: Sequence[Test]) -> Bools:
        passed = self.present(kind.term)
        for test in tests:
            passed = passed & self.passes(kind, test)
        return passed

    def count(self, kind: Kind, tests: Sequence[Test]) -> Numbers:
        return np.asarray(self.passing(kind, tests).sum(axis=0, dtype=np.int32))

    def holds(self, rule: Rule) -> Bools:
        """One truth value a scene."""
        truth: Any
        match rule:
            case Count(kind, tests, op, number):
                truth = _OPS[op](self.count(kind, tests), number)
            case Every(kind, given, tests, negated):
                truth = (self.count(kind, given) == self.count(kind, given + tests)) ^ negated
            case Compare(kind, tests, op, others):
                truth = _OPS[op](self.count(kind, tests), self.count(kind, others))
            case Alike(kind, tests, feature, within, negated):
                values = self._values(kind, feature).astype(np.int64)
                counts = self.passing(kind, tests) & (values != MISSING)
                spread = values.max(axis=0, where=counts, initial=MISSING) - values.min(0, where=counts, initial=2**31)
                truth = (spread <= within) ^ negated
            case Fact(test):
                truth = self.passes(SCENE, test)[0]
            case OneOf(states):
                wanted = set(map(frozenset, states))
                truth = [scene.state in wanted for scene in self.table.scenes]
            case Known(_, _, meaning, negated):
                truth = self.holds(meaning) ^ negated
            case Join(left, op, right):
                truth = (operator.and_ if op == "and" else operator.or_)(self.holds(left), self.holds(right))
            case _:
                assert_never(rule)
        return np.asarray(truth, dtype=bool)

    def reasons(self, rule: Rule, scene: int = 0) -> list[str]:
        """Why a scene is judged so: each clause's verdict, with the counts behind it."""
        match rule:
            case Join(left, _, right):
                return self.reasons(left, scene) + self.reasons(right, scene)
            case Count(kind, tests) | Compare(kind, tests):
                sides = [tests, rule.others] if isinstance(rule, Compare) else [tests]
                detail = f" (I count {' against '.join(str(self.count(kind, side)[scene]) for side in sides)})"
            case Every(kind, given, tests):
                failing = int(self.count(kind, given)[scene] - self.count(kind, given + tests)[scene])
                detail = f" ({counted(failing, 'exception')})"
            case _:
                detail = ""
        verdict = f"It is {'true' if self.holds(rule)[scene] else 'false'} that {english(rule)}{detail}."
        return [verdict, *(self.reasons(rule.meaning, scene) if isinstance(rule, Known) else [])]
