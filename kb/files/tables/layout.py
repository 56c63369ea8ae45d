"""Where a table lies in its file: the header under any title, and the rows below it."""

import csv
import glob
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kb.core.errors import InputError
from kb.core.text import fold, tidy
from kb.files.sheets import MAX_COLUMNS, header_row, lines_of

MAX_UNPACKED = 2**31  # bytes of a workbook
_HEAD = 50  # rows, among which the header is looked for


@dataclass(frozen=True)
class Layout:
    path: Path
    separator: str
    line: int  # of the header
    skipped: int  # rows, up to and with the header
    titles: list[str]

    @staticmethod
    def of(path: Path) -> "Layout":
        separator, lines = lines_of(path, MAX_UNPACKED)
        head = list(islice(lines, _HEAD))
        if not any(cell.strip() for _, row in head for cell in row):
            raise InputError(f"{path} is empty. A table has a header, and rows below it.")
        at = header_row([row for _, row in head])
        titles = [title.strip() for title in head[at][1]]
        if len(titles) > MAX_COLUMNS:
            raise InputError(f"{path} is over the limit of {MAX_COLUMNS:,} columns.")
        refuse_twins(titles, f"{path}:{head[at][0]}")
        return Layout(path, separator, head[at][0], at + 1, titles)

    def as_text(self, path: Path | None = None) -> str:
        """SQL for the rows, with each cell as text in t0, t1 and so on: of the file, or of a copy from `evened`."""
        columns = ", ".join(f"t{at}: 'VARCHAR'" for at in range(len(self.titles)))
        return (
            f"read_csv({pattern_for(path or self.path)}, auto_detect = false, header = false, quote = '\"', "
            f"escape = '\"', skip = {0 if path else self.skipped}, delim = '{',' if path else self.separator}', "
            f"columns = {{{columns}}})"
        )

    def evened(self, target: Path) -> Path:
        """A plain copy of the rows, for a workbook, or for a file that DuckDB refuses without naming the line."""
        width, ragged_is_fine = len(self.titles), self.path.suffix.lower() == ".xlsx"
        with target.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            for line, row in islice(lines_of(self.path, MAX_UNPACKED)[1], self.skipped, None):
                if not "".join(row).strip():
                    continue
                if "".join(row[width:]).strip() or (len(row) < width and not ragged_is_fine):
                    raise InputError(
                        f"{self.path}:{line}: this row has {len(row)} cells, but the header on line {self.line} has "
                        f"{width}. A cell with {self.separator!r} in it needs quotes, and a note needs to go."
                    )
                writer.writerow([*row[:width], *[""] * (width - len(row))])
        return target


def refuse_twins(titles: list[str], where: str) -> None:
    keys = [fold(title) for title in titles]
    if twin := next((title for title, key in zip(titles, keys, strict=True) if key and keys.count(key) > 1), None):
        raise InputError(f"{where}: two columns are called {tidy(twin)!r}. Rename one.")


def pattern_for(path: Path) -> str:
    """As an SQL string. DuckDB takes a file's name for a pattern."""
    from sqlglot import exp

    return exp.Literal.string(glob.escape(str(path.absolute()))).sql("duckdb")
