"""One lesson and its place in the log. Whatever the lesson does is on disk before it is returned."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kb.codec import decode, encode
from kb.concepts import Concept
from kb.domain import Domain
from kb.progress import Progress
from kb.scenes import Scene
from kb.setup import Setup
from kb.store.log import Dialogue
from kb.store.store import Store
from sessions.acts import Act, Proposed, Rejected, Told
from sessions.events import Asked, Event, Note, OnScreen, Prompt
from sessions.ledger import Claim, Ledger
from sessions.lesson import Agent, Lesson, Turn

_SENSES = 'Is this a correction, or a second sense? Say "correction" or "second sense".'
_REVIEW = 'Is that right? Say yes, no to carry on, or put it right ("three, not four").'


@dataclass(frozen=True)
class Classroom:
    """What every lesson of a session shares."""

    store: Store
    domain: Domain
    setup: Setup
    agent: Agent
    progress: Progress


class Course:
    def __init__(self, room: Classroom, ledger: Ledger, lesson: Lesson) -> None:
        self._room, self.ledger, self.lesson = room, ledger, lesson
        self.word = ledger.dialogue.word

    @staticmethod
    def unfinished(room: Classroom, word: str, sense: int | None) -> dict[str, Dialogue]:
        """The latest lesson in each world, by its flags. Answers about other things or rules must not be mixed in."""
        log = room.store.log
        return {
            log.entries(each.id, limit=1)[0].memo["lesson"]["world"]: each
            for each in reversed(log.unfinished(room.domain.name, word))
            if each.learner == room.agent.name and sense in (None, each.sense)
        }

    @staticmethod
    def begin(room: Classroom, word: str, sense: int | None, table: Scene) -> tuple["Course", list[Event]]:
        store, domain = room.store, room.domain
        known = store.words.find(word, domain.name, sense)
        usable = known if known and known.fits(domain) else None
        lesson = room.agent.lesson(store, word, usable, table, room.progress)
        turn = lesson.begin()
        if known:
            stale = "" if usable else " The domain's rules have changed since, so I start afresh."
            turn.events.insert(0, Note(f'I know "{known.label}": {known.summary}.{stale}'))
        sense = known.sense if known else sense or 1
        with store.database.transaction():
            dialogue = store.log.open(domain.name, word, sense, room.agent.name)
            course = Course(room, Ledger(store, domain, room.setup, dialogue, Ledger.first_claim(known, sense)), lesson)
            turn.memo = {"known": encode(usable), "table": encode(table), "world": room.setup.flags, "first": turn.memo}
            return course, course._record("", False, turn, list)

    @staticmethod
    def resume(room: Classroom, dialogue: Dialogue) -> "Course":
        entries = room.store.log.entries(dialogue.id)
        opening, *later = (entry.memo["lesson"] for entry in entries)
        with room.store.database.reading():
            known, table = decode(Concept | None, opening["known"]), decode(Scene, opening["table"])
        lesson = room.agent.lesson(room.store, dialogue.word, known, table, room.progress)
        lesson.restore([opening["first"], *(memo for memo in later if memo is not None)])
        ledger = Ledger(room.store, room.domain, room.setup, dialogue, Claim(**entries[-1].memo["claim"]))
        return Course(room, ledger, lesson)

    @property
    def answers(self) -> int:
        return self._room.store.log.answers(self.ledger.dialogue.id)

    @property
    def waiting(self) -> bool:
        """Whether there is still anything that the teacher might answer."""
        return bool(self.lesson.question or self.lesson.conclusion or self.ledger.claim.rival)

    def standing(self, more_answers: int = 0) -> list[Event]:
        """The scene on screen, and what the teacher is asked now."""
        events: list[Event] = [OnScreen(self.lesson.scene)]
        if self.lesson.question:
            return [*events, Asked(self.lesson.question, self.answers + more_answers + 1)]
        if self.ledger.claim.rival:
            return [*events, Prompt(_SENSES)]
        return [*events, Prompt(_REVIEW)] if self.lesson.conclusion else events

    def _record(self, said: str, is_answer: bool, turn: Turn, change: Callable[[], list[Event]]) -> list[Event]:
        with self.ledger.entry(said, is_answer, turn, self._room.agent.policy, self.lesson.question is None):
            turn.events += change()
            turn.events += self.ledger.keep(turn.taught) if turn.taught else []
            turn.events += self.standing(is_answer)
        return turn.events

    def take(self, act: Act, said: str, heard: list[Event]) -> list[Event]:
        was_over = self.lesson.question is None
        turn = self.lesson.take(act)

        def withdraw() -> list[Event]:
            if was_over and isinstance(act, Rejected | Proposed):
                self.ledger.withdraw()
            return []

        return self._record(said, isinstance(act, Told), replace(turn, events=heard + turn.events), withdraw)

    def settle(self, correction: bool, said: str) -> list[Event]:
        return self._record(said, False, Turn(None), lambda: self.ledger.settle(correction))
