"""The conditions and figures of the paper's section 6."""

from dataclasses import dataclass, replace
from typing import Literal

from chatbot.learners.rl.learner import LearnerSettings
from chatbot.simulation.trials import Condition, paper_condition
from kb.core.errors import InputError
from kb.core.text import fold
from kb.domains.setup import Setup


@dataclass(frozen=True)
class Design:
    reading: Literal["ours", "literal"] = "ours"
    trials: int = 10
    episodes: int = 500
    seed: int = 0


@dataclass(frozen=True)
class Figure:
    number: int
    experiment: str
    title: str
    measures: tuple[str, ...]  # columns of the episodes
    lines: tuple[str, ...]  # conditions


LOW = ("low-4", "low-7", "low-10")
FIGURES = (
    Figure(3, "high", "highBuild, 7 blocks", ("reward",), ("high-7",)),
    Figure(4, "high", "highBuild, 7 blocks", ("steps",), ("high-7",)),
    Figure(5, "low", "lowBuild, 7 blocks", ("reward",), ("low-7",)),
    Figure(6, "low", "lowBuild, 7 blocks", ("steps",), ("low-7", "low-7-table")),
    Figure(7, "sizes", "lowBuild, 4 blocks", ("reward",), ("low-4",)),
    Figure(8, "sizes", "lowBuild, 4 blocks", ("steps",), ("low-4",)),
    Figure(9, "sizes", "lowBuild, 10 blocks", ("reward",), ("low-10",)),
    Figure(10, "sizes", "lowBuild, 10 blocks", ("steps",), ("low-10",)),
    Figure(11, "sizes", "lowBuild, by number of blocks", ("reward",), LOW),
    Figure(12, "sizes", "lowBuild, by number of blocks", ("steps",), LOW),
    Figure(13, "sizes", "Run time, by number of blocks", ("seconds",), LOW),
    Figure(14, "answers", "Useful against useless answers, 5 blocks", ("reward",), ("useful", "useless")),
    Figure(15, "answers", "Useful against useless answers, 5 blocks", ("steps",), ("useful", "useless")),
    Figure(16, "asking", "Asks against moves, lowBuild, 4 blocks", ("asks", "moves"), ("low-4",)),
    Figure(
        17,
        "profiles",
        "A user who switches",
        ("reward", "steps"),
        ("profiles", "no-profiles", "window-100", "window-50"),
    ),
    Figure(18, "complex", "complexTowers without RIB", ("paper_reward", "learned"), ("complex-table",)),
    Figure(19, "complex", "complexTowers without RIB", ("paper_steps",), ("complex-table",)),
    Figure(20, "complex", "complexTowers with RIB", ("paper_reward", "learned"), ("complex-rib",)),
    Figure(21, "complex", "complexTowers with RIB", ("paper_steps",), ("complex-rib",)),
)
# Conditions that no figure draws, but that a claim or the table of results needs.
UNDRAWN = {"high": ("high-4", "high-10", "low-7"), "complex": ("complex-table", "complex-rib")}


def baseline_of(name: str) -> str:
    """The condition in which a random agent meets the same user."""
    shared = {"no-profiles": "profiles", "window-100": "profiles", "window-50": "profiles", "useless": "useful"}
    return f"{shared.get(name, name.removesuffix('-table').removesuffix('-rib'))}-random"


def conditions(design: Design) -> dict[str, Condition]:
    def base(user: str, blocks: int) -> Condition:
        condition = replace(paper_condition(user, Setup(blocks=blocks)), episodes=design.episodes)
        if design.reading == "ours":
            return condition
        literal = {"pay_every_yes": True, "silent_after_moves": True, "one_forced_move": True, "ask_again": True}
        world = replace(condition.world, etiquette=replace(condition.world.etiquette, **literal))
        return replace(condition, world=world, enough=2 if user == "complex-towers" else condition.enough)

    table = LearnerSettings(neighbours=0)
    found = {f"{user}-{blocks}": base(user, blocks) for user in ("low", "high") for blocks in (4, 7, 10)}
    found["low-7-table"] = replace(found["low-7"], learner=table)

    five = base("low", 5)
    unpaid = replace(five.world.etiquette, yes_reward=0, dont_know_reward=0)
    found["useful"] = replace(five, world=replace(five.world, etiquette=unpaid))
    found["useless"] = replace(found["useful"], helpful=False)

    found["profiles"] = switching = base("switching", 4)
    found["no-profiles"] = replace(switching, world=replace(switching.world, profiles=False))
    for size in (100, 50):
        found[f"window-{size}"] = replace(found["no-profiles"], learner=LearnerSettings(window=size))

    found["complex-rib"] = base("complex-towers", 4)
    found["complex-table"] = replace(found["complex-rib"], learner=table)
    for name, condition in list(found.items()):
        found.setdefault(baseline_of(name), replace(condition, learner=LearnerSettings(update="random")))
    return found


def selection(only: list[str]) -> tuple[list[Figure], list[str]]:
    """The figures that are asked for, and the conditions that they need."""
    wanted = {fold(name).removeprefix("figure").removeprefix("fig").strip(" -") for name in only}
    experiments = list(dict.fromkeys(figure.experiment for figure in FIGURES))
    for name in sorted(wanted - {*experiments, *(str(figure.number) for figure in FIGURES)}):
        raise InputError(f"--only cannot be {name!r}. Choose from {', '.join(experiments)}, or a figure from 3 to 21.")
    figures = [figure for figure in FIGURES if not wanted or wanted & {figure.experiment, str(figure.number)}]
    names = [name for figure in figures for name in (*figure.lines, *UNDRAWN.get(figure.experiment, ()))]
    return figures, list(dict.fromkeys([*names, *map(baseline_of, names)]))
