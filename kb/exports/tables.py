"""A table's word as SQL, and as the rows that it matches."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from kb.core.errors import InputError
from kb.core.text import listed
from kb.domains.table.domain import Table
from kb.files.sheets import check_target
from kb.files.tables.writing import write_csv
from kb.rules.concepts import Concept
from kb.rules.filters import condition
from kb.rules.tables.forms import Missing, columns_in
from kb.rules.tables.rows import Value
from kb.world.domain import Domain


def _table(domain: Domain, concepts: Sequence[Concept]) -> Table:
    if not isinstance(domain, Table):
        raise InputError("Only a word that was taught with --table has SQL and rows.")
    if len(concepts) > 1:
        raise InputError("SQL and rows are for one word at a time: name it.")
    return domain


def to_sql(domain: Domain, concepts: Sequence[Concept]) -> str:
    """The table is named after its file, which need not be there any more."""
    from kb.rules.tables.sql import FileWriter, query

    table = _table(domain, concepts)
    if table.path.exists():
        concepts[0].require_fit(table)
    return query(
        table.path.stem, condition(concepts[0].meaning, FileWriter(table.columns if table.path.exists() else ()))
    )


def cautions(domain: Domain, concept: Concept, for_sql: bool) -> list[str]:
    """How the file was read, and what a database must be told if it is to read it alike."""
    from kb.rules.tables.sql import reads_dates

    if not isinstance(domain, Table) or not domain.path.exists():
        return []
    keys = {column.key for column in columns_in(concept.rule)}
    used = [column for column in domain.columns if for_sql and column.key in keys]
    gaps = [column.label for column in used if domain.queries.count(Missing(column))]
    dates = [column.label for column in used if not reads_dates(column)]
    return [
        *domain.queries.notes,
        *([f"The SQL needs the gaps in {listed(gaps)} to be loaded as NULL."] if gaps else []),
        *([f"The SQL needs {listed(dates)} to be loaded as dates, or as text such as 2026-01-31."] if dates else []),
    ]


def matching_lines(
    domain: Domain, concepts: Sequence[Concept], target: Path | None = None
) -> Iterator[Sequence[Value | None]]:
    """`target` is where they are to be written."""
    table = _table(domain, concepts)
    if target:
        check_target(target)
        if target.exists() and table.path.exists() and target.samefile(table.path):
            raise InputError(f"{target} is the table itself. Choose another name.")
    concepts[0].require_fit(table)
    return table.queries.lines(concepts[0].meaning, bool(target and target.suffix.lower() == ".xlsx"))


def to_csv(domain: Domain, concepts: Sequence[Concept]) -> str:
    write_csv(matching_lines(domain, concepts), text := io.StringIO())
    return text.getvalue()
