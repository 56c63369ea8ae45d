"""A lesson with the rule learner."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from chatbot.learners.rl.learner import Pending
from chatbot.learners.rules.asking import ANSWERED, Asker
from chatbot.learners.rules.belief import Belief, Rivals
from chatbot.learners.rules.bits import alike
from chatbot.learners.rules.hints import hint_bias, read_hint
from chatbot.learners.rules.questions import Questioner
from chatbot.learners.rules.verdict import verdict
from kb.core.records import Record, decode, encode
from kb.core.scenes import Scene
from kb.core.text import fold, listed
from kb.rules.concepts import Concept
from kb.rules.forms import Rule
from kb.store.policies import Score
from sessions.language.descriptions import Reader
from sessions.protocol.acts import Act, Arranged, Hinted, Proposed, Question, Rejected, Rewarded, Told
from sessions.protocol.events import Event, Guess, Note
from sessions.protocol.lesson import Taught, Turn

SURE, SURE_OF_A_LIST = 0.96, 0.99  # a list is cheap to check, and has no near misses to reveal a fault
PATIENCE = 50  # questions before giving up, counted afresh after a rejection
HOPELESS, HOPELESS_AFTER = 0.9, 30  # the weight on "none of these" at which to give up sooner
_CORRECTION = re.compile(r"(?:no\W+)?(?:it'?s |i mean |make it )?(.+?),? (?:not|instead of|rather than) (.+)")
_REVERSED_CORRECTION = re.compile(r"(?:no\W+)?not (.+?)(?:,| but|, but) (.+)")
_PREAMBLE = re.compile(r"^(no )?(it means|i mean|the rule is|actually)\W+(that )?")


class Memo(Record, frozen=True):
    """An act, and where it left the lesson."""

    act: Act | None
    scene: Scene
    question: Question | None
    conclusion: Rule | None
    pending: Pending | None


class RuleLesson:
    takes_wishes = False

    def __init__(
        self,
        word: str,
        known: Concept | None,
        table: Scene,
        belief: Belief,
        questioner: Questioner,
        asker: Asker,
        seed: int,
    ) -> None:
        self._word, self._known, self._table, self._seed = word, known, table, seed
        self._belief, self._questioner, self._asker = belief, questioner, asker
        self.scene = table
        self.question: Question | None = None
        self.conclusion: Rule | None = None
        self._answers = self._turns = self._restarted = 0
        self._arranged = self._skipped = False
        self._sources: list[str] = []  # for each piece of evidence, how to refer to it
        self._rivals: Rivals | None = None
        if known:
            belief.expect(known.meaning, odds=0.7 if known.rule else 0.1)
            for scene in [] if known.rule else known.instances[:8]:
                self._hear(scene, True, "an example that you gave before")

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([self._seed, self._turns])

    @property
    def rivals(self) -> Rivals:
        if self._rivals is None:
            self._belief.grow()
            self._rivals = self._belief.rivals(self._rng())
        return self._rivals

    def _hear(self, subject: Scene | Rule, yes: bool, source: str, volunteered: bool = False) -> None:
        self._belief.hear(subject, yes, volunteered)
        self._questioner.asked.add(subject)
        self._sources.append(source)

    def _absorb(self, act: Act | None) -> None:
        """The act's effect on the belief, which is the same live and when read back from the log."""
        self._turns, self._rivals = self._turns + 1, None
        match act:
            case Told(answer) if self.question:
                self._answers += 1
                self._answered(self.question, answer)
                self._arranged = False
            case Arranged(scene):
                self._arranged, self._restarted = True, self._restarted if self.question else self._answers
                self._table = scene if scene.fixed == self._table.fixed else self._table
            case Hinted():
                self._belief.bias(hint_bias(self._belief.space, act))
            case Proposed(rule, instead_of):
                if instead_of:
                    self._belief.reject(instead_of)
                self._belief.expect(rule, odds=30)
                self._restarted = self._answers
            case Rejected(rule):
                self._belief.reject(rule)
                self._restarted = self._answers

    def _answered(self, question: Question, answer: str) -> None:
        subject = question.rule or self.scene
        source = f"answer {self._answers} ({question.text if question.rule else 'about a scene'})"
        self._skipped = answer == "dontKnow"
        # "That's all of them" usually just ends the lesson, but a word needs something that it is true of.
        names_one = self._arranged or not (self._known or any(each.yes for each in self._belief.evidence))
        if answer == "happyI" or (answer == "happyC" and names_one):
            self._hear(
                self.scene, True, f"answer {self._answers} (your example)", self._arranged or bool(question.rule)
            )
        elif answer in ("yes", "no"):
            self._hear(subject, answer == "yes", source, self._arranged)
        elif answer == "dontKnow":
            self._questioner.asked.add(subject)

    def begin(self) -> Turn:
        self._absorb(None)
        return self._turn(None, self._ask())

    def take(self, act: Act) -> Turn:
        own_question, shown = not self._arranged, self.scene
        self._absorb(act)
        if isinstance(act, Rewarded):
            self._asker.reward(act.amount * ANSWERED)
            return self._turn(act, [])
        if isinstance(act, Arranged):
            self._asker.pending, self.conclusion = None, None
            self.scene, self.question = act.scene, Question("instance", "Is this one?", act.scene)
            return self._turn(act, [])
        if isinstance(act, Told) and own_question:
            self._asker.reward(0 if act.answer == "dontKnow" else ANSWERED)
        else:
            self._asker.pending = None
        stopped = act == Told("happyC")
        if stopped or self._done() or not (events := self._ask()):
            return self._conclude(act, stopped)
        turn = self._turn(act, [*_acknowledgement(act), *events])
        if act == Told("happyI") and not (self._known and self._known.rule):
            turn.taught = Taught((shown,))
        return turn

    def _done(self) -> bool:
        asked, rivals = self._answers - self._restarted, self.rivals
        hopeless = asked >= HOPELESS_AFTER and rivals.unlisted > HOPELESS
        listing = rivals.favourite >= 0 and rivals.rows[rivals.favourite] < 0
        return rivals.confidence >= (SURE_OF_A_LIST if listing else SURE) or asked >= PATIENCE or hopeless

    def _ask(self) -> list[Event]:
        """No events if there is nothing left to ask."""
        rivals = self.rivals
        self.conclusion = None
        self.question = self._questioner.next(rivals, self._asker, self._skipped, self._rng())
        if self.question is None and not self._answers:
            self.question = Question("instance", "Is this one?", self._table)
        if self.question is None:
            return []
        self.scene = self.question.scene or self._table
        return self.leading()

    def leading(self) -> list[Event]:
        rivals = self.rivals
        return [Guess(rivals.rule(rivals.favourite).english() if rivals.favourite >= 0 else "", rivals.confidence)]

    def _conclude(self, act: Act, stopped: bool) -> Turn:
        rivals = self.rivals
        taught, events = verdict(self._word, self._known, self._belief, rivals, stopped, self._sources)
        self.question, self.scene = None, self._table
        listing = stopped and taught.rule is None
        self.conclusion = None if listing or rivals.favourite < 0 else rivals.rule(rivals.favourite)
        # The lesson's end is no failure to answer, so the last value is backed up from an ideal future.
        self._asker.reward(1 - ANSWERED)
        self._asker.finish(None)
        turn = self._turn(act, events)
        sure = (taught.confidence or 0) >= 0.9
        turn.taught, turn.scores = taught, [Score(self._answers, float(sure), sure)]
        return turn

    def _turn(self, act: Act | None, events: list[Event]) -> Turn:
        memo = Memo(act, self.scene, self.question, self.conclusion, self._asker.pending)
        return Turn(encode(memo), events, values=self._asker.take_changes())

    def restore(self, memos: Sequence[Any]) -> None:
        for memo in (decode(Memo, data) for data in memos):
            self._absorb(memo.act)
            self.scene, self.question, self.conclusion = memo.scene, memo.question, memo.conclusion
            self._asker.pending = memo.pending

    def understand(self, text: str) -> Act | None:
        if len(text.split()) < 2:
            return None
        plain, pool = _PREAMBLE.sub("", fold(text)).strip(".!"), self._belief.space.pool
        reader = Reader(pool.vocabulary, self._questioner.known)
        current = self.conclusion or (self.rivals.rule(self.rivals.favourite) if self.rivals.favourite >= 0 else None)
        # "a on b" is a move; only "a is on b" states a rule.
        if (
            len(plain.split()) > 2
            and (rule := reader.rule(plain))
            and (reader.names_a_kind(plain) or " is " in f" {plain} " or " has " in plain)
        ):
            return Proposed(
                rule, self.conclusion if self.conclusion and not self._same(rule, self.conclusion) else None
            )
        backward, forward = _REVERSED_CORRECTION.fullmatch(plain), _CORRECTION.fullmatch(plain)
        sides = (backward[2], backward[1]) if backward else (forward[1], forward[2]) if forward else None
        if sides and current and (rule := reader.corrected(current, *sides)):
            return Proposed(rule, None if self._same(rule, current) else current)
        return read_hint(plain, pool.vocabulary)

    def _same(self, rule: Rule, other: Rule) -> bool:
        space = self._belief.space
        return bool(alike(space.bits_of(rule)[None], space.bits_of(other), space.scenes)[0])

    def guess(self) -> list[Event]:
        rivals = self.rivals
        lines = [f"{rivals.weights[at]:.1%}: {rivals.rule(at).english()}" for at in range(min(5, len(rivals.weights)))]
        return [*map(Note, lines), Note(f"{rivals.unlisted:.1%}: something that I have no rule for")]

    def why(self) -> list[Event]:
        if self.question is None:
            return [Note("This is the likeliest meaning that fits your answers."), *self.guess()]
        return list(map(Note, self._questioner.reasons(self.question, self.rivals)))


def _acknowledgement(act: Act) -> list[Event]:
    if isinstance(act, Hinted):
        return [Note(f"I took that as a hint to {'look at' if act.relevant else 'ignore'}: {listed(list(act.words))}.")]
    if isinstance(act, Proposed):
        return [Note(f"I took that as: {act.rule.english()}. Some of your answers disagree, so let me check.")]
    return [Note("Then let me ask some more.")] if isinstance(act, Rejected) else []
