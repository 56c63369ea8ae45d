"""Lines that are no answers, new tries, choices, and building a scene in words."""

import json

import numpy as np
import pytest

from chatbot.api import IrrlError, KnowledgeBase
from kb.domains.setup import SHIPPED, Setup
from sessions.language import line_kinds
from sessions.language.picks import NONE, read_pick
from sessions.protocol.acts import Told
from sessions.protocol.events import Asked, Choice, Failed, Heard, Learned, Note, Option, Prompt, Shown, Teaching
from sessions.protocol.lesson import Alternatives
from tests.support import concept, only

CAPPED, FEW = "every tower has a red top", "there are at most 3 towers"
VAGUE = "there are two red things up top"


def notes(events):
    return " ".join(event.text for event in only(Note | Prompt | Heard | Failed, events))


def guess(session):
    return session.active.lesson.favourite.english()


@pytest.fixture
def session(chat):
    started = chat()
    list(started.start("wug"))
    return started


def logged(session):
    return [entry.said for entry in session.store.log.entries(session.active.log.dialogue.id)]


def test_the_shipped_model_is_what_the_examples_give():
    with np.load(line_kinds.CLASSIFIER.path) as shipped:
        assert abs(line_kinds.CLASSIFIER.trained(line_kinds.shipped_lines()).astype(int) - shipped["steps"]).max() <= 1


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("hi there", "Hello."),
        ("thanks a lot", "welcome"),
        ("what can you do?", "find out what you mean"),
        ("could you book me a table for two at the red lion", "didn't understand"),
        ("sorry, I don't follow your question", 'Would you call the scene on screen "wug"'),
        ("what have you got so far?", "something that I have no rule for"),
        ("what words do you know?", "wug"),
        ("show me one", "no guess to show"),
    ],
)
def test_a_line_that_teaches_nothing_changes_nothing(session, line, reply):
    assert reply in notes(session.say(line))
    assert logged(session) == [""]


@pytest.mark.parametrize(
    "line", ["hi, what can you do?", "hello", "what time is it in Paris", "thank you", "who made you?"]
)
def test_only_a_word_begins_a_lesson(chat, line):
    assert not only(Teaching, chat().say(line))


@pytest.mark.parametrize(
    ("lines", "word"),
    [
        (["nice"], "nice"),
        (["a fair rota"], "a fair rota"),
        (["I want to teach you snug"], "snug"),
        (["red on top of it", "wug"], "wug"),
        (["/teach hello"], "hello"),
    ],
)
def test_words_do(chat, lines, word):
    session = chat()
    assert only(Teaching, [session.say(line) for line in lines][-1])[0].word == word


@pytest.mark.parametrize("lead", ["", "no, ", "no, that's not what I said. ", "sorry, I meant "])
def test_a_new_try_replaces_the_old(chat, session, lead):
    session.say("there must be no more than three stacks")
    session.say(f"{lead}all the stacks are capped with red")
    assert (guess(session), session.active.answers) == (CAPPED, 0)
    list((resumed := chat()).start("wug"))
    assert guess(resumed) == CAPPED


@pytest.mark.parametrize("first", ["all the stacks are capped with red", CAPPED])
def test_also_adds_to_it(session, first):
    session.say(first)
    session.say("also there must be no more than three stacks")
    assert guess(session) == f"{CAPPED}, and {FEW}"


def test_a_reading_is_withdrawn_and_the_scene_is_not_judged(session):
    before = guess(session)
    session.say("all the stacks have a green base and a blue top")
    assert "dropped that reading" in notes(session.say("no, that's not what I said"))
    assert (guess(session), session.active.answers) == (before, 0)
    session.say("/undo")
    assert "green" in guess(session) != before


def test_requests_in_words(session, store):
    session.say("all the stacks are capped with red")
    assert len(only(Shown, session.say("show me one"))) == 2
    assert 'That is "wug"' in only(Shown, session.say("make me one"))[0].caption
    session.say("a green tower of two")
    assert f"It is false that {CAPPED}" in notes(session.say("why not?"))
    session.say("no")
    assert only(Asked, session.say("start again"))[0].number == 1
    assert logged(session) == [""]
    session.say("/undo")
    assert session.active.answers == 1


def test_a_rule_that_nothing_fits_is_not_stored(session, store):
    events = session.say(f"no block is red, and {FEW}, and {CAPPED}")
    assert f'Nothing can fit both "no block is red" and "{CAPPED}"' in notes(events)
    assert only(Failed, session.say("yes"))
    assert store.words.find("wug") is None
    assert only(Learned, session.say("the second"))[0].text == f"{FEW}, and {CAPPED}"


def test_define_refuses_it_too_but_not_a_rule_that_only_needs_many_blocks():
    with KnowledgeBase() as kb:
        with pytest.raises(IrrlError, match="Nothing can fit both"):
            kb.define("wug", f"{CAPPED}\nno block is red")
        assert kb.define("wug", "there are at least 4 towers\nevery tower has at least 4 blocks")


def test_a_needless_part_is_left_out(session):
    assert only(Learned, session.say(f"{CAPPED}, and some block is red"))[0].text == CAPPED


def test_a_wards_stated_rules_are_kept_though_an_old_rota_breaks_one(cli):
    sample = SHIPPED / "rota" / "sample"
    means = "Everyone works at least 2 shifts in a rota. Nobody works night shifts."
    flags = ["--domain", "rota", "--things", sample / "ward.toml", "--examples", sample / "old-1.csv"]
    out = cli(*flags, "--word", "fair", "--means", means, stdin="that's all of them\n").out
    assert "A slip in old-1.csv?" in out
    assert "at least 2 shifts in a rota, and nobody works night shifts" in cli("show", "fair").out
    assert "towers" not in cli("--json", "--word", "fair").out


def test_undo_takes_back_the_refusal_of_a_choice_and_no_more(session):
    session.offers_choices = True
    (choice,) = only(Choice, session.say(VAGUE))
    assert only(Asked, session.choose(None))
    session.tell("dontKnow")
    assert only(Asked, session.say("/undo"))
    assert only(Choice, session.say("/undo")) == [choice]
    assert VAGUE in notes(session.say("/undo"))


def test_undo_offers_again_a_choice_whose_refusal_taught_nothing(session):
    session.offers_choices = True
    session.tell("no")
    session.choice = Alternatives("Which?", [Option("this")], [Told("yes")], None)
    session.choose(None)
    assert only(Choice, session.say("/undo")) == [Choice("Which?", (Option("this"),))]
    assert session.active.answers == 1


def test_each_option_has_a_scene_that_fits_it(session, blocks):
    session.offers_choices = True
    (choice,) = only(Choice, events := session.say(VAGUE))
    assert not only(Asked, events)
    for option in choice.options:
        assert blocks.classify(concept(blocks, "wug", option.text), [option.scene]) == [True]
    assert "number" in notes(session.say("yes"))
    assert only(Asked, session.say("the last one"))
    assert (guess(session), session.active.answers) == (choice.options[-1].text, 0)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("2", 2),
        ("number one", 1),
        ("the third one", 3),
        ("I mean the last", 3),
        ("the blue one", 2),
        ("none of these", NONE),
        ("neither", NONE),
        ("top", 1),
        ("2 towers", None),
        ("red", None),
    ],
)
def test_picking_in_words(text, number):
    assert read_pick(text, ["some block is red", "some block is blue", "no block is red"]) == number


def test_only_a_client_that_asks_gets_choices_and_every_say_is_heard_once(cli):
    def run(*flags, lines):
        out = cli("--json", "--seed", "1", *flags, stdin="".join(f"{json.dumps(each)}\n" for each in lines)).out
        return list(map(json.loads, out.splitlines()))

    says = ["hello", VAGUE, "/guess", "/nonsense", "", "nope", "what have you got?"]
    events = run("--word", "a", lines=[{"say": each} for each in says])
    assert [(each["heard"], each["kind"]) for each in events if "heard" in each] == [
        (None, "greeting"),
        (None, "description"),
        (None, "command"),
        (None, "command"),
        (None, "other"),
        ("no", "answer"),
        (None, "question"),
    ]
    assert "choice" not in [each.get("ask") for each in events]
    events = run(
        "--word", "b", "--choices", lines=[{"say": VAGUE}, {"tell": 9}, {"tell": "none"}, {"say": VAGUE}, {"tell": 1}]
    )
    asks = [each for each in events if "ask" in each]
    assert [each["ask"] == "choice" for each in asks] == [False, True, False, True, False]
    assert asks[1]["options"][0].keys() == {"text", "scene"}
    assert sum("error" in each for each in events) == 1


def test_a_tables_bound_is_offered_as_a_choice(chat):
    session = chat(setup=Setup(table=SHIPPED / "table/sample/orders.csv"))
    session.offers_choices = True
    list(session.start("big"))
    (choice,) = only(Choice, session.say("a total of about 500"))
    assert all(option.text.startswith("total ") for option in choice.options[:2])


@pytest.mark.parametrize(
    ("lines", "towers"),
    [
        (["two red towers of three"], ["rrr", "rrr"]),
        (["build a tower of two blue blocks and a green block"], ["bb", "g"]),
        (["a red tower of two", "add a blue block on a", "paint b green"], ["rgb"]),
        (["a red tower of three", "remove b", "add two green blocks"], ["rr", "g", "g"]),
    ],
)
def test_a_scene_is_built_in_words(session, blocks, lines, towers):
    for line in lines:
        session.say(line)
    built = blocks.scene_to_json(session.scene)
    assert ["".join(built["colours"][block][0] for block in tower) for tower in built["towers"]] == towers
    session.say("this is not")
    assert session.active.answers == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [("paint a pink", "The colours are"), ("9 red towers of 9", "at most 50"), ("remove a", "at least one")],
)
def test_a_scene_that_cannot_be_built(session, line, cause):
    session.say("a red tower of one")
    assert cause in notes(session.say(line))
