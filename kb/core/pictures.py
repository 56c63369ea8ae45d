"""Drawings as rows of spans, which every face can show in its own way."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from wcwidth import wcwidth


@dataclass(frozen=True)
class Span:
    text: str
    colour: str = ""  # a colour's name; the text never depends on it
    thing: str = ""  # what a click on it names
    about: tuple[str, ...] = ()  # the terms that it shows


Row = tuple[Span, ...]
Picture = tuple[Row, ...]


def marking(picture: Picture, terms: Collection[str]) -> Picture:
    """Sets off the spans about these terms with stars, in the room that they have. A lone capital goes small."""

    def marked(span: Span) -> Span:
        if not any(each in terms for each in span.about):
            return span
        if len(span.text) == 1:
            return replace(span, text=span.text.lower() if span.text.isupper() else "*", colour="white")
        if span.text.startswith("["):
            return replace(span, text=f"*{span.text[1:-1]}*")
        return replace(span, text=padded(f"{span.text.rstrip()}*", width_of(span.text)))

    return tuple(tuple(map(marked, row)) for row in picture) if terms else picture


def as_text(picture: Picture) -> str:
    return "\n".join("".join(span.text for span in row).rstrip() for row in picture)


def width_of(text: str) -> int:
    return sum(max(0, wcwidth(character)) for character in text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
