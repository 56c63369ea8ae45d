"""Drawings as rows of spans, which every face can show in its own way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from prompt_toolkit.utils import get_cwidth

from kb.core.terms import Term


@dataclass(frozen=True)
class Span:
    text: str
    colour: str = ""  # a colour's name; the text never depends on it
    thing: str = ""  # what a click on it names


Row = tuple[Span, ...]
Picture = tuple[Row, ...]


def as_text(picture: Picture) -> str:
    return "\n".join("".join(span.text for span in row).rstrip() for row in picture)


def width_of(text: str) -> int:
    return get_cwidth(text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def grid(cells: Iterable[tuple[Term, ...]], say: Callable[[Term], str], order: Callable[[Term], Any]) -> Picture:
    """A table from (row, column, text) terms."""
    texts: dict[tuple[Term, Term], list[str]] = {}
    for row, column, text in sorted(cells, key=lambda cell: order(cell[2])):
        texts.setdefault((row, column), []).append(say(text))
    rows = sorted({row for row, _ in texts}, key=order)
    columns = sorted({column for _, column in texts}, key=order)
    table = [["", *map(say, columns)]]
    table += [[say(row), *(", ".join(texts.get((row, column), ["."])) for column in columns)] for row in rows]
    widths = [max(map(width_of, column)) + 1 for column in zip(*table, strict=True)]
    return tuple(
        tuple(Span(padded(text, width), thing=text.strip(".")) for text, width in zip(line, widths, strict=True))
        for line in table
        if any(line)
    )
