"""A sheet's row of dates, however they are spelt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from kb.files.sheets import Sheet

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTHS = "|".join(month[:3] for month in MONTH_NAMES)
_DATE = re.compile(
    rf"(?:(?:{'|'.join(_WEEKDAYS)})[a-z]*\b\W*)?(?:[0-9]{{1,4}}(?:st|nd|rd|th)?\W*|(?:{_MONTHS})[a-z]*\W*|t(?=[0-9])|z){{0,8}}",
    re.IGNORECASE,
)
_EXCEL_DAYS = range(20_000, 80_000)  # a date that has lost its format is a count of days
_EXCEL_EPOCH = date(1899, 12, 30)
_HEADER_ROWS = 30
_SOME_YEARS = range(2020, 2032)  # between them they start on every weekday


@dataclass(frozen=True)
class Dates:
    row: int
    columns: Sequence[int]
    first: date
    is_dated: bool  # false if only the weekdays are known


def _weekday(text: str) -> int | None:
    return next((day for day, name in enumerate(_WEEKDAYS) if re.match(rf"{name}[a-z]*\b", text.lower())), None)


def _parsed(text: str, default: date, day_first: bool) -> date | None:
    from dateutil.parser import ParserError, parse

    if text.isdecimal() and len(text) == len(str(_EXCEL_DAYS.start)) and int(text) in _EXCEL_DAYS:
        return _EXCEL_EPOCH + timedelta(int(text))
    try:
        year_first = re.match(r"\D*[0-9]{4}", text) is not None
        return parse(
            text, default=datetime(default.year, default.month, default.day), dayfirst=day_first and not year_first
        ).date()
    except (ParserError, OverflowError):
        return None


def _header(sheet: Sheet) -> tuple[int, list[int]]:
    """The row with the most dates. A row of weekdays only wins if there is no other."""
    found = []
    for at, row in enumerate(sheet.rows[:_HEADER_ROWS]):
        columns = [column for column, cell in enumerate(row) if column and cell and _DATE.fullmatch(cell)]
        distinct = len({row[column] for column in columns if re.search("[0-9]", row[column])})
        found.append((distinct * 2 > len(columns) > 1, len(columns), -at, columns))
    *_, at, columns = max(found, default=(0, []))
    if not columns:
        raise sheet.error(0, 1, "I find no dates across the top. A rota has people down the side and dates across")
    return -at, columns


def _starts(sheet: Sheet, row: int, text: str, weekday: int | None, day_first: bool) -> list[date]:
    """What the first date may be. A title may give its month and year, and a weekday may stand in for the year."""
    title = " ".join(
        cell for cells in sheet.rows[: row + 1] for cell in cells if cell and not re.fullmatch("[0-9]+", cell)
    )
    years = sorted({int(year) for year in re.findall(r"\b(?:19|20)[0-9]{2}\b", title)})
    words = re.findall("[a-z]{3,}", title.lower())
    months = [at for at, month in enumerate(MONTH_NAMES, 1) if any(month.startswith(word) for word in words)]
    if len(months) > 1 and len(years) == 1 and {1, 12} <= set(months):
        years.insert(0, years[0] - 1)  # as in "December to January 2027"
    defaults = [date(year, month, 1) for year in years or _SOME_YEARS for month in months or range(1, 13)]
    found = dict.fromkeys(
        filter(
            None,
            (
                _parsed(text, default, day_first)
                for default in defaults[:: 1 if re.fullmatch(r"\D*[0-9]{0,2}\D*", text) or months else 12]
            ),
        )
    )
    return [start for start in found if weekday in (None, start.weekday())]


def dates_across(sheet: Sheet) -> Dates:
    """Day and month are told apart by which reading makes the dates follow each other."""
    row, columns = _header(sheet)
    texts = [sheet.rows[row][column] for column in columns]
    beside = [sheet.rows[at][columns[0]] for at in (row, row - 1, row + 1) if 0 <= at < len(sheet.rows)]
    weekday = next((day for day in map(_weekday, beside) if day is not None), None)
    reached: dict[date, int] = {}
    for day_first in (True, False):
        for start in _starts(sheet, row, texts[0], weekday, day_first):
            if reached.get(start) != len(texts):
                days = (start + timedelta(at) for at in range(len(texts)))
                fits = (
                    _parsed(text, day, day_first) == day and _weekday(text) in (None, day.weekday())
                    for text, day in zip(texts, days, strict=True)
                )
                reached[start] = max(
                    reached.get(start, 0), next((at for at, fit in enumerate(fits) if not fit), len(texts))
                )
    whole = [start for start, count in reached.items() if count == len(texts)]
    if not whole:
        at = max(reached.values(), default=0)
        problem = f"is not the day after {texts[at - 1]!r}" if at else "is not a date, or not on that weekday"
        raise sheet.error(row, columns[at], f"{texts[at]!r} {problem}")
    if len({start.weekday() for start in whole}) > 1:
        problem = "could be more than one date. Give its year and month, as in 2026-01-31, or its weekday"
        raise sheet.error(row, columns[0], f"{texts[0]!r} {problem}")
    return Dates(
        row,
        columns,
        whole[0],
        len({(start.month, start.day) for start in whole}) == 1 and bool(re.search("[0-9]", texts[0])),
    )
