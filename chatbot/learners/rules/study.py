"""What a lesson needs of a belief and of the questions that go with it."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from chatbot.learners.rules.belief.evidence import Answer, Subject
from kb.rules.concepts import Concept
from kb.rules.forms import Rule
from sessions.protocol.acts import Act, Borrowed, Described, Hinted, Proposed, Question, Rejected
from sessions.protocol.events import Event
from sessions.protocol.lesson import Taught

Statement = Borrowed | Described | Hinted | Proposed | Rejected


class Study(Protocol):
    """The belief is over whole words, or over the parts of a long "and"."""

    answers: list[Answer]
    asked: Counter[Subject]  # whether answered or not

    def start_from(self, known: Concept) -> None: ...

    def hear(self, answer: Answer) -> None: ...

    def withdraw(self, subject: Subject) -> None: ...

    def heed(self, statement: Statement) -> None: ...

    def acknowledgement(self, act: Act) -> list[Event]: ...

    def next(self, skipped_last: bool, must_check: bool, rng: np.random.Generator) -> Subject | None:
        """None if there is nothing left to ask."""

    def worded(self, subject: Subject) -> tuple[Question, list[Event]]:
        """With anything that goes before it."""

    def out_of_patience(self, asked: int) -> bool: ...

    def contradicted_by(self, answer: Answer, earlier: Sequence[Answer]) -> list[Answer]: ...

    def doubted(self, is_over: bool) -> list[Answer]: ...

    @property
    def favourite(self) -> Rule | None: ...

    def leading(self) -> list[Event]: ...

    def verdict(self, word: str, known: Concept | None, stopped: bool) -> tuple[Taught, list[Event]]: ...

    def adopted(self, rule: Rule) -> dict[str, str]: ...

    def understand(self, text: str, conclusion: Rule | None) -> Act | None: ...

    def makes_sense_of(self, text: str) -> bool: ...

    def stated(self, text: str) -> Rule | None:
        """The likeliest reading."""

    def rephrase(self, word: str, question: Question) -> list[Event]: ...

    def guesses(self) -> list[str]: ...

    def reasons(self, question: Question) -> list[str]: ...
