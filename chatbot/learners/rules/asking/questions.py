"""Choosing the next question, or finding that there is none left to ask."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal

import numpy as np

from chatbot.learners.rules.asking.asker import Asker
from chatbot.learners.rules.asking.candidates import Candidates
from chatbot.learners.rules.belief.conflicts import doubted
from chatbot.learners.rules.belief.evidence import Subject, chances, log_likelihoods
from chatbot.learners.rules.bits import packed
from chatbot.learners.rules.inquiry import Inquiry
from kb.core.scenes import Scene
from kb.rules.asp import rules_behind
from kb.rules.concepts import Concept
from kb.rules.forms import Known, Rule, relatives_of
from kb.rules.names import features_of
from sessions.protocol.acts import Question

# How the kind of question is chosen. The last two are baselines.
Strategy = Literal["learned", "most-informative", "random"]


class Questioner:
    def __init__(self, inquiry: Inquiry, words: Sequence[Concept], asker: Asker, strategy: Strategy) -> None:
        self._inquiry, self._pool, self._settings = inquiry, inquiry.pool, inquiry.settings
        self.asker, self._strategy = asker, strategy
        self.known = [concept.as_known() for concept in words]
        brief = [concept for concept in words if len(concept.word) < self._settings.longest_name]
        self._familiar = {scene: concept.word for concept in brief for scene in concept.instances}
        self.asked = Counter[Subject]()
        self._optional: dict[frozenset[str], bool] = {}

    def next(self, skipped_last: bool, must_check: bool, rng: np.random.Generator) -> Subject | None:
        """None once the favourite has stood every test, or if nothing is left to ask."""
        inquiry, settings = self._inquiry, self._settings
        if not inquiry.rivals:
            return None
        if not must_check and self._is_sure() and inquiry.settle() and self._is_sure():
            return None if self._strategy == "random" else self._trial_of_relatives(rng)
        if self._strategy == "random":
            fresh = [
                scene
                for scene, plain in zip(self._pool.scenes, self._pool.plain, strict=True)
                if plain and scene not in self.asked
            ]
            return fresh[rng.integers(len(fresh))] if fresh else None
        if inquiry.rivals.support >= settings.recheck_from and (again := self._second_opinion()):
            return again
        candidates, sayable = Candidates(inquiry, self.asked, rng), self._sayable()
        word = candidates.word([word for word in self.known if sayable(word)])
        if word and not self.asked and not must_check and len(self.known) <= settings.few_words:
            return word.subject
        best = {"instance": candidates.scene(self._familiar), "applies": candidates.rule(sayable), "akinTo": word}
        useful = {kind: each for kind, each in best.items() if each and each.gain > settings.worthless}
        if not (gains := {kind: float(each.gain) for kind, each in useful.items()}):
            return self._spot_check(candidates)
        if "instance" in gains:
            gains["instance"] /= max(1, self._pool.sizes_shown.min() / settings.most_things)
        kind = (
            self.asker.kind(gains, skipped_last) if self._strategy == "learned" else max(gains, key=gains.__getitem__)
        )
        return useful[kind].subject

    def _is_sure(self) -> bool:
        inquiry, settings = self._inquiry, self._settings
        if not (rivals := inquiry.rivals):
            return False
        if not rivals.words[0].codes:
            return rivals.confidence >= settings.sure_of_a_list
        if inquiry.prior.share_of_readings(rivals.words[0].codes) >= settings.likely_reading:
            return rivals.confidence >= settings.sure_of_a_reading
        # What the teacher has stated or taught before is evidence beyond the answers.
        vouched = inquiry.prior.biases or inquiry.prior.is_own(np.array(rivals.words[0].codes)).any()
        needed = np.interp(len(inquiry.answers), *settings.sure_after)
        early = len(inquiry.answers) < settings.sure_after[0][-1]
        return bool(rivals.confidence >= (settings.sure if vouched and early else needed))

    def _trial_of_relatives(self, rng: np.random.Generator) -> Scene | None:
        """A scene on which the favourite differs from wider or narrower rules that no answer speaks against."""
        inquiry, pool, favourite = self._inquiry, self._pool, self._inquiry.rivals.rule()
        # A sentence has already weighed its reading against that reading's relatives.
        if favourite in inquiry.prior.expected or inquiry.prior.share_of_readings(inquiry.rivals.words[0].codes):
            return None
        truths = np.array([pool.holds(rule) for rule in (favourite, *relatives_of(favourite))])
        fits = log_likelihoods(pool, inquiry.answers, packed(truths), self._settings)[0]
        untried = truths[fits > fits[0] + np.log(self._settings.refuted_below)]
        best = Candidates(inquiry, self.asked, rng).best_scene((untried != truths[0]).sum(axis=0))
        return None if best is None else pool.scenes[best]

    def _second_opinion(self) -> Subject | None:
        """An answer against the favourite is a slip or a sign that no rule fits. Only asking again tells which."""
        inquiry, pool = self._inquiry, self._pool
        if inquiry.rivals.no_rule < 1 - self._settings.sure:
            return None
        against = doubted(inquiry.answers, inquiry.rivals, pool, self._settings)
        for answer in sorted(against, key=lambda each: self.asked[each.subject]):
            subject = answer.subject
            showable = not isinstance(subject, Scene) or pool.showable[pool.columns[subject]].any()
            if self.asked[subject] < self._settings.most_askings and showable:
                return subject
        return None

    def _spot_check(self, candidates: Candidates) -> Scene | None:
        """No rival rule is left, but the meaning may be none of them. Members and others are tried by turns."""
        truth = self._pool.holds(self._inquiry.rivals.rule())
        side = truth == (len(self.asked) % 2 == 0)
        # Small scenes have been well covered by now, and an odd exception is likelier in a big one.
        best = candidates.best_scene((1 + side) * (1 + (self._pool.sizes_shown >= np.median(self._pool.sizes_shown))))
        return None if best is None else self._pool.scenes[best]

    def _needs_optional_facts(self, rule: Rule) -> bool:
        domain = self._pool.domain
        if (features := frozenset(features_of(rule))) not in self._optional:
            self._optional[features] = bool(domain.optional_inputs & rules_behind(domain, rule).reads)
        return self._optional[features]

    def _sayable(self) -> Callable[[Rule], bool]:
        """A program that judges our rules may not give every fact, such as the order of towers, unless it matters."""
        matter = cache(self._optional_facts_matter)
        return lambda rule: not self._pool.domain.optional_inputs or not self._needs_optional_facts(rule) or matter()

    def _optional_facts_matter(self) -> bool:
        rivals, needed, lacking = self._inquiry.rivals, 0.0, 0.0
        for at, weight in enumerate(rivals.weights):
            if any(map(self._needs_optional_facts, rivals.parts(at))):
                needed += weight
            elif (lacking := lacking + weight) > 1 - self._settings.known_to_matter:
                break
            if needed >= self._settings.known_to_matter:
                return True
        return False

    def worded(self, subject: Subject) -> Question:
        if not isinstance(subject, Scene):
            return Question("akinTo" if isinstance(subject, Known) else "applies", subject.question(), rule=subject)
        if word := self._familiar.get(subject):
            return Question("instance", f'You called this "{word}". Is it also one of these?', subject)
        return Question("instance", "Is this one?", subject)

    def reasons(self, question: Question) -> list[str]:
        subject, rivals = question.rule or question.scene, self._inquiry.rivals
        if subject is None or not rivals:
            return ["I have no guess left to test."]
        if isinstance(subject, Scene) and subject not in self._pool.columns:
            self._inquiry.consider(subject)
            rivals = self._inquiry.rivals
        says = chances(self._pool, subject, rivals.bits, self._settings)
        lines = [f"I make it {says @ rivals.weights / rivals.weights.sum():.0%} likely that you say yes."]
        for answer, supporters in (("A yes", np.flatnonzero(says > 0.5)), ("A no", np.flatnonzero(says < 0.5))):
            if len(supporters):
                lines.append(f"{answer} would point to: {rivals.rule(int(supporters[0])).english()}.")
        return lines
