"""Learning curves in plain text."""

from collections.abc import Sequence
from statistics import fmean

MARKS = "*.+"


def curve(series: dict[str, Sequence[float]], label: str, width: int = 60, height: int = 8) -> list[str]:
    """Each series has one value an episode. Where two meet, the first is drawn."""
    episodes = max(map(len, series.values()), default=0)
    if not episodes:
        return []
    columns = min(width, episodes)
    spacing = min(4, width // columns)
    means = [
        [fmean(values[at * len(values) // columns : (at + 1) * len(values) // columns] or [0]) for at in range(columns)]
        for values in series.values()
    ]
    top = max(max(row) for row in means) or 1
    canvas = [[" "] * (columns * spacing) for _ in range(height)]
    for mark, row in reversed(list(zip(MARKS, means, strict=False))):
        for at, value in enumerate(row):
            canvas[round((1 - value / top) * (height - 1))][at * spacing] = mark
    ticks = {0: f"{top:.1f}", height - 1: "0"}
    legend = "   ".join(f"{mark} {name}" for mark, name in zip(MARKS, series, strict=False))
    lines = [f"{ticks.get(at, ''):>6} |{''.join(row)}".rstrip() for at, row in enumerate(canvas)]
    return [f"{label}   {legend}", *lines, f"{'':7}+{'-' * columns * spacing}", f"{'':8}episodes 1 to {episodes}"]
