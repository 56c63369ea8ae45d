"""A word as a numbered list of rules, and changing one of them."""

from collections.abc import Sequence

from kb.core.errors import InputError
from kb.rules.forms import Rule, joined, numbered, parts_of
from sessions.chat.conversation import Conversation
from sessions.language.utterances import Reading
from sessions.protocol.acts import Proposed
from sessions.protocol.events import Event, Note


def _rules_so_far(chat: Conversation) -> list[Rule]:
    if chat.active is None:
        raise InputError("No lesson is under way. To change a word's rules, /teach it again.")
    if (rule := chat.active.lesson.favourite) is None:
        raise InputError("I have no rules yet.")
    return parts_of(rule, "and")


def list_rules(chat: Conversation, word: str) -> list[Event]:
    rules = chat.store.look_up(word, chat.context.domain.name)[1].parts if word else _rules_so_far(chat)
    return list(map(Note, numbered(rules)))


def _chosen(numbers: Sequence[str], rules: Sequence[Rule]) -> list[Rule]:
    by_number = {str(at): rule for at, rule in enumerate(rules, 1)}
    if not numbers or not by_number.keys() >= set(numbers):
        raise InputError(f"Give a number from 1 to {len(rules)}, as /rules shows them.")
    return [by_number[number] for number in numbers]


def _change(chat: Conversation, gone: Sequence[Rule], added: Sequence[Rule], said: str) -> list[Event]:
    rules = _rules_so_far(chat)
    if not (kept := [*(rule for rule in rules if rule not in gone), *added]):
        raise InputError("That would leave no rule. Say what the word means, or /forget it.")
    notes: list[Event] = [Note(f"Dropped: {rule.english()}.") for rule in gone]
    notes += [Note(f"Added: {rule.english()}.") for rule in added]
    events = chat.perform(Reading([Proposed(joined(kept, "and"), joined(rules, "and"))], notes), said)
    if chat.active and not set(added) <= set(_rules_so_far(chat)):
        events.insert(len(notes), Note("Another rule, which may be stricter, takes that in. /rules lists them."))
    return events


def drop_rules(chat: Conversation, argument: str) -> list[Event]:
    numbers = argument.replace(",", " ").replace(" and ", " ").split()
    return _change(chat, _chosen(numbers, _rules_so_far(chat)), [], f"/drop {argument}")


def correct_rule(chat: Conversation, argument: str) -> list[Event]:
    number, _, text = argument.partition(" ")
    gone = _chosen([number.strip(":.")], _rules_so_far(chat))
    if chat.active is None or (rule := chat.active.lesson.stated(text)) is None:
        raise InputError("I could not read a rule in that. Word it as /rules does.")
    return _change(chat, gone, parts_of(rule, "and"), f"/correct {argument}")
