"""What is asked of a table's rows. DuckDB does the counting, and only samples come out of it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kb.files.tables.loading import Engine, load
from kb.rules.filters import condition
from kb.rules.forms import Rule, joined
from kb.rules.tables.rows import Cells, Column, Rows, Value
from kb.rules.tables.sql import TypedWriter

_SAMPLE = 5000  # rows
_NEARBY = 2400  # rows, shared between the members and each way to miss narrowly
_POOL, _ENOUGH = 60_000, 100  # rows at random, which are quicker to search than all; and members among them
_CHANCE = f"hash(n) / {2.0**64}"
_BATCH = 10_000


class Queries:
    def __init__(self, path: Path, like: dict[str, Column] | None = None) -> None:
        self._engine = Engine()
        loaded = load(self._engine, path, like)
        self.columns, self.notes = loaded.columns, loaded.notes
        self._names = {column.key: f"c{at}" for at, column in enumerate(self.columns)}
        self.count = lru_cache(maxsize=64)(self._count)
        self.around = lru_cache(maxsize=4)(self._around)
        self.first = lru_cache(maxsize=4)(self._first)
        self.written = lru_cache(maxsize=4096)(self._written)
        self.size = self.count(None)

    def _where(self, rule: Rule | None) -> str:
        return f"coalesce({condition(rule, TypedWriter(self._names)).sql('duckdb')}, false)" if rule else "true"

    def _count(self, rule: Rule | None) -> int:
        return int(self._engine.run(f"SELECT count(*) FROM rows WHERE {self._where(rule)}")[0][0])

    def _rows(self, rest: str, weight: str = "1") -> Rows:
        cells = [f"{self._names[each.key]}{'::VARCHAR' if each.kind == 'date' else ''}" for each in self.columns]
        found = self._engine.run(f"SELECT {', '.join(cells)}, ({weight})::DOUBLE FROM {rest}")
        *columns, weights = zip(*found, strict=True) if found else [()] * (len(cells) + 1)
        return Rows(dict(zip(self._names, map(Cells.of, columns), strict=True)), np.array(weights, float))

    def _first(self, rule: Rule | None, count: int) -> Rows:
        return self._rows(f"rows WHERE {self._where(rule)} LIMIT {count}")

    def sample(self) -> Rows:
        """By a hash of the row's number, so that it is the same in any run."""
        self._engine.run(f"CREATE OR REPLACE TABLE pool AS FROM rows WHERE {_CHANCE} <= {_POOL / self.size}")
        spacing = max(self.size / _SAMPLE, 1)
        return self._rows(f"pool WHERE {_CHANCE} <= {1 / spacing}", str(spacing))

    def _around(self, parts: tuple[Rule, ...]) -> Rows:
        """From the pool that `sample` made, unless members are too rare even there."""
        pooled = min(_POOL / self.size, 1)
        source, share = ("pool", pooled) if self.count(joined(parts, "and")) * pooled >= _ENOUGH else ("rows", 1)
        broken = " + ".join(f"(NOT {self._where(part)})::BIGINT * {2**at}" for at, part in enumerate(parts[:60]))
        sizes = self._engine.run(
            f"SELECT {broken} AS way, count(*) FROM {source} GROUP BY way HAVING bit_count(way) < 2"
        )
        cases = " ".join(f"WHEN {way} THEN {max(size * len(sizes) / _NEARBY, 1) / share}" for way, size in sizes)
        spacing = f"CASE {broken} {cases} END" if cases else "NULL"
        return self._rows(f"{source} WHERE {_CHANCE} * ({spacing}) <= 1", spacing)

    def values_named(self, names: Sequence[str]) -> list[tuple[Column, str, int]]:
        """The values in columns of text that are any of these, whatever their letter case, and how often each is."""
        found = []
        for column in (each for each in self.columns if each.kind == "text"):
            cell = self._names[column.key]
            query = f"SELECT {cell}, count(*) FROM rows WHERE lower({cell}) IN (SELECT unnest(?)) GROUP BY 1 ORDER BY 1"
            found += [(column, value, count) for value, count in self._engine.run(query, list(names))] if names else []
        return found

    def _written(self, column: Column, day: Value) -> Value:
        """A date as the file has it."""
        at = self.columns.index(column)
        found = self._engine.run(f"SELECT r{at} FROM rows WHERE c{at} = ?::DATE LIMIT 1", day)
        found = found or self._engine.run("SELECT strftime(?::DATE, ?)", day, column.spelling or "%Y-%m-%d")
        return str(found[0][0])

    def _streamed(self, query: str) -> Iterator[Sequence[Any]]:
        cursor = self._engine.connection.cursor().execute(query)
        while batch := cursor.fetchmany(_BATCH):
            yield from batch

    def lines(self, rule: Rule, with_numbers: bool = False) -> Iterator[Sequence[Value | None]]:
        """The header, and then the rows that match. A cell such as £3 stays so, unless numbers are asked for."""
        yield [column.name for column in self.columns]
        cells = ", ".join(
            f"c{at}" if with_numbers and each.kind == "number" else f"r{at}" for at, each in enumerate(self.columns)
        )
        yield from self._streamed(f"SELECT {cells} FROM rows WHERE {self._where(rule)}")

    def verdicts(self, parts: Sequence[Rule]) -> Iterator[Sequence[bool]]:
        """For each row, whether it keeps each."""
        return self._streamed(f"SELECT {', '.join(map(self._where, parts))} FROM rows")
