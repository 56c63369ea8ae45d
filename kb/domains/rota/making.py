"""Making and mending a ward's rota, as a sheet in the user's own layout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from kb.core.progress import Progress
from kb.core.scenes import Scene
from kb.core.terms import Term, as_facts
from kb.core.text import fold, listed
from kb.domains.rota.sheets import LEAVE_CODES, RotaSheet, as_rota_sheet, read_rota_sheet
from kb.domains.rota.ward import Ward
from kb.files.sheets import Position, Sheet, write_sheet
from kb.rules.concepts import Concept
from kb.rules.filling import Cell, Made, Task, fill
from kb.rules.rosters.calendar import Calendar
from kb.rules.rosters.roster import WEEK, blank_roster, duties_of, roster_of

SPACE = "{ works(P,D,S) : shift(S) } 1 :- person(P), day(D). _busy(P,D) :- works(P,D,_). #show works/3."


@dataclass(frozen=True)
class _Entry:
    person: Term
    day: int
    position: Position
    code: str


def _entries(ward: Ward, sheet: RotaSheet, period: range) -> Iterator[_Entry]:
    first = (sheet.dates.first + timedelta(period.start)).weekday() + 1
    for person, row in ward.rows_of(sheet).items():
        for day, column in enumerate(sheet.dates.columns[period.start : period.stop], first):
            yield _Entry(person, day, (row, column), sheet.sheet.rows[row][column])


def _cell(ward: Ward, entry: _Entry) -> Cell:
    shift = ward.shift_of(entry.code)
    return (f"works({entry.person},{entry.day},{shift})" if shift else f"not _busy({entry.person},{entry.day})",)


def _blank_sheet(ward: Ward, concept: Concept) -> RotaSheet:
    """For the days after the last example."""
    ends = [
        monday + timedelta(roster.first_day - 1 + roster.days)
        for roster in map(roster_of, concept.instances)
        if (monday := Calendar.of(roster.fixed).monday)
    ]
    first = max(ends, default=date.today() + timedelta(WEEK - date.today().weekday()))
    header = ["Name", *((first + timedelta(day)).isoformat() for day in range(ward.days))]
    return as_rota_sheet(Sheet(None, [header, *([name, *[""] * ward.days] for name in ward.things.kinds["person"])]))


def _with_kept(ward: Ward, sheet: RotaSheet, keep: RotaSheet) -> dict[Position, str]:
    """Where the cells that are filled in one sheet lie in another."""
    ward.rotas_in(keep)
    rows, offset, kept = ward.rows_of(sheet), (keep.dates.first - sheet.dates.first).days, {}
    for person, row in ward.rows_of(keep).items():
        for at, code in enumerate(keep.codes(row)):
            if code and (person not in rows or not 0 <= at + offset < len(sheet.dates.columns)):
                raise keep.sheet.error(row, keep.dates.columns[at], f"{sheet.sheet.path} has no such cell to keep")
            if code:
                kept[rows[person], sheet.dates.columns[at + offset]] = code
    return kept


def make_rota(
    ward: Ward,
    concept: Concept,
    start: Path | None,
    keep: Path | None,
    target: Path,
    seconds: float,
    progress: Progress,
) -> Made:
    """Leave is always kept. A sheet of several rotas is filled in one at a time."""
    given = start or keep
    sheet = read_rota_sheet(given) if given else _blank_sheet(ward, concept)
    kept = _with_kept(ward, sheet, read_rota_sheet(keep) if start else sheet) if keep else {}
    spellings = {ward.shift_of(code): code for row in sheet.rows for code in sheet.codes(row) if ward.shift_of(code)}
    written: dict[Position, str] = {}
    changes, fewest = [], True
    for period, scene in zip(sheet.periods(ward.days), ward.rotas_in(sheet), strict=True):
        entries, calendar = list(_entries(ward, sheet, period)), Calendar.of(scene.fixed)
        held = [replace(each, code=kept.get(each.position, each.code)) for each in entries]
        held = [each for each in held if each.position in kept or fold(each.code) in LEAVE_CODES]
        task = Task(
            f"{as_facts(scene.fixed)}\n{SPACE}",
            {
                f"{ward.say(each.person)} has {each.code} on {calendar.name(each.day)}": _cell(ward, each)
                for each in held
            },
            [_cell(ward, each) for each in entries] if start else [],
            sorted(scene.state if start else _like_before(concept, scene)),
        )
        filled = fill(ward, concept, task, seconds, progress)
        duties = {(person, int(day)): shift for person, day, shift in duties_of(scene.with_state(filled.state))}
        for entry in entries:
            shift = duties.get((entry.person, entry.day))
            code = kept.get(entry.position) or (spellings.get(shift, ward.code_of[shift]) if shift else "")
            if shift != ward.shift_of(entry.code) or entry.position in kept:
                written[entry.position] = code
            if start and shift != ward.shift_of(entry.code):
                changes.append(
                    f"{ward.say(entry.person)}, {calendar.name(entry.day)}: {entry.code or 'off'} -> {code or 'off'}"
                )
        fewest &= filled.fewest
    write_sheet(sheet.sheet, written, sheet.totals if written else [], target)
    left = list(map(sheet.name, sorted(set(sheet.rows) - set(ward.rows_of(sheet).values()))))
    notes = [f"These are not among the ward's people, so their rows stay empty: {listed(left)}."] if left else []
    return Made(changes, fewest, notes)


def _like_before(concept: Concept, scene: Scene) -> list[Term]:
    """An old rota that fits is the best place to start looking."""
    blank = blank_roster(scene.fixed)
    days = range(blank.first_day, blank.first_day + blank.days)
    return [
        f"works({person},{day},{shift})"
        for old in concept.instances[-1:]
        for person, day, shift in duties_of(old)
        if person in blank.people and int(day) in days and shift in blank.shifts
    ]
