"""The clauses that are worth weighing exactly. They come and go with each answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chatbot.learners.rules.whole_words.bits import Bits, merged, packed, totals
from chatbot.learners.rules.whole_words.grammar.catalogue import minority, plausibility
from chatbot.learners.rules.whole_words.grammar.source import Priors
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.posterior import Hypothesis
from chatbot.learners.rules.whole_words.prior import Prior
from chatbot.learners.rules.whole_words.rough import Target, last_answers
from chatbot.learners.rules.whole_words.screen import Screen
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Bools, Floats, Ints, largest, logarithm, relative, representatives
from kb.learning.evidence import Judgement, narrowness
from kb.rules.forms import Connective


@dataclass(frozen=True)
class Shortlist:
    """Clauses that hold in the same scenes are one entry, worded as the likeliest of them."""

    codes: Ints
    bits: Bits
    alone: Floats
    stands_for: Floats  # as a whole meaning, a sampled clause stands for so many like it
    as_part: Floats
    expected: Bools
    places: dict[int, int]  # the entry of each leader's parts
    coverage: float  # its share of the weight of all parts of an "and" that the answers allow


@dataclass(frozen=True)
class _Scored:
    """A screen's clauses, with the logarithms of their priors."""

    codes: Ints
    strict: Bits
    alone: Floats
    as_part: Floats


class Shortlister:
    """Proposes clauses from the grammar's list, from the lesson's own, and by editing the leaders."""

    def __init__(self, prior: Prior, pool: Pool, settings: Settings) -> None:
        self._prior, self._pool, self._settings = prior, pool, settings
        self._listed = Screen(prior.shared_codes, settings, is_shared=True)
        self._priors = Priors(np.zeros(0), np.zeros(0))
        self._logs: tuple[Floats, Floats] = (np.zeros(0), np.zeros(0))
        self._made_for: tuple[int, int, int] | None = None
        self._scale = (1.0, 1.0)
        self.simplest: Ints = np.zeros(0, np.int64)  # the likeliest clauses, the likeliest first

    def _log_priors(self, screen: Screen, priors: Priors, answers: Sequence[Judgement]) -> tuple[Floats, Floats]:
        rates, settings = screen.rates(), self._settings
        by_members = logarithm(plausibility(rates, settings)) + narrowness(answers, rates)
        alone, as_part = ((logarithm(each) + by_members[screen.members]).astype(np.float32) for each in priors)
        return alone, as_part

    def _refresh(self, answers: Sequence[Judgement]) -> None:
        """The listed clauses' priors change only with a hint, an example or more scenes to screen on."""
        screen, prior = self._listed, self._prior
        state = (len(prior.biases), sum(answer.chosen for answer in answers), screen.screened)
        if state == self._made_for:
            return
        if self._made_for is None or self._made_for[0] != state[0]:
            self._priors = prior.of(screen.codes)
        plausible = plausibility(screen.rates(), self._settings)[screen.members]
        alone = (
            float(self._priors.alone @ (plausible * minority(screen.rates(), self._settings)[screen.members])) or 1.0
        )
        as_part = float(self._priors.as_part @ plausible) or 1.0
        self._scale, self._made_for = (alone, as_part), state
        self._logs = self._log_priors(screen, self._priors, answers)
        self.simplest = screen.codes[largest(self._logs[0], self._settings.simple_questions)]

    def _scored(self, answers: Sequence[Judgement], leaders: Sequence[Hypothesis]) -> _Scored:
        prior, settings, said = self._prior, self._settings, last_answers(answers, self._settings)
        parts = list(dict.fromkeys(code for word in leaders for code in word.codes))
        edits = [prior.catalogue.edits(code) for code in parts[: settings.edited_parts]]
        codes = np.unique(np.concatenate([np.array(parts, np.int64), prior.own_codes, *edits]))
        listed = self._listed
        nearest = np.minimum(np.searchsorted(listed.codes, codes), len(listed.codes) - 1)
        passing = Screen(codes[listed.codes[nearest] != codes] if len(listed.codes) else codes, settings)
        for screen in (listed, passing):
            screen.follow(prior.catalogue, self._pool, said)
        self._refresh(answers)
        alone, as_part = self._log_priors(passing, prior.of(passing.codes), answers)
        return _Scored(
            np.concatenate([listed.codes, passing.codes]),
            np.concatenate([listed.strict, passing.strict], axis=1),
            np.concatenate([self._logs[0], alone]),
            np.concatenate([self._logs[1], as_part]),
        )

    def _parts(self, scored: _Scored, target: Target, count: int, leaders: Sequence[Hypothesis]) -> Ints:
        """The likeliest parts, and those that best complete a leader."""
        settings, slip = self._settings, np.float32(np.log(self._settings.rough_slip))
        marks = target.marks(scored.strict)
        scores = scored.as_part + target.faults(marks) * slip
        hopeful = np.flatnonzero(scores > scores.max(initial=-np.inf) + np.log(settings.listed_floor))
        scores, own = scores[hopeful], marks[:, hopeful]
        chosen = [largest(scores, count * 2 // 3)]
        for word in leaders[: 1 if len(leaders[0].codes) > settings.usual_parts else None] if leaders else []:
            if len(word.codes) == 1 or word.connective == target.connective:
                places = np.flatnonzero(np.isin(scored.codes, word.codes))
                rests = [places, *(np.delete(places, at) for at in range(len(places)) if len(places) > 1)]
                for rest in rests[: settings.edited_parts + 1]:
                    together = own | np.bitwise_or.reduce(marks[:, rest], axis=1)[:, None]
                    chosen.append(largest(scores + target.gaps(together) * slip, settings.completions))
        return np.asarray(hopeful[np.concatenate(chosen)])

    def propose(
        self, answers: Sequence[Judgement], leaders: Sequence[Hypothesis], rng: np.random.Generator
    ) -> Shortlist:
        prior, settings = self._prior, self._settings
        scored, said = self._scored(answers, leaders), last_answers(answers, settings)
        counts: dict[Connective, int] = {"and": settings.and_parts, "or": settings.or_parts}
        parts = [self._parts(scored, Target.of(said, op), count, leaders) for op, count in counts.items()]
        whole = Target.of(said, "and")
        misses = whole.faults(scored.strict) + whole.gaps(scored.strict)
        weights = relative(scored.alone + misses * np.float32(np.log(settings.rough_slip)))
        leading = np.array([code for word in leaders for code in word.codes], np.int64)
        certain = np.concatenate([leading, prior.own_codes, *(scored.codes[each] for each in parts)])
        sampled, stands_for = representatives(weights, settings.shortlist, rng)
        codes = np.union1d(certain, scored.codes[sampled])
        times = np.ones(len(codes))
        times[np.searchsorted(codes, scored.codes[sampled])] = stands_for
        times[np.searchsorted(codes, certain)] = 1
        as_part = relative(scored.as_part + whole.faults(scored.strict) * np.float32(np.log(settings.rough_slip)))
        coverage = as_part[np.unique(parts[0])].sum() / as_part.sum() if as_part.any() else 1
        return self._exactly(codes, times, leading, float(coverage))

    def _exactly(self, codes: Ints, times: Floats, leading: Ints, coverage: float) -> Shortlist:
        prior, own = self._prior, self._prior.is_own(codes)
        alone, as_part = (
            np.where(own, each, each / scale) for each, scale in zip(prior.of(codes), self._scale, strict=True)
        )
        bits = packed(
            prior.catalogue.truth(self._pool.measured, codes) if len(codes) else np.zeros((0, len(self._pool)), bool)
        )
        kept, groups = merged(bits, np.where(own, alone + as_part, alone + as_part / 10))
        places = dict(zip(leading.tolist(), groups[np.searchsorted(codes, leading)].tolist(), strict=True))
        alone, with_others, as_part = (totals(groups, each, len(kept)) for each in (alone, alone * times, as_part))
        stands_for = np.divide(with_others, alone, out=np.ones(len(kept)), where=alone > 0)
        expected = prior.catalogue.expected(codes[kept])
        return Shortlist(codes[kept], bits[kept], alone, stands_for, as_part, expected, places, coverage)
