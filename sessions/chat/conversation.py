"""The state of a chat: the table, the lesson under way, and what can be undone."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from kb.core.errors import InputError, IrrlError
from kb.core.replies import Answer
from kb.core.scenes import Scene
from kb.core.text import as_word
from kb.domains.domain import Domain
from kb.domains.vetting import open_domain
from kb.rules.concepts import Concept
from kb.store.log import Dialogue, Erased
from kb.store.store import Store
from kb.store.words import Rows
from sessions.chat.active_lesson import ActiveLesson, Context, translated
from sessions.chat.defining import define
from sessions.chat.drafting import Draft
from sessions.chat.lesson_log import undo_last_line
from sessions.chat.sentences import as_description
from sessions.language.utterances import Listener, Utterance
from sessions.protocol.acts import SPOKEN, Act, Arranged, Borrowed, Exemplified, Graded, Rejected, Told
from sessions.protocol.events import (
    Asked,
    Choice,
    Ended,
    Event,
    Guess,
    Heard,
    Matched,
    Moved,
    Note,
    OnScreen,
    Prompt,
    Teaching,
)
from sessions.protocol.lesson import Alternatives
from sessions.team.agreeing import Negotiation

WHICH_WORD = "Which word shall I learn?"
_WHICH_CHANGE = "Say a change, /save the plan, or name another word."
MOST_BORROWED = 8
MOST_REFUSED = 1  # choices among the agent's own guesses, after which a lesson offers no more


@dataclass
class _Forgotten:
    word: str
    rows: Rows
    lessons: Erased
    under_way: Dialogue | None = None


@dataclass
class _Redefined:
    word: str
    before: Rows
    after: Rows


@dataclass
class _Refused:
    choice: Alternatives
    place: tuple[int, int]  # the dialogue, and the number of its entries


class Conversation:
    def __init__(self, context: Context, table: Scene, seed: int) -> None:
        self.context = context
        self.table: Scene = table
        self.active: ActiveLesson | None = None
        self.listener = Listener(context.domain, random.Random(seed))
        self.opening: list[Act] = []  # what the teacher has brought along for the next lesson
        self.remarks: list[Note] = []  # on how that was read
        self.is_graded = False  # whether every word of this chat is a matter of degree
        self.alone = False  # whether lessons start from nothing, whatever others have taught
        self.negotiation: Negotiation | None = None  # while it has a question, answers go to it
        self._opened = lru_cache(maxsize=4)(open_domain)
        self.ends_once_agreed = False
        self.last_checked: str | None = None
        self._past: list[Dialogue | _Forgotten | _Redefined] = []  # for undoing
        self.offers_choices = False  # whether the face can put one
        self.choice: Alternatives | None = None  # while there is one, it stands in place of the question
        self._refused: list[_Refused] = []  # in this lesson; they teach nothing, so the log has none
        self.draft: Draft | None = None  # the plan that /build made last
        self.editing: str | None = None  # the word whose rules are open

    @property
    def store(self) -> Store:
        return self.context.store

    @property
    def scene(self) -> Scene:
        return self.active.lesson.scene if self.active else self.table

    def standing(self) -> list[Event]:
        if self.negotiation and self.negotiation.question:
            return self.negotiation.standing()
        if self.active is None:
            return [OnScreen(self.table), Prompt(_WHICH_CHANGE if self.draft else WHICH_WORD)]
        return self._in_place_of_the_question([*self.active.lesson.leading(), *self.active.standing()])

    def _in_place_of_the_question(self, events: list[Event]) -> list[Event]:
        if not (choice := self.choice):
            return events
        if self.offers_choices:
            return [
                *(event for event in events if not isinstance(event, Asked | OnScreen)),
                Choice(choice.question, tuple(choice.options)),
            ]
        options = (Note(f"{number}. {option.text}") for number, option in enumerate(choice.options, 1))
        return [*events, *options, Prompt(f'{choice.question} Say its number, or "none".')]

    def _offering(self, events: list[Event]) -> list[Event]:
        """A clash must be settled in any face. Other choices only save questions."""
        is_wanted = self.active and (
            self.active.clash
            or (self.offers_choices and (len(self._refused) < MOST_REFUSED or self.active.lesson.has_just_read))
        )
        self.choice = self.active.alternatives() if self.active and is_wanted else None
        return self._in_place_of_the_question(events)

    def pick(self, number: int | None, said: str) -> list[Event]:
        """With no number, it is none of the options."""
        if not (choice := self.choice):
            raise InputError("There is nothing to choose from now.")
        if number is not None and not 1 <= number <= len(choice.picks):
            raise InputError(f'Pick a number from 1 to {len(choice.picks)}, or "none".')
        if act := choice.refusal if number is None else choice.picks[number - 1]:
            return self.perform(Utterance([act]), said)
        self.choice = None
        self._refused.append(_Refused(choice, self._place_in_the_log()))
        return self.standing()

    def _place_in_the_log(self) -> tuple[int, int]:
        dialogue = self.active.log.dialogue.id if self.active else 0
        return dialogue, len(self.store.log.entries(dialogue))

    def domain_for(self, concepts: Sequence[Concept]) -> Domain:
        """The chat's own, with any background rules that these words were taught with and it lacks."""
        domain, setup = self.context.domain, self.context.setup
        strangers = [
            each
            for each in concepts
            if not domain.fits(each) and self.store.words.find(each.word, each.domain, each.sense)
        ]
        taught = (file for each in strangers for file in self.store.words.origin(each).rules if file.exists())
        rules = tuple(dict.fromkeys([*(file.resolve() for file in setup.rules), *taught]))
        try:
            return self._opened(replace(setup, rules=rules)) if len(rules) > len(setup.rules) else domain
        except IrrlError:
            return domain

    def describe(self, text: str) -> None:
        """Keeps a sentence for the next lesson."""
        if isinstance(described := as_description(text), Note):
            self.remarks.append(described)
        else:
            self.opening.append(described)

    def teach(self, text: str, sense: int | None = None) -> Iterator[Event]:
        word, self.negotiation, self.choice, self._refused = as_word(text), None, None, []
        self.draft = None
        self.opening[:0] = [Graded()] if self.is_graded else []
        if not self.table.state:  # a blank rota is nothing to look at
            self.table = next((act.scenes[-1] for act in self.opening if isinstance(act, Exemplified)), self.table)
        unfinished = ActiveLesson.unfinished(self.context, word, sense)
        dialogue = unfinished.get(self.context.setup.flags)
        yield Teaching(word, self.store.log.answers(dialogue.id) if dialogue else 0)
        if dialogue:
            self.active = ActiveLesson.resume(self.context, dialogue)
            events = [Note(f'Carrying on with "{word}".'), *self.standing()]
            if news := list(filter(self.active.lesson.is_news, self.opening)):
                events[1:] = self.perform(Utterance(news), "(what you brought along)")
        else:
            opening, notes = translated(self.context, self.opening)
            self.active, events = ActiveLesson.begin(
                self.context, word, sense, self.table, [*self._borrowed(word), *opening]
            )
            events = self._offering([*notes, *events])
            dialogue = self.active.log.dialogue
            events[:0] = [
                Note(f"This is a new lesson. To resume your last, start with {flags}") for flags in unfinished
            ]
        self._past.append(dialogue)
        events[:0], self.opening, self.remarks = self.remarks, [], []
        yield from events

    def _borrowed(self, word: str) -> list[Act]:
        """The meanings of those who taught the word before, for someone who has none yet."""
        store, domain = self.store, self.context.domain
        users = store.teachers(word, domain.name)
        if self.alone or store.user in users or self.context.agent.name != "rules":
            return []
        theirs = {user: store.of(user).words.get(word, domain.name) for user in users[:MOST_BORROWED]}
        rules = {user: concept.rule for user, concept in theirs.items() if concept.rule and domain.fits(concept)}
        return [Borrowed(tuple(rules), tuple(rules.values()))] if rules else []

    def agree(self, word: str, names: Sequence[str], again: bool = False) -> list[Event]:
        context = self.context
        self.negotiation = Negotiation(context.store, context.domain, context.setup, word, names, context.progress)
        if again:
            self.negotiation.start_again()
        return self._after(self.negotiation.standing())

    def _after(self, events: list[Event]) -> list[Event]:
        """Once nothing is left to agree on, the chat goes on where it was."""
        if self.negotiation and self.negotiation.question:
            return events
        return [*events, *([Ended()] if self.ends_once_agreed else self.standing())]

    def vote(self, answer: Answer, said: str) -> list[Event]:
        assert self.negotiation
        return self._after(self.negotiation.answer(answer, said))

    def perform(self, reading: Utterance, said: str) -> list[Event]:
        """Every act of one line is stored, or none."""
        if self.active is None:
            scenes = [act.scene for act in reading.acts if isinstance(act, Arranged)]
            if len(scenes) < len(reading.acts):
                raise InputError("No lesson is under way. Name a word first.")
            self.table = scenes[-1]
            return [*reading.events, OnScreen(self.table)]
        acts, notes = translated(self.context, reading.acts)  # before the transaction, which would keep others waiting
        active, heard, self.negotiation = self.active, [*reading.events, *notes], None
        events: list[Event] = []
        with self.store.database.transaction():
            for act in _last_of_each_run(acts):
                events = [
                    event for event in events if not isinstance(event, Asked | Prompt | OnScreen | Guess | Matched)
                ]
                events += self._take(active, act, said, heard)
                said, heard = "", []
        return self._offering(self._moving_on(events))

    def _take(self, active: ActiveLesson, act: Act, said: str, heard: list[Event]) -> list[Event]:
        if isinstance(act, Told) and active.clash and act.answer != "no":
            raise InputError("Nothing can fit that as it is. Pick one by its number, or say no to carry on.")
        if not isinstance(act, Told) or active.lesson.question:
            if (
                isinstance(act, Arranged)
                and act.scene.fixed == self.table.fixed
                and any(isinstance(e, Moved) for e in heard)
            ):
                self.table = act.scene
            return active.take(act, said, heard)
        if act.answer == "no" and active.lesson.conclusion:
            return active.take(Rejected(active.lesson.conclusion), said, heard)
        if active.log.claim.rival:
            return [*heard, *active.standing()]
        active.lesson.conclusion = None
        return heard

    def _moving_on(self, events: list[Event]) -> list[Event]:
        if self.active is None or self.active.waiting:
            return events
        self.active = None
        advice = [Note("/build makes a plan by those rules.")] if self.context.domain.makes_sheets else []
        return [*(event for event in events if not isinstance(event, OnScreen)), *advice, *self.standing()]

    def forget(self, word: str) -> None:
        words, domain = self.store.words, self.context.domain.name
        forgotten = _Forgotten(word, words.rows(word, domain), self.store.erase(word, domain))
        self._past.append(forgotten)
        if self.active and self.active.word == word:
            forgotten.under_way, self.active, self.choice = self.active.log.dialogue, None, None

    def restart(self) -> list[Event]:
        """The old lesson stays in the log, where /undo finds it."""
        assert self.active
        word = self.active.word
        self.opening += self.active.examples
        self.active.abandon()
        self.active = None
        return list(self.teach(word))

    def redefine(self, word: str, text: str) -> Concept:
        words, context = self.store.words, self.context
        known, before = words.find(word, context.domain.name), words.rows(word, context.domain.name)
        domain = self.domain_for([known] if known else [])
        setup = context.setup if known is None or domain is context.domain else words.origin(known)
        concept = define(self.store, domain, setup, word, text, overwrite=True)
        self._past.append(_Redefined(word, before, words.rows(word, domain.name)))
        return concept

    def _bring_back(self, forgotten: _Forgotten) -> None:
        with self.store.database.transaction():
            self.store.words.revert(forgotten.word, self.context.domain.name, forgotten.rows, [])
            self.store.log.bring_back(forgotten.lessons)
        if forgotten.under_way:
            self.active = ActiveLesson.resume(self.context, forgotten.under_way)

    def undo(self) -> str | None:
        """What was taken back, or None if nothing is left."""
        if self.negotiation:
            return self.negotiation.take_back()
        self.choice = None
        while self._past:
            last = self._past[-1]
            if isinstance(last, _Forgotten):
                self._bring_back(last)
                self._past.pop()
                return f"/forget {last.word}"
            if isinstance(last, _Redefined):
                with self.store.database.transaction():
                    self.store.words.revert(last.word, self.context.domain.name, last.before, last.after)
                self._past.pop()
                return f"/edit {last.word}"
            if self._refused and self._refused[-1].place == self._place_in_the_log():
                self.choice = self._refused.pop().choice
                return "none of these"
            if (said := undo_last_line(self.store, last)) is not None:
                self.active = ActiveLesson.resume(self.context, last)
                self._offering([])
                return said
            if len(self._past) == 1:
                break
            self._past.pop()
        return None

    def change_last_answer(self, answer: Answer, said: str) -> list[Event]:
        """What was learned from the old answer is taken back with it."""
        assert self.active
        dialogue = self.active.log.dialogue
        with self.store.database.transaction():
            entries = self.store.log.entries(dialogue.id)
            line = max((at for at, entry in enumerate(entries) if entry.said), default=len(entries))
            if not any(entry.is_answer for entry in entries[line:]):
                raise InputError("The last thing that you said was no answer. To change an earlier one: /again NUMBER")
            was = undo_last_line(self.store, dialogue)
            self.active = ActiveLesson.resume(self.context, dialogue)
            heard = Heard(answer, f'I changed your last answer from "{was}" to "{SPOKEN[answer]}".')
            return self.perform(Utterance([Told(answer)], [heard]), said)

    def change_user(self, name: str) -> None:
        self.context = replace(self.context, store=Store(self.store.database, name))
        self.active, self.negotiation, self.choice, self.draft, self._past = None, None, None, None, []


def _last_of_each_run(acts: list[Act]) -> list[Act]:
    """Several moves in a row are one arrangement."""
    following = [*acts[1:], None]
    return [
        a for a, b in zip(acts, following, strict=True) if not (isinstance(a, Arranged) and isinstance(b, Arranged))
    ]
