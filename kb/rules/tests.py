"""The tests that a rule can put to one thing. Each class says what its test means, in numpy, ASP and English."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from kb.core.records import Record, Whole
from kb.core.text import listed
from kb.rules import wording
from kb.rules.asp import PREFIX, Writer, thing, value
from kb.rules.features import MISSING, Bools
from kb.rules.judge import OPS, Judge
from kb.rules.names import SCENE, Feature, Kind


class TestForm(Record, frozen=True):
    def passes(self, judge: Judge, kind: Kind) -> Bools:
        """By slot and scene. What it says of an empty slot is ignored."""
        raise NotImplementedError

    def literal(self, writer: Writer, kind: Kind, variable: str) -> str:
        """ASP that is true of the thing in `variable` if it passes."""
        raise NotImplementedError

    def english(self, kind: Kind) -> str:
        """Said of one thing, verb first."""
        raise NotImplementedError

    def plural(self, kind: Kind) -> str:
        return wording.plural(self.english(kind))

    def _helper(self, writer: Writer, kind: Kind, variable: str, *bodies: str, negated: bool = False) -> str:
        """A literal for a test that X passes if any of the bodies holds."""
        comment = self.english(kind) if kind == SCENE else f"X {self.english(kind)}"
        if negated:
            comment = f"false when {comment}"
        name = writer.define(comment, [f"{thing(kind)}, {body}" for body in bodies], "(X)")
        return wording.not_if(negated, f"{name}({variable})")


def _said(phrase: str, negated: bool, kind: Kind) -> str:
    return wording.negative(phrase, kind) if negated else phrase


class Has(TestForm, frozen=True):
    """The thing has a property."""

    feature: Feature
    negated: bool = False

    def passes(self, judge: Judge, kind: Kind) -> Bools:
        return judge.table.has(kind.term, self.feature.term) ^ self.negated

    def literal(self, writer: Writer, kind: Kind, variable: str) -> str:
        return wording.not_if(self.negated, f"{PREFIX}has({variable},{self.feature.term})")

    def english(self, kind: Kind) -> str:
        return _said(self.feature.phrase, self.negated, kind)


class Amount(TestForm, frozen=True):
    """One of the thing's numbers against a constant. A missing number is 0."""

    feature: Feature
    op: Literal["=", "!=", ">=", "<="]
    number: Whole

    def passes(self, judge: Judge, kind: Kind) -> Bools:
        return OPS[self.op](judge.amounts(kind, self.feature), self.number)

    def literal(self, writer: Writer, kind: Kind, variable: str) -> str:
        body = f"#sum {{ V : {value('X', self.feature, 'V')} }} {self.op} {self.number}"
        return self._helper(writer, kind, variable, body)

    def english(self, kind: Kind) -> str:
        none = self.number == 0 and self.op in ("=", "<=")
        amount = "no" if none else f"{wording.BOUNDS[self.op]} {self.number}"
        return _said(wording.numbered(self.feature.phrase, amount, self.number == 1), self.op == "!=", kind)


class Versus(TestForm, frozen=True):
    """One of the thing's numbers against another."""

    feature: Feature
    op: Literal["=", ">", ">="]
    other: Feature

    def passes(self, judge: Judge, kind: Kind) -> Bools:
        return OPS[self.op](judge.amounts(kind, self.feature), judge.amounts(kind, self.other))

    def literal(self, writer: Writer, kind: Kind, variable: str) -> str:
        sides = f"V,1 : {value('X', self.feature, 'V')}; -V,2 : {value('X', self.other, 'V')}"
        return self._helper(writer, kind, variable, f"#sum {{ {sides} }} {self.op} 0")

    def english(self, kind: Kind) -> str:
        before, after = wording.COMPARISONS[self.op]
        other = wording.numbered(self.other.phrase.partition("#")[2], "").strip()
        return f"{wording.numbered(self.feature.phrase, before)} {after} {other}"


class Shares(TestForm, frozen=True):
    """Another thing has the same value, and perhaps differs in something else."""

    feature: Feature
    differing: Feature | None = None
    negated: bool = False

    def passes(self, judge: Judge, kind: Kind) -> Bools:
        values = judge.values(kind, self.feature)
        pairs = (values[:, None] == values) & (values != MISSING) & ~np.eye(len(values), dtype=bool)[..., None]
        if self.differing:
            others = judge.values(kind, self.differing)
            pairs &= (others[:, None] != others) & (others != MISSING) & (others[:, None] != MISSING)
        return np.asarray(pairs.any(axis=1) ^ self.negated)

    def literal(self, writer: Writer, kind: Kind, variable: str) -> str:
        body = f"{thing(kind, 'Y')}, X != Y, {value('X', self.feature, 'V')}, {value('Y', self.feature, 'V')}"
        if self.differing:
            body += f", {value('X', self.differing, 'A')}, {value('Y', self.differing, 'B')}, A != B"
        return self._helper(writer, kind, variable, body, negated=self.negated)

    def english(self, kind: Kind) -> str:
        phrase = f"shares its {self.feature.phrase} with another {kind.one}"
        if self.differing:
            phrase += f" of a different {self.differing.phrase}"
        return _said(phrase, self.negated, kind)


class Extreme(TestForm, frozen=True):
    """No thing has a greater number, or none a smaller."""

    feature: Feature
    greatest: bool
    negated: bool = False

    def passes(self, judge: Judge, kind: Kind) -> Bools:
        values = judge.values(kind, self.feature)
        signed = np.where(values == MISSING, MISSING, values if self.greatest else -values)
        return np.asarray(((signed == signed.max(axis=0)) & (values != MISSING)) ^ self.negated)

    def literal(self, writer: Writer, kind: Kind, variable: str) -> str:
        beats = f"{thing(kind, 'Y')}, {value('Y', self.feature, 'W')}, W {'>' if self.greatest else '<'} V"
        body = f"{value('X', self.feature, 'V')}, #count {{ Y : {beats} }} = 0"
        return self._helper(writer, kind, variable, body, negated=self.negated)

    def english(self, kind: Kind) -> str:
        return _said(self.feature.phrase, self.negated, kind)


Test = Has | Amount | Versus | Shares | Extreme


def passing(writer: Writer, kind: Kind, tests: Sequence[Test], variable: str = "X") -> str:
    """ASP that binds `variable` to each thing that passes all the tests."""
    return ", ".join([thing(kind, variable), *(test.literal(writer, kind, variable) for test in tests)])


def said_of_one(kind: Kind, tests: Sequence[Test]) -> str:
    return listed(wording.one_verb([test.english(kind) for test in tests])) if tests else "exists"


def said_of_many(kind: Kind, tests: Sequence[Test]) -> str:
    return listed(wording.one_verb([test.plural(kind) for test in tests])) if tests else "exist"


def those(kind: Kind, tests: Sequence[Test]) -> str:
    return f"{kind.many} that {said_of_many(kind, tests)}" if tests else kind.many
