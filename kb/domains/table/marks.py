"""A column in which some or all rows are already marked as fitting the word, or not."""

from typing import TYPE_CHECKING

from kb.core.errors import InputError
from kb.core.scenes import Scene
from kb.core.text import counted, some_of
from kb.domains.table.forms import Among, Missing, said
from kb.domains.table.rows import scene_of
from kb.files.tables.columns import Value, key_of
from kb.rules.rule import Rule

if TYPE_CHECKING:
    from kb.domains.table.queries import Queries

_MOST_SAMPLED = 300  # of each side, which are those that the lesson weighs
_MOST_LISTED = 20
_ALIKE = (("yes", "y", "true", "1", "✓", "✔"), ("no", "n", "false", "0"))  # not "x", which may be a tick or a cross
_UNDECIDED = ("?", "maybe", "unsure")


def _spellings(mark: Value) -> tuple[Value, ...]:
    return next((each for each in _ALIKE if isinstance(mark, str) and mark.lower() in each), (mark,))


class Marks:
    def __init__(self, queries: "Queries", label: str) -> None:
        """`label` is as in "urgent=yes". The column is hidden from then on."""
        from kb.files.tables.values import value_of  # DuckDB is slow to load

        splits = [(label[:at], label[at + 1 :]) for at, sign in enumerate(label) if sign == "="]
        if not splits:
            raise InputError("A label is a column and the value that marks a row as fitting, as in urgent=yes.")
        name, text = next((each for each in splits if key_of(each[0].strip()) in queries.fields), splits[0])
        if not (field := queries.fields.get(key_of(name.strip()))):
            titles = some_of([each.label for each in queries.columns], _MOST_LISTED)
            raise InputError(f"{queries.loaded.path.name} has no column {name.strip()[:40]!r}. It has {titles}.")
        if len(queries.columns) < 2:
            raise InputError(f"{queries.loaded.path.name} has only the marks, and no column for a rule to be about.")
        value, self._queries, self.column = value_of(text.strip(), field), queries, field.column
        fitting = Among(self.column, _spellings(value)) if value is not None else None
        if fitting is None or not queries.count(fitting):
            found = queries.some("true", _MOST_SAMPLED)[self.column].values[1:]
            values = [said(each, self.column) for each in found if each is not None]
            raise InputError(
                f"No row has {text.strip()[:40]!r} under {self.column.label},"
                f" which has {some_of(values or ['nothing'])}."
            )
        self._yes = queries.where(fitting)
        self._no = f"({queries.where(Missing(self.column, negated=True))} AND NOT {self._yes})"
        if isinstance(value, str):
            self._no = f"({self._no} AND NOT {queries.where(Among(self.column, _UNDECIDED))})"
        queries.hide(self.column)

    def sampled(self) -> tuple[list[Scene], list[Scene]]:
        """Rows that are marked as fitting, and as not."""
        yes, no = (self._queries.some(where, _MOST_SAMPLED) for where in (self._yes, self._no))
        return [scene_of(yes.row(at)) for at in range(len(yes))], [scene_of(no.row(at)) for at in range(len(no))]

    def against(self, rule: Rule) -> list[str]:
        """Every mark in the table is looked at."""
        lines, fits, first = [], self._queries.where(rule), self._queries.columns[0]
        for where, fault in (
            (f"{self._yes} AND NOT {fits}", "marked as fitting, which the rule refuses"),
            (f"{self._no} AND {fits}", "marked as not fitting, which the rule accepts"),
        ):
            if count := self._queries.count_where(where):
                rows, numbers = self._queries.numbered(where, _MOST_LISTED)
                named = [
                    f"data row {number}" + (f" ({first.label} {said(value, first)})" if value is not None else "")
                    for number, value in zip(numbers, rows[first].by_row(), strict=True)
                ]
                more = f", and {count - len(named):,} more" * (count > len(named))
                lines.append(f"Check {counted(count, 'row')} {fault}: {', '.join(named)}{more}.")
        return lines or [f"It agrees with every mark under {self.column.label}."]
