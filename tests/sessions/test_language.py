import random

import pytest
from hypothesis import given, settings, strategies

from kb.core.errors import InputError
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from sessions.language.lexicon import FILLER, NEGATORS, NO, UNSURE, YES
from sessions.language.replies import read_answer
from sessions.language.utterances import Listener
from sessions.protocol.acts import SPOKEN, Arranged, Told
from tests.support import scene

REPLIES = {
    "yes": ["Yep!", " YES ", "y", "yse", "yesss", "corect", "sure, why yes", "you're not mistaken", "👍"],
    "no": ["nah", "Nope.", "nooo", "that ain't right", "wrnog", "I wouldn’t agree", "obviously not", "nope, too tall"],
    "dontKnow": ["No idea!", "don’t know", "dont knwo", "?", "honestly not sure", "hard to say", "mabye"],
    "happyI": ["thats it", "That's it!", "this is one"],
    "happyC": ["that's all of them", "thats all", "no more", "I'm done"],
    None: ["", "banana", "light", "the right tower looks rather red", "yes no", "no, it could be taller", "42"],
}


@pytest.mark.parametrize(("text", "answer"), [(text, answer) for answer, texts in REPLIES.items() for text in texts])
def test_replies(text, answer):
    assert read_answer(text) == answer


@settings(max_examples=300)
@given(
    strategies.text()
    | strategies.lists(strategies.sampled_from(sorted(YES | NO | UNSURE | FILLER | NEGATORS))).map(" ".join)
)
def test_any_reply_is_read_alike_however_it_is_spaced(text):
    assert read_answer(text) in (*SPOKEN, None)
    assert read_answer(f"\ufeff  {text} \r") == read_answer(text)


START = scene("a b cd", "rbgg")


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("a on b", "ba cd"),
        ("Put A on top of B.", "ba cd"),
        ("put b under a", "ba cd"),
        ("put a red block on the blue one", "ba cd"),
        ("move the green one to the table", "a b c d"),
        ("put d down", "a b c d"),
        ("put green d on a", "ad b c"),
        ("a on b, d on a", "bad c"),
        ("put a on b and then d on the floor", "ba c d"),
    ],
)
def test_moves(blocks, text, after):
    assert Listener(blocks, random.Random(0)).moves(text, START).acts[-1].scene.state == scene(after).state


def test_an_answer_and_a_move_in_one_line(blocks):
    acts = Listener(blocks, random.Random(0)).moves("no, put red on blue", START).acts
    assert acts == [Told("no"), Arranged(START.with_state(scene("ba cd").state))]


def test_an_unclear_move_asks_which(blocks):
    listener, start = Listener(blocks, random.Random(0)), scene("a b c", "rrb")
    with pytest.raises(InputError, match=r"Which red one: a or b\?"):
        listener.moves("put red on blue", start)
    assert listener.moves("B", start).acts[0].scene.state == scene("a cb").state


@pytest.mark.parametrize(
    ("text", "message"), [("put z on a", 'no "z"'), ("put a on a", "two different"), ("c on a", "under d")]
)
def test_bad_moves_say_why(blocks, text, message):
    with pytest.raises(InputError, match=message):
        Listener(blocks, random.Random(0)).moves(text, START)


@pytest.mark.parametrize("text", ["yes", "a bit", "not a clue", "it's a no", "red"])
def test_other_talk_is_no_move(blocks, text):
    assert Listener(blocks, random.Random(0)).moves(text, START) is None


def test_moves_in_another_domain():
    domain = open_domain(Setup("rota"))
    table = domain.table(random.Random(0))
    free = next(name for name in ("ann", "ben", "cem", "dee") if not any(f"({name},1," in f for f in table.state))
    (act,) = Listener(domain, random.Random(0)).moves(f"Put {free.title()} on Monday night", table).acts
    assert f"works({free},1,night)" in act.scene.state
