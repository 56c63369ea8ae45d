"""A sentence that a person brings to a lesson, as an act."""

import re

from kb.core.text import tidy
from sessions.protocol.acts import Described
from sessions.protocol.events import Note

MAX_SENTENCES = 20_000  # characters


def as_description(text: str) -> Described | Note:
    """A note says why it cannot be used. That is no reason to stop the lesson."""
    if len(text) > MAX_SENTENCES:
        return Note(f"That description is over the limit of {MAX_SENTENCES:,} characters, so I'll find out by asking.")
    if not (line := tidy(re.sub(r"(?<=\w)\s*\n\s*", "; ", text.strip()))):
        return Note("That description is empty, so I'll find out by asking.")
    return Described(line)
