"""The names and attributes that a user brings to a domain, from TOML or a sheet."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kb.core.errors import InputError
from kb.core.terms import Term, named, term
from kb.core.text import fold, read_text, tidy
from kb.files.sheets import Sheet, header_row, is_sheet, read_sheet

MAX_THINGS = 500
MAX_ATTRIBUTES = 8
MAX_NAME_LENGTH = 60

NAME_TITLES = ("person", "guest", "name", "names", "full name", "staff", "staff name", "employee", "nurse")
SERIAL_TITLES = ("id", "no", "no.", "#", "number", "staff id", "employee id")

Attributes = dict[str, str]


@dataclass
class Things:
    """kind -> name -> attribute -> value, each spelt as the user wrote it."""

    kinds: dict[str, dict[str, Attributes]] = field(default_factory=dict)
    any_per_shift: bool = False

    def facts(self) -> list[Term]:
        atoms = []
        for kind, members in self.kinds.items():
            for position, (name, attributes) in enumerate(members.items(), 1):
                atoms += [term(kind, named(name)), term("position", kind, named(name), position)]
                for key, text in attributes.items():
                    # A list is also a value as a whole, since words that were taught before may use it so.
                    values = dict.fromkeys([text, *values_in(text)])
                    atoms += [term("trait", named(name), named(key), named(value)) for value in values]
        return atoms + self._labels()

    def _labels(self) -> list[Term]:
        """How to call someone with each value. "Yes", "3" or a value of two columns says nothing on its own."""
        rows = [row for members in self.kinds.values() for row in members.values()]
        pairs = sorted(
            {(named(key), named(value)) for row in rows for key, text in row.items() for value in values_in(text)}
        )
        columns = Counter(value for _, value in pairs)
        atoms = []
        for key, value in pairs:
            vague = columns[value] > 1 or not any(map(str.isalpha, value))
            label = {"yes": key, "true": key, "no": f'("non-",{key})', "false": f'("non-",{key})'}.get(value)
            atoms.append(term("called", key, value, label or (f'({key}," ",{value})' if vague else value)))
        return atoms

    def spellings(self) -> dict[Term, str]:
        """How to show each name, in the order of the file."""
        names = [name for members in self.kinds.values() for name in members]
        texts = [text for members in self.kinds.values() for row in members.values() for text in row.values()]
        return {named(text): text for text in (*texts, *(value for text in texts for value in values_in(text)), *names)}

    def as_toml(self) -> str:
        lines = ['per_shift = "any"'] if self.any_per_shift else []
        for kind, members in self.kinds.items():
            lines.append(f"[{kind}]")
            for name, row in members.items():
                pairs = ", ".join(f"{_string(key)} = {_string(value)}" for key, value in row.items())
                lines.append(f"{_string(name)} = {{{pairs}}}")
        return "\n".join(lines)


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def values_in(text: str) -> list[str]:
    """A cell may hold several, as in "triage, theatre". A comma between digits is part of a number."""
    return [value.strip() for value in re.split(r"[;|]|(?<![0-9]),|,(?![0-9])", text) if value.strip()]


def read_things(path: Path, known_kinds: Collection[str] = ()) -> Things:
    given = read_sheet(path) if is_sheet(path) else read_text(path, 2**20)
    try:
        return (
            things_from_toml(given, path.parent) if isinstance(given, str) else _things(_from_sheet(given, known_kinds))
        )
    except InputError as error:
        raise InputError(f"{path}: {error}.") from error


def things_from_toml(text: str, folder: Path = Path()) -> Things:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(str(error)) from error
    per_shift = fold(str(data.pop("per_shift", "one")))
    if per_shift not in ("any", "one", "1"):
        raise InputError('per_shift is "any" or "one"')
    things = _things(_from_toml(data, folder)) if data or per_shift != "any" else Things()
    things.any_per_shift = per_shift == "any"
    return things


Members = list[tuple[Any, dict[Any, Any]]]


def _things(kinds: dict[str, Members]) -> Things:
    if not kinds:
        raise InputError("it lists nothing")
    return Things({_kind(kind): _members(kind, members) for kind, members in kinds.items()})


def _from_sheet(sheet: Sheet, known_kinds: Collection[str]) -> dict[str, Members]:
    rows = [row for row in sheet.rows if any(row)]
    if not rows:
        return {}
    headed = [at for at, row in enumerate(rows) if {*map(fold, row)} & {*NAME_TITLES, *known_kinds}]
    start = headed[0] if headed else header_row(rows)
    header, body = rows[start], rows[start + 1 :]
    titles = {at: fold(title) for at, title in enumerate(header) if title}
    if len(set(titles.values())) < len(titles):
        raise InputError("two columns have the same title")
    title = _naming_title(titles, body, known_kinds)
    members: Members = []
    for row in body:
        cells = {titles.get(at): cell for at, cell in enumerate(row) if cell}
        if is_total(next(iter(cells.values()))):
            continue
        if None in cells or title not in cells:
            fault = "has a cell with no title above it" if None in cells else f"has no {title}"
            raise InputError(f"the row {','.join(row)[:60]!r} {fault}")
        members.append((cells.pop(title), {key: value for key, value in cells.items() if key not in SERIAL_TITLES}))
    return {"name" if title in NAME_TITLES and title not in known_kinds else title: members}


def _naming_title(titles: dict[int, str], body: Sequence[Sequence[str]], known_kinds: Collection[str]) -> str:
    """Of the columns that could name things, the first in which no name comes twice."""
    order = {title: at for at, title in enumerate(NAME_TITLES)}
    likely = sorted(
        (at for at, title in titles.items() if title in (*NAME_TITLES, *known_kinds)),
        key=lambda at: order.get(titles[at], len(order)),
    )
    likely = likely or [at for at, title in titles.items() if title not in SERIAL_TITLES] or list(titles)
    distinct = (at for at in likely if len(names := [fold(row[at]) for row in body if row[at]]) == len(set(names)))
    return titles[next(distinct, likely[0])]


def is_total(text: str) -> bool:
    return re.fullmatch(r"(grand |sub ?)?(totals?|sum)\b.*", fold(text)) is not None


def _from_toml(data: dict[str, Any], folder: Path) -> dict[str, Members]:
    kinds: dict[str, Members] = {}
    for kind, value in data.items():
        if type(value) is int:
            kinds[kind] = [(number + 1, {}) for number in range(min(value, MAX_THINGS + 1))]
        elif isinstance(value, str) and is_sheet(Path(value)):
            kinds[kind] = next(iter(_from_sheet(read_sheet(folder / value), [fold(kind)]).values()), [])
        elif isinstance(value, list):
            kinds[kind] = [(name, {}) for name in value]
        elif isinstance(value, dict) and all(isinstance(row, dict) for row in value.values()):
            kinds[kind] = list(value.items())
        else:
            raise InputError(
                f"{kind} must be a number, a list of names, a sheet's file name, or names with their attributes"
            )
    return kinds


def _kind(text: str) -> str:
    if not re.fullmatch("(?!not$)[a-z][a-z0-9_]*", fold(text)):
        raise InputError(f"{tidy(text)!r} cannot be a kind of thing: use one plain word, such as person")
    return fold(text)


def _members(kind: str, members: Members) -> dict[str, Attributes]:
    if not 1 <= len(members) <= MAX_THINGS:
        raise InputError(f"there must be 1 to {MAX_THINGS} of {tidy(kind)}")
    cleaned: dict[str, Attributes] = {}
    taken: set[str] = set()
    for name, attributes in members:
        if fold(_name(name)) in taken:
            raise InputError(f"{_name(name)} is listed twice under {tidy(kind)}")
        given = {fold(_name(key)): text for key, value in attributes.items() if (text := _value(value))}
        if len(given) > MAX_ATTRIBUTES:
            raise InputError(f"{_name(name)} has more than {MAX_ATTRIBUTES} attributes")
        cleaned[_name(name)] = given
        taken.add(fold(_name(name)))
    return cleaned


def _value(value: Any) -> str:
    values = value if isinstance(value, list) else values_in(value) if isinstance(value, str) else [value]
    checked = [_name(each) for each in values if tidy(str(each))]
    return tidy(value) if isinstance(value, str) and checked else ", ".join(checked)


def _name(value: Any) -> str:
    text = {True: "yes", False: "no"}[value] if isinstance(value, bool) else tidy(str(value))
    if isinstance(value, list | dict) or not 1 <= len(text) <= MAX_NAME_LENGTH:
        raise InputError(f"a name or value is text of 1 to {MAX_NAME_LENGTH} characters, not {text[:70]!r}")
    return text
