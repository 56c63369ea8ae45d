"""Conditions on a row. As in SQL, a missing value fails every one of them except `Missing`, negated or not.

Text is compared whatever its letter case.
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from kb.core.arrays import Bools, Floats
from kb.core.errors import InputError
from kb.core.records import pieces
from kb.core.text import listed, shortened, tidy
from kb.domains.table.ends import DECIMALS, Ends
from kb.domains.table.matching import lowered, spellings_of
from kb.domains.table.rows import MISSING, Cells, Rows, as_number, row_of
from kb.files.tables.columns import Column, Value
from kb.rules.asp import Writer
from kb.rules.judge import OPS, Judge
from kb.rules.rule import Rule

if TYPE_CHECKING:
    from sqlglot.expressions import Condition

    from kb.domains.table.sql import SqlWriter

_LONGEST_VALUE = 50


_PLAIN_NAME = re.compile(r"[^\W\d_]\w*(?:[ .-]\w+)*")
_GRAMMAR = re.compile(r"\b(and|or|is|contains|starts|ends|minus|divided)\b", re.IGNORECASE)
Say = Callable[[Value | Column, Column], str]  # words a value of a column, or a column's name


def in_full(value: Value | Column, column: Column) -> str:
    """For the written form. A name is quoted if it could pass for anything else."""
    if isinstance(value, Column):
        is_plain = _PLAIN_NAME.fullmatch(value.name) and not _GRAMMAR.search(value.name)
        return value.name if is_plain else json.dumps(value.name, ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False) if column.kind == "text" else str(value)


def said(value: Value | Column, column: Column) -> str:
    if isinstance(value, Column):
        return value.label
    if column.kind == "text":
        return f'"{shortened(tidy(str(value)), _LONGEST_VALUE)}"'
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def in_order(*values: Value) -> tuple[Value, ...]:
    return tuple(sorted(set(values), key=lambda value: (isinstance(value, str), value)))


def columns_in(rule: object) -> list[Column]:
    return list({piece.key: piece for piece in pieces(rule) if isinstance(piece, Column)}.values())


class ColumnForm(Rule, frozen=True):
    keeps_case: ClassVar[bool] = True

    column: Column

    def passes(self, rows: Rows) -> Bools:
        raise NotImplementedError

    def sql(self, writer: "SqlWriter") -> "Condition":
        raise NotImplementedError

    def _phrases(self, say: Say) -> tuple[str, str]:
        """What follows the column's name: in a statement, and after "must"."""
        raise NotImplementedError

    def holds(self, judge: Judge) -> Bools:
        return self.passes(Rows.of(list(map(row_of, judge.table.scenes))))

    def asp(self, writer: Writer) -> list[str]:
        raise InputError("A table's word has no ASP. Export it with --format sql.")

    def english(self) -> str:
        return f"{self.column.label} {self._phrases(said)[0]}"

    def written(self) -> str:
        return f"{in_full(self.column, self.column)} {self._phrases(in_full)[0]}"

    def question(self) -> str:
        return f"Must {self.column.label} {self._phrases(said)[1]}?"

    def detail(self, judge: Judge, scene: int) -> str:
        row = row_of(judge.table.scenes[scene])
        values = [said(row[each.key], each) if each.key in row else "empty" for each in columns_in(self)]
        return f"it is {values[0]}" if len(values) == 1 else f"they are {listed(values)}"


def being(phrase: str) -> tuple[str, str]:
    return f"is {phrase}", f"be {phrase}"


class Within(ColumnForm, frozen=True):
    """A number or a date is in a range, or if negated, outside it. A date is ISO text, and stands for its whole day."""

    low: Value | None = None
    high: Value | None = None
    above: bool = False  # whether `low` itself is left out
    below: bool = False
    negated: bool = False

    def passes(self, rows: Rows) -> Bools:
        inside = self.ends.admit(numbers := rows[self.column].numbers, as_number)
        return np.asarray(~np.isnan(numbers) & ~inside if self.negated else inside)

    @property
    def ends(self) -> Ends:
        return Ends(self.low, self.high, self.above, self.below)

    def sql(self, writer: "SqlWriter") -> "Condition":
        inside = writer.within(self.column, *self.ends)
        return inside.not_() if self.negated else inside

    def _phrases(self, say: Say) -> tuple[str, str]:
        phrase = self.ends.phrase(lambda value: say(value, self.column), self.column.kind == "date")
        return being(f"anything but {phrase}" if self.negated else phrase)


class Among(ColumnForm, frozen=True):
    values: Annotated[tuple[Value, ...], Meta(min_length=1)]
    negated: bool = False

    def passes(self, rows: Rows) -> Bools:
        cells = rows[self.column]
        marks = np.full(len(cells.values), self.negated)
        if self.column.kind == "text":
            spellings = (each for value in self.values for each in spellings_of(str(value)))
            places = [place for each in spellings for place in cells.places_in_lower_case.get(each, ())]
        else:
            places = [cells.places[value] for value in self.values if value in cells.places]
        marks[places] = not self.negated
        marks[MISSING] = False
        return marks[cells.codes]

    def sql(self, writer: "SqlWriter") -> "Condition":
        return writer.among(self.column, self.values, self.negated)

    def _phrases(self, say: Say) -> tuple[str, str]:
        options = listed([say(value, self.column) for value in self.values], "or")
        return being(f"other than {options}" if self.negated else options)


class Contains(ColumnForm, frozen=True):
    text: Annotated[str, Meta(min_length=1)]
    at_start: bool = False
    negated: bool = False
    at_end: bool = False

    def passes(self, rows: Rows) -> Bools:
        cells = rows[self.column]
        needle = lowered(self.text)
        has = str.startswith if self.at_start else str.endswith if self.at_end else str.__contains__
        found = (has(text, needle) for text in cells.in_lower_case[1:])
        return np.array([False, *(each != self.negated for each in found)])[cells.codes]

    def sql(self, writer: "SqlWriter") -> "Condition":
        found = writer.contains(self.column, self.text, self.at_start, self.at_end)
        return found.not_() if self.negated else found

    def _phrases(self, say: Say) -> tuple[str, str]:
        text = say(self.text, self.column)
        if not (self.at_start or self.at_end):
            return being(f"text without {text}") if self.negated else (f"contains {text}", f"contain {text}")
        verb = "start" if self.at_start else "end"
        if self.negated:
            return being(f"text that does not {verb} with {text}")
        return f"{verb}s with {text}", f"{verb} with {text}"


class Missing(ColumnForm, frozen=True):
    negated: bool = False

    def passes(self, rows: Rows) -> Bools:
        return np.asarray((rows[self.column].codes == MISSING) != self.negated)

    def sql(self, writer: "SqlWriter") -> "Condition":
        return writer.missing(self.column, self.negated)

    def _phrases(self, say: Say) -> tuple[str, str]:
        return being("filled in" if self.negated else "empty")


class TwoColumns(ColumnForm, frozen=True):
    op: Literal["=", "!=", ">", ">="]
    other: Column

    def passes(self, rows: Rows) -> Bools:
        left, right = rows[self.column], rows[self.other]
        filled = (left.codes != MISSING) & (right.codes != MISSING)
        if self.column.kind != "text":
            return np.asarray(filled & OPS[self.op](left.numbers, right.numbers))
        places = {text: at for at, text in enumerate(right.in_lower_case)}
        lefts, rights = (np.array([places.get(text, -1) for text in side.in_lower_case]) for side in (left, right))
        return np.asarray(filled & OPS[self.op](lefts[left.codes], rights[right.codes]))

    def sql(self, writer: "SqlWriter") -> "Condition":
        return writer.compared(self.column, self.op, self.other)

    def _phrases(self, say: Say) -> tuple[str, str]:
        order = ("after", "on or after") if self.column.kind == "date" else ("more than", "at least")
        words = {"=": "the same as", "!=": "different from", ">": order[0], ">=": order[1]}
        return being(f"{words[self.op]} {say(self.other, self.other)}")


@lru_cache(maxsize=4)  # a menu has hundreds of bounds on each
def _results(left: Cells, how: str, right: Cells) -> Floats:
    """Rounded, so that 0.3 minus 0.1 is 0.2."""
    one, other = left.numbers, right.numbers
    with np.errstate(all="ignore"):
        return np.round(one - other if how == "minus" else one / np.where(other, other, np.nan), DECIMALS)


class Calculated(ColumnForm, frozen=True):
    """The difference or the ratio of two columns is in a range. Dates differ by days, and nothing is divided by 0."""

    how: Literal["minus", "divided by"]
    other: Column
    low: int | float | None = None
    high: int | float | None = None
    above: bool = False
    below: bool = False

    @property
    def ends(self) -> Ends:
        return Ends(self.low, self.high, self.above, self.below)

    def results(self, rows: Rows) -> Floats:
        return _results(rows[self.column], self.how, rows[self.other])

    def passes(self, rows: Rows) -> Bools:
        return self.ends.admit(self.results(rows))

    def sql(self, writer: "SqlWriter") -> "Condition":
        return writer.calculated(self.column, self.how, self.other, self.ends)

    def _phrases(self, say: Say) -> tuple[str, str]:
        number = Column("", "number")
        bounds = self.ends.phrase(lambda value: say(value, number)) + " days" * (self.column.kind == "date")
        start = f"{self.how} {say(self.other, self.other)}"
        return f"{start} is {bounds}", f"{start} be {bounds}"
