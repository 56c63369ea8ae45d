"""Meanings that are just a few particular arrangements. There are too many to list, so they are sampled."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from chatbot.learners.rules.whole_words.bits import Bits
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.posterior import Hypothesis
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Floats, Ints, logarithm
from kb.core.scenes import Scene, State
from kb.learning.evidence import Judgement, narrowness


class Arrangements:
    def __init__(self, pool: Pool, answers: Sequence[Judgement], share: float, settings: Settings) -> None:
        """`share` is the chance that the word is such a list."""
        self._pool, self._answers, self._share, self._settings = pool, answers, share, settings
        self._numbers: dict[State, int] = {}
        self._groups = np.array([self._numbers.setdefault(scene.state, len(self._numbers)) for scene in pool.scenes])
        accepted = (each.subject.state for each in answers if each.yes and isinstance(each.subject, Scene))
        self._accepted = list(dict.fromkeys(accepted))
        # Of endless arrangements, those that somebody has in mind are hardly among our sketches.
        unseen = settings.list_unseen if pool.batches.are_all or share > 2 * settings.lists_elsewhere else 0
        self._sizes = range(0 if self._accepted else 1, unseen + 1)  # beyond those accepted

    def _log_prior(self, more: int, ways: int) -> float:
        """Of so many lists together, each of which has `more` arrangements than were accepted."""
        size, growth = len(self._accepted) + more, self._settings.list_growth
        lists = math.comb(max(len(self._numbers), size), size)
        return math.log(self._share * (1 - growth)) + (size - 1) * math.log(growth) + math.log(ways) - math.log(lists)

    def most_weight(self) -> float:
        """A bound on the logarithm of what all lists together could weigh."""
        priors = [self._log_prior(more, max(math.comb(len(self._numbers), more), 1)) for more in self._sizes]
        asked = len({answer.subject for answer in self._answers if not answer.chosen})
        narrowest = float(narrowness(self._answers, np.zeros(1))[0])
        return float(np.logaddexp.reduce(priors, initial=-np.inf)) + asked * math.log(2) + narrowest

    def _still_possible(self) -> Ints:
        possible = np.ones(len(self._numbers), bool)
        for answer in self._answers:
            if isinstance(answer.subject, Scene):
                possible[self._numbers[answer.subject.state]] = False
            elif answer.yes:
                possible[self._groups[~self._pool.holds(answer.subject)]] = False
        return np.flatnonzero(possible)

    def sample(self, rng: np.random.Generator) -> tuple[Bits, Floats, Callable[[int], Hypothesis]]:
        """Their scenes, the logarithms of their priors, and each as a word. One stands for many."""
        columns, candidates, most = np.arange(len(self._groups)), self._still_possible(), self._settings.list_samples
        each = np.zeros((len(self._numbers), -(-len(columns) // 64)), np.uint64)
        np.bitwise_or.at(each, (self._groups, columns // 64), np.uint64(1) << (columns % 64).astype(np.uint64))
        accepted = np.bitwise_or.reduce(each[[self._numbers[state] for state in self._accepted]], axis=0)
        unseen: list[Ints] = []
        bits, priors = [each[:0]], [logarithm(np.zeros(0))]
        for more in (size for size in self._sizes if size <= len(candidates)):
            ways = math.comb(len(candidates), more)
            if ways <= most:
                picks = np.array(list(combinations(range(len(candidates)), more)), np.int64).reshape(ways, more)
            else:
                picks = np.sort(rng.integers(len(candidates), size=(most, more)), axis=1)
                picks = picks[(np.diff(picks, axis=1) > 0).all(axis=1)]
            unseen += list(candidates[picks])
            bits.append(np.bitwise_or.reduce(each[candidates[picks]], axis=1) | accepted)
            priors.append(np.full(len(picks), self._log_prior(more, ways) - math.log(max(len(picks), 1))))
        states = list(self._numbers)

        def word(at: int) -> Hypothesis:
            return Hypothesis(states=(*self._accepted, *(states[number] for number in unseen[at])))

        return np.concatenate(bits), np.concatenate(priors), word
