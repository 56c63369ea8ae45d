"""What a teacher can do, and what they can be asked."""

from dataclasses import dataclass
from typing import Literal

from kb.core.scenes import Scene
from kb.rules.forms import GroundTerm, Rule

Answer = Literal["yes", "no", "dontKnow", "happyI", "happyC"]
Reply = Literal[Answer, "noAction"]

SPOKEN: dict[Answer, str] = {
    "yes": "yes",
    "no": "no",
    "dontKnow": "don't know",
    "happyI": "that's it",
    "happyC": "that's all of them",
}


@dataclass(frozen=True)
class Question:
    kind: Literal["instance", "applies", "akinTo"]
    text: str
    scene: Scene | None = None  # for `instance`: is this one?
    rule: Rule | None = None  # otherwise: must every one obey this?
    scope: Literal["word", "instance"] = "word"  # the paper's agent asks about the one instance that is wanted now
    topic: GroundTerm | None = None  # as the paper writes it, such as applies(lower)


@dataclass(frozen=True)
class Told:
    answer: Answer


@dataclass(frozen=True)
class Arranged:
    """The teacher changed the scene on screen."""

    scene: Scene


@dataclass(frozen=True)
class Wished:
    """The teacher said that something should hold, as in "a should be on b"."""

    fluents: tuple[GroundTerm, ...]


@dataclass(frozen=True)
class Rewarded:
    amount: float


@dataclass(frozen=True)
class Hinted:
    words: tuple[str, ...]
    relevant: bool  # False for "colour doesn't matter"


@dataclass(frozen=True)
class Proposed:
    """The teacher gave a whole rule, or put the agent's right."""

    rule: Rule
    instead_of: Rule | None = None


@dataclass(frozen=True)
class Rejected:
    rule: Rule


Act = Told | Arranged | Wished | Rewarded | Hinted | Proposed | Rejected
