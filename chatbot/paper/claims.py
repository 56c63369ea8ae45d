"""The paper's claims, each judged from the data by a few checks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chatbot.paper.runs import Data

FIRST, LAST = slice(50), slice(-50, None)

# Two-sided 95% points of Student's t, by degrees of freedom.
_T = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14, 2.13)


@dataclass(frozen=True)
class Check:
    text: str
    passed: bool


@dataclass(frozen=True)
class Verdict:
    claim: str
    checks: list[Check]

    @property
    def outcome(self) -> str:
        passed = [check.passed for check in self.checks]
        return "holds" if all(passed) else "holds in part" if any(passed) else "does not hold"


def margin(values: np.ndarray) -> np.ndarray:
    """Half the 95% confidence interval of the mean over trials, which are the first axis."""
    trials = len(values)
    if trials < 2:
        return np.zeros(values.shape[1:])
    return np.asarray(
        (_T[trials - 2] if trials - 2 < len(_T) else 1.96 + 2.7 / trials) * values.std(axis=0, ddof=1) / trials**0.5
    )


def _means(data: Data, name: str, column: str, span: slice) -> np.ndarray:
    return np.asarray(data[name][column][:, span].mean(axis=1))


def _above(text: str, high: np.ndarray, low: np.ndarray, factor: float = 1) -> Check:
    """Passes if the difference, paired by seed, is clear of its confidence interval."""
    gap = high - factor * low
    return Check(f"{text}: {high.mean():.2f} against {low.mean():.2f}", bool(gap.mean() > margin(gap)))


def _learns(data: Data) -> list[Check]:
    names = [name for name in ("high-7", "low-4", "low-7", "low-10") if name in data] or ["low-7"]
    return [
        _above(f"{name}: {text}", _means(data, other, "steps", span), _means(data, name, "steps", LAST))
        for name in names
        for text, other, span in (
            ("more steps at first than at last", name, FIRST),
            ("random takes more", f"{name}-random", LAST),
        )
    ]


def _high_is_harder(data: Data) -> list[Check]:
    return [
        _above(
            f"steps, {label}, high against low",
            _means(data, "high-7", "steps", span),
            _means(data, "low-7", "steps", span),
        )
        for label, span in (("first 50", FIRST), ("last 50", LAST))
    ]


def _ten_is_like_seven(data: Data) -> list[Check]:
    seven, ten = (_means(data, name, "steps", LAST).mean() for name in ("low-7", "low-10"))
    return [
        Check(f"10 blocks take at most a quarter more steps than 7: {ten:.2f} against {seven:.2f}", ten <= 1.25 * seven)
    ]


def _answers_help(data: Data) -> list[Check]:
    return [
        _above(f"{label}: {text}", _means(data, high, column, span), _means(data, low, column, span))
        for label, span in (("first 50", FIRST), ("last 50", LAST))
        for text, high, low, column in (
            ("more success with useful answers", "useful", "useless", "success"),
            ("more steps with useless answers", "useless", "useful", "steps"),
        )
    ]


def _asking_dies_out(data: Data) -> list[Check]:
    first, last = _means(data, "low-4", "asks", FIRST), _means(data, "low-4", "asks", LAST)
    return [
        _above("more asks at first than at last", first, last),
        Check(f"under 0.1 asks an episode at last: {last.mean():.2f}", last.mean() < 0.1),
    ]


def _profiles_win(data: Data) -> list[Check]:
    later, checks = slice(data["profiles"]["steps"].shape[1] // 5, None), []
    for other in ("no-profiles", "window-100", "window-50"):
        steps, reward = (
            [_means(data, name, column, later) for name in (other, "profiles")] for column in ("steps", "reward")
        )
        checks += [
            _above(f"more steps with {other}", steps[0], steps[1]),
            _above(f"more reward than {other}", reward[1], reward[0]),
        ]
    return checks


def _rib_helps(data: Data) -> list[Check]:
    rib, table, aimless = (data[f"complex-{name}"]["learned"][:, -1] for name in ("rib", "table", "random"))
    return [
        _above("more instances learned with RIB than a table", rib, table),
        _above("and than at random", rib, aimless),
    ]


def _rib_is_needed(data: Data) -> list[Check]:
    return [
        _above(
            "success at last, RIB against a table",
            _means(data, "low-7", "success", LAST),
            _means(data, "low-7-table", "success", LAST),
        )
    ]


CLAIMS: dict[str, Callable[[Data], list[Check]]] = {
    "The agent learns": _learns,
    "RIB lets it learn with 7 blocks": _rib_is_needed,
    "highBuild is harder than lowBuild": _high_is_harder,
    "10 blocks are little harder than 7": _ten_is_like_seven,
    "Useful answers help": _answers_help,
    "Asking dies out": _asking_dies_out,
    "Profiles beat finite windows": _profiles_win,
    "RIB helps greatly on complexTowers": _rib_helps,
}


def judge(data: Data) -> list[Verdict]:
    """A claim whose conditions were not run gets no verdict."""
    verdicts = []
    for claim, checks in CLAIMS.items():
        try:
            verdicts.append(Verdict(claim, checks(data)))
        except KeyError:
            continue
    return verdicts
