"""Which rules a word might mean, and how likely each is before any answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import numpy as np
from msgspec.structs import astuple

from chatbot.learners.rules.bits import Floats
from kb.core.terms import parts
from kb.rules.clauses import Alike, Compare, Count, Every, Fact
from kb.rules.forms import Rule
from kb.rules.names import SCENE, Feature, Kind
from kb.rules.pool import Pool
from kb.rules.tests import Amount, Has, Test

LENGTHS = (0.04, 0.47, 0.42, 0.07)  # the chance that a clause has 0, 1, 2 or 3 tests
JOINED = 0.05  # the chance of two clauses
CONNECTIVES = {"and": 0.7, "or": 0.3}
ALIKE, COMPARED = 0.02, 0.025  # the chance of "all the same" and of one count against another
LARGEST_AMOUNT = 12


@dataclass(frozen=True)
class Quantifier:
    name: str
    op: Literal["=", ">=", "<=", "even", "odd", "every", "not every", "if"]
    number: int
    weight: float

    def rule(self, kind: Kind, tests: tuple[Test, ...]) -> Rule:
        match self.op:
            case "every" | "not every":
                return Every(kind, (), tests, self.op == "not every")
            case "if":
                return Every(kind, tests[:1], tests[1:])
            case op:
                return Count(kind, tests, op, self.number)


QUANTIFIERS = (
    Quantifier("some", ">=", 1, 22),
    Quantifier("none", "=", 0, 22),
    Quantifier("every", "every", 0, 22),
    Quantifier("every", "not every", 0, 0.4),
    Quantifier("every", "if", 0, 12),
    Quantifier("even", "even", 0, 0.8),
    Quantifier("odd", "odd", 0, 0.5),
    *(Quantifier("exactly", "=", n, w) for n, w in enumerate((12, 11, 2.5, 1.2, 0.5, 0.2, 0.1, 0.05), 1)),
    *(Quantifier("atLeast", ">=", n, w) for n, w in enumerate((7, 2, 1.2, 0.5, 0.3, 0.1, 0.1), 2)),
    *(Quantifier("atMost", "<=", n, w) for n, w in enumerate((1.8, 1.5, 0.9, 0.5, 0.3, 0.2, 0.1), 1)),
)


@dataclass(frozen=True)
class Tests:
    """The tests of one kind of thing. Number 0 is no test at all."""

    kind: Kind
    weight: float
    tests: list[Test]
    alone: Floats  # each test's chance as a clause's only one
    together: Floats  # and as one of several

    def at(self, numbers: Iterator[int] | list[int]) -> tuple[Test, ...]:
        return tuple(self.tests[number - 1] for number in numbers if number)


class Grammar:
    def __init__(self, pool: Pool) -> None:
        self._pool, vocabulary = pool, pool.vocabulary
        total = sum(vocabulary.kinds.values())
        everything = [self._tests(kind, weight / total) for kind, weight in vocabulary.kinds.items()]
        self.kinds = [tests for tests in everything if tests.kind != SCENE]
        # A domain's weight for "some" replaces that of the first quantifier of that name, and scales the others.
        usual = {quantifier.name: quantifier.weight for quantifier in reversed(QUANTIFIERS)}
        weights = [q.weight * vocabulary.quantifiers.get(q.name, usual[q.name]) / usual[q.name] for q in QUANTIFIERS]
        self.quantifier_chances = np.array(weights) / sum(weights)
        self.others = [pair for tests in everything for pair in self._other_clauses(tests)]

    def _amounts(self, kind: Kind, feature: Feature) -> list[int]:
        judge = self._pool.judge
        seen, counts = np.unique(judge.amounts(kind, feature)[judge.present(kind)], return_counts=True)
        return sorted(int(amount) for amount in seen[np.argsort(-counts, kind="stable")[:LARGEST_AMOUNT]])

    def _tests(self, kind: Kind, weight: float) -> Tests:
        """A group's weight goes mostly to tests that tell things apart, and to small numbers."""
        judge, vocabulary = self._pool.judge, self._pool.vocabulary
        things = max(int(judge.present(kind).sum()), 1)
        kept, totals = [], defaultdict[str, float](float)
        for test, group, share in vocabulary.tests(kind, lambda feature: self._amounts(kind, feature)):
            rate = np.count_nonzero(judge.passes(kind, test)) / things
            if 0 < rate < 1:
                appeal = (rate * (1 - rate)) ** 0.3 / (1 + (test.number / 5) ** 4 if isinstance(test, Amount) else 1)
                kept.append((test, group, share * appeal))
                totals[group] += appeal
        alone = np.array([0, *(share / totals[group] for _, group, share in kept)], dtype=float)
        together = alone * [0, *(vocabulary.qualifiers.get(parts(test.feature.term)[0], 1) for test, _, _ in kept)]
        return Tests(
            kind, weight, [test for test, _, _ in kept], alone / (alone.sum() or 1), together / (together.sum() or 1)
        )

    def _other_clauses(self, tests: Tests) -> Iterator[tuple[Rule, float]]:
        """The clauses that are not a single count."""
        kind, chance = tests.kind, dict(zip(tests.tests, tests.alone[1:], strict=True))
        if kind == SCENE:
            yield from ((Fact(test), tests.weight * share) for test, share in chance.items())
            return
        likeliest = sorted(chance, key=lambda test: -chance[test])
        yield from self._comparisons(tests, {test: chance[test] for test in likeliest[:90]})
        compared = [d for d in self._pool.vocabulary.compared if d.kind == kind]
        numbers = {d.feature.term for d in self._pool.vocabulary.numbers}
        filters: list[tuple[tuple[Test, ...], float]] = [((), 0.9), *(((t,), 0.2 * chance[t]) for t in likeliest[:12])]
        for d in compared:
            share = tests.weight * ALIKE * d.weight / sum(each.weight for each in compared)
            for within, nearness in ((0, 1), (1, 0.5), (2, 0.25), (3, 0.1))[: 4 if d.feature.term in numbers else 1]:
                for given, part in filters:
                    yield Alike(kind, given, d.feature, within), share * nearness * part
                    yield Alike(kind, given, d.feature, within, negated=True), share * nearness * part * 0.15

    def _comparisons(self, tests: Tests, chance: dict[Test, float]) -> Iterator[tuple[Rule, float]]:
        """Counts are mostly compared between tests of one shape, such as two colours, or a test and its opposite."""

        def shape(test: Test) -> tuple[object, ...]:
            return type(test), parts(test.feature.term)[0], *astuple(test)[1:]

        pairs = {(a, b): chance[a] * chance[b] / 4 for a, b in permutations(list(chance)[:7], 2)}
        pairs |= {(a, b): chance[a] * chance[b] for a, b in permutations(chance, 2) if shape(a) == shape(b)}
        for test in [test for test in chance if isinstance(test, Has) and not test.negated][:8]:
            opposite = Has(test.feature, negated=True)
            pairs |= {(test, opposite): chance[test] ** 2 / 2, (opposite, test): chance[test] ** 2 / 8}
        total = sum(pairs.values())
        for a, b in sorted(pairs, key=lambda pair: -pairs[pair])[:180]:
            share = tests.weight * COMPARED * pairs[a, b] / total
            yield Compare(tests.kind, (a,), ">", (b,)), share * 0.55
            yield Compare(tests.kind, (a,), "=", (b,)), share * 0.3
            yield Compare(tests.kind, (a,), ">=", (b,)), share * 0.15


def plausibility(rates: Floats) -> Floats:
    """People seldom coin a word for what is nearly always or never so."""
    return np.minimum(1, np.minimum(rates / 0.04, (1 - rates) / 0.08)) ** 0.8
