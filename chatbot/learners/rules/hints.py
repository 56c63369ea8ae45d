"""Hints, such as "it's about the tops", as a bias toward the rules that use those words."""

import re
from collections.abc import Sequence

import numpy as np

from chatbot.learners.rules.belief import Bias
from chatbot.learners.rules.bits import Floats, Ints
from chatbot.learners.rules.grammar import QUANTIFIERS
from chatbot.learners.rules.recipes import AND, OR, OTHER
from chatbot.learners.rules.space import Space
from kb.core.terms import parts
from kb.core.text import fold
from kb.rules.names import Kind, features_of
from kb.rules.tests import Test
from kb.rules.vocabulary import Vocabulary
from sessions.language.descriptions import tokens
from sessions.protocol.acts import Hinted

_CUE = re.compile(r"\b(about|hint|matters?|look at|to do with|depends on|focus on|irrelevant|ignore|important)\b")
_DISMISSING = re.compile(r"\b(not|nothing|irrelevant|ignore|never|no)\b|n['’]t\b|\b(does|do|is|are)nt\b")
_DOUBTING = re.compile(r"\b(sure|unsure|certain|know|idea)\b")
_CLAUSE_BREAK = re.compile(r"[;.]|\bbut\b|,(?= (?:not|it|just|only|ignore)\b|.* (?:does|do)n['’]?t$)|\band(?= not\b)")
_COUNTING = {"number", "many", "count"}
_DULL = {"a", "i", "in", "of", "on", "at", "its", "and", "or", "no", "not", "one", "1", "2"}
_DULL |= {"for", "from", "to", "least", "most"}
_FOR, _AGAINST = 25.0, 0.02
_NUMBERED = [at for at, each in enumerate(QUANTIFIERS) if each.name not in ("some", "none", "every")]


def read_hint(text: str, vocabulary: Vocabulary) -> Hinted | None:
    """Where it speaks both for and against, as in "it's about height, not colour", what it speaks for is kept."""
    if not _CUE.search(text := fold(text)) or _DOUBTING.search(text):
        return None
    declared = (*vocabulary.properties, *vocabulary.numbers, *vocabulary.compared, *vocabulary.greatest)
    phrases = [
        *(each.feature.phrase.replace("(s)", "") for each in declared),
        *(word for _, word in vocabulary.keywords),
    ]
    nouns = {word for kind in vocabulary.kinds for word in tokens(kind.many)}
    telling = ({word for phrase in phrases for word in tokens(phrase)} | _COUNTING) - nouns - _DULL
    named: dict[bool, list[str]] = {True: [], False: []}
    for clause in _CLAUSE_BREAK.split(re.sub(r"['’](s|m|d|ll)\b", "", text)):
        named[not _DISMISSING.search(clause)] += [word for word in tokens(clause) if word in telling]
    return next((Hinted(tuple(dict.fromkeys(words)), relevant) for relevant, words in named.items() if words), None)


def hint_bias(space: Space, hint: Hinted) -> Bias:
    """Each of the hint's words that a rule uses makes it likelier, or less so."""
    keywords: dict[str, set[str]] = {}
    for family, keyword in space.pool.vocabulary.keywords:
        keywords.setdefault(family, set()).update(tokens(keyword))

    def marks(text: str, features: Sequence[str]) -> int:
        words = set(tokens(text)).union(*(keywords.get(parts(feature)[0], ()) for feature in features))
        return sum(1 << at for at, word in enumerate(hint.words[:8]) if word in words)

    def test_marks(kind: Kind, test: Test) -> int:
        return marks(test.english(kind), [test.feature.term])

    by_test = [np.array([0, *(test_marks(each.kind, test) for test in each.tests)]) for each in space.grammar.kinds]
    counting = marks(" ".join(_COUNTING), [])

    def used(recipes: Ints) -> Ints:
        found = np.zeros(len(recipes), np.int64)
        for kind, table in enumerate(by_test):
            rows = np.flatnonzero((recipes[:, 0] >= 0) & (recipes[:, 1] == kind))
            plain_count = (recipes[rows, 2] == 0) | np.isin(recipes[rows, 0], _NUMBERED)
            found[rows] = np.bitwise_or.reduce(table[recipes[rows, 2:]], axis=1) | counting * plain_count
        for row in np.flatnonzero(recipes[:, 0] == OTHER):
            rule = space.others[recipes[row, 2]]
            found[row] = marks(rule.english(), sorted(features_of(rule)))
        if len(joins := np.flatnonzero(np.isin(recipes[:, 0], (AND, OR)))):
            operands, where = np.unique(recipes[joins, 2:4], return_inverse=True)
            found[joins] = np.bitwise_or.reduce(used(space.recipes[operands])[where.reshape(-1, 2)], axis=1)
        return found

    def bias(rows: slice) -> Floats:
        matches = np.minimum(np.bitwise_count(used(space.recipes[rows])), 2).astype(float)
        return np.asarray((_FOR if hint.relevant else _AGAINST) ** matches)

    return bias
