"""Rows as a CSV or a workbook, in which text stays text."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from kb.core.errors import InputError
from kb.files.sheets import drafted, guarded
from kb.rules.tables.rows import Value

MAX_WORKBOOK_ROWS = 2**20  # that Excel opens

Lines = Iterable[Sequence[Value | None]]


def write_csv(lines: Lines, file: TextIO, separator: str = ",") -> None:
    def written(cell: Value | None) -> Value | None:
        if isinstance(cell, str):
            return guarded(cell)
        return int(cell) if isinstance(cell, float) and cell.is_integer() else cell

    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(map(written, line) for line in lines)


def write_rows(lines: Lines, target: Path) -> None:
    with drafted(target) as draft:
        if target.suffix.lower() == ".xlsx":
            _write_xlsx(lines, draft)
            return
        # A spreadsheet needs the mark to read accents.
        with draft.open("w", newline="", encoding="utf-8-sig") as file:
            write_csv(lines, file, "\t" if target.suffix.lower() == ".tsv" else ",")


def _write_xlsx(lines: Lines, path: Path) -> None:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet()

    def as_text(text: str) -> Cell:
        cell = WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub(" ", text))
        cell.data_type = "s"
        return cell

    for number, line in enumerate(lines):
        if number == MAX_WORKBOOK_ROWS:
            raise InputError(f"A workbook holds at most {MAX_WORKBOOK_ROWS:,} rows. Write a .csv instead.")
        page.append([as_text(cell) if isinstance(cell, str) else cell for cell in line])
    book.save(path)
