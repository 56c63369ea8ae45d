"""A rota with any number of people on a shift. Its rules are learned part by part, and its scenes are sheets."""

import random
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kb.core.errors import InputError
from kb.core.pictures import Picture
from kb.core.scenes import Scene
from kb.core.terms import Term, arguments_of, firsts, is_number, named, parts, quoted, term
from kb.core.text import fold, listed
from kb.domains.rota import drawing
from kb.domains.rota.sheets import LEAVE_CODES, MAX_DAYS, OFF_CODES, RotaSheet, read_rota_sheet, shift_codes
from kb.domains.rota.staffing import Staffing
from kb.domains.rota.survey import WardSurvey
from kb.files.things import Things
from kb.rules.rosters.calendar import Calendar
from kb.rules.rosters.roster import WEEK, blank_roster, duties_of, roster_of
from kb.rules.surveys import Place, Survey, Surveyed
from kb.solver.program import Program, Signature

MAX_SHIFTS = 12
_SKETCHED_WORK = 0.6  # the share of days


class Ward(Surveyed):
    has_moves = False

    def __init__(self, name: str, program: Program, folder: Path, things: Things) -> None:
        self.things = _with_whole_lengths(things)
        if len(things.kinds["shift"]) > MAX_SHIFTS or len(things.kinds["day"]) > MAX_DAYS:
            raise InputError(f"A ward has at most {MAX_SHIFTS} shifts, and a rota at most {MAX_DAYS} days.")
        self._facts = self.things.facts()
        dated = Program((), frozenset({("starts", 1)}))
        super().__init__(name, program + dated + Program.of_facts(self._facts), folder, things.spellings())
        self.days, self._codes = (
            len(things.kinds["day"]),
            {code: named(shift) for code, shift in shift_codes(things).items()},
        )
        self.code_of = {shift: code.upper() if len(code) < 3 else code for code, shift in reversed(self._codes.items())}
        self.people = {named(name) for name in things.kinds["person"]}
        self._fixed_for = lru_cache(maxsize=64)(self._find_fixed)

    @cached_property
    def fixed(self) -> frozenset[Term]:
        return frozenset(fact for fact in self._facts if not fact.startswith("called("))

    @cached_property
    def fluents(self) -> frozenset[Signature]:
        return frozenset({("works", 3)})

    def options(self, fixed: frozenset[Term]) -> list[tuple[Term, ...]]:
        return []

    def staffing(self, fixed: frozenset[Term]) -> Staffing:
        labels = {(key, value): self.say(label) for key, value, label in arguments_of(self._facts, "called")}
        return Staffing(blank_roster(fixed), self.say, labels)

    def survey(self, examples: Sequence[Scene], rng: np.random.Generator) -> Survey:
        return WardSurvey(self.staffing(examples[-1].fixed if examples else self.fixed), examples, rng)

    def sketches(self, count: int, seed: int) -> list[Scene]:
        blank, rng = blank_roster(self.fixed), np.random.default_rng(seed)
        shape = (count, *blank.cells.shape)
        cells = rng.integers(1, len(blank.shifts) + 1, shape, dtype=np.int8) * (rng.random(shape) < _SKETCHED_WORK)
        return [blank.with_cells(each).scene() for each in cells]

    def table(self, rng: random.Random) -> Scene:
        return Scene(self.fixed, frozenset())

    def faults(self, scenes: Sequence[Scene]) -> dict[int, str]:
        return {at: fault for at, scene in enumerate(scenes) if (fault := self._fault(scene))}

    def _fault(self, scene: Scene) -> str | None:
        people, days, shifts = (set(firsts(scene.fixed, kind)) for kind in ("person", "day", "shift"))
        numbers = sorted(int(day) for day in days if is_number(day))
        if (
            not (people and 0 < len(shifts) <= MAX_SHIFTS and 0 < len(numbers) == len(days) <= MAX_DAYS)
            or numbers[0] < 1
            or numbers[-1] - numbers[0] >= len(days)
        ):
            return "it needs people, shifts, and days that are numbered without gaps"
        busy = set()
        for person, day, shift in sorted(duties_of(scene)):
            if person not in people or day not in days or shift not in shifts:
                return f"works({person},{day},{shift}) is not possible with these things"
            if (person, day) in busy:
                return f"{self.say(person)} works two shifts on day {day}"
            busy.add((person, day))
        return None

    def draw(self, scene: Scene, width: int = 80) -> Picture:
        return drawing.draw(roster_of(scene), self.say, self.code_of, width)

    def excerpt(self, scene: Scene, marked: Collection[Term]) -> Scene:
        people = set(firsts(scene.fixed, "person"))
        left_out = people.difference(marked) if people.intersection(marked) else set()
        fixed, state = (
            frozenset(fact for fact in facts if left_out.isdisjoint(parts(fact)[1][:2]))
            for facts in (scene.fixed, scene.state)
        )
        return Scene(fixed, state)

    def describe(self, scene: Scene) -> str:
        return drawing.describe(roster_of(scene), self.say)

    def scene_from_json(self, data: Any) -> Scene:
        scene = super().scene_from_json(data)
        Calendar.of(scene.fixed)
        return scene

    def _find_fixed(self, people: frozenset[Term], first: date, days: int, is_dated: bool) -> frozenset[Term]:
        numbers, absent = range(first.weekday() + 1, first.weekday() + 1 + days), self.people - people

        def is_kept(fact: Term) -> bool:
            name, arguments = parts(fact)
            kind, thing = arguments[:2] if name == "position" else (name, arguments[0])
            return kind != "day" and not (thing in absent and kind in ("person", "trait"))

        facts = [*filter(is_kept, self.fixed), *(term("day", day) for day in numbers)]
        facts += [term("position", "day", day, at) for at, day in enumerate(numbers, 1)]
        return frozenset([*facts, term("starts", quoted(first.isoformat()))] if is_dated else facts)

    def rows_of(self, sheet: RotaSheet) -> dict[Term, int]:
        """A row with no codes and no known name is a heading or a note."""
        rows = {}
        for row in sheet.rows:
            if (person := named(sheet.name(row))) in self.people:
                rows[person] = row
            elif any(sheet.codes(row)):
                raise sheet.sheet.error(
                    row, sheet.name_column, f"{sheet.name(row)[:60]!r} is not among the ward's people"
                )
        if not rows:
            raise InputError(f"{sheet.sheet.path} names none of the ward's people.")
        return rows

    def shift_of(self, code: str) -> Term | None:
        return self._codes.get(fold(code))

    def rotas_in(self, sheet: RotaSheet) -> list[Scene]:
        rows, scenes, free = self.rows_of(sheet), [], OFF_CODES | LEAVE_CODES
        shifts = {code: self.shift_of(code) for row in rows.values() for code in set(sheet.codes(row))}
        marks_days_off = any(not shift and fold(code) in OFF_CODES for code, shift in shifts.items())
        for row in rows.values():
            for column, code in zip(sheet.dates.columns, sheet.codes(row), strict=True):
                if (shift := shifts[code]) and fold(code) in OFF_CODES and not marks_days_off:
                    problem = f"{code!r} could be a day off or {self.say(shift)}. Leave days off empty"
                    raise sheet.sheet.error(row, column, problem)
                if not shifts[code] and fold(code) not in free:
                    known = listed([*self.code_of.values(), "AL", "an empty cell"], "or")
                    raise sheet.sheet.error(row, column, f"{code[:30]!r} is not a code that I know. Use {known}")
        for period in sheet.periods(self.days):
            first = sheet.dates.first + timedelta(period.start)
            works = (
                f"works({person},{day},{shifts[code]})"
                for person, row in rows.items()
                for day, code in enumerate(sheet.codes(row)[period.start : period.stop], first.weekday() + 1)
                if shifts[code]
            )
            scenes.append(
                Scene(self._fixed_for(frozenset(rows), first, len(period), sheet.dates.is_dated), frozenset(works))
            )
        return scenes

    def read_sheet(self, path: Path) -> list[Scene]:
        return self.rotas_in(read_rota_sheet(path))

    def places_in(self, text: str, scene: Scene) -> tuple[Place, ...]:
        """As in "Ann on Tue 6", "Ann" or "day 3, early"."""
        roster, plain = roster_of(scene), fold(text)

        def mentioned(kind: str, things: Iterable[Term]) -> list[Term]:
            return [
                term(kind, each)
                for each in things
                if re.search(rf"(?<!\w){re.escape(fold(self.say(each)))}(?!\w| [0-9])", plain)
            ]

        people, shifts = mentioned("person", roster.people), mentioned("shift", roster.shifts)
        people = people or [
            term("person", each)
            for each in roster.people
            if re.search(rf"(?<!\w){re.escape(fold(self.say(each)))} [0-9]", plain)
        ]
        days = Calendar.of(scene.fixed).days_in(plain, range(roster.first_day, roster.first_day + roster.days))
        place = (*people, *(term("day", day) for day in days[: WEEK + 1]), *(() if people else shifts))
        return (place,) if people or days else ()


def _with_whole_lengths(things: Things) -> Things:
    """clingo has only whole numbers, so 7.5 hours become 450 minutes."""
    shifts = {}
    for name, attributes in things.kinds["shift"].items():
        shifts[name] = {key: value for key, value in attributes.items() if key != "hours"}
        if hours := attributes.get("hours"):
            if (
                not re.fullmatch(r"[0-9]{1,2}([.,][0-9]+)?", hours)
                or not 0 < (length := float(hours.replace(",", "."))) <= 24
            ):
                raise InputError(f"The hours of the {name} shift are a number up to 24, not {hours!r}.")
            shifts[name] |= {"hours": str(int(length))} if length.is_integer() else {"minutes": str(round(60 * length))}
    return Things(things.kinds | {"shift": shifts}, any_per_shift=True)
