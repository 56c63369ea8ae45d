"""The clauses of a rule. Each class says what its clause means, where a scene breaks it, its ASP and its English."""

from typing import ClassVar, Literal, Self, cast

import numpy as np
from msgspec.structs import replace

from kb.core.arrays import Bools, Floats
from kb.core.records import GroundAtom, Whole
from kb.core.terms import term
from kb.core.text import counted
from kb.rules import wording
from kb.rules.asp import Summand, Writer, value
from kb.rules.features import MISSING
from kb.rules.judge import OPS, Judge
from kb.rules.names import SCENE, Feature, Kind, Thing
from kb.rules.rule import Rule
from kb.rules.tests import (
    Either,
    Subject,
    Test,
    edited,
    passing,
    said_after_no,
    said_of_many,
    said_of_one,
    so_many,
    those,
    to_do,
)
from kb.rules.thing_tests import Amount, Has, ThingTest


class Count(Rule, frozen=True):
    """How many things pass all the tests."""

    kind: Kind
    tests: tuple[Test, ...]
    op: Literal["=", ">=", "<=", "even", "odd", "multiple"]
    number: Whole = 0

    def holds(self, judge: Judge) -> Bools:
        return OPS[self.op](judge.count(self.kind, self.tests), self.number)

    def asp(self, writer: Writer) -> list[str]:
        count = f"#count {{ X : {passing(writer, self.kind, self.tests)} }}"
        if self.op in ("even", "odd"):
            return [f"N = {count}, N \\ 2 = {int(self.op == 'odd')}"]
        if self.op == "multiple":
            return [f"N = {count}, N \\ {max(self.number, 1)} = 0"]
        return [f"{count} {self.op} {self.number}"]

    def shortfall(self, judge: Judge) -> Floats:
        if self.op not in ("=", ">=", "<="):
            return super().shortfall(judge)
        return np.asarray(abs(judge.count(self.kind, self.tests) - self.number) * super().shortfall(judge))

    def shortfall_asp(self, writer: Writer) -> list[Summand]:
        if self.op not in ("=", ">=", "<="):
            return super().shortfall_asp(writer)
        things = passing(writer, self.kind, self.tests)
        if self.number == 0 and self.op != ">=":
            return [Summand("1", ("X",), things)]
        beyond = {"=": "!=", ">=": "<", "<=": ">"}[self.op]
        return [Summand(f"|N-({self.number})|", (), f"N = #count {{ X : {things} }}, N {beyond} {self.number}")]

    def breaches_named(self, count: int) -> str:
        is_a_ban = self.number == 0 and self.op in ("=", "<=")
        return so_many(str(count), self.kind, self.tests, count == 1) if is_a_ban else super().breaches_named(count)

    def english(self) -> str:
        kind, tests, number, subject = self.kind, self.tests, self.number, Subject.of(self.kind, self.tests, spare=1)
        if self.op in ("even", "odd"):
            return f"the number of {those(kind, tests)} is {self.op}"
        if self.op == "multiple":
            return f"the number of {those(kind, tests)} is a multiple of {max(number, 1)}"
        if particular := self._particular():
            return f"{particular} {said_of_one(kind, tests[1:])}"
        if not tests:
            return f"there {'is' if number == 1 else 'are'} {self._how_many(subject)}"
        if (self.op, number) == ("=", 0):
            return f"{subject.one('no')} {said_after_no(kind, subject.rest)}"
        if (self.op, number) == (">=", 1):
            return f"{subject.one('some')} {said_of_one(kind, subject.rest)}"
        return f"{self._how_many(subject)} {(said_of_one if number == 1 else said_of_many)(kind, subject.rest)}"

    def _how_many(self, subject: Subject) -> str:
        bound = f"{wording.BOUNDS[self.op]} {self.number}"
        return subject.one(bound) if self.number == 1 else f"{bound} {subject.many()}"

    def _particular(self) -> str:
        """A property worded like "is the first box" picks out one thing, which can then be the subject."""
        if (self.op, self.number) != (">=", 1) or len(self.tests) < 2 or not isinstance(self.tests[0], Has):
            return ""
        phrase = self.tests[0].english(self.kind)
        return phrase.removeprefix("is ") if phrase.startswith("is the ") and f" {self.kind.one}" in phrase else ""

    def question(self) -> str:
        kind, tests, subject = self.kind, self.tests, Subject.of(self.kind, self.tests)
        if self.op in ("even", "odd", "multiple"):
            counted, _, parity = self.english().rpartition(" is ")
            return f"Must {counted} be {parity}?"
        if (plainer := self.plainer()) != self:
            return plainer.question()
        if particular := self._particular():
            return f"Must {particular} {to_do(kind, tests[1:])}?"
        if (self.op, self.number) == (">=", 1):
            return f"Must there be {subject.one_that('a')}?"
        if (self.op, self.number) == ("=", 0) and tests:
            last = tests[-1]
            if isinstance(last, Amount) and last.op != "=" and (allowed := last.opposite()) and not allowed.is_negative:
                return Every(kind, tests[:-1], (allowed,)).question()
            subject = Subject.of(kind, tests, spare=1)
            return f"Is it forbidden for {subject.one('a')} to {to_do(kind, subject.rest)}?"
        if not subject.rest:
            return f"Must there be {self._how_many(subject)}?"
        if self.op == "<=" and not any(test.is_negative for test in subject.rest):
            too_many = self._how_many(subject).replace("at most", "more than", 1)
            return f"Is it forbidden for {too_many} to {to_do(kind, subject.rest, self.number != 1)}?"
        if any(test.is_negative for test in subject.rest):
            said = (said_of_one if self.number == 1 else said_of_many)(kind, subject.rest)
            return f"Must there be {self._how_many(subject)} {subject.that} {said}?"
        return f"Must {self._how_many(subject)} {to_do(kind, subject.rest, self.number != 1)}?"

    def plainer(self) -> Rule:
        wanted = tuple(_positive(test) for test in self.tests if test.is_negative)
        if (self.op, self.number) != ("=", 0) or not wanted:
            return self
        given = tuple(test for test in self.tests if not test.is_negative)
        return Every(self.kind, given, wanted if len(wanted) == 1 else (Either(wanted),))

    def culprits(self, judge: Judge, scene: int) -> list[Thing]:
        too_many = self.op in ("=", "<=") and judge.count(self.kind, self.tests)[scene] > self.number
        return judge.names(self.kind, judge.passing(self.kind, self.tests), scene) if too_many else []

    def detail(self, judge: Judge, scene: int) -> str:
        count = judge.count(self.kind, self.tests)[scene]
        return f"I count {count}" if count or self.number else ""

    def relatives(self) -> list[Self]:
        found = [replace(self, tests=tests) for tests in edited(self.tests)]
        if self.op == "=":
            found += [replace(self, op=">="), replace(self, op="<=", number=max(self.number, 1))]
        elif self.op in (">=", "<="):
            found += [replace(self, op="="), *(replace(self, number=self.number + step) for step in (-1, 1))]
        return found


def _positive(test: Test) -> ThingTest:
    """What a negative test denies. No amount that people speak of is below 0."""
    if isinstance(test, Amount) and test.op != "!=":
        return replace(test, op=">=", number=1)
    return cast(ThingTest, test.opposite())


class Every(Rule, frozen=True):
    """All things that pass `given` also pass `tests`."""

    kind: Kind
    given: tuple[Test, ...]
    tests: tuple[Test, ...]
    negated: bool = False

    def _exceptions(self, judge: Judge) -> Bools:
        return judge.passing(self.kind, self.given) & ~judge.passing(self.kind, self.tests)

    def holds(self, judge: Judge) -> Bools:
        return np.asarray(self._exceptions(judge).any(axis=0) == self.negated)

    def _exception_asp(self, writer: Writer) -> str:
        passes = writer.define("X passes", [passing(writer, self.kind, self.tests)], "(X)")
        return f"{passing(writer, self.kind, self.given)}, not {passes}(X)"

    def asp(self, writer: Writer) -> list[str]:
        return [f"#count {{ X : {self._exception_asp(writer)} }} {'>' if self.negated else '='} 0"]

    def shortfall(self, judge: Judge) -> Floats:
        return super().shortfall(judge) if self.negated else np.asarray(self._exceptions(judge).sum(axis=0), float)

    def shortfall_asp(self, writer: Writer) -> list[Summand]:
        return super().shortfall_asp(writer) if self.negated else [Summand("1", ("X",), self._exception_asp(writer))]

    def english(self) -> str:
        subject = Subject.of(self.kind, self.given).one_that("every")
        return wording.not_if(self.negated, f"{subject} {said_of_one(self.kind, self.tests)}")

    def question(self) -> str:
        if (plainer := self.plainer()) != self:
            return plainer.question()
        demand = f"{Subject.of(self.kind, self.given).one_that('each')} {to_do(self.kind, self.tests)}"
        if self.negated:
            return f"Must there be an exception to: {replace(self, negated=False).english()}?"
        return f"Must {demand}?"

    def plainer(self) -> Rule:
        if len(self.tests) == 1 and self.negated and (opposite := self.tests[0].opposite()):
            return Count(self.kind, (*self.given, opposite), ">=", 1)
        if self.negated or not self.tests or not all(test.is_negative for test in self.tests):
            return self
        denied = tuple(map(_positive, self.tests))
        return Count(self.kind, (*self.given, denied[0] if len(denied) == 1 else Either(denied)), "=", 0).plainer()

    def culprits(self, judge: Judge, scene: int) -> list[Thing]:
        return [] if self.negated else judge.names(self.kind, self._exceptions(judge), scene)

    def detail(self, judge: Judge, scene: int) -> str:
        return counted(int(self._exceptions(judge)[:, scene].sum()), "exception")

    def relatives(self) -> list[Self]:
        found = [replace(self, tests=tests) for tests in edited(self.tests) if tests]
        return found + [replace(self, given=given) for given in edited(self.given)]


class Compare(Rule, frozen=True):
    """One count against another."""

    kind: Kind
    tests: tuple[Test, ...]
    op: Literal["=", ">", ">="]
    others: tuple[Test, ...]

    def holds(self, judge: Judge) -> Bools:
        return OPS[self.op](judge.count(self.kind, self.tests), judge.count(self.kind, self.others))

    def asp(self, writer: Writer) -> list[str]:
        left, right = passing(writer, self.kind, self.tests), passing(writer, self.kind, self.others)
        return [f"#sum {{ 1,X : {left}; -1,X : {right} }} {self.op} 0"]

    def english(self) -> str:
        before, after = wording.COMPARISONS[self.op]
        left, right = said_of_many(self.kind, self.tests), said_of_many(self.kind, self.others)
        if left.startswith("are "):
            right = right.removeprefix("are ")
        return f"{before} {self.kind.many} {left} {after} {right}"

    def question(self) -> str:
        before, after = wording.COMPARISONS[self.op]
        return f"Must there be {before} {those(self.kind, self.tests)} {after} {those(self.kind, self.others)}?"

    def detail(self, judge: Judge, scene: int) -> str:
        left, right = (judge.count(self.kind, side)[scene] for side in (self.tests, self.others))
        return f"I count {left} against {right}"

    def relatives(self) -> list[Self]:
        return [replace(self, op=op) for op in ("=", ">", ">=") if op != self.op]


class Alike(Rule, frozen=True):
    """The things that pass the tests agree in a value, or differ by at most `within`."""

    kind: Kind
    tests: tuple[Test, ...]
    feature: Feature
    within: Whole = 0
    negated: bool = False

    def _too_far_apart(self, judge: Judge) -> Bools:
        """The things at either end of too wide a spread."""
        values = judge.values(self.kind, self.feature).astype(np.int64)
        counts = judge.passing(self.kind, self.tests) & (values != MISSING)
        most, least = values.max(axis=0, where=counts, initial=MISSING), values.min(0, where=counts, initial=2**31)
        return np.asarray(counts & ((most - values > self.within) | (values - least > self.within)))

    def holds(self, judge: Judge) -> Bools:
        return np.asarray((judge.spread(self.kind, self.tests, self.feature) > self.within) == self.negated)

    def asp(self, writer: Writer) -> list[str]:
        pair = [f"{passing(writer, self.kind, self.tests, x)}, {value(x, self.feature, v)}" for x, v in ("XV", "YW")]
        apart = f"V - W > {self.within}" if self.within else "V != W"
        return [f"#count {{ X : {', '.join(pair)}, {apart} }} {'>' if self.negated else '='} 0"]

    def english(self) -> str:
        things = those(self.kind, self.tests)
        if not self.within:
            return wording.not_if(self.negated, f"all {things} have the same {self.feature.phrase}")
        return f"{things} differ by {'more than' if self.negated else 'at most'} {self.within} in {self.feature.phrase}"

    def question(self) -> str:
        things, noun = those(self.kind, self.tests), self.feature.phrase
        if self.negated:
            return f"Must some {things} differ {f'by more than {self.within} ' if self.within else ''}in {noun}?"
        if self.within:
            return f"Must all {things} be within {self.within} of each other in {noun}?"
        return f"Must all {things} have the same {noun}?"

    def culprits(self, judge: Judge, scene: int) -> list[Thing]:
        return [] if self.negated else judge.names(self.kind, self._too_far_apart(judge), scene)

    def relatives(self) -> list[Self]:
        margins = [replace(self, within=self.within + step) for step in (-1, 1) if self.within]
        return margins + [replace(self, tests=tests) for tests in edited(self.tests)]


class Fact(Rule, frozen=True):
    """A test of the scene as a whole."""

    is_about_the_scene: ClassVar[bool] = True

    test: Test

    def holds(self, judge: Judge) -> Bools:
        return np.asarray(judge.passes(SCENE, self.test)[0])

    def asp(self, writer: Writer) -> list[str]:
        return [passing(writer, SCENE, [self.test])]

    def english(self) -> str:
        return self.test.english(SCENE)

    def question(self) -> str:
        if self.test.is_negative and not isinstance(self.test, Amount):
            return f"Is it ruled out that {_positive(self.test).english(SCENE)}?"
        return super().question()

    def relatives(self) -> list[Self]:
        return [replace(self, test=test) for test in self.test.relatives()]


class OneOf(Rule, frozen=True):
    """Just these arrangements, each given by its fluents."""

    states: tuple[tuple[GroundAtom, ...], ...]

    def holds(self, judge: Judge) -> Bools:
        wanted = set(map(frozenset, self.states))
        return np.array([scene.state in wanted for scene in judge.table.scenes], bool)

    def asp(self, writer: Writer) -> list[str]:
        patterns = [term(name, *(f"X{at}" for at in range(arity))) for name, arity in sorted(writer.domain.fluents)]
        fluents = f"#count {{ {'; '.join(f'{pattern} : {pattern}' for pattern in patterns)} }}"
        return [", ".join([*state, f"{fluents} = {len(state)}"]) for state in self.states] or ["#false"]

    def english(self) -> str:
        if not self.states:
            return "nothing is known to be one"
        arrangements = counted(len(self.states), "particular arrangement")
        return f"it is {arrangements}" if len(self.states) == 1 else f"it is one of {arrangements}"

    def written(self) -> str:
        arrangements = " ".join(f"[{' '.join(state)}]" for state in self.states)
        return f"it is one of these arrangements: {arrangements}" if self.states else self.english()
