"""What a sentence says of a table, as hints for the learner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kb.rules.forms import Rule
from kb.rules.tables.forms import columns_in
from sessions.protocol.acts import Purpose

_COMPLAINED_OF = 0.8  # the chance that a column matters, if it is named as what is wrong with a row
_WANTED = 0.3  # and that the condition is the one wanted


@dataclass(frozen=True)
class Wish:
    stated: Mapping[Rule, float] = field(default_factory=dict)  # the chance of each condition
    mentioned: Mapping[str, float] = field(default_factory=dict)  # the chance that a column matters, by its key
    leanings: Mapping[str, int] = field(default_factory=dict)  # 1 if high values are wanted, and -1 for low

    def __add__(self, other: "Wish") -> "Wish":
        return Wish(
            {**self.stated, **other.stated}, {**self.mentioned, **other.mentioned}, {**self.leanings, **other.leanings}
        )


@dataclass(frozen=True)
class Reading:
    hints: Wish
    rules: Sequence[Rule]  # the likeliest conditions
    unplaced: Sequence[str]

    def wish(self, purpose: Purpose) -> Wish:
        """A complaint may describe what is wanted or what is not, so it mainly shows which columns matter."""
        if purpose != "complaint":
            return self.hints
        named = {column.key: _COMPLAINED_OF for column in columns_in(tuple(self.rules))}
        return Wish(dict.fromkeys(self.rules, _WANTED), {**self.hints.mentioned, **named})
