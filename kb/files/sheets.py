"""Spreadsheets, as CSV or xlsx. One reader serves lists of things, rotas and seating plans."""

import csv
import io
import os
import re
import tempfile
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from kb.core.errors import InputError
from kb.core.text import MAX_FILE_BYTES, read_text, tidy

SUFFIXES = (".csv", ".tsv", ".xlsx")
MAX_ROWS, MAX_COLUMNS = 5000, 1000

Position = tuple[int, int]  # a row and a column, from 0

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
    rows, separator = (_xlsx_rows(path), ",") if path.suffix.lower() == ".xlsx" else _csv_rows(path)
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=0)
    if len(rows) > MAX_ROWS or width > MAX_COLUMNS:
        raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns.")
    return Sheet(path, [[*row[:width], *[""] * (width - len(row))] for row in rows], separator)


def _csv_rows(path: Path) -> tuple[list[list[str]], str]:
    text = read_text(path)
    separator = max(",;\t|", key=re.sub(r'"[^"]*"', "", text).count)
    reader, rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), []
    start = 1
    try:
        for row in reader:
            rows.append([_unguarded(tidy(cell)) if cell else "" for cell in row])
            start = reader.line_num + 1
            if len(rows) > MAX_ROWS:
                break
    except csv.Error as error:
        raise InputError(f"{path}:{start}: a quote is not closed, or stands in the middle of a cell.") from error
    return rows, separator


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def _xlsx_rows(path: Path) -> list[list[str]]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB, unpacked.")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            page = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[0]
            page.reset_dimensions()  # some programs state them wrongly
            rows = zip(page.iter_rows(values_only=True), range(MAX_ROWS + 1), strict=False)
            return [list(map(_as_text, row)) for row, _ in rows]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, KeyError, IndexError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(f"{path} is not an xlsx workbook, or is damaged or has a password.") from error


def _as_text(value: object) -> str:
    if isinstance(value, datetime | date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else tidy(str(value))


def check_target(path: Path) -> None:
    """For a sheet that is written after long work."""
    if not is_sheet(path):
        raise InputError(f"{path}: a sheet's name ends in .csv or .xlsx.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: it is a folder, or its folder is missing or read-only.")


def write_sheet(layout: Sheet, changes: Mapping[Position, str], stale: Sequence[Position], target: Path) -> None:
    """The layout with some cells changed. `stale` cells, such as totals, are emptied unless they are formulas.

    The file appears whole or not at all.
    """
    rows = [list(row) for row in layout.rows]
    for (row, column), text in (dict.fromkeys(stale, "") | dict(changes)).items():
        rows[row][column] = text
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder) / target.name
            if target.suffix.lower() == ".xlsx":
                _write_xlsx(layout, rows, changes, stale, draft)
            else:
                _write_csv(rows, "\t" if target.suffix.lower() == ".tsv" else layout.separator, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error


def _write_csv(rows: list[list[str]], separator: str, path: Path) -> None:
    # A spreadsheet takes a leading apostrophe to mean text, and needs the mark to read accents.
    guarded = [[f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows]
    plain = all(cell.isascii() for row in rows for cell in row)
    with path.open("w", newline="", encoding="utf-8" if plain else "utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows(guarded)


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
