"""Clauses that are given one by one."""

from collections.abc import Iterator, Sequence

import numpy as np

from chatbot.learners.rules.whole_words.grammar.menus import KindMenu
from chatbot.learners.rules.whole_words.grammar.source import ClauseSource, Marker, Pieces, Priors
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Bools, Ints
from kb.rules.clauses import Alike, Fact
from kb.rules.judge import Judge
from kb.rules.names import SCENE, features_of
from kb.rules.rule import Rule
from kb.rules.tests import Test
from kb.rules.vocabulary import Vocabulary, of_kind

_WITHDRAWN = 1e-15
Weighed = tuple[Rule, float, float]  # a rule, with its priors alone and as a part


class ReadyMade(ClauseSource):
    def __init__(self, rules: Sequence[Weighed], expected: bool = False) -> None:
        self._rules = [rule for rule, _, _ in rules]
        self._priors = np.array([priors for _, *priors in rules]).reshape(-1, 2)
        self.listed, self.expected = np.arange(len(rules)), expected
        self._said = Pieces(lambda: ((rule.english(), features_of(rule)) for rule in self._rules))

    def withdraw(self) -> None:
        """Its clauses keep their codes, and next to none of their chance."""
        self._priors, self.expected = self._priors * _WITHDRAWN, False

    def priors(self, clauses: Ints) -> Priors:
        return Priors(*self._priors[clauses].T)

    def measure(self, judge: Judge) -> np.ndarray:
        return np.array([rule.holds(judge) for rule in self._rules], bool).reshape(-1, len(judge.table.scenes))

    def truth(self, measured: np.ndarray, clauses: Ints) -> Bools:
        return np.asarray(measured[clauses])

    def rule(self, clause: int) -> Rule:
        return self._rules[clause]

    def marks(self, clauses: Ints, marker: Marker) -> Ints:
        return np.asarray(self._said.marked(marker)[clauses])


def facts(menu: KindMenu) -> Iterator[Weighed]:
    """Tests of the scene as a whole."""
    if menu.kind == SCENE:
        for test, chance in zip(menu.tests, menu.alone, strict=True):
            yield Fact(test), menu.weight * chance, menu.part_weight * chance


def likenesses(menu: KindMenu, vocabulary: Vocabulary, settings: Settings) -> Iterator[Weighed]:
    """All things, or all that pass a test, are the same in some way or within a margin."""
    compared = of_kind(menu.kind, vocabulary.compared)
    numbers = {each.feature.term for each in vocabulary.numbers}
    among: list[tuple[tuple[Test, ...], float]] = [((), 1)]
    among += [((test,), settings.alike_among * chance) for test, chance in menu.likeliest(settings.alike_tests)]
    for declared in compared:
        share = menu.weight * settings.alike * declared.weight / sum(each.weight for each in compared)
        margins = settings.alike_margins if declared.feature.term in numbers else settings.alike_margins[:1]
        for margin, nearness in enumerate(margins):
            for tests, part in among:
                for negated in (False, True):
                    prior = share * nearness * part * (settings.far_apart if negated and margin else 1)
                    yield Alike(menu.kind, tests, declared.feature, margin, negated), prior, prior
