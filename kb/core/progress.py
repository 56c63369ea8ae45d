"""How long work reports on itself."""

from collections.abc import Callable

# Called with what is being done and the share finished. It may raise CancelledError to stop the work.
Progress = Callable[[str, float], None]


def quietly(task: str, share: float) -> None:
    """Progress that nobody watches."""
