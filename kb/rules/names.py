"""What a rule takes from its domain. Each carries its own wording, so that a rule can be said without the domain."""

from typing import NamedTuple

from kb.core.records import GroundTerm, Line, Record, pieces


class Kind(Record, frozen=True):
    term: GroundTerm
    one: Line
    many: Line


SCENE = Kind("scene", "", "")


class Thing(NamedTuple):
    kind: Kind
    term: str


class Feature(Record, frozen=True):
    term: GroundTerm
    phrase: Line


class Pairing(Record, frozen=True):
    """A relation between things of one kind, with how to say some partner and every partner."""

    term: GroundTerm
    some: Line
    every: Line


def features_of(*rules: object) -> set[str]:
    return {piece.term for piece in pieces(rules) if isinstance(piece, Feature | Pairing)}


def kinds_of(*rules: object) -> set[str]:
    return {piece.term for piece in pieces(rules) if isinstance(piece, Kind)}
