"""The line faces: prompt_toolkit at a terminal, and a bare loop on a pipe."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from chatbot.ui.meter import Meter
from sessions.chat.session import MAX_LINE, Session
from sessions.chat.transcripts import Transcriber
from sessions.protocol.events import Ended, Event, Failed


def piped_lines(limit: int = MAX_LINE) -> Iterator[str]:
    """A line past the limit is cut just after it, so that it is refused without being held in memory."""
    while line := sys.stdin.readline(limit + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(2**16)
        yield line.removesuffix("\n")


def show_until_ended(turns: Iterable[Iterable[Event]], show: Callable[[Event], None], meter: Meter) -> None:
    """`turns` is read lazily, so each line is taken only after the last has been answered."""
    for event in chain.from_iterable(turns):
        meter.clear()
        if isinstance(event, Ended):
            return
        show(event)


def run_lines(session: Session, opening: Iterable[Event], lines: Iterable[str], meter: Meter, describe: bool) -> None:
    transcriber = Transcriber(session.context.domain, describe=describe)

    def show(event: Event) -> None:
        transcriber.width = shutil.get_terminal_size().columns - 1
        if text := transcriber.text(event):
            print(f"! {text}" if isinstance(event, Failed) else text, flush=True)

    replies = (session.say(line) for line in lines if line.strip())
    show_until_ended(chain([opening], replies), show, meter)
