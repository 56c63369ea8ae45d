"""A chat. It takes a line of text or an answer, and returns events for a face to draw."""

import contextlib
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from kb.errors import CancelledError, InputError, IrrlError, StoreError
from kb.scenes import Scene
from kb.store.log import Dialogue
from kb.store.store import Store
from kb.store.words import Rows
from kb.text import as_word, fold, tidy
from sessions import commands
from sessions.acts import SPOKEN, Act, Answer, Arranged, Rejected, Told
from sessions.course import Classroom, Course
from sessions.events import Asked, Event, Failed, Guess, Heard, Moved, Note, OnScreen, Prompt, Teaching
from sessions.language.replies import is_correction
from sessions.language.utterances import Listener, Reading
from sessions.ledger import undo_last_line

MAX_LINE = 2000
WELCOME = (
    "Name a word that you know when you see it, and I'll find out what you mean.",
    "Answer yes, no or don't know. Or make a move, and say \"that's it\".",
    "/undo takes anything back, and /help lists the rest.",
)
_CHOICES = 'Say yes, no, don\'t know, "that\'s it" or "that\'s all of them", or make a move. /help lists commands.'
_WHICH_WORD = "Which word shall I learn?"


@dataclass
class _Forgotten:
    word: str
    rows: Rows
    unfinished: list[Dialogue]
    under_way: Dialogue | None = None


class Session:
    def __init__(self, room: Classroom, table: Scene, seed: int) -> None:
        self.room = room
        self.table: Scene = table
        self.course: Course | None = None
        self.listener = Listener(room.domain, random.Random(seed))
        self.last_checked: str | None = None
        self._past: list[Dialogue | _Forgotten] = []  # lessons, and words forgotten, for undoing

    @property
    def store(self) -> Store:
        return self.room.store

    @property
    def scene(self) -> Scene:
        return self.course.lesson.scene if self.course else self.table

    def start(self, word: str | None = None, sense: int | None = None) -> Iterator[Event]:
        """The first event comes before any slow work."""
        first_run = not self.store.log.recent(1) and not self.store.words.names(limit=1)
        opening = self.teach(word, sense) if word is not None else iter(self.standing())
        if word is not None:
            yield next(opening)
        purpose = WELCOME[0] if word is None else "I'll ask questions, to find out what you mean by it."
        yield from map(Note, (purpose, *WELCOME[1:]) * first_run)
        yield from opening

    def say(self, text: str) -> list[Event]:
        return self._guarded(lambda: self._say(text))

    def tell(self, answer: Answer) -> list[Event]:
        return self._guarded(lambda: self.perform(Reading([Told(answer)]), SPOKEN[answer]))

    def _guarded(self, work: Callable[[], list[Event]]) -> list[Event]:
        """After a fault, the question stands."""
        try:
            return work()
        except IrrlError as error:
            if self.course and isinstance(error, StoreError | CancelledError):
                # The lesson may be ahead of the log, and the log is the truth.
                dialogue, self.course = self.course.ledger.dialogue, None
                with contextlib.suppress(IrrlError):
                    self.course = Course.resume(self.room, dialogue)
            return [Failed(str(error))]

    def standing(self) -> list[Event]:
        if self.course is None:
            return [OnScreen(self.table), Prompt(_WHICH_WORD)]
        return [*self.course.lesson.leading(), *self.course.standing()]

    def teach(self, text: str, sense: int | None = None) -> Iterator[Event]:
        word = as_word(text)
        unfinished = Course.unfinished(self.room, word, sense)
        dialogue = unfinished.get(self.room.setup.flags)
        yield Teaching(word, self.store.log.answers(dialogue.id) if dialogue else 0)
        if dialogue:
            self.course = Course.resume(self.room, dialogue)
            events = [Note(f'Carrying on with "{word}".'), *self.standing()]
        else:
            self.course, events = Course.begin(self.room, word, sense, self.table)
            events[:0] = [
                Note(f"This is a new lesson. To resume your last, start with {flags}") for flags in unfinished
            ]
        self._past.append(self.course.ledger.dialogue)
        yield from events

    def _say(self, text: str) -> list[Event]:
        if len(text) > MAX_LINE:
            raise InputError(f"That line is over the limit of {MAX_LINE} characters.")
        if (text := tidy(text)).startswith("/"):
            return commands.run(self, text)
        self.last_checked = None
        if not text:
            return [Heard(None, _CHOICES)] if self.course else [Prompt(_WHICH_WORD)]
        if (asked := re.fullmatch(r"(?:please )?(?:build|make) (.+)", fold(text))) and self._known(asked[1]):
            return commands.run(self, f"/build {self._known(asked[1])}")
        return self._in_lesson(self.course, text) if self.course else self._between_lessons(text)

    def _known(self, text: str) -> str | None:
        words = (text, re.sub(r"^(an?|something|it) ", "", text))
        return next((word for word in words if self.store.words.find(word, self.room.domain.name)), None)

    def _between_lessons(self, text: str) -> list[Event]:
        if len(text.split()) > 2 and (reading := self.listener.moves(text, self.table)):
            return self.perform(reading, text)
        if fold(text).strip(".!") in ("yes", "no", *SPOKEN.values()):
            raise InputError(f"Name a word first. To teach this very word, type /teach {text}")
        return list(self.teach(text))

    def _in_lesson(self, course: Course, text: str) -> list[Event]:
        if course.ledger.claim.rival and (correction := is_correction(text)) is not None:
            return self._moving_on(course.settle(correction, text))
        reading = self.listener.statement(text, course.lesson.understand)
        reading = reading or self.listener.moves(text, self.scene, course.lesson.takes_wishes)
        if reading := reading or self.listener.answer(text):
            return self.perform(reading, text)
        reviewing = "Say yes or no, put me right, or /teach another word."
        return [Heard(None, f"I didn't understand that. {_CHOICES if course.lesson.question else reviewing}")]

    def perform(self, reading: Reading, said: str) -> list[Event]:
        """Every act of one line is stored, or none."""
        if self.course is None:
            scenes = [act.scene for act in reading.acts if isinstance(act, Arranged)]
            if len(scenes) < len(reading.acts):
                raise InputError("No lesson is under way. Name a word first.")
            self.table = scenes[-1]
            return [*reading.events, OnScreen(self.table)]
        course, heard = self.course, reading.events
        events: list[Event] = []
        with self.store.database.transaction():
            for act in _last_of_each_run(reading.acts):
                events = [event for event in events if not isinstance(event, Asked | Prompt | OnScreen | Guess)]
                events += self._take(course, act, said, heard)
                said, heard = "", []
        return self._moving_on(events)

    def _take(self, course: Course, act: Act, said: str, heard: list[Event]) -> list[Event]:
        if not isinstance(act, Told) or course.lesson.question:
            if (
                isinstance(act, Arranged)
                and act.scene.fixed == self.table.fixed
                and any(isinstance(e, Moved) for e in heard)
            ):
                self.table = act.scene
            return course.take(act, said, heard)
        if act.answer == "no" and course.lesson.conclusion:
            return course.take(Rejected(course.lesson.conclusion), said, heard)
        if course.ledger.claim.rival:
            return [*heard, *course.standing()]
        course.lesson.conclusion = None
        return heard

    def _moving_on(self, events: list[Event]) -> list[Event]:
        if self.course is None or self.course.waiting:
            return events
        self.course = None
        return [*(event for event in events if not isinstance(event, OnScreen)), *self.standing()]

    def forget(self, word: str) -> None:
        words, domain = self.store.words, self.room.domain.name
        with self.store.database.transaction():
            forgotten = _Forgotten(word, words.rows(word, domain), self.store.log.unfinished(domain, word))
            words.forget(word, domain)
        self._past.append(forgotten)
        if self.course and self.course.word == word:
            forgotten.under_way, self.course = self.course.ledger.dialogue, None

    def _bring_back(self, forgotten: _Forgotten) -> None:
        with self.store.database.transaction():
            self.store.words.revert(forgotten.word, self.room.domain.name, forgotten.rows, [])
            for dialogue in forgotten.unfinished:
                self.store.log.set_finished(dialogue.id, False)
        if forgotten.under_way:
            self.course = Course.resume(self.room, forgotten.under_way)

    def undo(self) -> str | None:
        """What was taken back, or None if nothing is left."""
        while self._past:
            last = self._past[-1]
            if isinstance(last, _Forgotten):
                self._bring_back(last)
                self._past.pop()
                return f"/forget {last.word}"
            if (said := undo_last_line(self.store, last)) is not None:
                self.course = Course.resume(self.room, last)
                return said
            if len(self._past) == 1:
                break
            self._past.pop()
        return None

    def change_user(self, name: str) -> None:
        self.room = replace(self.room, store=Store(self.store.database, name))
        self.course, self._past = None, []


def _last_of_each_run(acts: list[Act]) -> list[Act]:
    """Several moves in a row are one arrangement."""
    following = [*acts[1:], None]
    return [
        a for a, b in zip(acts, following, strict=True) if not (isinstance(a, Arranged) and isinstance(b, Arranged))
    ]
