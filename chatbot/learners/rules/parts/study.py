"""A long "and" of bounds, which many examples suggest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from chatbot.learners.rules import remarks
from chatbot.learners.rules.belief.conflicts import standing
from chatbot.learners.rules.belief.evidence import Answer, Subject
from chatbot.learners.rules.parts.asking import best_question, summed_up
from chatbot.learners.rules.parts.belief import Doubt, PartBelief, Verdicts
from chatbot.learners.rules.parts.conjunction import Conjunction
from chatbot.learners.rules.settings import Settings
from kb.core.scenes import Scene
from kb.core.text import counted
from kb.rules.concepts import Concept
from kb.rules.forms import Join, Rule, joined, numbered, parts_of
from kb.rules.reasons import explanation
from kb.rules.surveys import Claim, Survey, Surveyed
from sessions.language.rosters import RosterReader
from sessions.protocol.acts import Described, Question
from sessions.protocol.events import Event, Guess, Note, Shown


@dataclass(frozen=True)
class _Thought:
    kept: list[Claim]
    doubts: list[Doubt]
    rules: list[Rule]
    confidence: float


class Parts(Conjunction):
    def __init__(self, domain: Surveyed, settings: Settings, seed: int, may_probe: bool) -> None:
        super().__init__(domain, settings)
        self._domain, self._seed, self._may_probe = domain, seed, may_probe
        self._seen_before: set[Scene] | None = None  # if the word is being taught again
        self._surveyed: tuple[object, Survey] | None = None
        self._believed: tuple[object, PartBelief] | None = None
        self._thought: _Thought | None = None

    @cached_property
    def _reader(self) -> RosterReader:
        return RosterReader(self._domain)

    def start_from(self, known: Concept) -> None:
        if known.rule:
            self._asserted += parts_of(known.rule, "and")
            self._seen_before = set(known.instances)
        for scene in known.instances:
            self.hear(Answer(scene, True, chosen=True, origin="an example that you gave before"))

    def _changed(self) -> None:
        self._thought = None

    def _parts(self) -> list[Rule]:
        return self._think().rules

    def _confidence(self) -> float:
        return self._think().confidence

    def _belief(self) -> PartBelief:
        own = tuple(self._examples(chosen_only=True))
        if self._surveyed is None or self._surveyed[0] != own:
            self._surveyed = own, self._domain.survey(own, np.random.default_rng(self._seed))
        survey, state = self._surveyed[1], (own, tuple(self._described))
        if self._believed is None or self._believed[0] != state:
            read = [each for act in self._described for each in self._reader.read(act.text)]
            stated = {claim: each.chance for each in read for rule in each.rules for claim in survey.claims(rule) or ()}
            stated = self._other_bounds(survey) | stated
            self._believed = state, PartBelief(survey, own, stated, self._settings.parts)
        return self._believed[1]

    def _other_bounds(self, survey: Survey) -> dict[Claim, float]:
        """Someone who turns down another's rule often has the same with another number."""
        theirs = [claim for rule in self._borrowed for claim in survey.claims(rule) or ()]
        near = {}
        for claim, steps in product(theirs, range(3)):
            family = survey.families[claim.family]
            if family.strictest <= (level := claim.level + steps * family.step) <= family.loosest:
                near[claim._replace(level=level)] = self._settings.parts.other_bound
        return near

    def _borrowed_question(self) -> Rule | None:
        """All of the others' rules at once; after a no, half of them, and so on down to each."""
        said = {answer.subject: answer.yes for answer in self.answers}

        def within(rules: list[Rule], known_to_fail: bool) -> Rule | None:
            whole = joined(rules, "and")
            if whole not in self.asked and (len(rules) == 1 or not known_to_fail):
                return whole
            if len(rules) == 1 or said.get(whole):
                return None
            first, second = rules[: len(rules) // 2], rules[len(rules) // 2 :]
            return within(first, False) or within(second, bool(said.get(joined(first, "and"))))

        survey = self._belief().survey
        rules = list(
            dict.fromkeys(part for rule in self._borrowed for part in parts_of(rule, "and") if survey.claims(part))
        )
        return within(rules, False) if rules else None

    def _verdicts(self, survey: Survey) -> Verdicts:
        def claims(rules: Sequence[Subject]) -> list[Claim]:
            return [claim for rule in rules if not isinstance(rule, Scene) for claim in survey.claims(rule) or ()]

        answers, dropped = standing(self.answers), claims(self._dropped)
        agreed = claims([each.subject for each in answers if each.yes])
        for gone in dropped:
            agreed = [
                claim._replace(units=claim.units - gone.units) if claim.family == gone.family else claim
                for claim in agreed
            ]
        kept = [claim for claim in agreed if claim.units and survey.rule([claim])] + claims(self._asserted)
        refused = [claims([each.subject]) for each in answers if not each.yes and not isinstance(each.subject, Scene)]
        faulty = [(each.subject, each.where) for each in self._scenes(False) if isinstance(each.subject, Scene)]
        passed = [each.subject for each in self._scenes(True) if not each.chosen and isinstance(each.subject, Scene)]
        return Verdicts(kept, refused, dropped, faulty, passed)

    def _prior_factor(self) -> float:
        parts = self._settings.parts
        read = [each for act in self._described if act.purpose == "meaning" for each in self._reader.read(act.text)]
        if self._rejections:
            return 1
        if self._seen_before is not None and self._seen_before.issuperset(self._examples(chosen_only=True)):
            return parts.unstated  # the last lesson went through all that these examples suggest
        if self._borrowed:
            whole = next((each.yes for each in self.answers if isinstance(each.subject, Join)), True)
            theirs = [
                each.yes for each in self.answers if each.subject in parts_of(joined(self._borrowed, "and"), "and")
            ]
            if theirs.count(False) * 2 < len(parts_of(self._borrowed[0], "and")):
                return parts.unstated if whole else parts.partly_borrowed
        if len(read) < parts.whole_list:
            return 1
        return max(parts.unstated, min(1, parts.whole_list * sum(not each.rules for each in read) / len(read)))

    def _think(self) -> _Thought:
        if self._thought is None:
            belief, parts = self._belief(), self._settings.parts
            verdicts, factor = self._verdicts(belief.survey), self._prior_factor()
            kept, doubts = list(verdicts.kept), belief.doubts(verdicts, factor)
            if borne_out := [each.claim for each in doubts if each.borne_out and each.yes >= parts.borne_out]:
                kept += borne_out
                doubts = belief.doubts(verdicts.with_kept(kept), factor)
            unknown = max(belief.unexplained, parts.unknown_kind / 2 ** len(verdicts.passed))
            confidence = math.prod(1 - min(each.chance, 1) for each in doubts) * (1 - unknown)
            foreign = [rule for rule in self._asserted if belief.survey.claims(rule) is None]
            self._thought = _Thought(kept, doubts, summed_up(kept, belief.survey) + foreign, confidence)
        return self._thought

    def next(self, skipped_last: bool, must_check: bool, rng: np.random.Generator) -> Subject | None:
        if borrowed := self._borrowed_question():
            return borrowed
        thought, survey, parts = self._think(), self._belief().survey, self._settings.parts
        floor = parts.worth_asking * parts.after_rejection**self._rejections
        minor = sum(floor <= each.chance < parts.before_a_probe for each in thought.doubts)
        for least in (max(floor, parts.before_a_probe), floor) if minor > parts.questions_a_probe else (floor,):
            if subject := best_question(thought.doubts, least, survey, self.asked, self._settings) or self._probe(
                thought, survey, rng
            ):
                return subject
        if not must_check and any(answer.number for answer in self.answers):
            return None
        unasked = (rule for rule in reversed(thought.rules) if rule not in self.asked)
        short = next((rule for rule in unasked if len(rule.question()) <= self._settings.longest_question), None)
        return short or best_question(thought.doubts, 0, survey, self.asked, self._settings)

    def _probe(self, thought: _Thought, survey: Survey, rng: np.random.Generator) -> Scene | None:
        """Many small doubts are settled at once by a whole scene that goes against them all."""
        parts = self._settings.parts
        shown = sum(isinstance(subject, Scene) for subject in self.asked) - len(self._examples(chosen_only=True))
        passed = len(self._examples()) - len(self._examples(chosen_only=True))
        allowed = shown < parts.probes + self._rejections and passed < parts.passed_probes + self._rejections
        # The first is always worth it, as nothing else can show a rule of a kind that is not known.
        needed = (
            not passed or sum(each.chance for each in thought.doubts) * (1 + self._rejections) >= parts.worth_a_probe
        )
        if not (self._may_probe and allowed and needed):
            return None
        doubted = [
            (claim, each.chance)
            for each in thought.doubts[: parts.doubted_in_a_probe]
            for claim in (each.claim, each.loosest)
        ]
        scene = survey.probe(thought.kept, doubted, rng)
        return None if scene in self.asked else scene

    def worded(self, subject: Subject) -> tuple[Question, list[Event]]:
        if isinstance(subject, Scene):
            return Question("instance", "Is this one? If not, say where it goes wrong.", subject), []
        if len(subject.question()) > self._settings.longest_question or isinstance(subject, Join):
            rules = parts_of(subject, "and")
            text = f"Must all of those {len(rules)} rules hold?" if len(rules) > 1 else "Must that rule hold?"
            return Question("applies", text, rule=subject), list(map(Note, numbered(rules)))
        slips: list[Event] = []
        for example in (each for each in self._scenes(True) if each.chosen):
            if isinstance(example.subject, Scene) and not self._holds(subject, example.subject):
                why = explanation(self._domain, subject, example.subject)
                slips.append(
                    Shown(f"A slip in {example.origin}? {' '.join(why.lines)[:-1]}", example.subject, why.marked)
                )
        return Question("applies", subject.question(), rule=subject), slips[:2]

    def _readings(self, act: Described) -> list[Event]:
        return [
            remarks.read_as(joined(each.rules, "and").english(), "meaning", each.unplaced, checking=False)
            if each.rules
            else Note(f'I could not read a rule in "{each.text[:80]}".')
            for each in self._reader.read(act.text)
        ]

    def out_of_patience(self, asked: int) -> bool:
        return asked >= self._settings.parts.patience

    def doubted(self, is_over: bool) -> list[Answer]:
        return []

    def leading(self) -> list[Event]:
        return [Guess(self._progress(), self._confidence())]

    def _progress(self) -> str:
        return f"{counted(len(self._parts()), 'rule')} so far; /rules lists them"

    def _misgivings(self) -> list[Event]:
        if self._belief().unexplained <= self._settings.trusted:
            return []
        return [Note("You refused a scene for a reason that I have no rule for, so one is missing.")]

    def makes_sense_of(self, text: str) -> bool:
        return any(each.rules for each in self._reader.read(text))

    def stated(self, text: str) -> Rule | None:
        read = self._reader.read(text)
        rules = [rule for each in read for rule in each.rules]
        return joined(rules, "and") if rules and all(each.chance == 1 for each in read) else None

    def rephrase(self, word: str, question: Question) -> list[Event]:
        if question.rule is None:
            return [Note(f'Would you call all that is on screen "{word}"? If not, name the place, or click on it.')]
        events: list[Event] = [Note(remarks.put_generally(word, question.rule.english()))]
        events += [
            Shown("That is true here", scene) for scene in self._examples() if self._holds(question.rule, scene)
        ][:1]
        survey = self._belief().survey
        doubted = [(claim, 1.0) for claim in survey.claims(question.rule) or ()]
        miss = survey.probe(self._think().kept, doubted, np.random.default_rng(self._seed))
        if miss and not self._holds(question.rule, miss):
            why = explanation(self._domain, question.rule, miss)
            events.append(Shown(f'{" ".join(why.lines)} Say yes if that could never be "{word}"', miss, why.marked))
        return events

    def guesses(self) -> list[str]:
        thought, survey = self._think(), self._belief().survey
        rules = ((each.chance, survey.rule([each.claim])) for each in thought.doubts[: self._settings.guesses])
        return [
            self._progress(),
            *(f"{chance:.0%}: {rule.english()}, or the like" for chance, rule in rules if rule),
        ]

    def reasons(self, question: Question) -> list[str]:
        if question.rule is None:
            return ["This keeps every rule so far, and goes against many that I only suspect. A yes settles them all."]
        kept = sum(self._holds(question.rule, scene) for scene in self._examples())
        return [f"It holds in {kept} of your {counted(len(self._examples()), 'example')}, by rule or by chance."]
