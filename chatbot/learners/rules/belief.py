"""What a lesson needs of a belief. Two are over what must hold: whole words, and the factors of a long "and".

The third is over wishes. It is asked about pairs, and shares only what the asker needs.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

import numpy as np

from kb.core.scenes import Scene
from kb.language.reading import Purpose, Reading
from kb.learning.evidence import Asked_co, Evidence, Judgement, Query, Subject
from kb.rules.concepts import Concept
from kb.rules.forms import parts_of
from kb.rules.rule import Rule
from sessions.protocol.acts import Act, Borrowed, Hinted, Proposed, Question, Rejected
from sessions.protocol.events import Event
from sessions.protocol.lesson import Taught

Statement = Borrowed | Hinted | Proposed | Rejected
SURE = 0.9
MOST_SURE = 0.99  # no lesson proves a meaning
GUESSES = 5  # shown by /guess


class Inquirer(ABC, Generic[Asked_co]):
    """What the asker chooses among."""

    @abstractmethod
    def is_settled(self) -> bool:
        """Whether it is sure enough to stop."""

    def last_check(self, rng: np.random.Generator) -> Asked_co | None:
        """Once it is settled: anything that must still be tried."""
        return None

    def second_opinion(self) -> Asked_co | None:
        """A question whose answer may have been a slip."""
        return None

    @abstractmethod
    def queries(self, must_check: bool, rng: np.random.Generator) -> dict[str, Query[Asked_co]]:
        """The best of each kind that is worth asking. With `must_check`, there is a hint that no answer has tested."""

    def spot_check(self, must_check: bool, rng: np.random.Generator) -> Asked_co | None:
        """What to ask when no question is expected to tell anything."""
        return None

    @abstractmethod
    def random_subject(self, rng: np.random.Generator) -> Asked_co | None:
        """For the baseline."""

    @abstractmethod
    def out_of_patience(self, asked: int) -> bool: ...


class Belief(Inquirer[Subject]):
    """The lesson writes to `evidence` and calls `update`. The posterior is worked out when it is next needed."""

    evidence: Evidence
    has_whole_rivals = False  # whether its rivals are whole meanings, and not parts of one

    # Evidence in.

    @abstractmethod
    def update(self) -> None: ...

    @abstractmethod
    def start_from(self, known: Concept) -> list[Judgement]:
        """For a word that is taught again. Returns the old examples that count as answers."""

    @abstractmethod
    def take(self, statement: Statement) -> None: ...

    def restate(self, texts: Sequence[tuple[Sequence[Reading], Purpose]]) -> None:
        """These are all the teacher's texts that stand, in place of any before."""
        self.evidence.sentences = [(reading, purpose) for readings, purpose in texts for reading in readings]

    def retract(self, statement: Proposed) -> None:
        """A rule that the teacher stated is no longer to be expected."""
        gone = parts_of(statement.rule, "and")
        self.evidence.asserted = [rule for rule in self.evidence.asserted if rule not in gone]

    def think_ahead(self, subject: Subject) -> None:
        """The person is about to read a question on this."""

    def close(self) -> None:
        """The teacher says that there is nothing more to the meaning."""

    def understand(self, text: str, conclusion: Rule | None) -> Act | None:
        """A whole rule, a correction or a hint, if the text is one."""
        return None

    # What is said of it.

    @property
    @abstractmethod
    def favourite(self) -> Rule | None: ...

    @abstractmethod
    def leading(self) -> list[Event]: ...

    @abstractmethod
    def guesses(self) -> list[str]: ...

    @abstractmethod
    def worded(self, subject: Subject, name: str) -> tuple[Question, list[Event]]:
        """With anything that goes before it. `name` is the word, in quotes."""

    @abstractmethod
    def reasons(self, subject: Subject) -> list[str]:
        """For asking about it."""

    @abstractmethod
    def contrast(self, rule: Rule) -> tuple[Scene | None, Scene | None]:
        """A scene that keeps a rule, and one that breaks it."""

    def unconfirmed(self) -> list[Rule]:
        """Stated parts that the favourite lacks, though no answer goes against them."""
        return []

    def rivals(self) -> list[tuple[Rule, float]]:
        """The likeliest rules of which only one is right, each with its chance."""
        return []

    def telling_scene(self, rule: Rule, others: Sequence[Rule]) -> Scene | None:
        """One that keeps a rule, and as few as may be of the others."""
        return self.contrast(rule)[0]

    def likeliest(self, reading: Reading) -> Rule | None:
        """What to show that a sentence was read as."""
        return reading.rule

    @abstractmethod
    def contradicted_by(self, answer: Judgement, earlier: Sequence[Judgement]) -> list[Judgement]:
        """The answers that no meaning can agree with along with this one."""

    @abstractmethod
    def doubted(self, is_over: bool) -> Sequence[Judgement]:
        """The answers that the favourite goes against."""

    @abstractmethod
    def verdict(self, word: str, stopped: bool) -> tuple[Taught, list[Event]]:
        """`stopped` is true when the teacher ended the lesson."""
