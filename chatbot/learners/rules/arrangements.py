"""Meanings that are just a few particular arrangements. There are too many to list, so they are sampled."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from chatbot.learners.rules.bits import Bits, Floats, Ints, packed, sizes
from chatbot.learners.rules.evidence import Evidence, OwnSceneJudged, RuleJudged, SceneJudged
from kb.core.scenes import State
from kb.rules.clauses import OneOf
from kb.rules.pool import Pool

_SIZE_DECAY = 0.7
_MOST_UNSEEN = 5
_SAMPLES = 1500


@dataclass(frozen=True)
class Sets:
    accepted: list[State]
    unseen: list[Ints]  # for each set, its further arrangements
    bits: Bits
    priors: Floats  # a sampled set carries the prior of those that it stands for


class Arrangements:
    def __init__(self, pool: Pool) -> None:
        numbers: dict[State, int] = {}
        self._groups = np.array([numbers.setdefault(scene.state, len(numbers)) for scene in pool.scenes])
        self._numbers, self._states = numbers, list(numbers)
        self._bits = packed(self._groups == np.arange(len(numbers))[:, None])

    def __len__(self) -> int:
        return len(self._states)

    def _prior(self, size: int) -> float:
        return (1 - _SIZE_DECAY) * _SIZE_DECAY ** (size - 1) / math.comb(max(len(self), size), size) if size else 0

    def accepted(self, evidence: list[Evidence]) -> list[State]:
        seen = [each.scene.state for each in evidence if isinstance(each, SceneJudged | OwnSceneJudged) and each.yes]
        return list(dict.fromkeys(seen))

    def most_mass(self, evidence: list[Evidence]) -> float:
        """A bound on the prior of all sets that hold the accepted arrangements."""
        known = len(self.accepted(evidence))
        return sum(self._prior(known + more) * math.comb(len(self), more) for more in range(_MOST_UNSEEN + 1))

    def sample(self, evidence: list[Evidence], rng: np.random.Generator) -> Sets:
        accepted, candidates = self.accepted(evidence), self._still_possible(evidence)
        known = np.bitwise_or.reduce(self._bits[[self._numbers[s] for s in accepted if s in self._numbers]], axis=0)
        unseen: list[Ints] = []
        bits, priors = [], []
        for more in range(0 if accepted else 1, min(_MOST_UNSEEN, len(candidates)) + 1):
            ways = math.comb(len(candidates), more)
            if ways <= _SAMPLES:
                picks = np.array(list(combinations(range(len(candidates)), more)), np.int64).reshape(ways, more)
            else:
                picks = np.sort(rng.integers(len(candidates), size=(_SAMPLES, more)), axis=1)
                picks = picks[(np.diff(picks, axis=1) > 0).all(axis=1)]
            unseen += list(candidates[picks])
            bits.append(np.bitwise_or.reduce(self._bits[candidates[picks]], axis=1) | known)
            priors += [self._prior(len(accepted) + more) * ways / max(len(picks), 1)] * len(picks)
        return Sets(accepted, unseen, np.concatenate([*bits, self._bits[:0]]), np.array(priors))

    def _still_possible(self, evidence: list[Evidence]) -> Ints:
        possible = np.ones(len(self), bool)
        for each in evidence:
            if isinstance(each, SceneJudged | OwnSceneJudged) and each.scene.state in self._numbers:
                possible[self._numbers[each.scene.state]] = False
            elif isinstance(each, RuleJudged) and each.yes:
                possible &= sizes(self._bits & ~each.bits) == 0
        return np.flatnonzero(possible)

    def rule(self, sets: Sets, at: int) -> OneOf:
        states = [*sets.accepted, *(self._states[number] for number in sets.unseen[at])]
        return OneOf(tuple(tuple(sorted(state)) for state in states))
