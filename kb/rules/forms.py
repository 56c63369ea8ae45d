"""Rules that are made of other rules, and the list of every form that a rule can take."""

from typing import Literal

from kb.core.records import Line, Whole
from kb.core.terms import Term
from kb.rules.asp import Writer
from kb.rules.clauses import Alike, Compare, Count, Every, Fact, OneOf, RuleForm
from kb.rules.features import Bools
from kb.rules.judge import Judge
from kb.rules.wording import not_if


class Known(RuleForm, frozen=True):
    """Another word, with a copy of what it meant, so that reteaching it changes nothing here."""

    word: Line
    sense: Whole
    meaning: "Rule"
    negated: bool = False

    def holds(self, judge: Judge) -> Bools:
        return self.meaning.holds(judge) ^ self.negated

    def asp(self, writer: Writer) -> list[str]:
        return [not_if(self.negated, writer.atom(self.meaning))]

    def english(self) -> str:
        name = f'"{self.word}" (sense {self.sense})' if self.sense > 1 else f'"{self.word}"'
        return f"it is {not_if(self.negated, name)}"

    def culprits(self, judge: Judge, scene: int) -> list[Term]:
        return [] if self.negated else self.meaning.culprits(judge, scene)

    def reasons(self, judge: Judge, scene: int = 0) -> list[str]:
        return [*super().reasons(judge, scene), *self.meaning.reasons(judge, scene)]


class Join(RuleForm, frozen=True):
    left: "Rule"
    op: Literal["and", "or"]
    right: "Rule"

    def holds(self, judge: Judge) -> Bools:
        left, right = self.left.holds(judge), self.right.holds(judge)
        return left & right if self.op == "and" else left | right

    def asp(self, writer: Writer) -> list[str]:
        sides = [writer.atom(self.left), writer.atom(self.right)]
        return [", ".join(sides)] if self.op == "and" else sides

    def english(self) -> str:
        sides = (self.left, self.right)
        return f", {self.op} ".join(
            f"({side.english()})" if isinstance(side, Join) else side.english() for side in sides
        )

    def culprits(self, judge: Judge, scene: int) -> list[Term]:
        if self.holds(judge)[scene]:
            return []
        return list(dict.fromkeys([*self.left.culprits(judge, scene), *self.right.culprits(judge, scene)]))

    def reasons(self, judge: Judge, scene: int = 0) -> list[str]:
        return self.left.reasons(judge, scene) + self.right.reasons(judge, scene)


Rule = Count | Every | Compare | Alike | Fact | OneOf | Known | Join
