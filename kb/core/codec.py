"""Frozen dataclasses to and from JSON, checked against their type hints. The JSON Schema comes from the same hints."""

import math
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from kb.core.errors import InputError
from kb.core.scenes import Scene, checked_facts
from kb.core.terms import checked
from kb.core.text import tidy

MAX_NESTING = 80
_PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def encode(value: Any) -> Any:
    if isinstance(value, Scene):
        return value.to_data()
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if is_dataclass(value):
        return {"type": type(value).__name__} | {f.name: encode(getattr(value, f.name)) for f in fields(value)}
    return value


@cache
def _hints(shape: type) -> dict[str, Any]:
    return get_type_hints(shape, include_extras=True)


def _required(shape: Any) -> list[str]:
    return [field.name for field in fields(shape) if field.default is MISSING]


def decode(shape: Any, data: Any, where: str = "the data", depth: int = 0) -> Any:
    """A value of the type `shape`, or an InputError that says where the data does not fit it."""
    origin, choices = get_origin(shape), get_args(shape)
    if depth > MAX_NESTING:
        raise InputError(f"{where[:60]} is nested more than {MAX_NESTING} deep.")
    if shape is Scene:
        return Scene.from_data(data)
    if origin is Annotated:
        return checked(data) if choices[1] == "term" else next(iter(checked_facts([data])))
    if origin in (Union, UnionType):
        name = data.get("type", "Scene") if isinstance(data, dict) else "NoneType" if data is None else None
        fitting = [each for each in choices if each.__name__ == name] or [choices[0]]
        return decode(fitting[0], data, where, depth)
    if origin is tuple and isinstance(data, list):
        return tuple(decode(choices[0], item, f"{where}[{at}]", depth + 1) for at, item in enumerate(data))
    if (
        is_dataclass(shape)
        and isinstance(shape, type)
        and isinstance(data, dict)
        and data.get("type") == shape.__name__
    ):
        if missing := [name for name in _required(shape) if name not in data]:
            raise InputError(f"{where} lacks '{missing[0]}'.")
        hints = _hints(shape).items()
        return shape(
            **{key: decode(hint, data[key], f"{where}.{key}", depth + 1) for key, hint in hints if key in data}
        )
    if origin is Literal and isinstance(data, str) and data in choices:
        return data
    if shape is str and isinstance(data, str):
        return tidy(data)
    if shape is float and type(data) in (int, float) and abs(data) < 2**31 and math.isfinite(data):
        return float(data)
    if shape is type(data) and shape is not float and (shape is not int or abs(data) < 10**9):
        return data
    raise InputError(f"{where} cannot be {str(data)[:40]!r}.")


def schema(shape: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    """The JSON Schema of `shape`. Dataclasses are added to `definitions`."""
    origin, choices = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return {"type": "string", "description": f"A ground ASP {choices[1]}"}
    if origin in (Union, UnionType):
        return {"anyOf": [schema(choice, definitions) for choice in choices]}
    if origin in (tuple, frozenset):
        return {"type": "array", "items": schema(choices[0], definitions)}
    if origin is Literal:
        return {"enum": list(choices)}
    if shape in _PLAIN:
        return {"type": _PLAIN[shape]}
    if shape.__name__ not in definitions:
        tag = {} if shape is Scene else {"type": {"const": shape.__name__}}
        entry: dict[str, Any] = {"type": "object", "required": [*tag, *_required(shape)]}
        definitions[shape.__name__] = entry
        entry["properties"] = tag | {key: schema(hint, definitions) for key, hint in _hints(shape).items()}
    return {"$ref": f"#/$defs/{shape.__name__}"}
