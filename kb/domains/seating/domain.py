"""A seating plan as a sheet: a row for each guest, with their table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kb.core.errors import InputError
from kb.core.progress import Progress
from kb.core.scenes import Scene
from kb.core.terms import Term, arguments_of, is_number, named, term
from kb.core.text import fold
from kb.files.sheets import Position, Sheet, read_sheet, write_sheet
from kb.files.things import NAME_TITLES, Things, is_total
from kb.rules.concepts import Concept
from kb.rules.filling import Made, Task, fill
from kb.solver.program import Program
from kb.world.domain import Domain


@dataclass(frozen=True)
class _Seat:
    guest: Term
    table: Term | None
    position: Position


class Seating(Domain):
    def __init__(self, name: str, program: Program, folder: Path, things: Things) -> None:
        super().__init__(name, program + Program.of_facts(things.facts()), folder, things.spellings())
        self._guests, self._tables = things.kinds["guest"], things.kinds["table"]
        seats = [attributes.get("seats") for attributes in self._tables.values()]
        if any(seats) and not all(each and is_number(each) for each in seats):
            raise InputError("Give every table its seats, as a whole number, or give none any.")
        if any(seats) and (total := sum(int(each or 0) for each in seats)) < len(self._guests):
            raise InputError(f"There are {len(self._guests)} guests, but only {total} seats.")

    def _seats(self, sheet: Sheet) -> Iterator[_Seat]:
        titled = ((at, list(map(fold, row))) for at, row in enumerate(sheet.rows))
        start, titles = next(((at, row) for at, row in titled if "table" in row and {*row} & {*NAME_TITLES}), (0, []))
        if not titles:
            raise sheet.error(0, 0, 'a plan needs a column "guest" or "name", and a column "table"')
        names, column = next(at for at, title in enumerate(titles) if title in NAME_TITLES), titles.index("table")
        guests, tables, seen = set(map(named, self._guests)), set(map(named, self._tables)), set()
        for at, row in enumerate(sheet.rows[start + 1 :], start + 1):
            if not any(row) or is_total(next(filter(None, row))):
                continue
            if (guest := named(row[names])) not in guests or guest in seen:
                raise sheet.error(
                    at, names, f"{row[names][:60]!r} is {'listed twice' if guest in seen else 'not among the guests'}"
                )
            spellings = (named(row[column]), named(fold(row[column]).removeprefix("table ")))
            if row[column] and not tables.intersection(spellings):
                raise sheet.error(at, column, f"there is no table {row[column][:60]!r}")
            seen.add(guest)
            yield _Seat(guest, next((each for each in spellings if each in tables), None), (at, column))

    def read_sheet(self, path: Path) -> list[Scene]:
        seated = {seat.guest: seat.table for seat in self._seats(read_sheet(path)) if seat.table}
        if standing := [name for name in self._guests if named(name) not in seated]:
            raise InputError(f"{path}: {standing[0]} has no table.")
        scene = Scene(self.fixed, frozenset(term("sits", *pair) for pair in seated.items()))
        if reason := self.faults([scene]).get(0):
            raise InputError(f"{path}: {reason}.")
        return [scene]

    def _layout(self, path: Path | None) -> Sheet:
        """The user's sheet if it lists every guest, and otherwise the guest list with a column for the table."""
        if path and len(list(self._seats(sheet := read_sheet(path)))) == len(self._guests):
            return sheet
        keys = list(dict.fromkeys(key for row in self._guests.values() for key in row if key != "table"))
        rows = ([name, "", *(row.get(key, "") for key in keys)] for name, row in self._guests.items())
        return Sheet(None, [["guest", "table", *keys], *rows])

    def make_plan(
        self, concept: Concept, start: Path | None, keep: Path | None, target: Path, seconds: float, progress: Progress
    ) -> Made:
        before, kept = (
            {s.guest: s.table for s in self._seats(read_sheet(path)) if s.table} if path else {}
            for path in (start, keep)
        )
        task = Task(
            f"{self.arrangements(self.fixed)}\n#show. #show sits/2.",
            {
                f"{self.say(guest)} is at table {self.say(table)}": (term("sits", guest, table),)
                for guest, table in kept.items()
            },
            [(term("sits", *pair),) for pair in before.items()],
            [term("sits", *pair) for pair in before.items()],
        )
        filled, layout = fill(self, concept, task, seconds, progress), self._layout(start or keep)
        after = {pair[0]: pair[1] for pair in arguments_of(filled.state, "sits")}
        moved = [seat for seat in self._seats(layout) if seat.table != after[seat.guest]]
        write_sheet(layout, {seat.position: self.say(after[seat.guest]) for seat in moved}, [], target)
        changes = [
            f"{self.say(guest)}: table {self.say(table)} -> {self.say(after[guest])}"
            for guest, table in before.items()
            if table != after[guest]
        ]
        return Made(changes, filled.fewest)
