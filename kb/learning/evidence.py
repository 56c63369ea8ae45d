"""What a teacher has said in one lesson, and what may be asked of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from kb.core.arrays import Floats
from kb.core.records import Record
from kb.core.replies import Side
from kb.core.scenes import Scene
from kb.core.terms import Term
from kb.language.reading import Purpose, Reading
from kb.rules.concepts import Concept
from kb.rules.rule import Rule


class Pair(Record, frozen=True):
    first: Scene
    second: Scene


Subject = Scene | Rule  # is this scene one? must every one obey this rule?
Place = tuple[Term, ...]  # where someone points, such as (person(ada), day(3))

LONGEST_QUESTION = 140  # characters, past which people lose the thread
_EXAMPLE_STRENGTH = 0.7  # 1 would take an example for a random member; people choose less evenly
_EXAMPLES_THAT_NARROW = 5  # more examples are too alike to go on favouring narrow rules
_RAREST = 0.002  # no rate below this can be measured, so none counts for more


@dataclass(frozen=True)
class Judgement:
    """A yes or a no."""

    subject: Subject
    yes: bool
    number: int = 0  # as the question was numbered; 0 if there was none
    chosen: bool = False  # the teacher picked the scene, as an example
    origin: str = ""  # how to refer to it, if it has no number
    where: tuple[Place, ...] = ()  # the fault that a no points at

    @property
    def is_a_mark(self) -> bool:
        """Whether it was made before the lesson, and not to show what is meant."""
        return not (self.number or self.chosen)


@dataclass(frozen=True)
class Preference:
    """Which of a pair is more so."""

    pair: Pair
    side: Side
    number: int


Asked_co = TypeVar("Asked_co", covariant=True)


class Query(NamedTuple, Generic[Asked_co]):
    subject: Asked_co
    gain: float  # what its answer is expected to tell


@dataclass
class Evidence:
    answers: list[Judgement] = field(default_factory=list)
    asked: Counter[Subject] = field(default_factory=Counter)  # whether answered or not
    sentences: list[tuple[Reading, Purpose]] = field(default_factory=list)
    earlier: Concept | None = None  # what the word meant before
    borrowed: list[Rule] = field(default_factory=list)  # what it means to others
    asserted: list[Rule] = field(default_factory=list)  # the rules that the teacher has put in, and taken out
    dropped: list[Rule] = field(default_factory=list)
    rejections: list[int] = field(default_factory=list)  # for each result turned down, the answers until then
    is_closed: bool = False  # the teacher has stated rules, and said that there are no more
    own_slips: Callable[[Subject], float] = lambda subject: 0  # how often they have slipped on questions like it

    @property
    def has_answers(self) -> bool:
        """To questions, or as marks on scenes of both kinds. Examples do not count."""
        return any(answer.number for answer in self.answers) or self.has_marks

    @property
    def earlier_rules(self) -> Sequence[Rule]:
        return self.earlier.parts if self.earlier and self.earlier.rule else []

    @property
    def has_marks(self) -> bool:
        return len({answer.yes for answer in self.answers if answer.is_a_mark}) == 2

    def on_scenes(self, yes: bool) -> list[tuple[Scene, Judgement]]:
        answers = standing(self.answers)
        return [(each.subject, each) for each in answers if each.yes == yes and isinstance(each.subject, Scene)]

    @property
    def examples(self) -> list[Scene]:
        """Those that the teacher picked."""
        return [scene for scene, answer in self.on_scenes(True) if answer.chosen]


def standing(answers: Sequence[Judgement]) -> list[Judgement]:
    """The last answer on each subject."""
    return list({answer.subject: answer for answer in answers}.values())


def narrowness(answers: Sequence[Judgement], rates: Floats) -> Floats:
    """The logarithm of the examples' likelihood, by the share of scenes that a meaning holds in.

    This is the size principle (Tenenbaum, 1999): under a broad meaning, the teacher had more to choose from.
    """
    examples = len({answer.subject for answer in answers if answer.chosen})
    telling = _EXAMPLE_STRENGTH * examples / (1 + max(examples - 1, 0) / _EXAMPLES_THAT_NARROW)
    return np.asarray(-telling * np.log(np.maximum(rates, _RAREST)))
