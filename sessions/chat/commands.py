"""The slash commands. This one table feeds /help, completion, the palette and the docs."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

from kb.core.errors import InputError
from kb.core.text import as_word, counted, fold, user_path
from kb.exports import FORMATS
from kb.rules.concepts import Concept
from kb.rules.wishes import trade_offs, wishes_in
from sessions.chat import using
from sessions.chat.active_lesson import ActiveLesson
from sessions.chat.conversation import Conversation
from sessions.chat.examples import as_counter_examples, read_examples
from sessions.chat.lesson_log import dependants_note
from sessions.chat.listing import listing, unfinished
from sessions.chat.rule_lists import correct_rule, drop_rules, harden_wishes, list_rules, soften_rules, start_editing
from sessions.chat.teamwork import agree, alone, compare, tree
from sessions.language.utterances import Utterance
from sessions.protocol.acts import Act, Arranged, Graded, Revisited, Rewarded
from sessions.protocol.events import Ended, Event, Note, Shown
from sessions.protocol.lesson import Lesson

MAX_LISTED = 50
MAX_SHOWN = 6


@dataclass(frozen=True)
class Command:
    name: str
    argument: str  # in [brackets] when it may be left out
    help: str
    run: Callable[[Conversation, str], list[Event]]
    needs_lesson: bool = False

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.argument}".strip()


def _concept(chat: Conversation, word: str) -> Concept:
    return chat.store.look_up(word, chat.context.domain.name)[1]


def _lesson(chat: Conversation) -> Lesson:
    if chat.active is None:
        raise InputError("No lesson is under way. Name a word first.")
    return chat.active.lesson


def _act(chat: Conversation, act: Act, said: str, *events: Event) -> list[Event]:
    return chat.perform(Utterance([act], list(events)), said)


def _undo(chat: Conversation, argument: str) -> list[Event]:
    if argument and not re.fullmatch("[1-9][0-9]{0,3}", argument):
        raise InputError("/undo takes a number of steps, such as /undo 3.")
    if chat.draft and not argument and (undone := chat.draft.undo()):
        return undone
    events: list[Event] = []
    while len(events) < int(argument or 1) and (said := chat.undo()) is not None:
        events.append(Note(f"Took back: {said}"))
    if not events:
        raise InputError("There is nothing to undo.")
    return [*events, *chat.standing()]


def _restart(chat: Conversation, _: str) -> list[Event]:
    _lesson(chat)
    return [Note("I am starting again. /undo takes you back."), *chat.restart()]


def _graded(chat: Conversation, _: str) -> list[Event]:
    if _lesson(chat).takes_wishes:
        raise InputError("A word of degree needs --learner rules.")
    return _act(chat, Graded(), "/graded")


def _again(chat: Conversation, argument: str) -> list[Event]:
    numbers = argument.replace(",", " ").replace(" and ", " ").split()
    if not all(re.fullmatch("[1-9][0-9]{0,3}", number) for number in numbers):
        raise InputError("/again takes the numbers of questions, such as /again 3 7.")
    return _act(chat, Revisited(tuple(map(int, numbers))), f"/again {argument}".strip())


def _examples(chat: Conversation, file: str, fit: bool = True) -> list[Event]:
    # A file that is dragged into a terminal arrives in quotes.
    examples = read_examples(chat.context.domain, user_path(file.strip().strip("'\"")))
    act, noun = (examples, "example") if fit else (as_counter_examples(examples), "counter-example")
    if chat.active:
        return _act(chat, act, f"/{noun}s {file}")
    chat.opening.append(act)
    return [Note(f"I keep {counted(len(examples.scenes), noun)} for the word that you name next."), *chat.standing()]


def _save(chat: Conversation, file: str) -> list[Event]:
    return using.draft(chat).save(user_path(file.strip().strip("'\"")))


def _words(chat: Conversation, _: str) -> list[Event]:
    concepts = chat.store.words.recent(chat.context.domain.name, MAX_LISTED + 1)
    lines = sorted(listing(chat.store, concept, chat.domain_for([concept])) for concept in concepts[:MAX_LISTED])
    lines += unfinished(chat.store, chat.context.domain.name)
    if len(concepts) > MAX_LISTED:
        lines.append("Those are the latest. `irrl-chat list` has them all.")
    return [Note(line) for line in lines] or [Note("I know no words yet.")]


def _show(chat: Conversation, word: str) -> list[Event]:
    concept = _concept(chat, word)
    shown = [Shown(f"Example {at}", scene) for at, scene in enumerate(concept.instances[:MAX_SHOWN], 1)]
    return [
        Note(f'"{concept.label}": {concept.summary}.'),
        *(list_rules(chat, word) if concept.is_a_list else []),
        *map(Note, [*trade_offs(wishes_in(concept.rule)), *concept.standing]),
        *shown,
    ]


def _forget(chat: Conversation, word: str) -> list[Event]:
    domain, teaching = chat.context.domain.name, chat.active
    word = (
        as_word(word) if chat.store.log.unfinished(domain, as_word(word)) else chat.store.words.get(word, domain).word
    )
    chat.forget(word)
    events = [Note(f'I have forgotten "{word}". /undo brings it back.')]
    ended = chat.standing() if teaching and not chat.active else []
    return [*events, *dependants_note(chat.store, word, domain), *ended]


def _user(chat: Conversation, name: str) -> list[Event]:
    if not name:
        return [Note(f"You are {chat.store.user}.")]
    chat.change_user(name)
    return [Note(f"Hello, {chat.store.user}. Your words are your own."), *chat.standing()]


def _profile(chat: Conversation, argument: str) -> list[Event]:
    context = chat.context
    if argument.casefold() not in ("", "reset"):
        raise InputError("/profile shows it, and /profile reset forgets it.")
    if argument:
        chat.store.policies.reset(context.domain.name, context.agent.policy)
        chat.active = chat.active and ActiveLesson.resume(context, chat.active.log.dialogue)
        return [Note("I have forgotten how you answer. Your words are as they were.")]
    return list(map(Note, context.agent.profile(chat.store)))


def _help(chat: Conversation, _: str) -> list[Event]:
    moves = ["After a no, name the place that is wrong, or click on it."]
    if chat.context.domain.talks_of_moves:
        physics = chat.listener.physics(chat.scene.fixed)
        moves = [f'Move things: "{physics.say(move)}".' for move in physics.choices(chat.scene.state).moves[:1]]
    talk = [
        "Answer: yes, no, don't know.",
        '"That\'s it": the scene on screen is an example. "That\'s all of them": stop here.',
        'Of two scenes, say first, second or the same. "The more red the better" makes a word a matter of degree.',
        *moves,
        *filter(None, [chat.context.domain.how_to_edit]),
        'Say what the word means, give a reason ("no, the top must be red"), or put me right ("three, not four").',
        'A new sentence replaces your last, unless it starts with "also". Or just ask: "what have you got so far?"',
        '"What do you mean?" puts a question another way. "Oops, I meant yes" changes your last answer.',
    ]
    return [*map(Note, talk), *(Note(f"{command.usage}: {command.help}") for command in COMMANDS.values())]


def _reward(amount: float, said: str) -> Callable[[Conversation, str], list[Event]]:
    return lambda chat, _: _act(chat, Rewarded(amount), said, Note("Noted."))


COMMANDS = {
    command.name: command
    for command in (
        Command("teach", "WORD", "start or resume a lesson", lambda chat, word: list(chat.teach(word))),
        Command("undo", "[STEPS]", "take back what you last said, and what I learned from it", _undo),
        Command("restart", "", "start this lesson again", _restart, True),
        Command("examples", "FILE", "learn from scenes that you already have", _examples),
        Command("counter-examples", "FILE", "and from scenes that do not fit", partial(_examples, fit=False)),
        Command("again", "[NUMBERS]", "ask again where your answers disagree, or these questions", _again, True),
        Command("rules", "[WORD]", "list a word's rules, or mine so far", list_rules),
        Command("drop", "NUMBERS", "drop these of my rules", drop_rules, True),
        Command("correct", "NUMBER RULE", "put one of my rules right", correct_rule, True),
        Command("soften", "NUMBERS", "make these of my rules wishes", soften_rules, True),
        Command("harden", "NUMBERS", "make these of my wishes rules", harden_wishes, True),
        Command("graded", "", "treat this word as a matter of degree, and compare scenes", _graded, True),
        Command("edit", "[WORD]", "edit a word's rules as text, or mine so far", start_editing),
        Command("guess", "", "show my leading guesses", lambda chat, _: _lesson(chat).guess(), True),
        Command(
            "sketch",
            "",
            "show a scene that fits my guess, and one that does not",
            lambda chat, _: _lesson(chat).illustration(),
            True,
        ),
        Command("why", "[WORD]", "say why I ask this, or why the scene is or is not WORD", using.why),
        Command("good", "", "reward what I just did", _reward(1, "/good"), True),
        Command("bad", "", "discourage what I just did", _reward(-1, "/bad"), True),
        Command("table", "", "put the table back on screen", lambda s, _: _act(s, Arranged(s.table), "/table")),
        Command("words", "", "list the words that I know", _words),
        Command("show", "WORD", "show a word's meaning and examples", _show),
        Command("check", "[WORD]", "judge the scene on screen", using.check),
        Command(
            "build", "[WORD] [keep FILE]", "rearrange the table to fit a word, or make a rota or a plan", using.build
        ),
        Command(
            "mend", "", "make the plan fit again, with the fewest changes", lambda chat, _: using.draft(chat).mend()
        ),
        Command("save", "FILE", "write the plan as a sheet, or as .html to print", _save),
        Command(
            "compare", "WORD [with WORD]", "compare with others' meanings, or with a word such as fair@ann", compare
        ),
        Command("agree", "WORD [with NAMES]", "settle a shared meaning, which is then WORD@shared", agree),
        Command("tree", "", "show which of my words are broader and narrower", tree),
        Command("alone", "[off]", "start new lessons from nothing, whatever others have taught", alone),
        Command("forget", "WORD", "forget a word", _forget),
        Command("export", "[WORD] [FORMAT] [> FILE]", f"export as {', '.join(FORMATS)}", using.export),
        Command("profile", "[reset]", "say what I have learned of how you answer, or forget it", _profile),
        Command("user", "[NAME]", "say who is teaching", _user),
        Command("help", "", "list what you can say", _help),
        Command("quit", "", "leave; every answer is already saved", lambda *_: [Ended()]),
    )
}


def run(chat: Conversation, line: str) -> list[Event]:
    name, _, argument = line[1:].partition(" ")
    if (command := COMMANDS.get({"exit": "quit", "?": "help"}.get(fold(name), fold(name)))) is None:
        close = get_close_matches(fold(name), COMMANDS, 1)
        raise InputError(
            f"There is no command /{name[:40]}. " + (f"Did you mean /{close[0]}?" if close else "Try /help.")
        )
    if not argument and command.argument and not command.argument.startswith("["):
        raise InputError(f"That needs more: {command.usage}")
    return command.run(chat, argument)


def completions(chat: Conversation, typed: str) -> list[str]:
    """Whole lines that start with what has been typed."""
    name, space, start = typed.lower().partition(" ")
    if not typed.startswith("/"):
        answers = ("yes", "no", "don't know", "that's it", "that's all of them")
        return [answer for answer in answers if typed and chat.active and answer.startswith(typed.lower())]
    if not space:
        return [f"/{each}" for each in COMMANDS if each.startswith(name[1:])]
    command = COMMANDS.get(name[1:])
    if command is None or "WORD" not in command.argument:
        return []
    return [f"{name} {word}" for word in chat.store.words.names(chat.context.domain.name, start, 20)]
