"""Spreadsheets, as CSV or xlsx. One reader serves lists of things, rotas, seating plans and tables."""

import csv
import os
import re
import tempfile
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from statistics import mode

from kb.core.errors import InputError
from kb.core.text import MAX_FILE_BYTES, not_text, opened_text, tidy

SUFFIXES = (".csv", ".tsv", ".xlsx")
MAX_ROWS, MAX_COLUMNS = 5000, 1000

Position = tuple[int, int]  # a row and a column, from 0

Lines = Iterator[tuple[int, list[str]]]

_GLANCE = 2**16  # characters, from which the separator is told
_TIME = re.compile(r"(?<=^[0-9]{4}-[0-9]{2}-[0-9]{2}) [0-9:]{8}$")
_NUMBER = re.compile(r"-?[$£€]? ?[0-9][0-9., ]*[%€]?")
_FORMULA = re.compile(r"[=+@]|-.")


@dataclass(frozen=True)
class Sheet:
    """Every cell is tidy text, with a date as 2026-01-31. The rows are of one length."""

    path: Path | None
    rows: Sequence[Sequence[str]]
    separator: str = ","

    def error(self, row: int, column: int, problem: str) -> InputError:
        letters = ""
        while column >= 0:
            letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
        return InputError(f"{self.path}, cell {letters}{row + 1}: {problem}.")


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_sheet(path: Path) -> Sheet:
    separator, lines = lines_of(path)
    rows = [[_unguarded(tidy(cell)) if cell else "" for cell in row] for _, row in islice(lines, MAX_ROWS + 1)]
    if path.suffix.lower() == ".xlsx":
        rows = [[_TIME.sub("", cell) for cell in row] for row in rows]
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=0)
    if len(rows) > MAX_ROWS or width > MAX_COLUMNS:
        raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns.")
    return Sheet(path, [[*row[:width], *[""] * (width - len(row))] for row in rows], separator)


def lines_of(path: Path, unpacked: int = MAX_FILE_BYTES) -> tuple[str, Lines]:
    """The separator, and each row as it is read, with its line. `unpacked` is the limit on a workbook's bytes."""
    if path.suffix.lower() == ".xlsx":
        return ",", enumerate(_xlsx_rows(path, unpacked), 1)
    with opened_text(path) as file:
        start = file.read(_GLANCE)
    if "\0" in start:
        raise not_text(path)
    separator = max(",;\t|", key=lambda mark: _regularity(start, mark))
    return separator, _csv_rows(path, separator)


def _regularity(text: str, mark: str) -> tuple[int, int]:
    """How many lines have one number of it. A comma may be commoner than the separator, but is seldom as regular."""
    counts = Counter(line.count(mark) for line in re.sub(r'"[^"]*"', "", text).splitlines() if mark in line)
    return max(((lines, count) for count, lines in counts.items()), default=(0, 0))


def _csv_rows(path: Path, separator: str) -> Lines:
    with opened_text(path) as file:
        reader, start = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True), 1
        try:
            for row in reader:
                yield start, row
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{path}:{start}: a quote is not closed, or stands in the middle of a cell.") from error


def header_row(rows: Sequence[Sequence[str]]) -> int:
    """A title or a note above the header fills only a cell or two."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    widest = max(widths)
    filled = [at for at, width in enumerate(widths) if width]
    if widest == 1:  # in one column, only a blank line sets a title apart
        return filled[1] if len(filled) > 2 and filled[1] - filled[0] > 1 and filled[2] - filled[1] == 1 else filled[0]
    length = mode(len(rows[at]) for at in filled)
    wide = [at for at in filled if widths[at] * 2 > widest]
    # A title with a comma in it has cells too, but not as many as the rows.
    found = next((at for at in wide[:2] if len(rows[at]) == length), wide[0])
    # A header that leaves half its columns unnamed is still above the first row of numbers.
    above_numbers = found - 1 in filled and len(rows[found - 1]) == length and widths[found - 1] * 2 >= widest
    numeric = sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in rows[found]) * 2 >= widths[found]
    return found - 1 if above_numbers and numeric else found


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def guarded(text: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, and not a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _xlsx_rows(path: Path, limit: int) -> Iterator[list[str]]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise InputError(f"{path} is over the limit of {limit >> 20} MB, unpacked.")
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):
                page = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[0]
            page.reset_dimensions()  # some programs state them wrongly
            yield from (list(map(_as_text, row)) for row in page.iter_rows(values_only=True))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, KeyError, IndexError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(f"{path} is not an xlsx workbook, or is damaged or has a password.") from error


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    """A file to write, which then takes the target's place: it appears whole or not at all."""
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            yield (draft := Path(folder) / target.name)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error


def check_target(path: Path) -> None:
    """For a sheet that is written after long work."""
    if not is_sheet(path):
        raise InputError(f"{path}: a sheet's name ends in .csv or .xlsx.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: it is a folder, or its folder is missing or read-only.")


def write_sheet(layout: Sheet, changes: Mapping[Position, str], stale: Sequence[Position], target: Path) -> None:
    """The layout with some cells changed. `stale` cells, such as totals, are emptied unless they are formulas."""
    rows = [list(row) for row in layout.rows]
    for (row, column), text in (dict.fromkeys(stale, "") | dict(changes)).items():
        rows[row][column] = text
    with drafted(target) as draft:
        if target.suffix.lower() == ".xlsx":
            _write_xlsx(layout, rows, changes, stale, draft)
        else:
            _write_csv(rows, "\t" if target.suffix.lower() == ".tsv" else layout.separator, draft)


def _write_csv(rows: list[list[str]], separator: str, path: Path) -> None:
    # A spreadsheet needs the mark to read accents.
    plain = all(cell.isascii() for row in rows for cell in row)
    with path.open("w", newline="", encoding="utf-8" if plain else "utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows(map(guarded, row) for row in rows)


def _write_xlsx(
    layout: Sheet, rows: list[list[str]], changes: Mapping[Position, str], stale: Sequence[Position], path: Path
) -> None:
    """A workbook that is the layout keeps its colours, widths and formulas."""
    import openpyxl

    if layout.path and layout.path.suffix.lower() == ".xlsx":
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(layout.path)
        typed = [
            (row, column) for row, column in stale if book.worksheets[0].cell(row + 1, column + 1).data_type != "f"
        ]
        written = [*changes, *typed]
    else:
        book, written = (
            openpyxl.Workbook(),
            [(row, column) for row, cells in enumerate(rows) for column in range(len(cells))],
        )
    for row, column in written:
        cell = book.worksheets[0].cell(row + 1, column + 1)
        if isinstance(cell, openpyxl.cell.Cell):
            cell.value = rows[row][column] or None
            cell.data_type = "s"
    book.save(path)
