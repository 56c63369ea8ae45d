"""Words of several clauses, built one part at a time.

A beam search finds the heaviest. But until some scene has been accepted, most of the weight lies with countless long
"and"s of which none stands out. A particle filter (Gordon, Salmond and Smith, 1993) draws some to stand for those.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import lgamma, log

import numpy as np

from chatbot.learners.rules.whole_words.bits import Bits, column, occupied, odd_numbers
from chatbot.learners.rules.whole_words.grammar.catalogue import plausibility
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.posterior import Hypothesis
from chatbot.learners.rules.whole_words.prior import Prior
from chatbot.learners.rules.whole_words.rough import Target, last_answers, no_marks, with_marks
from chatbot.learners.rules.whole_words.settings import Settings
from chatbot.learners.rules.whole_words.shortlist import Shortlist
from kb.core.arrays import Floats, Ints, drawn_evenly, largest, logarithm, relative, representatives
from kb.core.scenes import Scene
from kb.learning.evidence import Judgement, narrowness
from kb.rules.forms import Connective


@dataclass(frozen=True)
class Joins:
    """Joins of one length."""

    connective: Connective
    parts: Ints  # by join: its entries in the shortlist
    log_priors: Floats
    stands_for: Floats  # a sampled join stands for so many like it
    are_drawn: bool = False  # whether they only stand for others, and have no claim to be the meaning


class JoinSearch:
    def __init__(
        self, shortlist: Shortlist, prior: Prior, pool: Pool, answers: Sequence[Judgement], settings: Settings
    ):
        self._shortlist, self._prior, self._settings = shortlist, prior, settings
        self._said, bits = last_answers(answers, settings), shortlist.bits
        rows = (
            ~column(bits, pool.columns[subject][0])
            if isinstance(subject, Scene)
            else ~occupied(bits & ~pool.bits(subject))
            for subject, _ in self._said
        )
        self._strict = with_marks(no_marks(len(bits)), 0, rows)
        rates = pool.rates(bits)
        self._log_parts = logarithm(shortlist.as_part * plausibility(rates, settings))
        self._narrowness = narrowness(answers, rates)
        self._hashes = odd_numbers(len(bits))
        self._slip, self._gap = log(settings.rough_slip), log(settings.rough_gap)
        whole = Target.of(self._said, "and")
        misses = whole.faults(self._strict) + whole.gaps(self._strict)
        singles = logarithm(shortlist.alone * plausibility(rates, settings)) + self._narrowness + misses * self._slip
        self._best = float(singles.max(initial=-np.inf))  # the heaviest word so far, roughly
        self._found: list[Bits] = []  # the hashes of the beam's "and"s

    def joins(self, connective: Connective, leaders: Sequence[Hypothesis], rng: np.random.Generator) -> Iterator[Joins]:
        settings, target = self._settings, Target.of(self._said, connective)
        marks: Bits = target.marks(self._strict)
        # The more parts an "and" has, the narrower it is, and so the better it explains the choice of an example.
        appeal = self._log_parts + (self._narrowness if connective == "and" else 0)
        fit = appeal + target.faults(marks) * self._slip
        promise = fit + target.gaps(marks) * self._gap
        count = settings.and_parts if connective == "and" else settings.or_parts
        kept = self._kept(leaders, connective)
        offered = np.union1d(largest(fit, count), largest(promise, count // 2))
        offered = np.union1d(offered, np.array([part for word in kept for part in word], np.int64))
        beam = largest(promise, settings.beam)[:, None]
        for length in range(2, settings.most_parts + 1):
            beam = self._distinct(np.concatenate([_of_length(kept, length - 1), beam]))
            if not len(beam):
                return
            joint = np.bitwise_or.reduce(marks[:, beam], axis=2)[:, :, None] | marks[:, None, offered]
            shape = log(self._prior.of_length(connective, length)) + lgamma(length + 1)
            fit = shape + appeal[beam].sum(axis=1)[:, None] + appeal[offered] + target.faults(joint) * self._slip
            fit[(beam[:, :, None] == offered).any(axis=1)] = -np.inf
            gaps = target.gaps(joint)
            weights, promise = (fit + gaps * self._slip).ravel(), (fit + gaps * self._gap).ravel()
            self._best = max(self._best, weights.max())
            sampled, stands_for = representatives(relative(weights), settings.joins_a_length, rng)
            certain = _of_length(kept, length)
            parts = np.concatenate([certain, _extended(beam, offered, sampled)])
            times = np.concatenate([np.ones(len(certain)), stands_for])
            _, first = np.unique(self._hashes[parts].sum(axis=1), return_index=True)
            parts, times = parts[np.sort(first)], times[np.sort(first)]
            self._found += [self._hashes[parts].sum(axis=1)] * (connective == "and")
            yield Joins(connective, parts, shape + self._log_parts[parts].sum(axis=1), times)
            hopeful = np.logaddexp.reduce(promise[largest(promise, settings.joins_a_length)], initial=-np.inf)
            if hopeful < self._best + log(settings.negligible) and length > max(map(len, kept), default=0):
                return
            beam = self._distinct(_extended(beam, offered, largest(promise, 3 * settings.beam)))[: settings.beam]

    def drawn(self, rng: np.random.Generator) -> Iterator[Joins]:
        """Long "and"s that the beam search did not find. A particle is a sequence of parts, with its weight."""
        settings, target = self._settings, Target.of(self._said, "and")
        appeal = self._log_parts + self._narrowness
        offered = largest(appeal + target.faults(self._strict) * self._slip, settings.and_parts)
        particles, log_times = np.zeros((1, 0), np.int64), np.zeros(1)
        found = np.concatenate([np.zeros(0, np.uint64), *self._found])
        for length in range(1, min(settings.longest_drawn, len(offered)) + 1):
            log_times = log_times - log(self._shortlist.coverage)  # each part stands for those off the shortlist too
            marks = np.bitwise_or.reduce(self._strict[:, particles], axis=2)
            joint = marks[:, :, None] | self._strict[:, None, offered]
            fit = (log_times + appeal[particles].sum(axis=1))[:, None] + appeal[offered]
            fit = fit + target.faults(joint) * self._slip
            fit[(particles[:, :, None] == offered).any(axis=1)] = -np.inf
            gaps, shape = target.gaps(joint), log(self._prior.of_length("and", length))
            if length > 1:
                chosen, stands_for = drawn_evenly(relative((fit + gaps * self._slip).ravel()), settings.drawn, rng)
                parts = _extended(particles, offered, chosen)
                priors = shape + self._log_parts[parts].sum(axis=1)
                stands_for = stands_for * np.exp(log_times[chosen // len(offered)])
                is_new = ~np.isin(self._hashes[parts].sum(axis=1), found)
                yield Joins("and", parts[is_new], priors[is_new], stands_for[is_new], are_drawn=True)
            promise = (fit + gaps * self._gap).ravel()
            chosen, stands_for = drawn_evenly(relative(promise), settings.particles, rng)
            if not len(chosen):
                return
            hopeful = np.logaddexp.reduce(promise[chosen] + np.log(stands_for)) + shape
            if length > 1 and hopeful < self._best + log(settings.negligible):
                return
            log_times = log_times[chosen // len(offered)] + np.log(stands_for)
            particles = _extended(particles, offered, chosen)

    def _kept(self, leaders: Sequence[Hypothesis], connective: Connective) -> list[list[int]]:
        """The leaders, and each without one part. Extending these tries all their near relatives."""
        words = [
            sorted({self._shortlist.places[code] for code in word.codes})
            for word in leaders
            if word.codes and (len(word.codes) == 1 or word.connective == connective)
        ]
        return words + [[*word[:at], *word[at + 1 :]] for word in words for at in range(len(word))]

    def _distinct(self, joins: Ints) -> Ints:
        _, first = np.unique(self._hashes[joins].sum(axis=1), return_index=True)
        return np.asarray(joins[np.sort(first)])


def _of_length(words: list[list[int]], length: int) -> Ints:
    return np.array([word for word in words if len(word) == length], np.int64).reshape(-1, length)


def _extended(beam: Ints, offered: Ints, chosen: Ints) -> Ints:
    start, part = np.divmod(chosen, len(offered))
    return np.column_stack([beam[start], offered[part]])
