"""The commands that concern other people's words."""

import re

from kb.core.errors import InputError
from kb.core.text import fold
from sessions.chat.conversation import Conversation
from sessions.protocol.events import Event, Note
from sessions.team.comparing import compared, pairs_named, related


def _split(chat: Conversation, argument: str) -> tuple[str, str | None]:
    """At "with", or between two words that have no spaces; but a word may hold either."""
    if chat.store.words.senses(fold(argument)):
        return argument, None
    found = re.fullmatch(r"(.+) (?:with|and|to|vs\.?) (.+)", argument, re.IGNORECASE) or re.fullmatch(
        r"(\S+) (\S+)", argument
    )
    return (found[1], found[2]) if found else (argument, None)


def compare(chat: Conversation, argument: str) -> list[Event]:
    context = chat.context
    pairs = pairs_named(chat.store, *_split(chat, argument), context.domain.name)
    return [event for pair in pairs for event in compared(context.domain, *pair, progress=context.progress)]


def agree(chat: Conversation, argument: str) -> list[Event]:
    word, _, names = (argument, "", "") if chat.store.words.senses(fold(argument)) else argument.partition(" with ")
    return chat.agree(word, [name for name in re.split(",| and ", names) if name.strip()])


def tree(chat: Conversation, _: str) -> list[Event]:
    context = chat.context
    concepts = chat.store.words.all(context.domain.name)
    return [related(chat.domain_for(concepts), concepts, progress=context.progress)]


def alone(chat: Conversation, argument: str) -> list[Event]:
    if fold(argument) not in ("", "on", "off"):
        raise InputError("Say /alone, or /alone off.")
    chat.alone = fold(argument) != "off"
    return [Note(f"New lessons start from {'nothing' if chat.alone else 'what others mean by the word'}.")]
