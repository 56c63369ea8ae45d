"""The belief over a long "and". The domain says what the factors are, and inference.py states the model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from chatbot.learners.rules import remarks
from chatbot.learners.rules.belief import GUESSES, MOST_SURE, SURE, Belief, Statement
from chatbot.learners.rules.factored.inference import marginals_of
from chatbot.learners.rules.profile import RULE, kind_of_turn
from kb.core.scenes import Scene
from kb.core.text import counted
from kb.domains.domain import Domain
from kb.language.reading import Reading
from kb.learning.evidence import LONGEST_QUESTION, Evidence, Judgement, Query, Subject, standing
from kb.learning.factors import Estimate, Factoring
from kb.rules.concepts import MOST_IN_A_SENTENCE, Concept
from kb.rules.forms import joined, numbered, parts_of
from kb.rules.judge import Judge
from kb.rules.reasons import explanation
from kb.rules.rule import Rule
from sessions.protocol.acts import Borrowed, Proposed, Question, Rejected
from sessions.protocol.events import Event, Guess, Learned, Matched, Note, Shown
from sessions.protocol.lesson import Taught

_SLIPS_SHOWN = 2
_LIKELY = 0.5
_MISREAD = 0.2  # the chance that a stated rule which awaits its question is not meant


class FactoredBelief(Belief):
    def __init__(self, domain: Domain, factoring: Factoring, slip_rates: Mapping[str, float]) -> None:
        """`slip_rates` are this person's, by kind of turn."""
        self._domain, self._factoring = domain, factoring
        self.evidence = Evidence(own_slips=lambda subject: slip_rates.get(kind_of_turn(subject, domain), 0))
        self._latest: Estimate | None = None

    @property
    def _estimate(self) -> Estimate:
        if self._latest is None:
            graph = self._factoring.graph(self.evidence)
            marginals = marginals_of(graph)
            if refined := graph.refined(marginals):
                graph, marginals = refined, marginals_of(refined)
            self._latest = graph.estimate(marginals)
        return self._latest

    def update(self) -> None:
        self._latest = None

    def start_from(self, known: Concept) -> list[Judgement]:
        return [Judgement(scene, True, chosen=True, origin=remarks.OLD_EXAMPLE) for scene in known.instances]

    def take(self, statement: Statement) -> None:
        evidence = self.evidence
        match statement:
            case Borrowed(_, meanings):
                evidence.borrowed += meanings
            case Rejected():
                evidence.rejections.append(len(evidence.answers))
                evidence.is_closed = False
            case Proposed(rule, instead_of):
                new, old = parts_of(rule, "and"), parts_of(instead_of, "and") if instead_of else []
                evidence.dropped = [each for each in (*evidence.dropped, *old) if each not in new]
                evidence.asserted = [
                    each for each in dict.fromkeys([*evidence.asserted, *new]) if each not in evidence.dropped
                ]

    def think_ahead(self, subject: Subject) -> None:
        """For a yes, which brings more that is new than a no does."""
        self._factoring.think_ahead(replace(self.evidence, answers=[*self.evidence.answers, Judgement(subject, True)]))

    def close(self) -> None:
        standing_rules = self.unconfirmed()
        self.evidence.is_closed = bool(self.evidence.sentences)
        if standing_rules:
            self.take(Proposed(joined(standing_rules, "and")))
        self.update()

    def is_settled(self) -> bool:
        return (
            self.evidence.has_answers
            and self._estimate.is_settled()
            and not (self.second_opinion() or self._to_confirm())
        )

    def last_check(self, rng: np.random.Generator) -> Subject | None:
        return self._estimate.confirmation()

    def second_opinion(self) -> Subject | None:
        suspects = (each.subject for each in self._estimate.suspects if each.number)
        return next((subject for subject in suspects if self.evidence.asked[subject] < 2), None)

    def queries(self, must_check: bool, rng: np.random.Generator) -> dict[str, Query[Subject]]:
        stated, examples = self._to_confirm(), self.evidence.examples
        if against := next((rule for rule in stated if not all(self._holds(rule, examples))), None):
            return {RULE: Query(against, 1)}
        return self._estimate.queries(rng) or ({RULE: Query(stated[0], 1)} if stated else {})

    def spot_check(self, must_check: bool, rng: np.random.Generator) -> Subject | None:
        return self._estimate.confirmation() if must_check or not self.evidence.has_answers else None

    def random_subject(self, rng: np.random.Generator) -> Scene:
        return self._domain.sketches(1, int(rng.integers(2**31)))[0]

    def out_of_patience(self, asked: int) -> bool:
        return asked >= self._factoring.patience

    @property
    def favourite(self) -> Rule | None:
        return joined(rules, "and") if (rules := self._estimate.rules) else None

    def _so_far(self) -> str:
        rules = self._estimate.rules
        is_short = self.favourite and len(rules) <= MOST_IN_A_SENTENCE
        return (
            joined(rules, "and").english() if is_short else f"{counted(len(rules), 'rule')} so far; /rules lists them"
        )

    def _matched(self) -> list[Matched]:
        return [Matched(*found)] if (found := self._domain.matching(self.favourite)) else []

    def leading(self) -> list[Event]:
        confidence = self._estimate.confidence * _MISREAD ** len(self._to_confirm())
        return [Guess(self._so_far(), confidence), *self._matched()]

    def guesses(self) -> list[str]:
        likeliest = self._estimate.open_parts()[:GUESSES]
        lines = [f"{min(chance, MOST_SURE):.0%}: {rule.english()}" for chance, rule in likeliest]
        heading = ["The chance that each of these, or something near it, is a part of the word:"] if lines else []
        return [f"Best guess: {self._so_far()}", *heading, *lines]

    def _holds(self, rule: Rule, scenes: Sequence[Scene]) -> list[bool]:
        return list(rule.holds(Judge.of(self._domain, scenes, rule))) if scenes else []

    def worded(self, subject: Subject, name: str) -> tuple[Question, list[Event]]:
        if isinstance(subject, Scene):
            return Question("instance", self._estimate.scene_question(subject, name), subject), []
        if len(subject.question()) > LONGEST_QUESTION:
            rules = parts_of(subject, "and")
            text = f"Must all of those {len(rules)} rules hold?" if len(rules) > 1 else "Must that rule hold?"
            return Question("applies", text, rule=subject), list(map(Note, numbered(rules)))
        origins = {scene: answer.origin for scene, answer in self.evidence.on_scenes(True) if answer.chosen}
        breaking = [
            scene for scene, holds in zip(origins, self._holds(subject, list(origins)), strict=True) if not holds
        ]
        slips: list[Event] = []
        for scene in breaking[:_SLIPS_SHOWN]:
            why = explanation(self._domain, subject, scene)
            slips.append(Shown(f"A slip in {origins[scene]}? {' '.join(why.lines)[:-1]}", scene, why.marked))
        return Question("applies", subject.question(), rule=subject), slips

    def reasons(self, subject: Subject) -> list[str]:
        return [self._estimate.purpose(subject)]

    def contrast(self, rule: Rule) -> tuple[Scene | None, Scene | None]:
        member, miss = self._estimate.contrast(rule)
        return member, None if miss is None or self._holds(rule, [miss])[0] else miss

    def rivals(self) -> list[tuple[Rule, float]]:
        return self._estimate.rivals()

    def _stated_and_missing(self) -> tuple[list[Rule], list[Rule]]:
        """What the sentences state and the favourite lacks: that which no answer goes against, and the rest."""
        evidence, takes_in = self.evidence, self._estimate.takes_in
        # Old plans often break a rule that is meant, so they do not outweigh its being stated.
        accepted = [scene for scene, each in evidence.on_scenes(True) if each.number or not self._domain.rules_add_up]
        stated = (
            part
            for reading, purpose in evidence.sentences
            if purpose == "meaning" and reading.rule and not self._is_meant_otherwise(reading)
            for part in parts_of(reading.rule, "and")
        )
        missing = [rule for rule in dict.fromkeys(stated) if rule not in evidence.dropped and not takes_in(rule)]
        refused = {each.subject for each in standing(evidence.answers) if not each.yes}
        stands = {rule: rule not in refused and all(self._holds(rule, accepted)) for rule in missing}
        return [rule for rule in missing if stands[rule]], [rule for rule in missing if not stands[rule]]

    def _is_meant_otherwise(self, reading: Reading) -> bool:
        """Whether a yes has confirmed another reading, which has nothing in common with the first."""
        agreed = {each.subject for each in self.evidence.answers if each.yes}
        first, *others = (set(parts_of(rule, "and")) for rule, _ in reading.options)
        return not reading.is_sure and any(each <= agreed and each.isdisjoint(first) for each in others)

    def _to_confirm(self) -> list[Rule]:
        """Where sentences add up, no stated rule is left out unasked."""
        return (
            [each for each in self.unconfirmed() if each not in self.evidence.asked]
            if self._domain.rules_add_up
            else []
        )

    def unconfirmed(self) -> list[Rule]:
        return self._stated_and_missing()[0]

    def contradicted_by(self, answer: Judgement, earlier: Sequence[Judgement]) -> list[Judgement]:
        """An old example that breaks a rule may be a slip, which is no contradiction."""

        def clashes(demand: Judgement, other: Judgement) -> bool:
            if isinstance(demand.subject, Scene) or not isinstance(other.subject, Scene):
                return False
            return demand.yes and other.yes and not other.chosen and not self._holds(demand.subject, [other.subject])[0]

        return [other for other in standing(earlier) if clashes(answer, other) or clashes(other, answer)]

    def doubted(self, is_over: bool) -> Sequence[Judgement]:
        return self._estimate.suspects

    def verdict(self, word: str, stopped: bool) -> tuple[Taught, list[Event]]:
        standing_rules, refuted = self._stated_and_missing()
        missing = refuted if stopped else [*standing_rules, *refuted]
        taught, events = self._verdict(word)
        return taught, [remarks.left_out(missing), *events] if missing else events

    def _illustration(self, rule: Rule) -> list[Event]:
        scenes = zip(("This is one", "This is not"), self._estimate.illustration(rule), strict=True)
        return [
            Shown(caption, scene, explanation(self._domain, rule, scene).marked) for caption, scene in scenes if scene
        ]

    def _account(self, word: str, confidence: float) -> list[Event]:
        """Of what makes up the confidence."""
        estimate, rules = self._estimate, self._estimate.rules
        is_numbered = len(rules) > MOST_IN_A_SENTENCE
        events: list[Event] = []
        if is_numbered or (confidence < SURE and len(rules) > 1):
            chances = [min(estimate.sureness(each), MOST_SURE) for each in rules]
            events.append(remarks.sureness(rules, chances, is_numbered))
        open_parts = estimate.open_parts()
        if confidence < _LIKELY and open_parts and self._domain.rules_add_up:
            events.append(remarks.likely_missing(open_parts[0][1], word))
        refused = {
            scene: each for scene, each in self.evidence.on_scenes(False) if each.origin not in ("", remarks.MARK)
        }
        allowed = compress(refused.values(), self._holds(joined(rules, "and"), list(refused)))
        events += remarks.still_allowed([each for each in allowed if each not in estimate.suspects])
        asked = (part for each in self.evidence.asked if isinstance(each, Rule) for part in parts_of(each, "and"))
        raised = {"", *map(estimate.topic, [*rules, *asked])}
        topics = dict.fromkeys(estimate.topic(rule) for _, rule in open_parts)
        return [*events, *remarks.unasked([each for each in topics if each not in raised])]

    def _verdict(self, word: str) -> tuple[Taught, list[Event]]:
        estimate, rule, known, examples = (
            self._estimate,
            self.favourite,
            self.evidence.earlier,
            tuple(self.evidence.examples),
        )
        if rule is None:
            text = f"I found no rule, so I keep only the {counted(len(examples), 'example')}"
            return Taught(examples, None, 0.0, known is None), [Learned(word, text, 0.0)]
        rules, confidence = estimate.rules, round(min(estimate.confidence, MOST_SURE), 3)
        events: list[Event] = [Learned(word, rule.english(), confidence)]
        if len(rules) > MOST_IN_A_SENTENCE:
            events = [*map(Note, numbered(rules)), Learned(word, f"all of these {len(rules)} rules hold", confidence)]
        events += self._account(word, confidence)
        for matched in self._matched():
            events += [matched, Note(f"{matched.count:,} of {matched.total:,} rows match.")]
        events += map(Note, self._domain.marks_against(rule))
        events += [Note(estimate.misgiving)] if estimate.misgiving else []
        as_before = known is not None and known.rule is not None and set(known.parts) == set(rules)
        return Taught(examples, rule, confidence, True, as_before), [
            *events,
            *remarks.doubts(estimate.suspects),
            *self._illustration(rule),
        ]
