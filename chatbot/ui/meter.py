"""A progress bar on standard error, for work that takes long enough to need one."""

import sys
import time

_QUIET_SECONDS = 0.4
_WIDTH = 24


class Meter:
    """A `Progress`. Off a terminal it prints a line for each task, and for each quarter of a long one."""

    def __init__(self) -> None:
        self._began: float | None = None
        self._shown: tuple[str, int] | None = None
        self._printed = 0.0

    def __call__(self, task: str, share: float) -> None:
        now, live = time.monotonic(), sys.stderr.isatty()
        self._began = self._began or now
        state = (task, int(share * (100 if live else 4)))
        if now - self._began < _QUIET_SECONDS or state == self._shown:
            return
        if live:
            print(
                f"\r\x1b[K{task} [{'#' * round(share * _WIDTH):<{_WIDTH}}] {share:.0%}",
                end="",
                file=sys.stderr,
                flush=True,
            )
        elif not self._shown or task != self._shown[0] or now - self._printed > 2:
            print(f"{task}... {share:.0%}", file=sys.stderr, flush=True)
            self._printed = now
        self._shown = state

    def clear(self) -> None:
        if self._shown and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._began = self._shown = None
