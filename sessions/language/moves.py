"""Reading a move, such as "move the red one to the table", in any domain."""

import re
from dataclasses import dataclass
from itertools import permutations, product

from kb.core.errors import InputError
from kb.core.scenes import Scene
from kb.core.terms import Term, arguments_of, natural_order, parts
from kb.core.text import fold, listed
from kb.world.physics import Physics

VERBS = {"put", "move", "stack", "place", "set", "drop", "give", "assign", "swap", "seat", "switch"}
_LINKS = {"on", "onto", "to", "the", "one", "block", "top", "of", "over", "above", "please", "now", "at", "with", "and"}
_LINKS |= {"a", "an", "in", "for", "back", "can", "could", "you", "be", "go", "goes", "should", "must"}
_LINKS |= {"instead", "just"}
_POLITE = {
    "please",
    "now",
    "just",
    "then",
    "and",
    "can",
    "could",
    "would",
    "you",
    "ok",
    "so",
    "instead",
    "let's",
    "i'd",
}
_POLITE |= {"don't", "dont", "do", "not", "never", "i", "we", "to", "want", "will", "first", "next", "also"}
_NEGATING = {"not", "never", "dont", "don't", "shouldn't", "mustn't", "isn't", "can't", "cannot"}
_REVERSING = {"under", "below", "beneath", "underneath"}


@dataclass(frozen=True)
class _Mention:
    text: str
    things: frozenset[Term]
    word: int  # where it starts


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;.!?:\"]+", fold(text).replace("’", "'")))


def is_command(text: str) -> bool:
    """In "every stack is red", the "stack" is no verb."""
    return next((word in VERBS for word in _words(text) if word not in _POLITE), False)


class MoveReader:
    def __init__(self, physics: Physics, scene: Scene) -> None:
        self._physics, self._scene, domain = physics, scene, physics.domain
        self._moves = {move: parts(move)[1] for move in physics.wordings}
        things = {thing for arguments in self._moves.values() for thing in arguments}
        self._names: dict[tuple[str, ...], set[Term]] = {}
        self._aliases: dict[tuple[str, ...], set[Term]] = {}
        for thing in things:
            self._names.setdefault(_words(domain.say(thing)), set()).add(thing)
        for thing, alias in arguments_of(domain.query(scene, "alias/2"), "alias"):
            self._aliases.setdefault(_words(domain.say(alias)), set()).add(thing)
        self._longest = max(map(len, [*self._names, *self._aliases]), default=1)
        self._wording = {
            word for move in sorted(self._moves)[:: len(self._moves) // 40 + 1] for word in _words(physics.say(move))
        }
        self._wording -= {word for name in self._names for word in name}

    def _mentions(self, words: tuple[str, ...]) -> tuple[list[_Mention], list[str]]:
        """The things named, in order, and the other words."""
        mentions: list[_Mention] = []
        others, at, alias_ended = [], 0, -1
        while at < len(words):
            phrases = [words[at : at + length] for length in range(self._longest, 0, -1)]
            phrase = next((p for p in phrases if p in self._names or p in self._aliases), None)
            article = words[at] == "a" and words[at + 1 : at + 2] in self._aliases and words[at + 1] != "down"
            if phrase is None or article:
                others.append(words[at])
                at += 1
                continue
            things = frozenset(self._names.get(phrase) or self._aliases[phrase])
            # "red b" and "down on the table" each name one thing.
            if (
                mentions
                and things & mentions[-1].things
                and alias_ended >= 0
                and (alias_ended == at or len(mentions[-1].things) == len(things) == 1)
            ):
                things &= mentions.pop().things
            mentions.append(_Mention(" ".join(phrase), things, at))
            at += len(phrase)
            alias_ended = -1 if phrase in self._names else at
        return mentions, others

    def read(self, text: str) -> Term | None:
        """None if the text is not about a move. One that is unclear raises an error that asks for more."""
        words = _words(text)
        mentions, others = self._mentions(words)
        commanded = is_command(text)
        strays = [word for word in others if word not in VERBS | _LINKS | _REVERSING | self._wording]
        if _NEGATING & set(others) and (commanded or (len(mentions) > 1 and {*strays} <= _NEGATING | {"is", "do"})):
            raise InputError("I can't act on what should not be. Say what should be, or answer the question.")
        if not commanded and (strays or not mentions or len(mentions) > 4 or "instead of" in fold(text)):
            return None
        mentions = mentions[::-1] if _REVERSING & set(others) else mentions
        fitting = [] if len(mentions) > 4 else self._fitting(mentions, others)
        if not fitting:
            if commanded or (len(mentions) > 1 and others):
                raise InputError(self._no_such_move(mentions, strays))
            return None
        legal = [move for move in fitting if move in self._physics.choices(self._scene.state).moves]
        if len(legal or fitting) == 1 or not legal:
            return (legal or fitting)[0]
        return self._ask_which(legal, mentions)

    def _fitting(self, mentions: list[_Mention], others: list[str]) -> list[Term]:
        """Moves that take these things in this order or, failing that, in any."""
        for orders in ([tuple(mentions)], permutations(mentions)):
            wanted = {choice for order in orders for choice in product(*(mention.things for mention in order))}
            if found := sorted(move for move, arguments in self._moves.items() if arguments in wanted):
                return [move for move in found if parts(move)[0] in others] or found
        return []

    def _no_such_move(self, mentions: list[_Mention], strays: list[str]) -> str:
        legal = self._physics.choices(self._scene.state).moves
        example = f' Try something like "{self._physics.say(legal[0])}".' if legal else ""
        if strays:
            return f'There is no "{strays[0][:40]}" here.{example}'
        if len(mentions) == 2 and mentions[0].things == mentions[1].things:
            return f'That needs two different things, and "{mentions[0].text}" names only one.'
        return f"That is not a move that I can make.{example}"

    def _ask_which(self, moves: list[Term], mentions: list[_Mention]) -> Term:
        say = self._physics.domain.say
        for place, mention in enumerate(mentions):
            things = {thing for move in moves for thing in self._moves[move][place : place + 1]} & mention.things
            if len(things) > 1:
                names = [say(thing) for thing in sorted(things, key=natural_order)]
                raise WhichOneError(f"Which {mention.text} one: {listed(names, 'or')}?", mention.word, names)
        raise InputError(f"Do you mean {listed([self._physics.say(move) for move in moves[:6]], 'or')}?")


class WhichOneError(InputError):
    """An unclear move, which one more name would settle."""

    def __init__(self, question: str, word: int, names: list[str]) -> None:
        super().__init__(question)
        self._word, self._names = word, names

    def settled(self, move: str, reply: str) -> str | None:
        """The move's text with the unclear word replaced, if the reply is one of the choices."""
        name = next((name for name in self._names if _words(name) == _words(reply)), None)
        words = _words(move)
        return name and " ".join([*words[: self._word], name, *words[self._word + 1 :]])
