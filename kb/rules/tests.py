"""Every test that a rule can put to a thing, and several tests taken together."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self, TypeVar

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from kb.core.text import listed
from kb.rules import wording
from kb.rules.asp import Writer, thing
from kb.rules.features import Bools
from kb.rules.judge import Judge
from kb.rules.names import Kind
from kb.rules.pair_tests import PairTest
from kb.rules.thing_tests import TestForm, ThingTest

AnyTest = TypeVar("AnyTest", bound=TestForm)


class Either(TestForm, frozen=True):
    """The thing passes at least one of these."""

    options: Annotated[tuple[ThingTest | PairTest, ...], Meta(min_length=1)]

    def passes(self, judge: Judge, kind: Kind) -> Bools:
        return np.asarray(np.any([judge.passes(kind, option) for option in self.options], axis=0))

    def literal(self, writer: Writer, kind: Kind, variable: str) -> str:
        return self._helper(writer, kind, variable, *(option.literal(writer, kind, "X") for option in self.options))

    def english(self, kind: Kind) -> str:
        return _either([option.english(kind) for option in self.options])

    def plural(self, kind: Kind) -> str:
        return _either([option.plural(kind) for option in self.options])

    def relatives(self) -> list[Self]:
        return [replace(self, options=options) for options in edited(self.options) if options]


def _either(phrases: list[str]) -> str:
    shortened = wording.one_verb(phrases)
    if len(phrases) == 1:
        return phrases[0]
    if shortened == phrases:
        return f"either {listed(phrases, 'or')}"
    verb, _, rest = listed(shortened, "or").partition(" ")
    return f"{verb} either {rest}"


Test = ThingTest | PairTest | Either


def edited(tests: tuple[AnyTest, ...]) -> Iterator[tuple[AnyTest, ...]]:
    """The tests with one left out, or with one made a little wider or narrower."""
    for at, test in enumerate(tests):
        yield (*tests[:at], *tests[at + 1 :])
        for relative in test.relatives():
            yield (*tests[:at], relative, *tests[at + 1 :])


def passing(writer: Writer, kind: Kind, tests: Sequence[Test], variable: str = "X") -> str:
    """ASP that binds `variable` to each thing that passes all the tests."""
    return ", ".join([thing(kind, variable), *(test.literal(writer, kind, variable) for test in tests)])


def said_of_one(kind: Kind, tests: Sequence[Test]) -> str:
    return listed(wording.one_verb([test.english(kind) for test in tests])) if tests else "exists"


def said_of_many(kind: Kind, tests: Sequence[Test]) -> str:
    return listed(wording.one_verb([test.plural(kind) for test in tests])) if tests else "exist"


def those(kind: Kind, tests: Sequence[Test]) -> str:
    return f"{kind.many} that {said_of_many(kind, tests)}" if tests else kind.many
