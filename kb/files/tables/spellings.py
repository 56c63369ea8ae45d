"""The ways in which a column of text may spell numbers or dates, each as SQL that gives NULL where it does not fit."""

from dataclasses import dataclass
from itertools import permutations, product
from typing import Literal

EMPTY = "('', 'NA')"
NO_NUMBER = "('', 'na', 'n/a', '#n/a', 'null', 'nan', 'none', '-', '?')"  # these are words in a column of text


@dataclass(frozen=True)
class Spelling:
    kind: Literal["number", "date", "text"]
    template: str  # with {} for the trimmed text
    dates: str = ""  # as for strptime
    is_plain: bool = False  # whether any database would read it so

    def sql(self, text: str) -> str:
        return self.template.replace("{}", text)


def _number(pattern: str, plain: str = "{}", held_as: str = "DOUBLE") -> Spelling:
    template = f"CASE WHEN regexp_full_match({{}}, '{pattern}') THEN TRY_CAST({plain} AS {held_as}) END"
    return Spelling("number", template, is_plain=plain == "{}")


def _date(spelling: str) -> Spelling:
    untimed = r"regexp_replace({}, ' [0-9]+:[0-9:.]+ ?([AaPp][Mm])?$', '')"
    # DuckDB would take the year 13 for %Y.
    year = "[0-9]{4}" if "%Y" in spelling else ""
    return Spelling(
        "date",
        f"CASE WHEN regexp_matches({{}}, '{year}') THEN try_strptime({untimed}, '{spelling}')::DATE END",
        spelling,
    )


# A leading zero makes it a code. So do more digits than a number keeps, and a plus before as many as a phone's.
_WHOLE = "(0|[1-9][0-9]{0,14})"
_SIGNED = f"(-?[$£€]? ?{_WHOLE}|[+](0|[1-9][0-9]{{0,6}}))"
_SIGN = "[-+]?[$£€]? ?"
_PLAINLY_SIGNED = _SIGNED.replace("[$£€]? ?", "")
TEXT = Spelling("text", f"CASE WHEN {{}} NOT IN {EMPTY} THEN {{}} END", is_plain=True)
_INTEGER = _number(_PLAINLY_SIGNED, held_as="BIGINT")
_DECIMAL = _number(rf"({_PLAINLY_SIGNED}(\.[0-9]*)?|[-+]?\.[0-9]+)([eE][-+]?[0-9]{{1,2}})?")
_POINT = _number(
    rf"({_SIGNED}|{_SIGN}[1-9][0-9]{{0,2}}(,[0-9]{{3}})+)(\.[0-9]+)? ?[%€]?", "regexp_replace({}, '[^-0-9.]', '', 'g')"
)
_COMMA = _number(
    rf"({_SIGNED}|{_SIGN}[1-9][0-9]{{0,2}}([. ][0-9]{{3}})+)(,[0-9]+)? ?[%€]?",
    "replace(regexp_replace({}, '[^-0-9,]', '', 'g'), ',', '.')",
)
_ISO = Spelling(
    "date", "CASE WHEN regexp_matches({}, '^[0-9]{4}-[0-9]{2}-[0-9]{2}') THEN TRY_CAST({} AS DATE) END", is_plain=True
)
_YEAR_FIRST = ["%Y/%m/%d", "%Y-%m-%d", "%Y.%m.%d"]
_NUMERIC_DATES = [
    f"%{first}{mark}%{second}{mark}%{year}" for mark, year, (first, second) in product("/.-", "Yy", permutations("dm"))
]
_NAMED_DATES = ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"]


def spellings(separator: str) -> list[Spelling]:
    """The first that fits a whole column is taken. A file with semicolons comes from where 1,234 is about one."""
    numbers = [_COMMA, _DECIMAL, _POINT] if separator == ";" else [_DECIMAL, _POINT, _COMMA]
    return [_INTEGER, *numbers, _ISO, *map(_date, (*_YEAR_FIRST, *_NUMERIC_DATES, *_NAMED_DATES))]


def turned_round(spelling: Spelling) -> Spelling | None:
    """With day and month exchanged. Only some places write dates with dots, and there the day comes first."""
    if spelling.dates not in _NUMERIC_DATES or "." in spelling.dates:
        return None
    return _date(spelling.dates.translate(str.maketrans("dm", "md")))
