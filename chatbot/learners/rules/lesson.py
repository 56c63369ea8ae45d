"""A lesson with the rule learner: acts in, questions and a verdict out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chatbot.learners.rl.learner import Pending
from chatbot.learners.rules.asking.questions import Questioner
from chatbot.learners.rules.belief.conflicts import contradicted_by, doubted
from chatbot.learners.rules.belief.evidence import Answer, Subject
from chatbot.learners.rules.belief.hints import hint_bias
from chatbot.learners.rules.inquiry import Inquiry
from chatbot.learners.rules.listening import Listening
from chatbot.learners.rules.remarks import acknowledgement, adoption, clash, repetition
from chatbot.learners.rules.rephrasing import rephrased
from chatbot.learners.rules.verdict import verdict
from kb.core.errors import InputError
from kb.core.records import Record, decode, encode
from kb.core.scenes import Scene
from kb.rules.concepts import Concept
from kb.rules.forms import Rule
from kb.store.policies import Score
from sessions.language.statements import read_statement
from sessions.protocol.acts import (
    Act,
    Arranged,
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
from sessions.protocol.events import Event, Guess, Note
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
        self,
        word: str,
        known: Concept | None,
        table: Scene,
        inquiry: Inquiry,
        questioner: Questioner,
        listening: Listening,
        seed: int,
    ) -> None:
        self._word, self._known, self._table, self._seed = word, known, table, seed
        self._inquiry, self._settings = inquiry, inquiry.settings
        self._questioner, self._asker = questioner, questioner.asker
        self._listening = listening
        self.scene = table
        self.question: Question | None = None
        self.conclusion: Rule | None = None
        self._answers = self._turns = self._restarted = 0
        self._arranged = self._skipped = False
        self._unchecked = False  # whether a sentence has come since the last yes or no
        self._to_revisit: list[Subject] = []
        if known:
            self._expect(known.meaning, self._settings.retaught_odds if known.rule else self._settings.relisted_odds)
            for scene in [] if known.rule else known.instances[: self._settings.relisted_examples]:
                self._hear(Answer(scene, True, origin="an example that you gave before"))

    def _expect(self, rule: Rule, odds: float) -> None:
        if self._inquiry.pool.vocabulary.covers(rule):
            self._inquiry.prior.expect(rule, odds)

    def _hear(self, answer: Answer) -> None:
        self._inquiry.hear(answer)
        self._questioner.asked[answer.subject] += 1

    def _absorb(self, act: Act | None) -> None:
        """The act's effect on the belief, which is the same live and when read back from the log."""
        self._turns += 1
        inquiry, prior = self._inquiry, self._inquiry.prior
        match act:
            case Told(answer) if self.question:
                self._answers += 1
                self._answered(self.question, answer)
                self._arranged = False
            case Arranged(scene):
                self._arranged, self._restarted = True, self._restarted if self.question else self._answers
                self._table = scene if scene.fixed == self._table.fixed else self._table
            case Exemplified(scenes, source):
                given = {answer.subject for answer in inquiry.answers if answer.chosen}
                for number, scene in enumerate(scenes, 1):
                    if scene not in given:
                        given.add(scene)
                        self._hear(Answer(scene, True, chosen=True, origin=f"example {number} of {source or 'yours'}"))
            case Described():
                self._listening.hear(act)
                self._unchecked = True
            case Hinted():
                prior.biases.append(hint_bias(inquiry.pool.vocabulary, act, self._settings))
            case Proposed(rule, instead_of):
                prior.rejected += [instead_of] if instead_of else []
                self._expect(rule, self._settings.stated_odds)
            case Rejected(rule):
                prior.rejected.append(rule)
            case Revisited(numbers):
                subjects = [
                    answer.subject for at, answer in enumerate(inquiry.answers) if self._key(at, answer) in numbers
                ]
                self._to_revisit = list(dict.fromkeys(subjects))
        if isinstance(act, Hinted | Proposed | Rejected):
            inquiry.changed()
        if isinstance(act, Proposed | Rejected | Revisited | Exemplified | Described):
            self._restarted = self._answers

    @staticmethod
    def _key(at: int, answer: Answer) -> int:
        """An answer's number. Examples have none, so they count down from -1 by their place."""
        return answer.number or -1 - at

    def _answered(self, question: Question, answer: str) -> None:
        subject = question.rule or self.scene
        self._skipped = answer == "dontKnow"
        self._unchecked &= self._skipped
        if subject in self._to_revisit:
            self._to_revisit.remove(subject)
            self._inquiry.withdraw(subject)
        # "That's all of them" usually just ends the lesson, but a word needs something that it is true of.
        names_one = self._arranged or not (self._known or any(each.yes for each in self._inquiry.answers))
        if answer == "happyI" or (answer == "happyC" and names_one):
            self._hear(Answer(self.scene, True, self._answers, chosen=self._arranged or bool(question.rule)))
        elif answer in ("yes", "no"):
            self._hear(Answer(subject, answer == "yes", self._answers, chosen=self._arranged and answer == "yes"))
        elif answer == "dontKnow":
            self._questioner.asked[subject] += 1

    def begin(self, opening: Sequence[Act] = ()) -> Turn:
        for act in (*opening, None):
            self._absorb(act)
        remarks = [event for act in opening for event in self._acknowledgement(act)]
        return self._turn(None, [*remarks, *self._ask(first=True)], tuple(opening))

    def _acknowledgement(self, act: Act) -> list[Event]:
        return self._listening.acknowledgement(act) if isinstance(act, Described) else acknowledgement(act)

    def take(self, act: Act) -> Turn:
        own_question, shown, heard = not self._arranged, self.scene, len(self._inquiry.answers)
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
        if stopped or self._out_of_patience() or not (events := self._ask()):
            return self._conclude(act, stopped)
        clashes = [clash(*pair) for pair in self._clashes(heard)[:1]]
        turn = self._turn(act, [*self._acknowledgement(act), *clashes, *events])
        if act == Told("happyI") and not (self._known and self._known.rule):
            turn.taught = Taught((shown,))
        return turn

    def _clashes(self, start: int = 0) -> list[tuple[Answer, list[Answer]]]:
        """Each answer from this one on that contradicts earlier ones, with those."""
        answers, pool = self._inquiry.answers, self._inquiry.pool
        found = []
        for at, answer in list(enumerate(answers))[start:]:
            stands = all(later.subject != answer.subject for later in answers[at + 1 :] if later.number)
            earlier = [each for each in answers[:at] if each.number or answer.number]
            if stands and (others := contradicted_by(answer, earlier, pool, self._settings)):
                found.append((answer, others))
        return found

    def _checked(self, act: Revisited) -> Revisited:
        answers, rivals = self._inquiry.answers, self._inquiry.rivals
        if unknown := sorted(set(act.numbers) - {answer.number for answer in answers if answer.number}):
            raise InputError(f"You gave no yes or no to question {unknown[0]}.")
        if act.numbers:
            return act
        doubts = {each for answer, others in self._clashes() for each in (answer, *others)}
        if self.question is None or rivals.support >= self._settings.trusted:
            doubts.update(doubted(answers, rivals, self._inquiry.pool, self._settings))
        if not doubts:
            raise InputError("No answer is in doubt. To change one, give its number: /again 3")
        return Revisited(tuple(self._key(at, answer) for at, answer in enumerate(answers) if answer in doubts))

    def _out_of_patience(self) -> bool:
        asked, rivals, settings = self._answers - self._restarted, self._inquiry.rivals, self._settings
        parts = len(rivals.words[0].codes) if rivals else 0
        patience = settings.patience + settings.patience_a_part * max(parts - settings.usual_parts, 0)
        hopeless = asked >= settings.hopeless_after and rivals.no_rule > settings.hopeless
        return not self._to_revisit and (asked >= patience or hopeless)

    def _ask(self, first: bool = False) -> list[Event]:
        """No events if there is nothing left to ask. A lesson never ends before its first answer."""
        rng = np.random.default_rng([self._seed, self._turns])
        subject = (
            self._to_revisit[0] if self._to_revisit else self._questioner.next(self._skipped, self._unchecked, rng)
        )
        self.conclusion = None
        if subject is None and not first:
            return []
        subject = subject or self._table
        self.question = self._questioner.worded(subject)
        self.scene = self.question.scene or self._table
        earlier = [answer for answer in self._inquiry.answers if answer.subject == subject]
        return [*map(repetition, earlier[-1:]), *self.leading()]

    @property
    def favourite(self) -> Rule | None:
        return self._inquiry.rivals.favourite

    def leading(self) -> list[Event]:
        rivals = self._inquiry.rivals
        return [Guess(rivals.rule().english() if rivals else "", rivals.confidence)]

    def _conclude(self, act: Act, stopped: bool) -> Turn:
        taught, events = verdict(self._word, self._known, self._inquiry, stopped)
        self.question, self.scene, self._to_revisit = None, self._table, []
        self.conclusion = None if stopped and taught.rule is None else self.favourite
        # The lesson's end is no failure to answer, so the last value is backed up from an ideal future.
        self._asker.reward(1 - self._asker.answered)
        self._asker.finish(None)
        sure = (taught.confidence or 0) >= self._settings.success
        adopted = self._listening.adopted(taught.rule) if sure and taught.rule else {}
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
        if isinstance(act, Described):
            return act not in self._listening.heard
        given = {answer.subject for answer in self._inquiry.answers if answer.chosen}
        return not isinstance(act, Exemplified) or not given.issuperset(act.scenes)

    def understand(self, text: str) -> Act | None:
        pool, favourite = self._inquiry.pool, self.favourite

        def same(rule: Rule, other: Rule) -> bool:
            return bool(pool.alike(pool.bits(rule), pool.bits(other)))

        return read_statement(text, self._listening.reader, self.conclusion, favourite, same)

    def makes_sense_of(self, text: str) -> bool:
        return self._listening.makes_sense_of(text)

    def rephrase(self) -> list[Event]:
        return rephrased(self._word, self.question, self._inquiry) if self.question else self.why()

    def guess(self) -> list[Event]:
        rivals = self._inquiry.rivals
        shown = range(min(self._settings.guesses, len(rivals)))
        lines = [f"{rivals.weights[at]:.1%}: {rivals.rule(at).english()}" for at in shown]
        return [*map(Note, lines), Note(f"{rivals.no_rule:.1%}: something that I have no rule for")]

    def why(self) -> list[Event]:
        if self.question is None:
            return [Note("This is the likeliest meaning that fits your answers."), *self.guess()]
        return list(map(Note, self._questioner.reasons(self.question)))
