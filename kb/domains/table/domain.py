"""A table as a domain. Its file is read only when the rows are first needed."""

import contextlib
import math
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb.core.errors import InputError
from kb.core.pictures import Picture, Span, padded, width_of
from kb.core.scenes import Scene
from kb.core.terms import Term
from kb.core.text import fold, listed, tidy
from kb.domains.table.offers import FEW, menu_for
from kb.rules.forms import Rule
from kb.rules.menus import Clues, Menu, Tabular
from kb.rules.tables.forms import columns_in, said
from kb.rules.tables.rows import Column, Rows, Value, as_number, leaving_out, row_of, scene_of, shortened, shown_first
from kb.solver.program import Program

if TYPE_CHECKING:
    from kb.domains.table.queries import Queries

NAME = "table"
MAX_ROWS_AS_SCENES = 2000
_PLURALS = {"number": "numbers", "date": "dates", "text": "text"}
_NARROWEST = 24  # characters, in which a row is drawn


def _opened(path: Path, like: dict[str, Column] | None = None) -> "Queries":
    from kb.domains.table.queries import Queries  # DuckDB is slow to load

    return Queries(path, like)


class Table(Tabular):
    json_is_always_valid = True

    def __init__(self, path: Path) -> None:
        super().__init__(NAME, Program((), frozenset()), path.parent)
        self.path, self.title = path, fold(path.stem)
        self._menus = lru_cache(maxsize=2048)(lambda columns, clues: menu_for(columns, self.sample, clues))

    @cached_property
    def queries(self) -> "Queries":
        if not (queries := _opened(self.path)).size:
            raise InputError(f"{self.path} has no rows below its header.")
        return queries

    @property
    def columns(self) -> Sequence[Column]:
        return self.queries.columns

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {column.key: column for column in self.columns}

    @cached_property
    def sample(self) -> Rows:
        return self.queries.sample()

    def introduction(self) -> list[str]:
        from kb.files.tables.loading import summary

        return [
            f"{self.path.name} has {self.queries.size:,} rows. {summary(self.queries.columns)}",
            *self.queries.notes,
        ]

    def around(self, parts: tuple[Rule, ...]) -> Rows:
        return self.sample if len(self.sample) == self.queries.size else self.queries.around(parts)

    def menu(self, columns: tuple[Column, ...], clues: Clues) -> Menu:
        """Of many accepted rows only some make a difference, so the same menu serves for longer."""
        accepted = clues.accepted
        if len(columns) > 1:
            accepted = accepted[:1]
        elif columns[0].kind != "text" and len(self.sample[columns[0]].values) > FEW:
            filled = sorted((row for row in accepted if row != (None,)), key=lambda row: as_number(row[0]))
            accepted = tuple(dict.fromkeys([*filled[:1], *filled[-1:], *(row for row in accepted if row == (None,))]))
        return self._menus(columns, replace(clues, accepted=accepted))

    def values_named(self, names: Sequence[str]) -> list[tuple[Column, str, int]]:
        return self.queries.values_named(names)

    def matching(self, rule: Rule | None, shown: int) -> tuple[int, int, Rows]:
        return self.queries.count(rule), self.queries.size, self.queries.first(rule, shown)

    def misfit(self, rule: Rule) -> str | None:
        needed = columns_in(rule)
        if lacking := [repr(column.label) for column in needed if column.key not in self._by_key]:
            return f"{self.path} has no column {listed(lacking, 'or')}"
        for column in needed:
            if (own := self._by_key[column.key]).kind != column.kind:
                return f"in {self.path}, {column.label} holds {_PLURALS[own.kind]}, and not {_PLURALS[column.kind]}"
        return None

    def for_rule(self, rule: Rule) -> "Table":
        """The table with the rule's columns read as they were when it was taught, even if they are empty here."""
        if "queries" not in self.__dict__:
            self.queries = _opened(self.path, {column.key: column for column in columns_in(rule)})
        return self

    def table(self, rng: random.Random) -> Scene:
        return scene_of(self.queries.first(None, 1).row(0))

    def sketches(self, count: int, seed: int) -> list[Scene]:
        places = random.Random(seed).sample(range(len(self.sample)), min(count, len(self.sample)))
        return [scene_of(self.sample.row(at)) for at in places]

    def faults(self, scenes: Sequence[Scene]) -> dict[int, str]:
        return {}

    def read_sheet(self, path: Path) -> list[Scene]:
        """Rows that the person has, with all of the table's columns or some."""
        given = _opened(path, self._by_key)
        if strays := [repr(column.label) for column in given.columns if column.key not in self._by_key]:
            raise InputError(f"{path} needs a header with the columns of {self.path.name}, which has no {strays[0]}.")
        if not 0 < given.size <= MAX_ROWS_AS_SCENES:
            raise InputError(f"{path} has {given.size:,} rows below its header; give 1 to {MAX_ROWS_AS_SCENES:,}.")
        rows = given.first(None, given.size)
        lacking = self._by_key.keys() - {column.key for column in given.columns}
        return [leaving_out(scene_of(rows.row(at)), lacking) for at in range(len(rows))]

    def _typed(self, value: Any, column: Column) -> Value:
        from dateutil.parser import parse

        with contextlib.suppress(ValueError, TypeError, OverflowError):
            if column.kind == "text":
                return str(value).strip()
            if column.kind == "date":
                day_first = column.spelling.startswith("%d") and not re.match("[0-9]{4}", str(value))
                return parse(str(value), default=datetime(1, 1, 1), dayfirst=day_first).date().isoformat()
            if math.isfinite(number := float(value)):
                return value if type(value) is int else number
        raise InputError(f"{column.label} holds {_PLURALS[column.kind]}, and {str(value)[:40]!r} is not one.")

    def scene_from_json(self, data: Any) -> Scene:
        if not isinstance(data, dict):
            raise InputError('A row is an object such as {"column": "value"}.')
        row = {}
        for name, value in data.items():
            if (column := self._by_key.get(fold(str(name)))) is None:
                raise InputError(f"{self.path.name} has no column {str(name)[:40]!r}.")
            if value not in (None, "", "NA") and value == value:  # pandas has NaN for a missing value
                row[column.key] = self._typed(value, column)
        return scene_of(row)

    def _in_order(self, scene: Scene) -> list[Column]:
        keys = dict.fromkeys([*shown_first(scene), *self._by_key])
        return [self._by_key[key] for key in keys if key in self._by_key]

    def scene_to_json(self, scene: Scene) -> dict[str, Any]:
        row = dict(row_of(scene))
        for column in (each for each in self.columns if each.kind == "date" and each.key in row):
            row[column.key] = self.queries.written(column, row[column.key])
        return {column.name: row.get(column.key) for column in self._in_order(scene)}

    def draw(self, scene: Scene, width: int = 80) -> Picture:
        """A line to each column that is filled in. If most are empty, they are only counted."""
        row, columns, width = row_of(scene), self._in_order(scene), max(width, _NARROWEST)
        shown = columns if 2 * len(row) > len(columns) else [each for each in columns if each.key in row]
        labels = [shortened(column.label, width * 3 // 5) for column in shown]
        margin = max(map(width_of, labels), default=0) + 2
        lines = []
        for column, label in zip(shown, labels, strict=True):
            value = tidy(str(row[column.key])) if column.key in row else "(empty)"
            about = (column.term,)
            lines.append(
                (
                    Span(padded(label, margin), "", column.label, about),
                    Span(shortened(value, width - margin), "", column.label),
                )
            )
        rest = [(Span(f"({len(columns) - len(shown)} other columns are empty)"),)] if len(shown) < len(columns) else []
        return (*lines, *rest)

    def describe(self, scene: Scene) -> str:
        row = row_of(scene)
        filled = [f"{each.label} is {said(row[each.key], each)}." for each in self._in_order(scene) if each.key in row]
        return " ".join([*filled, "The rest are empty."] if len(filled) < len(self.columns) else filled)

    def places_in(self, text: str, scene: Scene) -> tuple[tuple[Term, ...], ...]:
        """The columns that a text names, the longest names first."""
        plain, found = fold(text).replace("_", " "), []
        for column in sorted(self.columns, key=lambda each: -len(each.label)):
            plain, named_here = re.subn(rf"(?<!\w){re.escape(fold(column.label).replace('_', ' '))}(?!\w)", "", plain)
            if named_here:
                found.append((column.term,))
        return tuple(found)
