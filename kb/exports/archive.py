"""Concepts as JSON, which loses nothing and can be imported again."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kb.core.errors import InputError
from kb.core.records import decode, encode, schema
from kb.core.text import as_word, parse_json, read_text
from kb.rules.concepts import Concept

FORMAT, VERSION = "irrl-chat", 1
MAX_NESTING = 80


def to_json(concepts: Sequence[Concept]) -> str:
    entries = [encode(concept) | {"text": concept.text} for concept in concepts]
    return json.dumps({"format": FORMAT, "version": VERSION, "concepts": entries}, indent=1, ensure_ascii=False) + "\n"


def json_schema() -> dict[str, Any]:
    concepts = schema(tuple[Concept, ...])
    definitions = concepts.pop("$defs")
    definitions["Concept"]["properties"]["text"] = {"type": "string", "description": "The meaning in English"}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "irrl-chat concepts",
        "type": "object",
        "required": ["format", "version", "concepts"],
        "properties": {"format": {"const": FORMAT}, "version": {"const": VERSION}, "concepts": concepts},
        "$defs": definitions,
    }


def read_archive(path: Path) -> list[Concept]:
    data = parse_json(read_text(path), str(path))
    if not isinstance(data, dict) or data.get("format") != FORMAT or type(data.get("version")) is not int:
        raise InputError(f"{path} is not a JSON export of irrl-chat.")
    if data["version"] > VERSION:
        raise InputError(f"{path} is from a newer version of irrl-chat; upgrade to import it.")
    if _nested_too_deep(data.get("concepts")):
        raise InputError(f"{path} is nested more than {MAX_NESTING} deep.")
    try:
        concepts = [_checked(each) for each in decode(tuple[Concept, ...], data.get("concepts"), "concepts")]
        if len({(each.domain, each.word, each.sense) for each in concepts}) < len(concepts):
            raise InputError("One sense of a word is listed twice.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return concepts


def _nested_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        containers = (
            each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)
        )
        level = [inner for container in containers for inner in container]
    return bool(level)


def _checked(concept: Concept) -> Concept:
    if concept.sense < 1 or not 0 <= (concept.confidence or 0) <= 1:
        raise InputError(f'"{concept.word}" needs a sense of 1 or more, and a confidence from 0 to 1.')
    return replace(concept, word=as_word(concept.word), domain=as_word(concept.domain, "domain name"))
