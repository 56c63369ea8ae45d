"""Clauses that count the things which pass up to three tests, evaluated a hundred thousand at a time.

A clause's number packs its shape and its tests. Test 0 is no test at all. Nothing outside this file unpacks one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from chatbot.learners.rules.whole_words.grammar.menus import KindMenu, SingleTest
from chatbot.learners.rules.whole_words.grammar.source import ClauseSource, Marker, Pieces, Priors
from chatbot.learners.rules.whole_words.settings import Quantifier, Settings
from kb.core.arrays import Bools, Floats, Ints, largest
from kb.rules.clauses import Count, Every
from kb.rules.forms import Join
from kb.rules.judge import OPS, Judge
from kb.rules.names import Kind, features_of
from kb.rules.pair_tests import PairTest
from kb.rules.rule import Rule
from kb.rules.tests import Either, Test
from kb.rules.wording import BOUNDS

_TEST_BITS = 12
_LANE = 16  # things to a machine integer
_CELLS = 2**18  # evaluated at a time, which stays within the processor's cache
_PLAIN = ("some", "none", "every")


class Body(IntEnum):
    ALL = 0  # a, b and c
    RESTRICTED = 1  # of the things that pass a: b and c
    EITHER = 2  # a or b; and c, which for "every" restricts the things


@dataclass(frozen=True)
class Shape:
    quantifier: Quantifier
    body: Body
    chance: float
    part_chance: float


class Fields(NamedTuple):
    shape: Ints
    a: Ints
    b: Ints
    c: Ints


def _unpacked(clauses: Ints) -> Fields:
    return Fields(clauses >> 3 * _TEST_BITS, *(clauses >> at * _TEST_BITS & 2**_TEST_BITS - 1 for at in (2, 1, 0)))


def _packed(shape: Ints | int, a: Ints | int, b: Ints | int, c: Ints | int) -> Ints:
    return np.asarray(((np.int64(0) + shape << _TEST_BITS | a) << _TEST_BITS | b) << _TEST_BITS | c, np.int64).ravel()


def _shapes(domain_weights: dict[str, float], settings: Settings) -> list[Shape]:
    """A domain's weight for "some" replaces that of the first quantifier of that name, and scales the others."""
    usual = {quantifier.name: quantifier.weight for quantifier in reversed(settings.quantifiers)}
    found = []
    for quantifier in settings.quantifiers:
        bodies = {Body.ALL: 1.0, Body.EITHER: settings.either_with_counts}
        if quantifier.op == "every":
            bodies |= {Body.RESTRICTED: settings.restricted, Body.EITHER: settings.either_with_every}
        scale = domain_weights.get(quantifier.name, usual[quantifier.name]) / usual[quantifier.name]
        as_part = (quantifier.weight * scale) ** settings.part_flattening * quantifier.weight ** (
            1 - settings.part_flattening
        )
        found += [
            (quantifier, body, quantifier.weight * scale * share, as_part * share) for body, share in bodies.items()
        ]
    total, part_total = sum(each[2] for each in found), sum(each[3] for each in found)
    return [Shape(quantifier, body, chance / total, part / part_total) for quantifier, body, chance, part in found]


def _said(shape: Shape, kind: Kind) -> str:
    """The words that a clause of this shape has beside its tests."""
    name, op, number, _, upper = shape.quantifier
    bound = f"between {number} and {upper}" if upper else f"{BOUNDS[op]} {number}" if op in BOUNDS else op
    return f"{op if name == 'every' else name if name in _PLAIN else f'number {bound}'} {kind.one}"


class Counts(ClauseSource):
    def __init__(self, menu: KindMenu, quantifier_weights: dict[str, float], settings: Settings) -> None:
        self._menu, self._settings = menu, settings
        self._shapes = _shapes(quantifier_weights, settings)
        self._bodies = np.array([shape.body for shape in self._shapes])
        self._alone, self._together = np.append(1.0, menu.alone), np.append(1.0, menu.together)
        self._universal = np.array([shape.quantifier.op == "every" for shape in self._shapes])
        self._vacuous = np.append(False, menu.vacuous)
        self._groups = np.append(-1, menu.groups)
        self._group_chances = np.append(1.0, np.bincount(menu.groups, menu.alone)[menu.groups])
        self._by_shape_and_length = Priors(
            menu.weight * np.outer([each.chance for each in self._shapes], settings.lengths),
            menu.part_weight * np.outer([each.part_chance for each in self._shapes], settings.part_lengths),
        )
        self._can_join, self._can_offer = self._useful_pairs()
        self.listed = self._list()
        self._tests_said = Pieces(lambda: ((test.english(menu.kind), features_of(test)) for test in menu.tests))
        self._shapes_said = Pieces(lambda: ((_said(shape, menu.kind), set()) for shape in self._shapes))

    def _useful_pairs(self) -> tuple[Bools, Bools]:
        """Which two tests are worth an "and", and which an "or". Neither is, if one implies the other."""
        passed = self._menu.passed.astype(np.float32)
        both, passes, things = passed @ passed.T, passed.sum(axis=1), max(passed.shape[1], 1)
        by_chance = np.outer(passes, passes) / things
        implies = (both == passes[:, None]) & (passes[:, None] - by_chance >= self._settings.coincidence)
        excludes = (both == 0) & (by_chance >= self._settings.coincidence)
        distinct = ~(implies | implies.T | np.eye(len(passed), dtype=bool))
        return np.pad(distinct & ~excludes, (1, 0), constant_values=True), np.pad(distinct, (1, 0))

    def _body_chances(self, body: Body, a: Ints, b: Ints, c: Ints) -> tuple[Floats, Ints]:
        """The chance of just these tests, given how many there are; and how many that is."""
        settings, alone, together, joinable = self._settings, self._alone, self._together, self._can_join
        can_vary = ~(self._menu.is_fixed[a] & self._menu.is_fixed[b] & self._menu.is_fixed[c])
        if body == Body.EITHER:
            related = (self._groups[a] == self._groups[b]) * settings.either_of_a_family / self._group_chances[a]
            pair = 2 * alone[a] * alone[b] * (related + 1 - settings.either_of_a_family) * self._can_offer[a, b]
            return pair * together[c] * joinable[a, c] * joinable[b, c] * can_vary, 1 + (c > 0)
        length = (a > 0).astype(np.int64) + (b > 0) + (c > 0)
        orders = np.array([1, 1, 2, 6] if body == Body.ALL else [0, 0, 2, 2])[length]
        chances = np.where(length == 1, alone[a], together[a] * together[b] * together[c])
        return chances * orders * (joinable[a, b] & joinable[a, c] & joinable[b, c] & can_vary), length

    def priors(self, clauses: Ints) -> Priors:
        shape, a, b, c = _unpacked(clauses)
        chances, lengths = np.zeros(len(clauses)), np.zeros(len(clauses), np.int64)
        for body in Body:
            at = np.flatnonzero(self._bodies[shape] == body)
            chances[at], lengths[at] = self._body_chances(body, a[at], b[at], c[at])
        required = self._universal[shape] & (self._bodies[shape] != Body.RESTRICTED), self._universal[shape]
        for test, after_every in (
            (a, required[0]),
            (b, required[1]),
            (c, required[1] & (self._bodies[shape] != Body.EITHER)),
        ):
            at = np.flatnonzero(self._vacuous[test])
            chances[at] *= after_every[at]
        alone, as_part = self._by_shape_and_length
        return Priors(chances * alone[shape, lengths], chances * as_part[shape, lengths])

    def _test_sets(self, body: Body) -> Iterator[tuple[Ints, Ints, Ints]]:
        tests, settings = len(self._menu.tests), self._settings
        low, high = (side + 1 for side in np.triu_indices(min(tests, settings.pair_tests), 1))
        none = np.zeros(len(low), np.int64)
        yield high, low, none
        if body == Body.RESTRICTED:
            yield low, high, none
        if body == Body.ALL:
            singles = np.arange(tests + 1)
            yield singles, singles * 0, singles * 0
            few = np.arange(min(tests, settings.triple_tests))
            a, b, c = np.nonzero((few[:, None, None] > few[:, None]) & (few[:, None] > few))
            yield a + 1, b + 1, c + 1

    def _list(self) -> Ints:
        settings, found, priors = self._settings, [], []
        for body in Body:
            shapes = {at: shape.chance for at, shape in enumerate(self._shapes) if shape.body == body}
            for a, b, c in self._test_sets(body):
                chances, lengths = self._body_chances(body, a, b, c)
                chances = chances * np.array(settings.lengths)[lengths] * self._menu.weight
                likely = np.flatnonzero(chances * max(shapes.values()) >= settings.listed_floor)
                bodies, chances = _packed(0, a[likely], b[likely], c[likely]), chances[likely]
                for at, chance in shapes.items():
                    kept = chances * chance >= settings.listed_floor
                    found.append(bodies[kept] | _packed(at, 0, 0, 0))
                    priors.append(chances[kept] * chance)
        clauses, weights = np.concatenate(found), np.concatenate(priors)
        return np.sort(
            clauses[largest(weights, settings.most_listed)] if len(clauses) > settings.most_listed else clauses
        )

    def measure(self, judge: Judge) -> np.ndarray:
        """By lane, test and scene: a bit for each thing that passes."""
        kind = self._menu.kind
        passed = np.array([judge.present(kind), *(judge.passes(kind, test) for test in self._menu.tests)])
        lanes = np.zeros((-(-passed.shape[1] // _LANE), len(passed), passed.shape[2]), np.uint16)
        for slot in range(passed.shape[1]):
            lanes[slot // _LANE] |= passed[:, slot] * np.uint16(1 << slot % _LANE)
        return lanes

    def truth(self, measured: np.ndarray, clauses: Ints) -> Bools:
        shapes, a, b, c = _unpacked(clauses)
        truth = np.empty((len(clauses), measured.shape[-1]), bool)
        starts = np.searchsorted(shapes, np.arange(len(self._shapes) + 1)).tolist()
        step = max(1, _CELLS // measured.shape[-1])
        for shape, start, end in zip(self._shapes, starts, starts[1:], strict=False):
            for first in range(start, end, step):
                at = slice(first, min(first + step, end))
                marked = [_counted(shape, lane, a[at], b[at], c[at]) for lane in measured]
                truth[at] = _verdicts(shape.quantifier, marked)
        return truth

    def rule(self, clause: int) -> Rule:
        at, *numbers = (int(each[0]) for each in _unpacked(np.array([clause])))
        shape, kind = self._shapes[at], self._menu.kind
        quantifier, tests = shape.quantifier, [self._menu.tests[number - 1] for number in numbers if number]
        given: list[SingleTest] = []
        offered: tuple[Test, ...] = ()
        if shape.body == Body.RESTRICTED:
            given, tests = tests[:1], tests[1:]
        elif shape.body == Body.EITHER:
            offered, tests = (Either(self._in_order(tests[:2])),), tests[2:]
        if quantifier.op != "every" and quantifier.op != "not every":
            count = Count(kind, self._in_order(tests) + offered, quantifier.op, quantifier.number)
            return Join(count, "and", Count(kind, count.tests, "<=", quantifier.upper)) if quantifier.upper else count
        if offered:
            given, tests = tests, []
        return Every(kind, tuple(given), self._in_order(tests) + offered, quantifier.op == "not every")

    def _in_order(self, tests: list[SingleTest]) -> tuple[SingleTest, ...]:
        """What a thing is, what it has, and then what its partners have, the likeliest first."""
        kind = self._menu.kind
        return tuple(
            sorted(
                tests,
                key=lambda test: (
                    isinstance(test, PairTest),
                    not test.english(kind).startswith("is "),
                    self._menu.tests.index(test),
                ),
            )
        )

    def marks(self, clauses: Ints, marker: Marker) -> Ints:
        (shape, a, b, c), by_test = _unpacked(clauses), np.append(0, self._tests_said.marked(marker))
        by_shape = self._shapes_said.marked(marker)[shape] | (a == 0) * marker("number", set())
        return np.asarray(by_test[a] | by_test[b] | by_test[c] | by_shape)

    def _tidied(self, shape: Ints | int, a: Ints | int, b: Ints | int, c: Ints | int) -> Ints:
        """In the order in which they are listed, and without those that say nothing."""
        shapes, *tests = (each.ravel() for each in np.broadcast_arrays(shape, a, b, c))
        rows, bodies = np.stack(tests, axis=1), self._bodies[shapes]
        for body, free in ((Body.ALL, slice(3)), (Body.RESTRICTED, slice(1, 3)), (Body.EITHER, slice(2))):
            rows[bodies == body, free] = -np.sort(-rows[bodies == body, free], axis=1)
        whole = (bodies == Body.ALL) | (rows[:, :2] > 0).all(axis=1)
        clauses = np.unique(_packed(shapes, *rows.T)[whole])
        return np.asarray(clauses[self.priors(clauses).alone > 0])

    def edits(self, clause: int) -> Ints:
        shape, a, b, c = _unpacked(np.array([clause]))
        tests, shapes = (
            np.arange(min(len(self._menu.tests), self._settings.pair_tests) + 1),
            np.arange(len(self._shapes)),
        )
        changed = [(shape, tests, b, c), (shape, a, tests, c), (shape, a, b, tests)]
        changed += [(shapes, a, b, c), (shapes, b, a, c), (shapes, c, a, b), (shapes, b, c, a), (shapes, a, c, b)]
        return self._tidied(*np.concatenate([np.broadcast_arrays(*fields) for fields in changed], axis=1))

    def loosened(self, clause: int) -> Ints:
        shape, a, b, c = (int(each[0]) for each in _unpacked(np.array([clause])))
        quantifier = self._shapes[shape].quantifier
        plain = {
            (each.quantifier.op, each.quantifier.number): at
            for at, each in enumerate(self._shapes)
            if each.body == Body.ALL and not each.quantifier.upper
        }
        bounds = [
            (">=", 1),
            (">=", quantifier.number),
            ("<=", quantifier.number),
            (quantifier.op, quantifier.number),
            ("<=", quantifier.upper),
        ]
        shapes = np.array([[plain[bound]] for bound in bounds if bound in plain])
        return self._tidied(shapes, *np.array([(a, b, c), (a, b, 0), (a, 0, 0), (b, 0, 0), (c, 0, 0)]).T)


def _counted(shape: Shape, lane: np.ndarray, a: Ints, b: Ints, c: Ints) -> np.ndarray:
    """A bit for each thing that the clause counts: for "every", these are the exceptions."""
    universal = shape.quantifier.op in ("every", "not every")
    if shape.body == Body.EITHER:
        offered = lane[a] | lane[b]
        return np.asarray(lane[c] & (~offered if universal else offered))
    passed = lane[b] & lane[c] if c.any() else lane[b]
    if shape.body == Body.RESTRICTED:
        return np.asarray(lane[a] & ~passed)
    passed &= lane[a]
    return np.asarray(passed ^ lane[0] if universal else passed)


def _verdicts(quantifier: Quantifier, marked: list[np.ndarray]) -> Bools:
    if quantifier.name in _PLAIN:
        # Whether there is any is much quicker to find than how many.
        anything = marked[0] if len(marked) == 1 else np.bitwise_or.reduce(marked)
        return np.asarray(anything != 0 if quantifier.op in (">=", "not every") else anything == 0)
    counts = np.bitwise_count(marked[0]) if len(marked) == 1 else np.bitwise_count(marked).sum(axis=0, dtype=np.uint16)
    verdicts = OPS[quantifier.op](counts, quantifier.number)
    return verdicts & (counts <= quantifier.upper) if quantifier.upper else verdicts
