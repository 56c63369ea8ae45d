"""Relational instance-based regression (RIB): estimating Q from the nearest stored examples."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np
import numpy.typing as npt

from kb.core.terms import Term

Atoms = frozenset[Term]

_FAR = np.float32(1e9)  # the distance of an empty place
_OTHER = np.float32(1)  # what another action adds
_ZEROS = repeat(0)
_NEAR = np.float32(1e-9)


def distance(state: Atoms, action: Term, other_state: Atoms, other_action: Term) -> float:
    """The paper's equation 9, without its constant factor, which cancels in a weighted mean."""
    return 1 - len(state & other_state) / max(len(state), len(other_state), 1) + (action != other_action)


class Examples:
    """The latest examples of each action in one profile, laid out so that `distance` is a few array operations."""

    def __init__(self, per_action: int) -> None:
        self._width = per_action
        self._atoms: dict[Term, int] = {"": 0}  # which no example has, and so stands for any that is not known
        self._rows: dict[Term, int] = {}
        # Place 0 and row 0 stay empty. They stand for a missing example, and for an action that has none.
        self._places: list[dict[Atoms, int]] = [{}]  # by row: where each example is, the oldest first
        self._index = np.zeros((1, per_action), np.intp)  # the same, as an array
        self._spare: list[int] = []
        self._has_gaps = False
        self._has = np.zeros((1, 1), np.uint8)  # by atom and place
        # Distances are ratios of small whole numbers, so single precision keeps their order and their ties.
        self._sizes, self._limits = np.ones(1, np.float32), np.full(1, _FAR, np.float32)
        self._values = np.zeros(1)
        self._owners = np.zeros(1, np.intp)

    def _row(self, action: Term) -> int:
        if action not in self._rows:
            self._rows[action] = len(self._places)
            self._places.append({})
            self._index = np.pad(self._index, [(0, 1), (0, 0)])
        return self._rows[action]

    def _free_place(self) -> int:
        if not self._spare:
            size, more = len(self._sizes), max(64, len(self._sizes) // 8)
            self._spare = list(range(size + more - 1, size - 1, -1))
            self._has = np.pad(self._has, [(0, 0), (0, more)])
            self._sizes, self._limits = _padded(self._sizes, more), _padded(self._limits, more)
            self._values, self._owners = _padded(self._values, more), _padded(self._owners, more)
        return self._spare.pop()

    def put(self, state: Atoms, action: Term, value: float) -> None:
        row, atoms = self._row(action), self._atoms
        places = self._places[row]
        place = places.pop(state, 0)
        if not place:
            if len(places) == self._width:
                place = places.pop(next(iter(places)))
            else:
                self._index[row, self._index[row].argmin()] = place = self._free_place()
            if not atoms.keys() >= state:
                atoms.update({atom: at for at, atom in enumerate(state.difference(atoms), len(atoms))})
                self._has = np.pad(self._has, [(0, len(atoms) - len(self._has)), (0, 0)])
            column = self._has[:, place]
            column.fill(0)
            column.put(list(map(atoms.__getitem__, state)), 1)
            self._sizes[place], self._limits[place], self._owners[place] = len(state) or 1, 1, row
        places[state], self._values[place] = place, value

    def remove(self, state: Atoms, action: Term) -> None:
        row = self._rows[action]
        if place := self._places[row].pop(state, 0):
            self._index[row, self._index[row] == place] = 0
            self._limits[place], self._has_gaps = _FAR, True
            self._spare.append(place)

    def estimates(self, state: Atoms, actions: Sequence[Term], neighbours: int, unknown: float) -> list[float]:
        """For each action, the mean of its nearest examples weighted by 1/d. Ties with the last one count too."""
        stored = len(self._sizes) - 1 - len(self._spare)
        if not stored:
            return [unknown] * len(actions)
        atoms, count = self._atoms, min(neighbours, stored)
        rows = np.array(list(map(self._rows.get, actions, _ZEROS)))
        marks = self._has.take(list(map(atoms.get, state, _ZEROS)), 0)
        shared = np.add.reduce(marks, 0, np.uint8 if len(state) < 256 else np.int32)
        everywhere = self._limits - shared / np.maximum(self._sizes, len(state))
        places = self._index.take(rows, 0)
        # Another action's example is never nearer than one's own, so it matters only to those with too few.
        # Rows fill from the left. Once a removal has left a gap, the longer way is always taken.
        if count > self._width or np.count_nonzero(places[:, count - 1]) < len(rows) or self._has_gaps:
            (nearest,) = (everywhere <= _smallest(everywhere, count)).nonzero()
            places = np.concatenate([places, nearest[None].repeat(len(rows), 0)], 1)
            apart = everywhere.take(places)
            apart[:, self._width :] += np.where(self._owners.take(nearest) == rows[:, None], _FAR, _OTHER)
        else:
            apart = everywhere.take(places)
        weights = ((apart <= _smallest(apart, count)) / (apart + _NEAR)).astype(float)
        return list((np.vecdot(weights, self._values.take(places)) / np.add.reduce(weights, 1)).tolist())


def _padded(array: npt.NDArray[Any], more: int) -> npt.NDArray[Any]:
    """With more places like the first, which is empty."""
    return np.append(array, array[:1].repeat(more))


def _smallest(distances: npt.NDArray[np.float32], rank: int) -> npt.NDArray[np.float32]:
    """The rank-th smallest of each row. Sorting is quicker for short rows, and partitioning for a long one."""
    ordered = distances.copy()
    if ordered.ndim == 1:
        ordered.partition(rank - 1)
    else:
        ordered.sort()
    return ordered[..., rank - 1 : rank]
