"""The names and attributes that a user brings to a domain, from TOML or CSV."""

import csv
import io
import re
import tomllib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kb.core.errors import InputError
from kb.core.terms import Term, named, term
from kb.core.text import fold, read_text, tidy

MAX_THINGS = 60
MAX_ATTRIBUTES = 8
MAX_NAME_LENGTH = 60

Attributes = dict[str, str]


@dataclass
class Things:
    """kind -> name -> attribute -> value, each spelt as the user wrote it."""

    kinds: dict[str, dict[str, Attributes]] = field(default_factory=dict)

    def facts(self) -> list[Term]:
        atoms = []
        for kind, members in self.kinds.items():
            for position, (name, attributes) in enumerate(members.items(), 1):
                atoms += [term(kind, named(name)), term("position", kind, named(name), position)]
                atoms += [term("trait", named(name), named(key), named(value)) for key, value in attributes.items()]
        return atoms + self._labels()

    def _labels(self) -> list[Term]:
        """How to call someone with each value. "Yes", "3" or a value of two columns says nothing on its own."""
        rows = [row for members in self.kinds.values() for row in members.values()]
        pairs = sorted({(named(key), named(value)) for row in rows for key, value in row.items()})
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
        values = [value for members in self.kinds.values() for row in members.values() for value in row.values()]
        return {named(text): text for text in (*values, *names)}


def read_things(path: Path, known_kinds: Collection[str] = ()) -> Things:
    text = read_text(path, 2**20)
    try:
        kinds = _from_csv(text, known_kinds) if path.suffix.lower() == ".csv" else _from_toml(text)
        if not kinds:
            raise InputError("it lists nothing")
        return Things({_kind(kind): _members(kind, members) for kind, members in kinds.items()})
    except (InputError, tomllib.TOMLDecodeError, csv.Error, RecursionError) as error:
        raise InputError(f"{path}: {error}.") from error


Members = list[tuple[Any, dict[Any, Any]]]


def _from_csv(text: str, known_kinds: Collection[str]) -> dict[str, Members]:
    rows = [row for row in csv.reader(io.StringIO(text), skipinitialspace=True) if any(map(tidy, row))]
    if not rows:
        return {}
    header, *body = rows
    if len(header) == 1 and re.search("[;\t]", header[0]):
        raise InputError("columns must be separated by commas")
    titles = {at: fold(title) for at, title in enumerate(header) if tidy(title)}
    if len(set(titles.values())) < len(titles):
        raise InputError("two columns have the same title")
    kind = next((title for title in titles.values() if title in ("name", *known_kinds)), titles[min(titles)])
    members: Members = []
    for row in body:
        cells = {titles.get(at): cell for at, cell in enumerate(row) if tidy(cell)}
        if None in cells or kind not in cells:
            fault = "has a cell with no title in the first row" if None in cells else f"has no {kind}"
            raise InputError(f"the row {','.join(row)[:60]!r} {fault}")
        members.append((cells.pop(kind), cells))
    return {kind: members}


def _from_toml(text: str) -> dict[str, Members]:
    kinds: dict[str, Members] = {}
    for kind, value in tomllib.loads(text).items():
        if type(value) is int:
            kinds[kind] = [(number + 1, {}) for number in range(min(value, MAX_THINGS + 1))]
        elif isinstance(value, list):
            kinds[kind] = [(name, {}) for name in value]
        elif isinstance(value, dict) and all(isinstance(row, dict) for row in value.values()):
            kinds[kind] = list(value.items())
        else:
            raise InputError(f"{kind} must be a number, a list of names, or a table of names with their attributes")
    return kinds


def _kind(text: str) -> str:
    if not re.fullmatch("(?!not$)[a-z][a-z0-9_]*", fold(text)):
        raise InputError(f"{tidy(text)!r} cannot be a kind of thing: use one plain word, such as person")
    return fold(text)


def _members(kind: str, members: Members) -> dict[str, Attributes]:
    if not 1 <= len(members) <= MAX_THINGS:
        raise InputError(f"there must be 1 to {MAX_THINGS} of {tidy(kind)}")
    cleaned: dict[str, Attributes] = {}
    for name, attributes in members:
        if fold(_name(name)) in map(fold, cleaned):
            raise InputError(f"{_name(name)} is listed twice under {tidy(kind)}")
        given = {fold(_name(key)): _name(value) for key, value in attributes.items() if tidy(str(value))}
        if len(given) > MAX_ATTRIBUTES:
            raise InputError(f"{_name(name)} has more than {MAX_ATTRIBUTES} attributes")
        cleaned[_name(name)] = given
    return cleaned


def _name(value: Any) -> str:
    text = {True: "yes", False: "no"}[value] if isinstance(value, bool) else tidy(str(value))
    if isinstance(value, list | dict) or not 1 <= len(text) <= MAX_NAME_LENGTH:
        raise InputError(f"a name or value is text of 1 to {MAX_NAME_LENGTH} characters, not {text[:70]!r}")
    return text
