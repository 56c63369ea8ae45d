"""Values that are stored as JSON, each under its class's name. msgspec checks them against their type hints."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from kb.core.errors import InputError
from kb.core.terms import checked, checked_atom
from kb.core.text import tidy

if TYPE_CHECKING:
    GroundTerm = str
    GroundAtom = str
    Line = str
else:
    # msgspec hands a type that it does not know to `_from_outside`, which keeps stray ASP out of our programs.
    class GroundTerm(str):
        """A ground ASP term"""

    class GroundAtom(str):
        """A ground ASP atom"""

    class Line(str):
        """One line of text"""


Whole = Annotated[int, msgspec.Meta(gt=-(10**9), lt=10**9)]  # clingo's integers wrap at 32 bits


class Record(msgspec.Struct, frozen=True, tag=True, cache_hash=True):
    """The names of a subclass and of its fields are part of the stored format, and a new field needs a default."""


def encode(value: object) -> Any:
    return json.loads(msgspec.json.encode(value, enc_hook=str, order="deterministic"))


def _from_outside(shape: type, text: Any) -> Any:
    if shape is Line and not isinstance(text, str):
        raise TypeError("Expected `str`")
    try:
        return shape(tidy(text) if shape is Line else checked(text) if shape is GroundTerm else checked_atom(text))
    except InputError as error:
        raise ValueError(str(error).removesuffix(".")) from error


def decode(shape: Any, data: Any, where: str = "the data") -> Any:
    """A value of the type `shape`, or an InputError that says where the data does not fit it."""
    try:
        return msgspec.convert(data, shape, dec_hook=_from_outside)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {tidy(str(error))[:300]}.") from error


def schema(shape: Any) -> dict[str, Any]:
    return msgspec.json.schema(shape, schema_hook=lambda text: {"type": "string", "description": text.__doc__})


def pieces(value: object) -> Iterator[Record]:
    """Every record within a value, and the value itself if it is one."""
    if isinstance(value, tuple):
        for item in value:
            yield from pieces(item)
    elif isinstance(value, Record):
        yield value
        yield from pieces(msgspec.structs.astuple(value))
