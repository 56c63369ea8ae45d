"""The tests that can be put to each kind of thing, and how likely a person is to use each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from msgspec.structs import replace

from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Bools, Floats, Ints, largest
from kb.core.terms import is_number
from kb.rules.arithmetic import Comparison
from kb.rules.judge import Judge
from kb.rules.names import SCENE, Feature, Kind, Pairing
from kb.rules.pair_tests import Against, Beside, Matches, PairTest
from kb.rules.sample import Sample
from kb.rules.thing_tests import Amount, ThingTest
from kb.rules.vocabulary import Vocabulary, of_kind

SingleTest = ThingTest | PairTest


@dataclass(frozen=True)
class KindMenu:
    """The tests of one kind of thing, with those likeliest beside others first."""

    kind: Kind
    weight: float  # the chance that a clause is about this kind
    part_weight: float  # and that a part of a join is
    tests: list[SingleTest]
    alone: Floats  # each test's chance as a clause's only one
    together: Floats  # and as one of several
    groups: Ints  # tests of one group differ only in a value, as two colours do
    vacuous: Bools  # whether it is passed merely for lack of a partner, which "every" allows for and a count does not
    is_fixed: Bools  # whether the same things pass it in every scene, as with a role. First comes no test at all
    passed: Bools  # by test, for every thing in the first scenes

    def likeliest(self, count: int) -> list[tuple[SingleTest, float]]:
        return [(self.tests[at], float(self.alone[at])) for at in largest(self.alone, count)]


@dataclass(frozen=True)
class _WeighedTest:
    test: SingleTest
    family: str
    group: str  # whose tests share `weight` between them
    weight: float
    appeal: float = 1.0


def menus(sample: Sample, settings: Settings) -> list[KindMenu]:
    weights = sample.vocabulary.kinds
    flattened = {kind: weight**settings.part_flattening for kind, weight in weights.items()}
    return [
        _menu(sample, kind, weights[kind] / sum(weights.values()), flattened[kind] / sum(flattened.values()), settings)
        for kind in weights
    ]


def _menu(sample: Sample, kind: Kind, weight: float, part_weight: float, settings: Settings) -> KindMenu:
    judge, vocabulary = sample.judge, sample.vocabulary
    entries = list(_thing_tests(vocabulary, judge, kind, settings))
    if kind != SCENE:
        chances = _chances(entries, _passed(judge, kind, entries), settings)
        likeliest = ((entries[at].test, chances[at]) for at in largest(chances, settings.partner_tests))
        entries += _pair_tests(sample, kind, [(t, p) for t, p in likeliest if isinstance(t, ThingTest)], settings)
    passed = _passed(judge, kind, entries)
    alone = _chances(entries, passed, settings)
    together = alone * [vocabulary.qualifiers.get(entry.family, 1) for entry in entries]
    kept = largest(together, settings.most_tests)
    kept = kept[together[kept] >= settings.rarest_test * together.sum()]
    _, groups = np.unique([entries[at].group for at in kept], return_inverse=True)
    alone, together = (chances[kept] / (chances[kept].sum() or 1) for chances in (alone, together))
    vacuous = np.array([_is_vacuous(judge, kind, entries[at].test, settings) for at in kept], bool)
    tests = [entries[at].test for at in kept]
    is_fixed = _are_fixed(judge, kind, tests)
    return KindMenu(kind, weight, part_weight, tests, alone, together, groups, vacuous, is_fixed, passed[kept])


def _are_fixed(judge: Judge, kind: Kind, tests: list[SingleTest]) -> Bools:
    """A test that all pass, or none, may only be waiting for a rarer scene."""
    present = judge.present(kind)
    if not present.all():
        return np.zeros(1 + len(tests), bool)
    marks = (judge.passes(kind, test) for test in tests)
    return np.array([True, *((each == each[:, :1]).all() and 0 < each.mean() < 1 for each in marks)])


def _is_vacuous(judge: Judge, kind: Kind, test: SingleTest, settings: Settings) -> bool:
    if not (isinstance(test, PairTest) and test.every and test.pairing):
        return False
    partnered = np.asarray(judge.pairs(kind, test.pairing).any(axis=1))[judge.present(kind)]
    return bool(1 - partnered.mean() > settings.partnerless)


def _passed(judge: Judge, kind: Kind, entries: list[_WeighedTest]) -> Bools:
    present = judge.present(kind)
    by_slot = np.array([judge.passes(kind, entry.test) for entry in entries], bool).reshape(-1, *present.shape)
    return np.asarray(by_slot[:, present])


def _chances(entries: list[_WeighedTest], passed: Bools, settings: Settings) -> Floats:
    """A group's weight goes mostly to the tests that tell things apart."""
    things, passes = passed.shape[1], passed.sum(axis=1)
    rates = (passes + 0.5) / (things + 1)
    appeals = (rates * (1 - rates)) ** settings.evenness * [entry.appeal for entry in entries]
    totals = defaultdict[str, float](float)
    for entry, appeal in zip(entries, appeals, strict=True):
        totals[entry.group] += appeal
    shares = appeals * [entry.weight / totals[entry.group] for entry in entries]
    return np.asarray(shares * np.where((passes == 0) | (passes == things), settings.unseen_test, 1))


def _thing_tests(vocabulary: Vocabulary, judge: Judge, kind: Kind, settings: Settings) -> Iterator[_WeighedTest]:
    def amounts(feature: Feature) -> list[int]:
        """The commonest, and one past the greatest, since the first scenes are few."""
        seen, counts = np.unique(judge.amounts(kind, feature)[judge.present(kind)], return_counts=True)
        common = sorted(seen[largest(counts.astype(float), settings.amounts)].tolist())
        return [*common, *(greatest + 1 for greatest in common[-1:])]

    for offer in vocabulary.tests(kind, amounts):
        test, family, appeal = offer.test, offer.declared.family, 1.0
        if isinstance(test, Amount):
            if test.op == ">=" and np.array_equal(judge.passes(kind, test), judge.present(kind)):
                continue
            appeal = 1 / (1 + (test.number / settings.round_number) ** settings.large_number_decay)
        weight = offer.declared.weight * vocabulary.usage.get((family, offer.style), settings.styles[offer.style])
        yield _WeighedTest(test, family, f"{family} {offer.style}", weight, appeal)


def _pair_tests(
    sample: Sample, kind: Kind, simple: list[tuple[ThingTest, float]], settings: Settings
) -> Iterator[_WeighedTest]:
    """`simple` has the tests by which a partner can be described, with their chances."""
    declared = {each.pairing: each.weight for each in sample.vocabulary.pairings if each.kind == kind}
    for pairing, weight in [*declared.items(), (None, settings.any_other_pairing)]:
        name, share = pairing.term if pairing else "another", weight / settings.usual_pairing
        offered = list(_comparing(sample.vocabulary, kind, pairing, simple, settings))
        # With any other thing for a partner, these two would say what "shares" and a plain count do.
        if pairing:
            offered += _matching(sample, kind, pairing)
            offered += [(Beside(pairing, False, test), "", "beside", settings.usual_pairing, p) for test, p in simple]
        for test, feature, style, feature_weight, appeal in offered:
            yield _WeighedTest(
                test, name, f"{name} {feature} {style}", share * feature_weight * settings.styles[style], appeal
            )


_Offered = tuple[PairTest, str, str, float, float]  # a test, its feature's family, its style, their weight, its appeal


def _comparing(
    vocabulary: Vocabulary,
    kind: Kind,
    pairing: Pairing | None,
    simple: list[tuple[ThingTest, float]],
    settings: Settings,
) -> Iterator[_Offered]:
    """Only the number that is compared most readily gets arithmetic, or a partner who is described."""
    numbers = vocabulary.numbers_to_compare(kind)
    for declared, every in product(numbers, (False, True)):
        chief = declared.weight == max(each.weight for each in numbers)
        for plain, appeal in settings.comparisons:
            for comparison in plain.with_mirror() if chief or not plain.number else ():
                test = Against(pairing, every, declared.feature, comparison)
                # A bare "as many as" is said as "the same ... as".
                if comparison != Comparison("="):
                    yield test, declared.family, "against", declared.weight, appeal
                if chief and pairing is None and comparison.op in ("<", "=", ">") and not comparison.number:
                    for among, chance in simple:
                        yield replace(test, among=among), declared.family, "against some", declared.weight, chance


def _matching(sample: Sample, kind: Kind, pairing: Pairing) -> Iterator[_Offered]:
    """Two features can match each other if they take the same named values, as a top and a base do."""
    compared, occurring = of_kind(kind, sample.vocabulary.compared), sample.judge.table.occurring
    for own, theirs, every, same in product(compared, compared, (False, True), (False, True)):
        values = occurring(own.feature.term)
        if own == theirs:
            yield Matches(pairing, every, own.feature, same), own.family, "matches", own.weight, 1
        elif values == occurring(theirs.feature.term) and not any(map(is_number, values)):
            yield (
                Matches(pairing, every, own.feature, same, theirs.feature),
                own.family,
                "crosses",
                own.weight,
                theirs.weight,
            )
