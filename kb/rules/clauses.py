"""The clauses of a rule. Each class says what its clause means, where a scene breaks it, its ASP and its English."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from msgspec.structs import replace

from kb.core.records import GroundAtom, Record, Whole, pieces
from kb.core.terms import Term, term
from kb.core.text import counted
from kb.rules import wording
from kb.rules.asp import Writer, value
from kb.rules.features import MISSING, Bools
from kb.rules.judge import OPS, Judge
from kb.rules.names import SCENE, Feature, Kind, kinds_of
from kb.rules.tests import Test, edited, passing, said_of_many, said_of_one, those
from kb.rules.thing_tests import Has


class RuleForm(Record, frozen=True):
    def holds(self, judge: Judge) -> Bools:
        """One truth value a scene."""
        raise NotImplementedError

    def asp(self, writer: Writer) -> list[str]:
        """Bodies, any of which makes it true."""
        raise NotImplementedError

    def english(self) -> str:
        raise NotImplementedError

    def culprits(self, judge: Judge, scene: int) -> list[Term]:
        """The things at fault in a scene. There are none if it holds, or if the fault is a lack."""
        return []

    def detail(self, judge: Judge, scene: int) -> str:
        """The figures behind its verdict on a scene."""
        return ""

    def reasons(self, judge: Judge, scene: int = 0) -> list[str]:
        """Why a scene is judged so, in a sentence for each clause."""
        verdict = f"It is {'true' if self.holds(judge)[scene] else 'false'} that {self.english()}"
        return [f"{verdict} ({detail})." if (detail := self.detail(judge, scene)) else f"{verdict}."]

    def relatives(self) -> Sequence["RuleForm"]:
        """Rules that are a little wider or narrower."""
        return []

    def kinds(self) -> set[str]:
        return kinds_of(self) | {SCENE.term for piece in pieces(self) if isinstance(piece, Fact)}


class Count(RuleForm, frozen=True):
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

    def english(self) -> str:
        kind, tests, number = self.kind, self.tests, self.number
        if self.op in ("even", "odd"):
            return f"the number of {those(kind, tests)} is {self.op}"
        if self.op == "multiple":
            return f"the number of {those(kind, tests)} is a multiple of {max(number, 1)}"
        if (self.op, number) == (">=", 1) and len(tests) > 1 and (particular := _particular(kind, tests[0])):
            return f"{particular} {said_of_one(kind, tests[1:])}"
        subject = f"{wording.BOUNDS[self.op]} {number} {kind.one if number == 1 else kind.many}"
        if not tests:
            return f"there {'is' if number == 1 else 'are'} {subject}"
        if (self.op, number) in ((">=", 1), ("=", 0)):
            return f"{'some' if number else 'no'} {kind.one} {said_of_one(kind, tests)}"
        return f"{subject} {said_of_one(kind, tests) if number == 1 else said_of_many(kind, tests)}"

    def culprits(self, judge: Judge, scene: int) -> list[Term]:
        too_many = self.op in ("=", "<=") and judge.count(self.kind, self.tests)[scene] > self.number
        return judge.names(self.kind, judge.passing(self.kind, self.tests), scene) if too_many else []

    def detail(self, judge: Judge, scene: int) -> str:
        return f"I count {judge.count(self.kind, self.tests)[scene]}"

    def relatives(self) -> list[Self]:
        found = [replace(self, tests=tests) for tests in edited(self.tests)]
        if self.op == "=":
            found += [replace(self, op=">="), replace(self, op="<=", number=max(self.number, 1))]
        elif self.op in (">=", "<="):
            found += [replace(self, op="="), *(replace(self, number=self.number + step) for step in (-1, 1))]
        return found


def _particular(kind: Kind, test: Test) -> str:
    """A property worded like "is the leftmost tower" picks out one thing, which can then be the subject."""
    phrase = test.english(kind) if isinstance(test, Has) else ""
    return phrase.removeprefix("is ") if phrase.startswith("is the ") and f" {kind.one}" in phrase else ""


class Every(RuleForm, frozen=True):
    """All things that pass `given` also pass `tests`."""

    kind: Kind
    given: tuple[Test, ...]
    tests: tuple[Test, ...]
    negated: bool = False

    def _exceptions(self, judge: Judge) -> Bools:
        return judge.passing(self.kind, self.given) & ~judge.passing(self.kind, self.tests)

    def holds(self, judge: Judge) -> Bools:
        return np.asarray(self._exceptions(judge).any(axis=0) == self.negated)

    def asp(self, writer: Writer) -> list[str]:
        passes = writer.define("X passes", [passing(writer, self.kind, self.tests)], "(X)")
        exceptions = f"#count {{ X : {passing(writer, self.kind, self.given)}, not {passes}(X) }}"
        return [f"{exceptions} {'>' if self.negated else '='} 0"]

    def english(self) -> str:
        which = f" that {said_of_one(self.kind, self.given)}" if self.given else ""
        return wording.not_if(self.negated, f"every {self.kind.one}{which} {said_of_one(self.kind, self.tests)}")

    def culprits(self, judge: Judge, scene: int) -> list[Term]:
        return [] if self.negated else judge.names(self.kind, self._exceptions(judge), scene)

    def detail(self, judge: Judge, scene: int) -> str:
        return counted(int(self._exceptions(judge)[:, scene].sum()), "exception")

    def relatives(self) -> list[Self]:
        found = [replace(self, tests=tests) for tests in edited(self.tests) if tests]
        return found + [replace(self, given=given) for given in edited(self.given)]


class Compare(RuleForm, frozen=True):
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

    def detail(self, judge: Judge, scene: int) -> str:
        left, right = (judge.count(self.kind, side)[scene] for side in (self.tests, self.others))
        return f"I count {left} against {right}"

    def relatives(self) -> list[Self]:
        return [replace(self, op=op) for op in ("=", ">", ">=") if op != self.op]


class Alike(RuleForm, frozen=True):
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
        return np.asarray(self._too_far_apart(judge).any(axis=0) == self.negated)

    def asp(self, writer: Writer) -> list[str]:
        pair = [f"{passing(writer, self.kind, self.tests, x)}, {value(x, self.feature, v)}" for x, v in ("XV", "YW")]
        apart = f"V - W > {self.within}" if self.within else "V != W"
        return [f"#count {{ X : {', '.join(pair)}, {apart} }} {'>' if self.negated else '='} 0"]

    def english(self) -> str:
        things = those(self.kind, self.tests)
        if not self.within:
            return wording.not_if(self.negated, f"all {things} have the same {self.feature.phrase}")
        return f"{things} differ by {'more than' if self.negated else 'at most'} {self.within} in {self.feature.phrase}"

    def culprits(self, judge: Judge, scene: int) -> list[Term]:
        return [] if self.negated else judge.names(self.kind, self._too_far_apart(judge), scene)

    def relatives(self) -> list[Self]:
        margins = [replace(self, within=self.within + step) for step in (-1, 1) if self.within]
        return margins + [replace(self, tests=tests) for tests in edited(self.tests)]


class Fact(RuleForm, frozen=True):
    """A test of the scene as a whole."""

    test: Test

    def holds(self, judge: Judge) -> Bools:
        return np.asarray(judge.passes(SCENE, self.test)[0])

    def asp(self, writer: Writer) -> list[str]:
        return [passing(writer, SCENE, [self.test])]

    def english(self) -> str:
        return self.test.english(SCENE)

    def relatives(self) -> list[Self]:
        return [replace(self, test=test) for test in self.test.relatives()]


class OneOf(RuleForm, frozen=True):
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
