"""The most telling question of each kind."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from chatbot.learners.rules.belief import Rivals
from chatbot.learners.rules.bits import RARE_EXCEPTIONS, Bits, Floats, Ints, alike, chance_of_yes, sizes, unpacked
from chatbot.learners.rules.recipes import AND, IF, OR
from chatbot.learners.rules.space import Space
from kb.core.scenes import Scene
from kb.rules.forms import Known, Rule

LONGEST_RULE = 108  # characters, which leaves room for the rest of a 140-character question
_PER_THING, _PER_CHARACTER = 0.012, 0.0006  # what size and length cost, as shares of a question's worth


@dataclass(frozen=True)
class Candidate:
    subject: Scene | Rule
    gain: float  # bits that the answer is expected to tell
    chance: float  # of a yes


def _entropy(chance: Floats | float) -> Floats:
    chance = np.clip(chance, 1e-9, 1 - 1e-9)
    return np.asarray(-chance * np.log2(chance) - (1 - chance) * np.log2(1 - chance))


class Candidates:
    def __init__(self, space: Space, rivals: Rivals, asked: Collection[Scene | Rule], rng: np.random.Generator) -> None:
        self._space, self._rivals, self._asked, self._rng = space, rivals, asked, rng
        # Telling the favourite from its near twins is no use, so they answer as it does.
        favourite = rivals.bits[rivals.favourite]
        twins = alike(rivals.bits, favourite, space.scenes)
        self._bits = np.concatenate([[favourite], rivals.bits[~twins]])
        weights = np.concatenate([[rivals.weights[twins].sum()], rivals.weights[~twins]])
        self._weights = weights / weights.sum()

    def _gain(self, chance: Floats, unclear: Floats | float = 0) -> Floats:
        slip = self._rivals.slip_rate
        return np.asarray(_entropy(chance + slip * (1 - 2 * chance)) - unclear - (1 - unclear) * _entropy(slip))

    def scene(self, familiar: Collection[int] = ()) -> Candidate | None:
        """Small scenes are preferred, and so are `familiar` ones."""
        space = self._space
        chances = np.einsum("i,ij->j", self._weights.astype(np.float32), unpacked(self._bits, space.scenes))
        gains = self._gain(chances.astype(float))
        worth = (gains + 1e-6) * (1 - _PER_THING * np.minimum(space.sizes_shown - space.sizes_shown.min(), 40))
        worth *= 1 + 0.004 * self._rng.random(space.scenes)
        worth[list(familiar)] *= 1.03
        worth[[space.pool.index[s] for s in self._asked if isinstance(s, Scene) and s in space.pool.index]] = -1
        best = int(worth.argmax())
        return Candidate(space.pool.scenes[best], gains[best], float(chances[best])) if worth[best] >= 0 else None

    def rule(self) -> Candidate | None:
        rows = self._rules_worth_asking()
        gains, chances = self._judge(self._space.evaluate(rows))
        best, best_worth = None, 0.0
        for at in np.argsort(-gains, kind="stable")[:40]:
            rule = self._space.rule(rows[at])
            length = len(rule.english())
            worth = gains[at] * (1 - _PER_CHARACTER * length)
            if (
                worth > best_worth
                and length <= LONGEST_RULE
                and rule not in self._asked
                and not isinstance(rule, Known)
            ):
                best, best_worth = Candidate(rule, gains[at], chances[at]), worth
        return best

    def word(self, known: Sequence[Known], bits: Bits) -> Candidate | None:
        gains, chances = self._judge(bits)
        fresh = [at for at, word in enumerate(known) if word not in self._asked and len(word.english()) <= LONGEST_RULE]
        best = max(fresh, key=gains.__getitem__, default=None)
        return None if best is None else Candidate(known[best], gains[best], chances[best])

    def _rules_worth_asking(self) -> Ints:
        """Simple rules, the leading rivals, and those rivals with something left out."""
        space = self._space
        rows = self._rivals.rows[self._rivals.rows >= 0]
        leaders = space.recipes[np.concatenate([rows[:25], self._rng.permutation(rows)[:15]])]
        counts, joins = (
            leaders[(leaders[:, 0] >= 0) & (leaders[:, 0] != IF)],
            leaders[np.isin(leaders[:, 0], (AND, OR))],
        )
        loosened = [counts * mask for mask in np.array([[0, 1, 1, 1, 1], [0, 1, 1, 0, 0], [0, 1, 0, 1, 0]])]
        simple = np.arange(min(90, space.clauses))
        assorted = self._rng.permutation(min(space.clauses, 1500))[: 90 if len(rows) == len(self._rivals.rows) else 500]
        parts = [leaders, *loosened, space.recipes[np.concatenate([simple, assorted, joins[:, 2], joins[:, 3]])]]
        return np.unique(np.concatenate(parts), axis=0)

    def _judge(self, rules: Bits) -> tuple[Floats, Floats]:
        """For each rule, the gain of asking whether it must hold, and the chance of a yes."""
        members, outside = sizes(self._bits), ~rules
        glance = sum(
            np.bitwise_count(self._bits[:, at] & outside[:, at, None]).astype(np.int16)
            for at in range(min(8, rules.shape[1]))
        )
        rule, rival = np.nonzero(glance <= RARE_EXCEPTIONS * members)
        says = np.zeros((len(rules), len(members)))
        says[rule, rival] = chance_of_yes(sizes(self._bits[rival] & outside[rule]), members[rival])
        chances = (says * self._weights).sum(axis=1)
        return self._gain(chances, ((says == 0.5) * self._weights).sum(axis=1)), chances
