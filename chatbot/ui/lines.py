"""The line faces: prompt_toolkit at a terminal, and a bare loop on a pipe."""

import shutil
import sys
from collections.abc import Iterable, Iterator

from chatbot.ui.meter import Meter
from sessions.events import Ended, Event, Failed
from sessions.session import MAX_LINE, Session
from sessions.transcripts import Transcriber


def piped_lines(limit: int = MAX_LINE) -> Iterator[str]:
    """A line past the limit is cut just after it, so that it is refused without being held in memory."""
    while line := sys.stdin.readline(limit + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(2**16)
        yield line.removesuffix("\n")


def run_lines(session: Session, opening: Iterable[Event], lines: Iterable[str], meter: Meter, describe: bool) -> None:
    transcriber = Transcriber(session.room.domain, describe=describe)

    def show(events: Iterable[Event]) -> bool:
        for event in events:
            meter.clear()
            transcriber.width = shutil.get_terminal_size().columns - 1
            if isinstance(event, Ended):
                return False
            if text := transcriber.text(event):
                print(f"! {text}" if isinstance(event, Failed) else text, flush=True)
        return True

    show(opening)
    for line in lines:
        if line.strip() and not show(session.say(line)):
            return
