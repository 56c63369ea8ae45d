"""A lesson with the rule learner. It is Bayesian active learning, and `RuleLesson.take` is one turn of its loop:

record the teacher's act as evidence, which updates the belief;
reward the asker for its last choice;
if the teacher has stopped, or nothing is left to ask, conclude;
else put the asker's next question.

The questions are first about what must hold, and then, if the word has wishes, about which of two scenes is more so.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chatbot.learners.rl.learner import Pending
from chatbot.learners.rules import choices, doubts, remarks
from chatbot.learners.rules.asker import Asker
from chatbot.learners.rules.belief import SURE
from chatbot.learners.rules.beliefs import Beliefs
from chatbot.learners.rules.explainer import Explainer
from chatbot.learners.rules.hindsight import Trail
from chatbot.learners.rules.listener import SentenceListener
from chatbot.learners.rules.profile import CHOICE, EXAMPLE, SENTENCE, kind_of_turn
from chatbot.learners.rules.wishing import demands_of
from kb.core.errors import InputError
from kb.core.records import Record, decode, encode
from kb.core.scenes import Scene
from kb.core.text import shortened
from kb.domains.domain import Domain
from kb.language.reading import Reading
from kb.learning.evidence import Judgement, Pair, Preference, Subject
from kb.rules.rule import Rule, StoredRule
from kb.rules.wishes import wishes_in
from kb.store.policies import Score
from sessions.language.statements import asks_again
from sessions.protocol.acts import (
    Act,
    Arranged,
    Borrowed,
    Described,
    Exemplified,
    Graded,
    Hinted,
    Labelled,
    Preferred,
    Proposed,
    Question,
    Rejected,
    Revisited,
    Rewarded,
    Told,
    Withdrawn,
)
from sessions.protocol.events import Event, Note
from sessions.protocol.lesson import Alternatives, Taught, Turn

_LONGEST_NAME = 30  # characters of the word, in a question
_ANSWERS_BEFORE_A_CHOICE = 3
_ANSWERS_BEFORE_AN_INVITATION, _STILL_LOST = 15, 0.3  # and the confidence below which one is made
_KNOWN = 0.5  # the confidence from which the meaning shows which answers were wrong


class RuleMemo(Record, frozen=True, tag="Memo"):
    """An act, and where it left the lesson."""

    act: Act | None
    scene: Scene
    question: Question | None
    conclusion: StoredRule | None
    pending: Pending | None
    opening: tuple[Act, ...] = ()  # what the teacher brought along, in the first memo
    invited: str = ""


class RuleLesson:
    takes_wishes = False

    def __init__(
        self,
        domain: Domain,
        word: str,
        table: Scene,
        beliefs: Beliefs,
        asker: Asker,
        listener: SentenceListener,
        seed: int,
    ) -> None:
        self._domain, self._word, self._table, self._seed = domain, word, table, seed
        self._beliefs, self._asker, self._listener = beliefs, asker, listener
        self._belief, self._wishing, self._statements = beliefs.rules, beliefs.wishing, beliefs.statements
        self._evidence, self._name = beliefs.rules.evidence, f'"{shortened(word, _LONGEST_NAME)}"'
        self._explainer = Explainer(domain, word, beliefs)
        self._trail, self.labels = Trail(domain), list[Labelled]()
        self._last: Act | None = None
        self.scene = table
        self.question: Question | None = None
        self.conclusion: Rule | None = None
        self._answers = self._turns = self._restarted = 0
        self._arranged = self._skipped = False
        self._unchecked = False  # whether a sentence or another's meaning has come since the last yes or no
        self._to_revisit: list[Subject | Pair] = []
        self._is_weighing = False  # whether the last answer was about a pair, so that the rules are done with
        self._rules_stopped = False  # and whether the teacher said that they were

    # The loop.

    def begin(self, opening: Sequence[Act] = ()) -> Turn:
        for act in (*opening, None):
            self._record(act)
        heard = [event for act in opening for event in self._acknowledgement(act)]
        # A lesson never ends before its first answer, unless marks have given answers of both kinds.
        if (subject := self._next_subject()) is None and self._evidence.has_answers:
            turn = self._conclude(None, False, tuple(opening))
            turn.events[:0] = heard
            return turn
        return self._turn(None, [*heard, *self._ask(subject or self._table)], tuple(opening))

    def take(self, act: Act) -> Turn:
        asked, shown, heard = None if self._arranged else self.question, self.scene, len(self._evidence.answers)
        was_about_rules = (
            self._beliefs.seeks_rules and not self._is_weighing and not (self.question and self.question.pair)
        )
        act = Told("happyC") if act == Told("happyI") and self._shows_a_blank else act
        self._refuse_misfit(act)
        act = doubts.checked(self._beliefs, act, is_over=self.question is None) if isinstance(act, Revisited) else act
        self._record(act)
        self._reward(act, (asked.pair or asked.rule or shown) if asked else None)
        if isinstance(act, Rewarded | Arranged):
            return self._turn(act, self._explainer.judgement(act.scene) if isinstance(act, Arranged) else [])
        # With the rules done, the wishes are still to be weighed.
        stopped = act == Told("happyC") and not (was_about_rules and self._beliefs.needs_weighing)
        if stopped or (subject := self._next_subject()) is None:
            return self._conclude(act, stopped)
        asking = self._ask(subject)
        clashes = [remarks.clash(*pair) for pair in doubts.clashes(self._belief, heard)[:1]]
        turn = self._turn(act, [*self._acknowledgement(act), *clashes, *self._invitation(), *asking])
        if act == Told("happyI") and not (self._evidence.earlier and self._evidence.earlier.rule):
            turn.taught = Taught((shown,))
        return turn

    @property
    def _shows_a_blank(self) -> bool:
        """A sheet with nothing filled in is nobody's example."""
        return self._domain.makes_sheets and not self.scene.state

    def _refuse_misfit(self, act: Act) -> None:
        is_about_a_pair = bool(self.question and self.question.pair)
        if is_about_a_pair and isinstance(act, Told) and act.answer not in ("dontKnow", "happyC"):
            raise InputError("Say which is more so: first, second, the same, or don't know.")
        if isinstance(act, Preferred) and not is_about_a_pair:
            raise InputError("I have not shown two scenes to choose between.")
        if isinstance(act, Graded) and not self._wishing.can_compare:
            raise InputError("To compare scenes under --json, start with --graded.")

    def _record(self, act: Act | None) -> None:
        """The act's effect on the belief, which is the same live and when read back from the log."""
        self._turns += 1
        self._trail.take(act)
        match act:
            case Told() | Preferred() if self.question and (pair := self.question.pair):
                self._answers += 1
                self._compared(pair, act)
            case Arranged(scene) if not self._beliefs.seeks_rules:
                self.scene = scene
            case Told() if self.question:
                self._answers += 1
                self._answered(self.question, act)
                self._arranged = False
                self._is_weighing = self._rules_stopped = act.answer == "happyC" and self._wishing.is_wanted
            case Arranged(scene):
                self._arranged, self._restarted = True, self._restarted if self.question else self._answers
                self._table = scene if scene.fixed == self._table.fixed else self._table
                self.scene, self.question, self.conclusion = (
                    scene,
                    Question("instance", f"Is this {self._name}?", scene),
                    None,
                )
            case Exemplified(scenes, source):
                given = {answer.subject for answer in self._evidence.answers if answer.chosen}
                for number, scene in enumerate(scenes, 1):
                    origin = source if source and len(scenes) == 1 else f"example {number} of {source or 'yours'}"
                    if scene not in given:
                        given.add(scene)
                        self._beliefs.hear(Judgement(scene, True, chosen=True, origin=origin))
            case Labelled(fitting, others, source):
                self.labels.append(act)
                for scene in fitting:
                    self._beliefs.hear(Judgement(scene, True, origin=remarks.MARK))
                for number, scene in enumerate(others, 1):
                    origin = remarks.MARK if fitting else f"counter-example {number} of {source or 'yours'}"
                    self._beliefs.hear(Judgement(scene, False, origin=origin))
            case Described() | Withdrawn() | Proposed() | Borrowed() | Hinted() | Rejected() | Graded():
                self._beliefs.take(act, self.conclusion)
            case Revisited(numbers):
                self._to_revisit = doubts.subjects_numbered(self._beliefs, numbers)
        if act == Told("happyC") and self.question and self._beliefs.seeks_rules:
            self._belief.close()
        self._last = act or self._last
        if isinstance(act, Described) and act.purpose == "reason":
            return
        if isinstance(act, Described | Borrowed | Proposed):
            self._unchecked = not isinstance(act, Proposed)
        if isinstance(act, Proposed | Rejected | Revisited | Exemplified | Labelled | Described | Graded):
            self._restarted, self._is_weighing, self._rules_stopped = self._answers, False, False

    def _compared(self, pair: Pair, act: Told | Preferred) -> None:
        self._to_revisit = [each for each in self._to_revisit if each != pair]
        self._is_weighing, self._skipped = True, isinstance(act, Told)
        if isinstance(act, Preferred):
            self._wishing.belief.hear(Preference(pair, act.side, self._answers))
        else:
            self._wishing.belief.skipped.append(pair)

    def _answered(self, question: Question, told: Told) -> None:
        subject, answer, answers = question.rule or self.scene, told.answer, self._evidence.answers
        self._skipped = answer == "dontKnow"
        self._unchecked &= self._skipped
        if subject in self._to_revisit:
            self._to_revisit.remove(subject)
            answers[:] = [each for each in answers if each.subject != subject]
            self._belief.update()
        # "That's all of them" usually just ends the lesson, but a word needs something that it is true of.
        names_one = self._arranged or not (self._evidence.earlier or any(each.yes for each in answers))
        if answer == "happyI" or (answer == "happyC" and names_one and not self._shows_a_blank):
            self._beliefs.hear(Judgement(self.scene, True, self._answers, chosen=self._arranged or bool(question.rule)))
        elif answer in ("yes", "no"):
            yes = answer == "yes"
            self._beliefs.hear(Judgement(subject, yes, self._answers, chosen=self._arranged and yes, where=told.where))
            self._trail.answered(answers[-1], None if self._arranged else self._asker.pending)
        elif answer == "dontKnow":
            self._evidence.asked[subject] += 1

    def _reward(self, act: Act, asked: Subject | Pair | None) -> None:
        if isinstance(act, Rewarded):
            self._asker.reward(act.amount * self._asker.answered)
        elif not (isinstance(act, Told | Preferred) and asked):
            self._asker.pending = None
        elif act != Told("dontKnow"):
            self._asker.reward_answer(kind_of_turn(asked, self._domain))

    def _invitation(self) -> list[Event]:
        """Once, when answers alone are getting nowhere."""
        is_due = self._answers == _ANSWERS_BEFORE_AN_INVITATION and self._trail.has_only_answers
        if not (is_due and self._belief.has_whole_rivals and not self._wishing.is_wanted):
            return []
        is_lost = sum(chance for _, chance in self._belief.rivals()[:1]) < _STILL_LOST
        self._trail.invited = (is_lost and self._asker.best_offer((SENTENCE, EXAMPLE))) or ""
        return [Note(remarks.INVITATIONS[self._trail.invited])] if self._trail.invited else []

    def _next_subject(self) -> Subject | Pair | None:
        if self._to_revisit:
            return self._to_revisit[0]
        if not self._rules_stopped and (doubt := self._wishing.doubt()):
            return doubt
        rng, asked = np.random.default_rng([self._seed, self._turns]), self._answers - self._restarted
        is_patient = not (self._answers and self._belief.out_of_patience(asked))
        is_due = self._beliefs.seeks_rules and is_patient and not self._is_weighing
        if is_due and (subject := self._asker.next_subject(self._belief, self._skipped, self._unchecked, rng)):
            return subject
        if not self._beliefs.needs_weighing:
            return None
        weights = self._wishing.belief
        compared = min(asked, len(weights.preferences) + len(weights.skipped))
        return (
            None if weights.out_of_patience(compared) else self._asker.next_subject(weights, self._skipped, False, rng)
        )

    def _ask(self, subject: Subject | Pair) -> list[Event]:
        preface: list[Event] = []
        if isinstance(subject, Pair):
            differences = tuple(self._wishing.belief.differences(subject))
            self.question = Question("prefer", f"Which is more {self._name}?", pair=subject, differences=differences)
        elif isinstance(subject, Rule) and subject == self._wishing.doubt():
            self.question, preface = Question("applies", subject.question(), rule=subject), [Note(remarks.RULE_OR_WISH)]
        else:
            self.question, preface = self._belief.worded(subject, self._name)
        shown = subject.first if isinstance(subject, Pair) else self.question.scene
        self.scene, self.conclusion = shown or self._table, None
        earlier = [answer for answer in self._evidence.answers if answer.subject == subject]
        events = [*map(remarks.repetition, earlier[-1:]), *preface, *self.leading()]
        if not isinstance(subject, Pair):
            self._belief.think_ahead(subject)
        return events

    def _conclude(self, act: Act | None, stopped: bool, opening: tuple[Act, ...] = ()) -> Turn:
        taught, events = self._beliefs.verdict(
            self._word, stopped or self._rules_stopped, shows_scenes=self._domain.talks_of_moves
        )
        self.question, self.scene, self._to_revisit = None, self._table, []
        self.conclusion = taught.rule if self._wishing.is_wanted or (stopped and not taught.rule) else self.favourite
        # The lesson's end is no failure to answer, so the last value is backed up from an ideal future.
        self._asker.reward(1 - self._asker.answered)
        self._asker.finish(None)
        if taught.rule and self._beliefs.seeks_rules and (taught.confidence or 0) >= _KNOWN:
            turns = self._trail.turns(self._evidence.answers, self._belief.doubted(is_over=True))
            self._asker.look_back(turns, self._trail.offers(taught.rule))
        self._trail = Trail(self._domain)
        sure = (taught.confidence or 0) >= SURE
        turn = self._turn(act, events, opening)
        turn.definition = self._statements.definition
        turn.taught = taught if taught.rule or self._beliefs.seeks_rules else None
        turn.scores = [Score(self._answers, float(sure), sure)]
        return turn

    def _turn(self, act: Act | None, events: list[Event], opening: tuple[Act, ...] = ()) -> Turn:
        memo = RuleMemo(
            act, self.scene, self.question, self.conclusion, self._asker.pending, opening, self._trail.invited
        )
        return Turn(encode(memo), events, values=self._asker.take_changes())

    def restore(self, memos: Sequence[Any]) -> None:
        for memo in (decode(RuleMemo, data) for data in memos):
            for act in (*memo.opening, memo.act):
                self._record(act)
            self.scene, self.question, self.conclusion = memo.scene, memo.question, memo.conclusion
            self._asker.pending = memo.pending
            self._to_revisit = self._to_revisit if memo.question else []
            self._trail = self._trail if memo.question else Trail(self._domain)
            self._trail.invited = memo.invited
        if self.question and self.question.pair and not self._wishing.can_compare:
            raise InputError(f"The lesson on {self._name} compares scenes. To resume it under --json, add --graded.")

    # Talking about it.

    def _acknowledgement(self, act: Act) -> list[Event]:
        if isinstance(act, Described):
            replaced = [each.text for each in self._statements.replaced if each.text != act.text and not act.chosen]
            notes = self._listener.acknowledgement(act, self._belief.likeliest)
            return [*notes, remarks.replaced(replaced)] if replaced else notes
        if isinstance(act, Proposed) and (self._evidence.asserted or self._wishing.is_wanted):
            return [Note("I have changed the rules as you say.")]
        return remarks.acknowledgement(act)

    @property
    def has_just_read(self) -> bool:
        return isinstance(self._last, Described | Proposed | Withdrawn)

    @property
    def has_statements(self) -> bool:
        return self._statements.any_stands

    def alternatives(self) -> Alternatives | None:
        if self.question is None:
            return None
        if isinstance(act := self._last, Described) and act.purpose == "meaning" and not act.chosen:
            return choices.among_readings(self._belief, act, self._listener.readings_of(act))
        is_due = isinstance(self._last, Told) and self._answers - self._restarted >= _ANSWERS_BEFORE_A_CHOICE
        if not is_due or self._wishing.is_wanted or not self._asker.best_offer([CHOICE]):
            return None
        return choices.among_rivals(self._belief, self._statements.definition)

    def is_news(self, act: Act) -> bool:
        given = {answer.subject for answer in self._evidence.answers if answer.chosen}
        if isinstance(act, Graded):
            return not self._wishing.is_graded
        if isinstance(act, Described):
            return all((each.text, each.purpose) != (act.text, act.purpose) for each in self._statements.sentences)
        return act not in self.labels and not (isinstance(act, Exemplified) and given.issuperset(act.scenes))

    def understand(self, text: str) -> Act | None:
        if asks_again(text):
            return Revisited()
        if self._beliefs.seeks_rules:
            return self._belief.understand(text, demands_of(self.conclusion))
        rule = self._domain.written_form().unambiguous(text)
        return Proposed(rule) if rule and any(wish.weight > 1 for wish in wishes_in(rule)) else None

    def read(self, text: str) -> list[Reading]:
        return self._listener.read(text)

    @property
    def favourite(self) -> Rule | None:
        return self._beliefs.favourite

    @property
    def unconfirmed(self) -> list[Rule]:
        return self._belief.unconfirmed()

    def illustration(self) -> list[Event]:
        return self._explainer.illustration(is_over=self.conclusion is not None)

    def leading(self) -> list[Event]:
        return self._explainer.leading(self.question)

    def guess(self) -> list[Event]:
        return self._explainer.guesses(self.question)

    def why(self) -> list[Event]:
        return self._explainer.why(self.question, self.scene)

    def rephrase(self) -> list[Event]:
        return self._explainer.rephrased(self.question, self.scene) if self.question else self.why()
