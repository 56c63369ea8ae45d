"""Weighing every candidate on all the evidence, and summing them up as the posterior."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from chatbot.learners.rules.whole_words.arrangements import Arrangements
from chatbot.learners.rules.whole_words.bits import Bits, merged, occupied
from chatbot.learners.rules.whole_words.grammar.catalogue import minority, plausibility
from chatbot.learners.rules.whole_words.joins import Joins, JoinSearch
from chatbot.learners.rules.whole_words.likelihood import log_likelihoods
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.posterior import Hypothesis, Posterior
from chatbot.learners.rules.whole_words.prior import Prior
from chatbot.learners.rules.whole_words.settings import Settings
from chatbot.learners.rules.whole_words.shortlist import Shortlist, Shortlister
from kb.core.arrays import Floats, Ints, logarithm, representatives
from kb.learning.evidence import Judgement
from kb.rules.forms import Connective

_CONNECTIVES: tuple[Connective, ...] = ("and", "or")


@dataclass(frozen=True)
class _Candidates:
    bits: Bits
    log_priors: Floats
    word: Callable[[int], Hypothesis]
    stands_for: Floats | None = None
    are_drawn: bool = False


class Weigher:
    def __init__(self, prior: Prior, pool: Pool, settings: Settings) -> None:
        self.prior, self._pool, self._settings = prior, pool, settings
        self._shortlister = Shortlister(prior, pool, settings)
        self.possible: Mapping[Hypothesis, bool] = {}  # for words that had no member: whether the solver found one

    @property
    def simplest(self) -> Ints:
        return self._shortlister.simplest

    def posterior(
        self, answers: Sequence[Judgement], leaders: Sequence[Hypothesis], rng: np.random.Generator
    ) -> Posterior:
        """The search looks hardest around the `leaders`. The pool must have every scene that was answered about."""
        pool, prior, settings = self._pool, self.prior, self._settings
        shortlist = self._shortlister.propose(answers, leaders, rng)
        search = JoinSearch(shortlist, prior, pool, answers, settings)
        found = [self._singles(shortlist)]
        found += [self._joined(shortlist, joins) for op in _CONNECTIVES for joins in search.joins(op, leaders, rng)]
        found += [self._joined(shortlist, joins) for joins in search.drawn(rng)]
        logs = self._weighed(found, answers)
        arrangements = Arrangements(pool, answers, prior.list_share, settings)
        if arrangements.most_weight() > np.logaddexp.reduce(logs.ravel()) + np.log(settings.list_threshold):
            found.append(_Candidates(*arrangements.sample(rng)))
            logs = np.concatenate([logs, self._weighed(found[-1:], answers)], axis=1)
        return self._summed_up(found, logs, rng)

    def _singles(self, shortlist: Shortlist) -> _Candidates:
        rates, settings = self._pool.rates(shortlist.bits), self._settings
        plausible = np.where(shortlist.expected, 1, plausibility(rates, settings) * minority(rates, settings))
        share = self.prior.of_length("and", 1) * (1 - self.prior.list_share)
        priors = logarithm(shortlist.alone * plausible * share)
        return _Candidates(
            shortlist.bits, priors, lambda at: Hypothesis((int(shortlist.codes[at]),)), shortlist.stands_for
        )

    def _joined(self, shortlist: Shortlist, joins: Joins) -> _Candidates:
        combine = np.bitwise_and if joins.connective == "and" else np.bitwise_or
        bits = combine.reduce(shortlist.bits[joins.parts.T], axis=0)
        # A long "and" is rare by its nature, so only a join that never or always holds is marked down.
        rates = self._pool.rates(bits)
        plausible = plausibility(
            np.where(bits.any(axis=1), np.maximum(rates, self._settings.rare_below), rates), self._settings
        )
        priors = joins.log_priors + logarithm(plausible * (1 - self.prior.list_share))
        has_only_words = self.prior.is_known(shortlist.codes)[joins.parts].all(axis=1)
        priors += np.log(self._settings.only_known_words) * has_only_words

        codes = shortlist.codes[np.sort(joins.parts, axis=1)]

        def word(at: int) -> Hypothesis:
            return Hypothesis(tuple(codes[at].tolist()), joins.connective)

        return _Candidates(bits, priors, word, joins.stands_for, joins.are_drawn)

    def _weighed(self, found: list[_Candidates], answers: Sequence[Judgement]) -> Floats:
        """By kind of teacher and candidate, the logarithm of the weight."""
        bits, priors = (
            np.concatenate([each.bits for each in found]),
            np.concatenate([each.log_priors for each in found]),
        )
        # Of the words that have no member so far, as few are possible as of those that the solver has tried.
        priors += np.log((sum(self.possible.values()) + 1) / (len(self.possible) + 1)) * ~occupied(bits)
        for rule in self.prior.rejected:
            priors += np.log(self._settings.rejected) * self._pool.alike(bits, self._pool.bits(rule))
        logs = priors + log_likelihoods(self._pool, answers, bits, self._settings)
        own = np.split(np.logaddexp.reduce(logs, axis=0), np.cumsum([len(each.bits) for each in found])[:-1])
        return np.asarray(logs + np.concatenate(list(map(self._log_times, found, own))))

    def _log_times(self, found: _Candidates, own: Floats) -> Floats:
        """Sampled candidates should each weigh about the same, with all those that they stand for.

        One that weighs far more was misjudged by its rough score, and is no sign that there are others as good. So
        the weights are truncated, as in Ionides (2008).
        """
        if found.stands_for is None or not (is_sampled := (found.stands_for > 1) & np.isfinite(own)).any():
            return np.zeros(len(own))
        times = np.log(np.maximum(found.stands_for, 1))
        most = np.quantile((own + times)[is_sampled], self._settings.truncated_from, method="higher")
        return np.where(is_sampled, np.clip(most - own, 0, times), 0)

    def _summed_up(self, found: list[_Candidates], logs: Floats, rng: np.random.Generator) -> Posterior:
        settings, catalogue = self._settings, self.prior.catalogue
        starts = np.cumsum([0, *(len(each.bits) for each in found)])
        top = max(logs.max(initial=-np.inf), np.log(settings.none_of_these))
        by_teacher, none_of_these = np.exp(logs - top), float(np.exp(np.log(settings.none_of_these) - top))
        bits = np.concatenate([each.bits for each in found])
        is_drawn = np.repeat([each.are_drawn for each in found], np.diff(starts))
        kept, groups = merged(bits, by_teacher.sum(axis=0) - is_drawn)  # a drawn one names no group that it shares
        by_teacher = np.array([np.bincount(groups, weights, len(kept)) for weights in by_teacher])
        chosen, stands_for = representatives(by_teacher.sum(axis=0), settings.sample_size, rng)
        batches = np.searchsorted(starts, kept[chosen], side="right") - 1
        words = [
            found[batch].word(at)
            for batch, at in zip(batches.tolist(), (kept[chosen] - starts[batches]).tolist(), strict=True)
        ]
        bits = bits[kept[chosen]]
        seen = occupied(bits)
        possible = np.array(
            [has_members or self.possible.get(word, True) for word, has_members in zip(words, seen, strict=True)], bool
        )
        by_teacher = by_teacher[:, chosen] * stands_for * possible
        total = by_teacher.sum() + none_of_these
        by_teacher, weights = by_teacher / total, by_teacher.sum(axis=0) / total
        # A rule that holds in no scene so far may be a contradiction, so it leads only if the teacher gave it.
        eligible = [
            at
            for at, word in enumerate(words)
            if not found[batches[at]].are_drawn
            if seen[at] or catalogue.expected(np.array(word.codes[:1], np.int64)).any()
        ]
        if not eligible:
            return Posterior(catalogue, [], bits[:0], weights[:0], 0, 0, 1, 0)
        twins = [self._pool.alike(bits, bits[at]) for at in eligible[: settings.favourites]]
        supports = [weights[each].sum() for each in twins]
        best = supports.index(max(supports))
        order = [eligible[best], *(at for at in np.flatnonzero(possible).tolist() if at != eligible[best])]
        _, slips, strays = np.array(settings.teachers).T
        teachers = by_teacher.sum(axis=1)
        return Posterior(
            catalogue,
            [words[at] for at in order],
            bits[order],
            weights[order],
            support=float(supports[best]),
            confidence=float(by_teacher[strays == 0][:, twins[best]].sum()),
            no_rule=float(1 - teachers[strays == 0].sum()),
            slip_rate=float((slips + strays) @ teachers / max(teachers.sum(), 1e-300)),
        )
