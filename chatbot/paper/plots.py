"""The figures: means over trials with 95% bands, the random baseline, and the optimum where it is known."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from chatbot.paper.catalogue import Figure, baseline_of
from chatbot.paper.claims import margin
from chatbot.paper.runs import Data

_BIN = 10  # episodes averaged into one point
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")  # Okabe and Ito's, for colour-blind readers
_MARKERS = "os^D"
_LABELS = {
    "seconds": "seconds so far",
    "learned": "instances learned",
    "paper_reward": "reward, as the paper scores it",
    "paper_steps": "steps, as the paper scores them",
}


def _line(axes: Axes, values: np.ndarray, label: str, colour: str, style: str, marker: str = "") -> None:
    bins = np.array_split(np.arange(values.shape[1]), max(2, values.shape[1] // _BIN))
    binned = np.stack([values[:, each].mean(axis=1) for each in bins], axis=1)
    episodes, mean, band = [each.mean() + 1 for each in bins], binned.mean(axis=0), margin(binned)
    axes.plot(episodes, mean, style, color=colour, label=label, marker=marker, markevery=5, markersize=4, linewidth=1.4)
    axes.fill_between(episodes, mean - band, mean + band, color=colour, alpha=0.15, linewidth=0)


def _panel(axes: Axes, figure: Figure, measure: str, data: Data) -> None:
    shared = len({baseline_of(name) for name in figure.lines}) == 1
    for at, (name, colour, marker) in enumerate(zip(figure.lines, _COLOURS, _MARKERS, strict=False)):
        _line(axes, data[name][measure], name, colour, "-", marker)
        if shared and at < len(figure.lines) - 1:
            continue
        suffix, tone = ("", "#555555") if shared else (f", {name}", colour)
        _line(axes, data[baseline_of(name)][measure], f"random{suffix}", tone, "--")
        if measure in ("steps", "moves") and "fewest" in data[name]:
            _line(axes, data[name]["fewest"], f"fewest moves{suffix}", tone, ":")
    axes.set(xlabel="episode", ylabel=_LABELS.get(measure, f"{measure} per episode"))
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)


def plot(figure: Figure, data: Data, path: Path) -> None:
    canvas = Canvas(figsize=(2.5 + 4.5 * len(figure.measures), 4.4), layout="constrained")
    for at, measure in enumerate(figure.measures, 1):
        _panel(axes := canvas.add_subplot(1, len(figure.measures), at), figure, measure, data)
    canvas.suptitle(f"Figure {figure.number}. {figure.title}")
    canvas.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False, fontsize="small"
    )
    canvas.savefig(path, dpi=110)
