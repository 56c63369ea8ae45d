"""A rota as a sheet: people down the side, dates across, and a code in each cell."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

from kb.core.errors import InputError
from kb.core.text import fold, listed
from kb.files.dates import Dates, dates_across
from kb.files.sheets import Position, Sheet, read_sheet
from kb.files.things import NAME_TITLES, SERIAL_TITLES, Things, is_total, things_from_toml

MAX_DAYS = 371
LONGEST_MONTH = 37  # days, up to which a sheet is one rota unless the ward says otherwise
USUAL_DAYS = 28

OFF_CODES = frozenset({"", "off", "o", "0", "-", "–", ".", "x", "rest", "do", "rd", "day off"})
LEAVE_CODES = frozenset({"al", "a/l", "leave", "annual leave", "hol", "holiday", "sick", "sl", "study", "mat", "bh"})
_USUAL_SHIFTS = {"e": "early", "d": "day", "l": "late", "n": "night", "t": "twilight", "ld": "long day"}
_SUMS = re.compile(r"hours?|hrs|shifts|days|nights|count|notes?|comments?")
_NAMED = 5
_TYPO_SHARE = 0.01  # of the shifts; a code that is rarer, and comes just once, is taken for a slip


@dataclass(frozen=True)
class RotaSheet:
    sheet: Sheet
    dates: Dates
    name_column: int
    attributes: dict[int, str]  # by column
    rows: Sequence[int]  # those that may be people
    totals: Sequence[Position]

    def name(self, row: int) -> str:
        return self.sheet.rows[row][self.name_column]

    def codes(self, row: int) -> list[str]:
        return [self.sheet.rows[row][column] for column in self.dates.columns]

    def periods(self, days: int) -> list[range]:
        """A sheet that is much longer than the ward's rota holds several, or else whole months."""
        count, first = len(self.dates.columns), self.dates.first
        if count <= max(days + 6, LONGEST_MONTH if days >= USUAL_DAYS else 0):
            return [range(count)]
        starts = [at for at in range(count + 1) if (first + timedelta(at)).day == 1]
        if count % days and not (starts[:1] == [0] and starts[-1] == count):
            raise InputError(
                f"{self.sheet.path} has {count} days, which are not whole rotas of {days} days or whole months. "
                "Set day in the --things file."
            )
        starts = starts if count % days else list(range(0, count + 1, days))
        return [range(start, end) for start, end in pairwise(starts)]


def read_rota_sheet(path: Path) -> RotaSheet:
    return as_rota_sheet(read_sheet(path))


def as_rota_sheet(sheet: Sheet) -> RotaSheet:
    dates = dates_across(sheet)
    if len(dates.columns) > MAX_DAYS:
        raise InputError(f"{sheet.path} is over the limit of {MAX_DAYS} days.")
    below, start = range(dates.row + 1, len(sheet.rows)), dates.columns[0]
    heads = [
        cells
        for cells in sheet.rows[max(dates.row - 1, 0) : dates.row + 2]
        if set(map(fold, cells[:start])) & set(NAME_TITLES)
    ]
    titles = dict(enumerate(map(fold, (heads or [sheet.rows[dates.row]])[0][:start])))
    filled = [at for at in titles if titles[at] not in SERIAL_TITLES and any(sheet.rows[row][at] for row in below)]
    if not filled:
        raise sheet.error(dates.row + 1, 0, "I find no names to the left of the dates")
    name_column = next((at for at in filled if titles[at] in NAME_TITLES), filled[0])
    attributes = {
        at: titles[at]
        for at in filled
        if at != name_column and titles[at] and not (_SUMS.fullmatch(titles[at]) or is_total(titles[at]))
    }
    rows, totals = [], []
    numeric = [row for row in below if all(sheet.rows[row][at].isdecimal() for at in dates.columns)]
    # Where most rows are all numbers, those are shift codes, and not head counts.
    counting = numeric if 2 * len(numeric) <= sum(bool(sheet.rows[row][name_column]) for row in below) else []
    sums = [
        at for at in range(start, len(sheet.rows[dates.row])) if at not in dates.columns and _is_sum(sheet, dates, at)
    ]
    for row in below:
        name, codes = (
            sheet.rows[row][name_column],
            [(at, sheet.rows[row][at]) for at in dates.columns if sheet.rows[row][at]],
        )
        if any(map(is_total, sheet.rows[row][:start])) or row in counting:
            totals += [(row, at) for at, cell in enumerate(sheet.rows[row]) if at >= start and cell]
        elif name and fold(name) not in NAME_TITLES:
            rows.append(row)
            totals += [(row, at) for at in sums if re.fullmatch(r"[0-9.,]+", sheet.rows[row][at])]
        elif not name and codes and row > dates.row + 1:
            raise sheet.error(row, name_column, "this row has shifts but no name")
    seen: set[str] = set()
    for row in rows:
        if (name := fold(sheet.rows[row][name_column])) in seen:
            raise sheet.error(row, name_column, f"{sheet.rows[row][name_column]} is listed twice")
        seen.add(name)
    return RotaSheet(sheet, dates, name_column, attributes, rows, totals)


def _is_sum(sheet: Sheet, dates: Dates, column: int) -> bool:
    """By its title, which may be a shift's. Other numbers, such as a phone's, stay true whatever the rota."""
    title = fold(sheet.rows[dates.row][column] or sheet.rows[max(dates.row - 1, 0)][column])
    of_a_shift = title in _USUAL_SHIFTS or title.removesuffix("s") in _USUAL_SHIFTS.values()
    return of_a_shift or is_total(title) or _SUMS.fullmatch(title) is not None


def shift_codes(things: Things) -> dict[str, str]:
    """Each shift by its own code, its name, and its first letter if no other has that. Its usual code comes first."""
    shifts = things.kinds.get("shift", {})
    initials = Counter(fold(name)[0] for name in shifts)
    codes = {fold(attributes["code"]): name for name, attributes in shifts.items() if "code" in attributes}
    for name in shifts:
        if initials[fold(name)[0]] == 1:
            codes.setdefault(fold(name)[0], name)
    return codes | {fold(name): name for name in shifts}


def inferred(sheets: Sequence[RotaSheet], known: Things) -> tuple[Things, list[str]]:
    """The ward with what only its sheets say, and a note of all that was added."""
    people = {name: dict(row) for name, row in known.kinds.get("person", {}).items()}
    spelt = {fold(name): name for name in people}
    counts, places = Counter[str](), {}
    for each in sheets:
        for row in each.rows:
            if any(codes := each.codes(row)) or fold(each.name(row)) in spelt:
                attributes = {key: text for at, key in each.attributes.items() if (text := each.sheet.rows[row][at])}
                people.setdefault(spelt.setdefault(fold(each.name(row)), each.name(row)), {}).update(attributes)
            for column, code in zip(each.dates.columns, codes, strict=True):
                if fold(code) not in OFF_CODES | LEAVE_CODES:
                    counts[fold(code)] += 1
                    places[fold(code)] = each.sheet, row, column
    notes, shifts = [], known.kinds.get("shift")
    if not shifts:
        for code, count in counts.items():
            if count == 1 and count < _TYPO_SHARE * counts.total() and code not in _USUAL_SHIFTS:
                sheet, row, column = places[code]
                raise sheet.error(
                    row,
                    column,
                    f"{sheet.rows[row][column]!r} comes only here. If it is a shift, list it in a --things file",
                )
        usual = list(dict.fromkeys([*_USUAL_SHIFTS.values(), *counts]))
        shifts = {name: {} for name in sorted({_USUAL_SHIFTS.get(code, code) for code in counts}, key=usual.index)}
        shifts |= {name: {"code": code} for code, name in _USUAL_SHIFTS.items() if code in counts and name[0] != code}
        if not shifts:
            raise InputError(f"{sheets[0].sheet.path} has no shifts. List them in a --things file.")
        notes.append(f"I read the shifts as {listed(list(shifts))}. For rules about hours, give a --things file.")
    if new := [name for name in people if name not in known.kinds.get("person", {})]:
        names = [*new[:_NAMED], f"{len(new) - _NAMED} more"] if len(new) > _NAMED else new
        notes.append(f"From the sheets I have {listed(names)}.")
    days = known.kinds.get("day")
    if not days:
        longest = max(len(each.dates.columns) for each in sheets)
        days = {str(day + 1): {} for day in range(longest if longest <= LONGEST_MONTH else USUAL_DAYS)}
        notes.append(f"I take a rota to be {len(days)} days long.")
    whole = Things({"day": days, "shift": shifts, "person": people}, any_per_shift=True)
    try:
        return things_from_toml(whole.as_toml()), notes
    except InputError as error:
        raise InputError(f"{sheets[0].sheet.path}: {error}.") from error
