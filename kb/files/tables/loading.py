"""Reading a table's file. The result is `rows`: c0, c1 ... by type, r0, r1 ... as they are written out, and n."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from kb.core.errors import InputError
from kb.core.text import listed, tidy
from kb.files.tables.layout import Layout, pattern_for, refuse_twins
from kb.files.tables.spellings import EMPTY, NO_NUMBER, TEXT, Spelling, spellings, turned_round
from kb.files.things import is_total
from kb.rules.tables.rows import Column

_MEMORY = "600MB"  # past which DuckDB works on disk
_TRIAL_ROWS = 2000  # from which a column's type is guessed, before all of it is tried


@dataclass(frozen=True)
class Loaded:
    columns: list[Column]
    notes: list[str]


class Engine:
    """An empty database of its own, which fetches nothing from the network."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="irrl-")
        self.folder = Path(self._scratch.name)
        settings: dict[str, Any] = {"temp_directory": str(self.folder), "memory_limit": _MEMORY}
        self.connection = duckdb.connect(config=settings | {"autoinstall_known_extensions": False})
        self.connection.execute("SET enable_progress_bar = false")

    def run(self, statement: str, *values: object) -> list[Any]:
        return self.connection.execute(statement, values).fetchall()


def load(engine: Engine, path: Path, like: dict[str, Column] | None = None) -> Loaded:
    """`like` has the columns of another file, by key, which settle what this one is too short to show."""
    try:
        if path.suffix.lower() == ".parquet":
            return _parquet(engine, path)
        layout = Layout.of(path)
        if path.suffix.lower() != ".xlsx":
            try:
                return _Texts(engine, layout, layout.as_text(), like or {}).load()
            except duckdb.InvalidInputException:
                pass
        return _Texts(engine, layout, layout.as_text(layout.evened(engine.folder / "rows.csv")), like or {}).load()
    except duckdb.Error as error:
        raise InputError(f"Cannot read {path}: {tidy(str(error).partition(': ')[2].splitlines()[0])[:200]}") from error


def _parquet(engine: Engine, path: Path) -> Loaded:
    """It stays in its file, where DuckDB reads only the columns that a query needs."""
    source = f"read_parquet({pattern_for(path)})"
    described = [(name, kind) for name, kind, *_ in engine.run(f"DESCRIBE FROM {source}")]
    refuse_twins([name for name, _ in described], str(path))
    columns, cells = [], []
    for at, (name, kind) in enumerate(described):
        cell = f"#{at + 1}"
        if re.fullmatch("U?(TINY|SMALL|BIG)?INT(EGER)?", kind):
            typed, column = cell, Column(name, "number")
        elif re.match("FLOAT|DOUBLE|DECIMAL", kind):
            exact = f"{cell}::VARCHAR::DOUBLE" if kind == "FLOAT" else f"{cell}::DOUBLE"
            typed, column = f"CASE WHEN isfinite({cell}::DOUBLE) THEN {exact} END", Column(name, "number")
        elif re.match("DATE|TIMESTAMP", kind):
            typed, column = f"{cell}::DATE", Column(name, "date")
        else:
            typed, column = f"{cell}::VARCHAR", Column(name)
        columns.append(column)
        cells.append(f"{typed} AS c{at}, {f'{cell}::VARCHAR' if column.kind == 'date' else typed} AS r{at}")
    numbered = f"read_parquet({pattern_for(path)}, file_row_number = true)"
    engine.run(f"CREATE VIEW rows AS SELECT {', '.join(cells)}, file_row_number AS n FROM {numbered}")
    return Loaded(columns, [])


def _is_respelt(spelling: Spelling) -> bool:
    return spelling.kind == "date" or not spelling.is_plain


class _Texts:
    """A file in which every cell is text."""

    def __init__(self, engine: Engine, layout: Layout, source: str, like: dict[str, Column]) -> None:
        self._engine, self._layout, self._like = engine, layout, like
        self._places = range(len(layout.titles))
        trimmed = ", ".join(f"trim(t{at}) AS s{at}" for at in self._places)
        filled = " OR ".join(f"s{at} <> ''" for at in self._places)
        self._source = f"(SELECT *, {trimmed} FROM {source} WHERE {filled})"
        self._notes: list[str] = []

    def _misfit(self, at: int, spelling: Spelling) -> str:
        return f"(({spelling.sql(f's{at}')}) IS NULL AND lower(s{at}) NOT IN {NO_NUMBER})"

    def _guess(self, at: int, source: str) -> list[Spelling]:
        """The spellings that fit every cell of a column, or else just text."""
        run, title = self._engine.run, self._layout.titles[at]
        known, options = self._like.get(Column(title).key), spellings(self._layout.separator)
        values = f"(SELECT DISTINCT s{at} FROM {source} WHERE lower(s{at}) NOT IN {NO_NUMBER})"
        ((count, digits),) = run(f"SELECT count(*), count(*) FILTER (regexp_matches(s{at}, '[0-9]')) FROM {values}")
        if known:
            options = [each for each in options if each.kind == known.kind]
            options.sort(key=lambda each: each.dates != known.spelling)
        elif not count or digits * 2 <= count:
            return [TEXT]
        for spelling in options:
            if not run(f"SELECT 1 FROM {values} WHERE {self._misfit(at, spelling)} LIMIT 1"):
                other = None if known and known.spelling == spelling.dates else turned_round(spelling)
                return [spelling, other] if other else [spelling]
        if options:
            self._explain_text(at, values, options[0] if known else spellings(",")[1], count, known)
        return [TEXT]

    def _explain_text(self, at: int, values: str, spelling: Spelling, count: int, known: Column | None) -> None:
        title = tidy(self._layout.titles[at])
        ((odd, example),) = self._engine.run(
            f"SELECT count(*), min(s{at}) FROM {values} WHERE {self._misfit(at, spelling)}"
        )
        if known:
            raise InputError(f"{self._layout.path}: {title} is a {known.kind}, which {tidy(example)[:40]!r} is not.")
        if odd * 2 < count:
            self._notes.append(f"{title} is text, as {tidy(example)[:40]!r} is not a plain number.")

    def _fill(self, chosen: dict[int, list[Spelling]]) -> list[int]:
        """Returns the columns whose type did not last to the end of the file."""
        cells = [f"{options[0].sql(f's{at}')} AS c{at}" for at, options in chosen.items()]
        cells += [f"s{at} AS r{at}" for at, options in chosen.items() if _is_respelt(options[0])]
        typed = [at for at, options in chosen.items() if options[0] != TEXT]
        checks = [f"c{at} IS NULL AND lower(s{at}) NOT IN {NO_NUMBER} AS odd{at}" for at in typed]
        checks += [f"s{at} <> t{at} AND s{at} NOT IN {EMPTY} AS padded{at}" for at in chosen if at not in typed]
        self._engine.run(f"CREATE OR REPLACE TABLE typed AS SELECT {', '.join(cells + checks)} FROM {self._source}")
        return [at for at in typed if self._any(f"odd{at}")]

    def _any(self, condition: str) -> bool:
        return bool(self._engine.run(f"SELECT 1 FROM typed WHERE {condition} LIMIT 1"))

    def load(self) -> Loaded:
        run, titles = self._engine.run, self._layout.titles
        run(f"CREATE OR REPLACE TABLE trial AS FROM {self._source} LIMIT {_TRIAL_ROWS}")
        self._leave_out_totals()
        chosen = {at: self._guess(at, "trial") for at in self._places}
        if doubtful := self._fill(chosen):
            chosen |= {at: self._guess(at, self._source) for at in doubtful}
            self._fill(chosen)
        columns: list[Column] = []
        cells = []
        for at, (spelling, *others) in chosen.items():
            if not titles[at] and not self._any(f"c{at} IS NOT NULL"):
                continue
            if not self._like or Column(titles[at]).key in self._like:
                self._refuse_if_ambiguous(at, spelling, others)
                self._show_reading(at, spelling)
            padded = spelling == TEXT and self._any(f"padded{at}")
            cells.append(f"c{at} AS c{len(columns)}, {'r' if _is_respelt(spelling) else 'c'}{at} AS r{len(columns)}")
            columns.append(Column(titles[at] or self._made_up_title(at), spelling.kind, spelling.dates, padded))
        run(f"CREATE VIEW rows AS SELECT {', '.join(cells)}, rowid AS n FROM typed")
        return Loaded(columns, list(dict.fromkeys(self._notes)))

    def _made_up_title(self, at: int) -> str:
        title, taken = f"column{at}", {Column(each).key for each in self._layout.titles}
        while title in taken:
            title += "_"
        return title

    def _show_reading(self, at: int, spelling: Spelling) -> None:
        """The longest cell has the most marks to get wrong."""
        if not spelling.is_plain:
            query = f"SELECT r{at}, c{at} FROM typed WHERE c{at} IS NOT NULL ORDER BY length(r{at}) DESC, rowid LIMIT 1"
            for text, value in self._engine.run(query):
                read = str(value).removesuffix(".0")
                self._notes.append(f"In {tidy(self._layout.titles[at])}, I read {tidy(text)} as {read}.")

    def _leave_out_totals(self) -> None:
        """A total under a short table would turn its first column into text, and pass for a row."""
        last = self._engine.run(
            f"SELECT s0 FROM trial WHERE rowid = (SELECT max(rowid) FROM trial) AND rowid < {_TRIAL_ROWS - 1}"
        )
        label = str(last[0][0] or "") if last else ""
        alone = len(self._engine.run("SELECT 1 FROM trial WHERE s0 = ?", label)) == 1
        if is_total(label) and re.fullmatch(r"[A-Za-z]+( totals?)?:?", label, re.IGNORECASE) and alone:
            self._engine.run("DELETE FROM trial WHERE s0 = ?", label)
            self._source = f"(FROM {self._source} WHERE s0 IS DISTINCT FROM '{label}')"
            self._notes.append(f'I left out the last row, "{label}".')

    def _refuse_if_ambiguous(self, at: int, spelling: Spelling, others: list[Spelling]) -> None:
        for other in others:
            if not self._any(f"c{at} IS NOT NULL AND ({other.sql(f'r{at}')}) IS NULL"):
                unclear = self._engine.run(
                    f"SELECT r{at}, rowid FROM typed WHERE c{at} <> {other.sql(f'r{at}')} LIMIT 1"
                )
                for text, row in unclear:
                    raise InputError(
                        f"{self._layout.path}:{self._layout.line + 1 + row}: in {tidy(self._layout.titles[at])}, "
                        f"{text} could have its day or its month first, and no other date tells. "
                        "Save the dates as 2026-01-31."
                    )


def summary(columns: list[Column]) -> str:
    """The types that were read."""
    kinds = {"number": "Numbers", "date": "Dates", "text": "Text"}
    groups = {title: [column.label for column in columns if column.kind == kind] for kind, title in kinds.items()}
    return " ".join(f"{title}: {listed(names)}." for title, names in groups.items() if names)
