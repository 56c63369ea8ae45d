"""A lesson with the rule learner: acts in, questions and a verdict out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chatbot.learners.rl.learner import Pending
from chatbot.learners.rules.asking.asker import Asker
from chatbot.learners.rules.belief.evidence import Answer, Subject
from chatbot.learners.rules.remarks import adoption, clash, repetition
from chatbot.learners.rules.settings import Settings
from chatbot.learners.rules.study import Study
from kb.core.errors import InputError
from kb.core.records import Record, decode, encode
from kb.core.scenes import Scene
from kb.rules.concepts import Concept
from kb.rules.forms import Rule
from kb.store.policies import Score
from sessions.protocol.acts import (
    Act,
    Arranged,
    Borrowed,
    Described,
    Exemplified,
    Hinted,
    Proposed,
    Question,
    Rejected,
    Revisited,
    Rewarded,
    Told,
)
from sessions.protocol.events import Event, Note
from sessions.protocol.lesson import Taught, Turn


class Memo(Record, frozen=True):
    """An act, and where it left the lesson."""

    act: Act | None
    scene: Scene
    question: Question | None
    conclusion: Rule | None
    pending: Pending | None
    opening: tuple[Act, ...] = ()  # what the teacher brought along, in the first memo


class RuleLesson:
    takes_wishes = False

    def __init__(
        self, word: str, known: Concept | None, table: Scene, study: Study, asker: Asker, settings: Settings, seed: int
    ) -> None:
        self._word, self._known, self._table, self._seed = word, known, table, seed
        self._study, self._asker, self._settings = study, asker, settings
        self.scene = table
        self.question: Question | None = None
        self.conclusion: Rule | None = None
        self._answers = self._turns = self._restarted = 0
        self._arranged = self._skipped = False
        self._unchecked = False  # whether a sentence or another's meaning has come since the last yes or no
        self._described: set[Described] = set()
        self._to_revisit: list[Subject] = []
        if known:
            study.start_from(known)

    def _absorb(self, act: Act | None) -> None:
        """The act's effect on the belief, which is the same live and when read back from the log."""
        self._turns += 1
        study = self._study
        match act:
            case Told() if self.question:
                self._answers += 1
                self._answered(self.question, act)
                self._arranged = False
            case Arranged(scene):
                self._arranged, self._restarted = True, self._restarted if self.question else self._answers
                self._table = scene if scene.fixed == self._table.fixed else self._table
            case Exemplified(scenes, source):
                given = {answer.subject for answer in study.answers if answer.chosen}
                for number, scene in enumerate(scenes, 1):
                    origin = source if source and len(scenes) == 1 else f"example {number} of {source or 'yours'}"
                    if scene not in given:
                        given.add(scene)
                        study.hear(Answer(scene, True, chosen=True, origin=origin))
            case Described():
                study.heed(act)
                self._described.add(act)
                self._unchecked = True
            case Borrowed():
                study.heed(act)
                self._unchecked = True
            case Hinted() | Proposed() | Rejected():
                study.heed(act)
                self._unchecked &= not isinstance(act, Proposed)
            case Revisited(numbers):
                subjects = [
                    answer.subject for at, answer in enumerate(study.answers) if self._key(at, answer) in numbers
                ]
                self._to_revisit = list(dict.fromkeys(subjects))
        if isinstance(act, Proposed | Rejected | Revisited | Exemplified | Described):
            self._restarted = self._answers

    @staticmethod
    def _key(at: int, answer: Answer) -> int:
        """An answer's number. Examples have none, so they count down from -1 by their place."""
        return answer.number or -1 - at

    def _answered(self, question: Question, told: Told) -> None:
        subject, answer = question.rule or self.scene, told.answer
        self._skipped = answer == "dontKnow"
        self._unchecked &= self._skipped
        if subject in self._to_revisit:
            self._to_revisit.remove(subject)
            self._study.withdraw(subject)
        # "That's all of them" usually just ends the lesson, but a word needs something that it is true of.
        names_one = self._arranged or not (self._known or any(each.yes for each in self._study.answers))
        if answer == "happyI" or (answer == "happyC" and names_one):
            self._study.hear(Answer(self.scene, True, self._answers, chosen=self._arranged or bool(question.rule)))
        elif answer in ("yes", "no"):
            yes = answer == "yes"
            self._study.hear(Answer(subject, yes, self._answers, chosen=self._arranged and yes, where=told.where))
        elif answer == "dontKnow":
            self._study.asked[subject] += 1

    def begin(self, opening: Sequence[Act] = ()) -> Turn:
        for act in (*opening, None):
            self._absorb(act)
        remarks = [event for act in opening for event in self._study.acknowledgement(act)]
        return self._turn(None, [*remarks, *self._ask(first=True)], tuple(opening))

    def take(self, act: Act) -> Turn:
        own_question, shown, heard = not self._arranged, self.scene, len(self._study.answers)
        if isinstance(act, Revisited):
            act = self._checked(act)
        self._absorb(act)
        if isinstance(act, Rewarded):
            self._asker.reward(act.amount * self._asker.answered)
            return self._turn(act, [])
        if isinstance(act, Arranged):
            self._asker.pending, self.conclusion = None, None
            self.scene, self.question = act.scene, Question("instance", "Is this one?", act.scene)
            return self._turn(act, [])
        if isinstance(act, Told) and own_question:
            self._asker.reward(0 if act.answer == "dontKnow" else self._asker.answered)
        else:
            self._asker.pending = None
        stopped = act == Told("happyC")
        tired = not self._to_revisit and self._study.out_of_patience(self._answers - self._restarted)
        if stopped or tired or not (events := self._ask()):
            return self._conclude(act, stopped)
        clashes = [clash(*pair) for pair in self._clashes(heard)[:1]]
        turn = self._turn(act, [*self._study.acknowledgement(act), *clashes, *events])
        if act == Told("happyI") and not (self._known and self._known.rule):
            turn.taught = Taught((shown,))
        return turn

    def _clashes(self, start: int = 0) -> list[tuple[Answer, list[Answer]]]:
        """Each answer from this one on that contradicts earlier ones, with those."""
        answers = self._study.answers
        found = []
        for at, answer in list(enumerate(answers))[start:]:
            stands = all(later.subject != answer.subject for later in answers[at + 1 :] if later.number)
            earlier = [each for each in answers[:at] if each.number or answer.number]
            if stands and (others := self._study.contradicted_by(answer, earlier)):
                found.append((answer, others))
        return found

    def _checked(self, act: Revisited) -> Revisited:
        answers = self._study.answers
        if unknown := sorted(set(act.numbers) - {answer.number for answer in answers if answer.number}):
            raise InputError(f"You gave no yes or no to question {unknown[0]}.")
        if act.numbers:
            return act
        doubts = {each for answer, others in self._clashes() for each in (answer, *others)}
        doubts.update(self._study.doubted(is_over=self.question is None))
        if not doubts:
            raise InputError("No answer is in doubt. To change one, give its number: /again 3")
        return Revisited(tuple(self._key(at, answer) for at, answer in enumerate(answers) if answer in doubts))

    def _ask(self, first: bool = False) -> list[Event]:
        """No events if there is nothing left to ask. A lesson never ends before its first answer."""
        rng = np.random.default_rng([self._seed, self._turns])
        subject = self._to_revisit[0] if self._to_revisit else self._study.next(self._skipped, self._unchecked, rng)
        self.conclusion = None
        if subject is None and not first:
            return []
        subject = subject or self._table
        self.question, remarks = self._study.worded(subject)
        self.scene = self.question.scene or self._table
        earlier = [answer for answer in self._study.answers if answer.subject == subject]
        return [*map(repetition, earlier[-1:]), *remarks, *self.leading()]

    @property
    def favourite(self) -> Rule | None:
        return self._study.favourite

    def leading(self) -> list[Event]:
        return self._study.leading()

    def _conclude(self, act: Act, stopped: bool) -> Turn:
        taught, events = self._study.verdict(self._word, self._known, stopped)
        self.question, self.scene, self._to_revisit = None, self._table, []
        self.conclusion = None if stopped and taught.rule is None else self.favourite
        # The lesson's end is no failure to answer, so the last value is backed up from an ideal future.
        self._asker.reward(1 - self._asker.answered)
        self._asker.finish(None)
        sure = (taught.confidence or 0) >= self._settings.success
        adopted = self._study.adopted(taught.rule) if sure and taught.rule else {}
        turn = self._turn(act, [*events, *adoption(adopted)])
        turn.adopted = adopted
        turn.taught, turn.scores = taught, [Score(self._answers, float(sure), sure)]
        return turn

    def _turn(self, act: Act | None, events: list[Event], opening: tuple[Act, ...] = ()) -> Turn:
        memo = Memo(act, self.scene, self.question, self.conclusion, self._asker.pending, opening)
        return Turn(encode(memo), events, values=self._asker.take_changes())

    def restore(self, memos: Sequence[Any]) -> None:
        for memo in (decode(Memo, data) for data in memos):
            for act in (*memo.opening, memo.act):
                self._absorb(act)
            self.scene, self.question, self.conclusion = memo.scene, memo.question, memo.conclusion
            self._asker.pending = memo.pending
            self._to_revisit = self._to_revisit if memo.question else []

    def is_news(self, act: Act) -> bool:
        given = {answer.subject for answer in self._study.answers if answer.chosen}
        return not given.issuperset(act.scenes) if isinstance(act, Exemplified) else act not in self._described

    def understand(self, text: str) -> Act | None:
        return self._study.understand(text, self.conclusion)

    def makes_sense_of(self, text: str) -> bool:
        return self._study.makes_sense_of(text)

    def stated(self, text: str) -> Rule | None:
        return self._study.stated(text)

    def rephrase(self) -> list[Event]:
        return self._study.rephrase(self._word, self.question) if self.question else self.why()

    def guess(self) -> list[Event]:
        return list(map(Note, self._study.guesses()))

    def why(self) -> list[Event]:
        if self.question is None:
            return [Note("This is the likeliest meaning that fits your answers."), *self.guess()]
        return list(map(Note, self._study.reasons(self.question)))
