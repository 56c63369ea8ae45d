"""Sets of scenes as rows of 64-bit words."""

import numpy as np
import numpy.typing as npt

from kb.rules.features import Bools

Bits = npt.NDArray[np.uint64]
Floats = npt.NDArray[np.float64]
Ints = npt.NDArray[np.int64]

# A teacher may well overlook exceptions this rare, so neither answer to "must it always ...?" counts against a rule.
RARE_EXCEPTIONS = 0.012
SAME_AT = 0.985


def packed(truth: Bools) -> Bits:
    padding = [(0, 0)] * (truth.ndim - 1) + [(0, -truth.shape[-1] % 64)]
    return np.ascontiguousarray(np.packbits(np.pad(truth, padding), axis=-1, bitorder="little")).view(np.uint64)


def unpacked(bits: Bits, scenes: int) -> Bools:
    return np.unpackbits(np.ascontiguousarray(bits).view(np.uint8), axis=-1, count=scenes, bitorder="little").view(bool)


def sizes(bits: Bits) -> Ints:
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.int64))


def column(bits: Bits, scene: int) -> Bools:
    return np.asarray(bits[..., scene // 64] >> np.uint64(scene % 64) & np.uint64(1), dtype=bool)


def fingerprints(bits: Bits) -> Bits:
    multipliers = np.random.default_rng(0).integers(2**64, size=bits.shape[-1], dtype=np.uint64) | np.uint64(1)
    return np.asarray((bits ^ bits >> np.uint64(29)) @ multipliers)


def chance_of_yes(exceptions: Ints, members: Ints) -> Floats:
    """What a truthful teacher says to "must it always ...?", given how many members break it."""
    return np.where(exceptions == 0, 1.0, np.where(exceptions <= RARE_EXCEPTIONS * members, 0.5, 0.0))


def alike(bits: Bits, truth: Bits, scenes: int) -> Bools:
    """Which rows differ so little from `truth` that they count as the same meaning."""
    members = sizes(bits)
    missed, extra = sizes(bits & ~truth), sizes(truth & ~bits)
    accuracy = 1 - (missed / np.maximum(members, 1) + extra / np.maximum(scenes - members, 1)) / 2
    # Balanced accuracy alone would overlook a stray member of a very small set.
    return np.asarray((accuracy >= SAME_AT) & (extra <= members / 8))
