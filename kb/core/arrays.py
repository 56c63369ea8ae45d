"""Kinds of array, and choosing a few of many weighted things."""

from typing import Any

import numpy as np
import numpy.typing as npt

Bools = npt.NDArray[np.bool_]
Floats = npt.NDArray[np.floating[Any]]
Ints = npt.NDArray[np.int64]


def largest(scores: Floats, count: int) -> Ints:
    """The best first, and of equals the earliest. A score of minus infinity is never chosen."""
    # Not argpartition: which of equals it keeps depends on the processor's vector instructions.
    least = -np.partition(-scores, count)[count] if len(scores) > count else -np.inf
    above = np.flatnonzero(scores > least)
    top = np.concatenate([above, np.flatnonzero(scores == least)[: count - len(above)]]) if least > -np.inf else above
    return np.asarray(top[np.argsort(-scores[top], kind="stable")])


def representatives(weights: Floats, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """The heaviest, and a systematic sample of the rest. With each comes how many like it it stands for."""
    heavy = largest(weights, count * 3 // 5)
    heavy, rest = heavy[weights[heavy] > 0], weights.astype(np.float64)
    rest[heavy] = 0
    drawn, stands_for = drawn_evenly(rest, count - len(heavy), rng)
    return np.concatenate([heavy, drawn]), np.concatenate([np.ones(len(heavy)), stands_for])


def drawn_evenly(weights: Floats, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """A systematic sample by weight. With each comes how many like it it stands for."""
    running = np.cumsum(weights)
    if not len(running) or running[-1] <= 0:
        return np.zeros(0, np.int64), np.zeros(0)
    step = running[-1] / count
    drawn = np.unique(np.searchsorted(running, (np.arange(count) + rng.uniform(0.001, 0.999)) * step))
    return drawn, np.maximum(step / weights[drawn], 1)


def relative(logs: Floats) -> Floats:
    """Weights from their logarithms, scaled so that the largest is 1."""
    top = logs.max(initial=-np.inf)
    return np.exp(logs - top) if top > -np.inf else np.zeros(len(logs))


def logarithm(weights: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(weights)
