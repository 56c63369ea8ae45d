"""The pieces of SQL that conditions are made of. sqlglot does all the quoting."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import cast

from sqlglot import exp, parse_one

from kb.rules.tables.rows import Column, Value

_OPS: dict[str, type[exp.Binary]] = {"=": exp.EQ, "!=": exp.NEQ, ">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE}
_NUMERIC_DATE = re.compile(r"%([dm])([/.-])%([dm])\2%Y.*")
_LAST_DAY = date.max.isoformat()  # which tables use for "never", and which has no next day

# SQLite holds such a date as the file has it, and DuckDB as a date.
_RESPELT = """CASE WHEN SUBSTR(:text, 5, 1) = '-' AND INSTR(:text, '-') = 5 THEN :text
    ELSE SUBSTR(:rest, INSTR(:rest, :mark) + 1, 4) || '-'
    || SUBSTR('0' || :m, -2) || '-' || SUBSTR('0' || :d, -2) END"""


def _literal(value: Value) -> exp.Condition:
    return exp.Literal.string(value) if isinstance(value, str) else cast(exp.Condition, exp.convert(value))


def _op(left: exp.Condition, op: str, right: exp.Condition) -> exp.Condition:
    return _OPS[op](this=left.copy(), expression=right)


def _filled(template: str, **pieces: exp.Condition) -> exp.Condition:
    return cast(exp.Condition, exp.replace_placeholders(parse_one(template, "sqlite"), **pieces))


def _next_day(day: Value) -> str:
    return (date.fromisoformat(str(day)) + timedelta(1)).isoformat()


def reads_dates(column: Column) -> bool:
    """Whether the SQL copes with the column's cells as the file spells them."""
    return not column.spelling or _NUMERIC_DATE.fullmatch(column.spelling) is not None


class SqlWriter:
    """For the table as the user's file has it."""

    def cell(self, column: Column) -> exp.Condition:
        cell: exp.Condition = exp.column(column.name, quoted=True)
        if found := _NUMERIC_DATE.fullmatch(column.spelling):
            first, mark, second = found[1], _literal(found[2]), found[3]
            text = _filled("CAST(:cell AS TEXT)", cell=cell)
            rest = _filled("SUBSTR(:text, INSTR(:text, :mark) + 1)", text=text, mark=mark)
            heads = {
                name: _filled("SUBSTR(:text, 1, INSTR(:text, :mark) - 1)", text=source, mark=mark)
                for name, source in ((first, text), (second, rest))
            }
            return _filled(_RESPELT, text=text, rest=rest, mark=mark, **heads)
        return _filled("TRIM(:cell)", cell=cell) if column.padded and column.kind == "text" else cell

    def joined(self, conditions: Sequence[exp.Condition], op: str) -> exp.Condition:
        return (exp.and_ if op == "and" else exp.or_)(*conditions)

    def within(self, column: Column, low: Value | None, high: Value | None, above: bool, below: bool) -> exp.Condition:
        if column.kind == "date":
            if low == _LAST_DAY and above:
                return exp.false()
            high = None if high == _LAST_DAY and not below else high
            # From one midnight up to another is right whether or not the cells have times.
            low, above = _next_day(low) if low is not None and above else low, False
            high, below = _next_day(high) if high is not None and not below else high, True
        cell = self.cell(column)
        if low is not None and high is not None and not (above or below):
            return _op(cell, "=", _literal(low)) if low == high else cell.between(_literal(low), _literal(high))
        ends = ((">" if above else ">=", low), ("<" if below else "<=", high))
        bounds = [_op(cell, op, _literal(value)) for op, value in ends if value is not None]
        return exp.and_(*bounds) if bounds else self.missing(column, True)

    def among(self, column: Column, values: Sequence[Value], negated: bool) -> exp.Condition:
        if column.kind == "date":
            found = exp.or_(*(self.within(column, day, day, False, False) for day in values))
        elif len(values) == 1:
            return _op(self.cell(column), "!=" if negated else "=", _literal(values[0]))
        else:
            found = self.cell(column).isin(*map(_literal, values))
        return found.not_() if negated else found

    def in_months(self, column: Column, months: Sequence[int]) -> exp.Condition:
        month = _filled("SUBSTR(CAST(:cell AS TEXT), 6, 2)", cell=self.cell(column))
        return month.isin(*(_literal(f"{each:02}") for each in months))

    def contains(self, column: Column, text: str, at_start: bool, ignoring_case: bool) -> exp.Condition:
        cell = self.cell(column)
        if ignoring_case:
            pattern = _literal(f"{'' if at_start else '%'}{text.lower()}%")
            return _filled("LOWER(:cell) LIKE :pattern", cell=cell, pattern=pattern)
        return _filled(f"INSTR(:cell, :text) {'= 1' if at_start else '> 0'}", cell=cell, text=_literal(text))

    def missing(self, column: Column, negated: bool) -> exp.Condition:
        found = self.cell(column).is_(exp.null())
        return found.not_() if negated else found

    def compared(self, column: Column, op: str, other: Column) -> exp.Condition:
        sides = [self.cell(column), self.cell(other)]
        if column.kind == "date":
            sides = [_filled("SUBSTR(CAST(:cell AS TEXT), 1, 10)", cell=side) for side in sides]
        return _op(sides[0], op, sides[1])


class FileWriter(SqlWriter):
    """For another file with the same columns, which may spell their names and dates in its own way."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = {column.key: column for column in columns}

    def cell(self, column: Column) -> exp.Condition:
        return super().cell(self._columns.get(column.key, column))


class TypedWriter(SqlWriter):
    """For the table as we hold it, where each column has its type and a plain name."""

    def __init__(self, names: dict[str, str]) -> None:
        self._names = names

    def cell(self, column: Column) -> exp.Condition:
        return exp.column(self._names[column.key])


def query(table: str, where: exp.Condition) -> str:
    return exp.select("*").from_(exp.table_(table, quoted=True)).where(where).sql("sqlite") + ";\n"
