"""Drawings as rows of spans, which every face can show in its own way."""

from dataclasses import dataclass

from wcwidth import wcwidth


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
    return sum(max(0, wcwidth(character)) for character in text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
