"""What a session tells its face. Faces only draw these."""

from dataclasses import dataclass

from kb.core.scenes import Scene
from kb.rules.forms import GroundTerm
from sessions.protocol.acts import Answer, Question


@dataclass(frozen=True)
class Teaching:
    word: str
    answers: int  # already stored for this lesson


@dataclass(frozen=True)
class Asked:
    question: Question
    number: int


@dataclass(frozen=True)
class Said:
    """What a scripted teacher said, for those watching."""

    text: str


@dataclass(frozen=True)
class Heard:
    """How a line was read. With no answer, it was not understood."""

    answer: Answer | None
    text: str = ""  # empty after a bare answer, which needs no comment


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Printed:
    """Lines whose layout matters."""

    lines: tuple[str, ...]


@dataclass(frozen=True)
class Failed:
    text: str


@dataclass(frozen=True)
class Prompt:
    """An invitation that needs no reply."""

    text: str


@dataclass(frozen=True)
class OnScreen:
    """The scene that moves and "that's it" now refer to."""

    scene: Scene


@dataclass(frozen=True)
class Shown:
    """A scene just to look at."""

    caption: str
    scene: Scene


@dataclass(frozen=True)
class Moved:
    move: GroundTerm
    text: str
    scene: Scene


@dataclass(frozen=True)
class Guess:
    text: str
    confidence: float


@dataclass(frozen=True)
class Learned:
    word: str
    text: str
    confidence: float


@dataclass(frozen=True)
class Ended:
    """The person asked to leave."""


Event = (
    Teaching
    | Asked
    | Said
    | Heard
    | Note
    | Printed
    | Failed
    | Prompt
    | OnScreen
    | Shown
    | Moved
    | Guess
    | Learned
    | Ended
)
