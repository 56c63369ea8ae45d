"""A study whose belief is over whole words, which suits a word of a few clauses."""

from collections.abc import Sequence

import numpy as np

from chatbot.learners.rules import remarks
from chatbot.learners.rules.asking.questions import Questioner
from chatbot.learners.rules.belief.borrowing import borrow
from chatbot.learners.rules.belief.conflicts import contradicted_by, doubted
from chatbot.learners.rules.belief.evidence import Answer, Subject
from chatbot.learners.rules.belief.hints import hint_bias
from chatbot.learners.rules.inquiry import Inquiry
from chatbot.learners.rules.listening import Listening
from chatbot.learners.rules.rephrasing import rephrased
from chatbot.learners.rules.study import Statement
from chatbot.learners.rules.verdict import verdict
from kb.rules.concepts import Concept
from kb.rules.forms import Rule, joined
from sessions.language.statements import read_statement
from sessions.protocol.acts import Act, Borrowed, Described, Hinted, Proposed, Question, Rejected
from sessions.protocol.events import Event, Guess
from sessions.protocol.lesson import Taught


class WholeWords:
    def __init__(self, inquiry: Inquiry, questioner: Questioner, listening: Listening) -> None:
        self._inquiry, self._questioner, self._listening = inquiry, questioner, listening
        self._settings, self._pool = inquiry.settings, inquiry.pool
        self.answers, self.asked = inquiry.answers, questioner.asked

    def start_from(self, known: Concept) -> None:
        settings = self._settings
        self._expect(known.meaning, settings.retaught_odds if known.rule else settings.relisted_odds)
        for scene in [] if known.rule else known.instances[: settings.relisted_examples]:
            self.hear(Answer(scene, True, origin="an example that you gave before"))

    def _expect(self, rule: Rule, odds: float) -> None:
        if self._pool.vocabulary.covers(rule):
            self._inquiry.prior.expect(rule, odds)

    def hear(self, answer: Answer) -> None:
        self._inquiry.hear(answer)
        self.asked[answer.subject] += 1

    def withdraw(self, subject: Subject) -> None:
        self._inquiry.withdraw(subject)

    def heed(self, statement: Statement) -> None:
        prior = self._inquiry.prior
        match statement:
            case Described():
                self._listening.hear(statement)
            case Borrowed(_, meanings):
                borrow(prior, list(filter(self._pool.vocabulary.covers, meanings)), self._settings)
            case Hinted():
                prior.biases.append(hint_bias(self._pool.vocabulary, statement, self._settings))
            case Proposed(rule, instead_of):
                if instead_of:
                    prior.rejected.append(instead_of)
                self._expect(rule, self._settings.stated_odds)
            case Rejected(rule):
                prior.rejected.append(rule)
        self._inquiry.changed()

    def acknowledgement(self, act: Act) -> list[Event]:
        return self._listening.acknowledgement(act) if isinstance(act, Described) else remarks.acknowledgement(act)

    def next(self, skipped_last: bool, must_check: bool, rng: np.random.Generator) -> Subject | None:
        return self._questioner.next(skipped_last, must_check, rng)

    def worded(self, subject: Subject) -> tuple[Question, list[Event]]:
        return self._questioner.worded(subject), []

    def out_of_patience(self, asked: int) -> bool:
        rivals, settings = self._inquiry.rivals, self._settings
        parts = len(rivals.words[0].codes) if rivals else 0
        patience = settings.patience + settings.patience_a_part * max(parts - settings.usual_parts, 0)
        return asked >= patience or (asked >= settings.hopeless_after and rivals.no_rule > settings.hopeless)

    def contradicted_by(self, answer: Answer, earlier: Sequence[Answer]) -> list[Answer]:
        _ = self._inquiry.rivals  # which takes the answers' scenes into the pool
        return contradicted_by(answer, earlier, self._pool, self._settings)

    def doubted(self, is_over: bool) -> list[Answer]:
        rivals = self._inquiry.rivals
        if not is_over and rivals.support < self._settings.trusted:
            return []
        return doubted(self.answers, rivals, self._pool, self._settings)

    @property
    def favourite(self) -> Rule | None:
        return self._inquiry.rivals.favourite

    def leading(self) -> list[Event]:
        rivals = self._inquiry.rivals
        return [Guess(rivals.rule().english() if rivals else "", rivals.confidence)]

    def verdict(self, word: str, known: Concept | None, stopped: bool) -> tuple[Taught, list[Event]]:
        return verdict(word, known, self._inquiry, stopped)

    def adopted(self, rule: Rule) -> dict[str, str]:
        return self._listening.adopted(rule)

    def understand(self, text: str, conclusion: Rule | None) -> Act | None:
        pool = self._pool

        def same(rule: Rule, other: Rule) -> bool:
            return bool(pool.alike(pool.bits(rule), pool.bits(other)))

        return read_statement(text, self._listening.reader, conclusion, self.favourite, same)

    def makes_sense_of(self, text: str) -> bool:
        return self._listening.makes_sense_of(text)

    def stated(self, text: str) -> Rule | None:
        rules = [reading.rules[0][0] for reading in self._listening.reader.read(text) if reading.rules]
        return joined(rules, "and") if rules else None

    def rephrase(self, word: str, question: Question) -> list[Event]:
        return rephrased(word, question, self._inquiry)

    def guesses(self) -> list[str]:
        rivals = self._inquiry.rivals
        shown = range(min(self._settings.guesses, len(rivals)))
        lines = [f"{rivals.weights[at]:.1%}: {rivals.rule(at).english()}" for at in shown]
        return [*lines, f"{rivals.no_rule:.1%}: something that I have no rule for"]

    def reasons(self, question: Question) -> list[str]:
        return self._questioner.reasons(question)
