"""Reading a rule from English as the agent itself would say it, give or take articles, plurals and number words."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from msgspec.structs import replace

from kb.core.text import fold
from kb.rules.clauses import Alike, Compare, Count, Every, Fact
from kb.rules.forms import Join, Known, Rule
from kb.rules.names import SCENE, Kind
from kb.rules.tests import Test
from kb.rules.thing_tests import Amount
from kb.rules.vocabulary import Vocabulary

Tokens = tuple[str, ...]

_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_SAME_AS = {word: str(number) for number, word in enumerate(_NUMBERS)} | {
    "color": "colour",
    "each": "every",
    "all": "every",
    "bottom": "base",
    "people": "person",
    "their": "its",
}
_SILENT = {"an", "the", "is", "are", "has", "have", "does", "do", "that", "it", "there", "exactly", "with"}
_MAX_TOKENS = 40


def tokens(text: str) -> Tokens:
    words = re.findall(r"[^\W_]+", re.sub(r"n['’]t\b", " not", fold(text).replace("(or tied for it)", "")))
    # "a" is a name only where no article can stand.
    kept = [
        w for w, after in zip(words, [*words[1:], ""], strict=False) if w != "a" or after in ("", "is", "and", "or")
    ]
    stems = [re.sub(r"(?<=ch)es$|(?<=\w\w[^s])s$", "", word) for word in kept if word not in _SILENT]
    return tuple(_SAME_AS.get(stem, stem) for stem in stems)


class Reader:
    def __init__(self, vocabulary: Vocabulary, known: Sequence[Known] = ()) -> None:
        self.vocabulary, self._known = vocabulary, known

    def _tests(self, kind: Kind, numbers: Sequence[int]) -> list[Test]:
        return [offer.test for offer in self.vocabulary.tests(kind, lambda _: sorted({0, 1, *numbers}))]

    def names_a_kind(self, text: str) -> bool:
        return any(set(tokens(kind.many)) & set(tokens(text)) for kind in self.vocabulary.kinds)

    def rule(self, text: str) -> Rule | None:
        words = tokens(text)
        if not 0 < len(words) <= _MAX_TOKENS:
            return None
        numbers = _numbers(words)
        phrases = {
            kind: {tokens(test.english(kind)): test for test in reversed(self._tests(kind, numbers))}
            for kind in self.vocabulary.kinds
        }
        if clause := self._clause(words, phrases):
            return clause
        for at, word in enumerate(words):
            if word in ("and", "or"):
                left, right = self._clause(words[:at], phrases), self._clause(words[at + 1 :], phrases)
                if left and right:
                    return Join(left, "and" if word == "and" else "or", right)
        return None

    def _clause(self, words: Tokens, phrases: dict[Kind, dict[Tokens, Test]]) -> Rule | None:
        """Builds the clauses that use the tests found in the words, and keeps one that is said the same way."""
        guesses: list[Rule] = [replace(known, negated=negated) for known in self._known for negated in (False, True)]
        for kind, tests in phrases.items():
            found = [test for phrase, test in tests.items() if _within(phrase, words)][:12]
            guesses += map(Fact, found) if kind == SCENE else self._clauses(kind, found, _numbers(words))
        said = {tokens(rule.english()): rule for rule in reversed(guesses)}
        loosely = {_without_and(phrase): rule for phrase, rule in said.items()}
        return said.get(words) or loosely.get(_without_and(words)) or loosely.get(("some", *_without_and(words)))

    def _clauses(self, kind: Kind, found: list[Test], numbers: list[int]) -> Iterator[Rule]:
        bodies = [body for size in range(4) for body in product(found[: 12 if size < 3 else 6], repeat=size)]
        for body in (body for body in bodies if len(set(body)) == len(body)):
            yield from (Count(kind, body, op, n) for n in numbers for op in ("=", ">=", "<="))
            yield from (Count(kind, body, ">=", 1), Count(kind, body, "=", 0), Count(kind, body, "even"))
            yield Count(kind, body, "odd")
            yield from (Every(kind, body[:at], body[at:], no) for at in range(len(body)) for no in (False, True))
            if len(body) == 2:
                yield from (Compare(kind, body[:1], op, body[1:]) for op in ("=", ">", ">="))
            if len(body) < 2:
                shapes = product(self.vocabulary.compared, [0, *numbers], (False, True))
                yield from (Alike(kind, body, d.feature, n, no) for d, n, no in shapes if d.kind == kind)

    def corrected(self, rule: Rule, right: str, wrong: str) -> Rule | None:
        """The rule with one thing put right, as in "three, not four"."""
        gained, lost, before = set(tokens(right)), set(tokens(wrong)), tokens(rule.english())
        gained, lost = gained - lost, lost - gained
        exact = ["exactly" in fold(side) for side in (right, wrong)]
        fitting = []
        for edit in self._edits(rule, _numbers(tuple(gained) + before)):
            after = tokens(edit.english())
            more, fewer = ({w for w in a if a.count(w) > b.count(w)} for a, b in ((after, before), (before, after)))
            exactness = edit.english().count("exactly") - rule.english().count("exactly")
            if (
                gained <= more
                and lost <= fewer
                and (gained or lost)
                and (not any(exact) or exactness == exact[0] - exact[1])
            ):
                fitting.append((len(more | fewer), edit))
        return min(fitting, key=lambda pair: pair[0])[1] if fitting else None

    def _edits(self, rule: Rule, numbers: list[int]) -> Iterator[Rule]:
        if isinstance(rule, Join):
            yield replace(rule, op="or" if rule.op == "and" else "and")
            yield from (replace(rule, left=left) for left in self._edits(rule.left, numbers))
            yield from (replace(rule, right=right) for right in self._edits(rule.right, numbers))
        elif isinstance(rule, Fact):
            yield from map(Fact, self._tests(SCENE, numbers))
        elif isinstance(rule, Count | Every | Compare | Alike):
            if isinstance(rule, Alike):
                yield from (replace(rule, within=number) for number in numbers)
            if isinstance(rule, Count | Every):
                body = rule.given + rule.tests if isinstance(rule, Every) else rule.tests
                yield from (Count(rule.kind, body, op, n) for n in [*numbers, 0, 1] for op in ("=", ">=", "<="))
                yield from (Count(rule.kind, body, "even"), Count(rule.kind, body, "odd"), Every(rule.kind, (), body))
            own = [test.number for test in rule.tests if isinstance(test, Amount)]
            for test, name in product(self._tests(rule.kind, numbers + own), ("tests", "given", "others")):
                body = getattr(rule, name, ())
                changes: list[dict[str, Any]] = [{name: (*body[:at], test, *body[at + 1 :])} for at in range(len(body))]
                yield from (replace(rule, **change) for change in changes)


def _numbers(words: Tokens) -> list[int]:
    return sorted({int(word) for word in words if re.fullmatch("[0-9]{1,4}", word)})[:4]


def _without_and(words: Tokens) -> Tokens:
    return tuple(word for word in words if word != "and")


def _within(phrase: Tokens, words: Tokens) -> bool:
    return any(words[at : at + len(phrase)] == phrase for at in range(len(words)))
