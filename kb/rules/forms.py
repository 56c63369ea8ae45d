"""The rule language. A rule carries its own wording, so it can be said without its domain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Annotated, Literal

GroundTerm = Annotated[str, "term"]
GroundAtom = Annotated[str, "atom"]


@dataclass(frozen=True)
class Kind:
    term: GroundTerm
    one: str
    many: str


SCENE = Kind("scene", "", "")


@dataclass(frozen=True)
class Feature:
    term: GroundTerm
    phrase: str


@dataclass(frozen=True)
class Has:
    """The thing has a property."""

    feature: Feature
    negated: bool = False


@dataclass(frozen=True)
class Amount:
    """One of the thing's numbers against a constant. A missing number is 0."""

    feature: Feature
    op: Literal["=", "!=", ">=", "<="]
    number: int


@dataclass(frozen=True)
class Versus:
    """One of the thing's numbers against another."""

    feature: Feature
    op: Literal["=", ">", ">="]
    other: Feature


@dataclass(frozen=True)
class Shares:
    """Another thing has the same value, and perhaps differs in something else."""

    feature: Feature
    differing: Feature | None = None
    negated: bool = False


@dataclass(frozen=True)
class Extreme:
    """No thing has a greater number, or none a smaller."""

    feature: Feature
    greatest: bool
    negated: bool = False


Test = Has | Amount | Versus | Shares | Extreme


@dataclass(frozen=True)
class Count:
    """How many things pass all the tests."""

    kind: Kind
    tests: tuple[Test, ...]
    op: Literal["=", ">=", "<=", "even", "odd"]
    number: int = 0


@dataclass(frozen=True)
class Every:
    """All things that pass `given` also pass `tests`."""

    kind: Kind
    given: tuple[Test, ...]
    tests: tuple[Test, ...]
    negated: bool = False


@dataclass(frozen=True)
class Compare:
    """One count against another."""

    kind: Kind
    tests: tuple[Test, ...]
    op: Literal["=", ">", ">="]
    others: tuple[Test, ...]


@dataclass(frozen=True)
class Alike:
    """The things that pass the tests agree in a value, or differ by at most `within`."""

    kind: Kind
    tests: tuple[Test, ...]
    feature: Feature
    within: int = 0
    negated: bool = False


@dataclass(frozen=True)
class Fact:
    """A test of the scene as a whole."""

    test: Test


@dataclass(frozen=True)
class OneOf:
    """Just these arrangements, each given by its fluents."""

    states: tuple[tuple[GroundAtom, ...], ...]


@dataclass(frozen=True)
class Known:
    """Another word, with a copy of what it meant, so that reteaching it changes nothing here."""

    word: str
    sense: int
    meaning: Rule
    negated: bool = False


@dataclass(frozen=True)
class Join:
    left: Rule
    op: Literal["and", "or"]
    right: Rule


Rule = Count | Every | Compare | Alike | Fact | OneOf | Known | Join


def pieces(value: object) -> Iterator[object]:
    """Every node of a rule, the meanings of known words included."""
    if isinstance(value, tuple):
        for item in value:
            yield from pieces(item)
    elif is_dataclass(value):
        yield value
        for field in fields(value):
            yield from pieces(getattr(value, field.name))


def features_of(*rules: Rule) -> set[str]:
    return {piece.term for piece in pieces(rules) if isinstance(piece, Feature)}


def kinds_of(*rules: Rule) -> set[str]:
    found = list(pieces(rules))
    return {p.term for p in found if isinstance(p, Kind)} | {SCENE.term for p in found if isinstance(p, Fact)}


def words_in(rule: Rule) -> list[Known]:
    """The known words that the rule names itself."""
    if isinstance(rule, Join):
        return words_in(rule.left) + words_in(rule.right)
    return [rule] if isinstance(rule, Known) else []
