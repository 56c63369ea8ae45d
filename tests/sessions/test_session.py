import random

import pytest

from sessions.commands import COMMANDS, completions
from sessions.events import Asked, Failed, Heard, Learned, Moved, Note, Printed, Prompt, Teaching
from tests.support import concept, converse, only, teacher

LEARNERS = pytest.mark.parametrize("learner", ["rules", "sarsa"])


def notes(events):
    return " ".join(event.text for event in only(Note | Prompt, events))


def memory(store):
    policies = [sorted(map(str, store.policies.load("blocks", agent))) for agent in ("asking", "paper")]
    return (
        store.words.all(),
        [len(values) for values in policies],
        store.database.run("SELECT total(value) FROM q_values"),
    )


@LEARNERS
def test_a_lesson_resumes_at_the_same_question(chat, learner):
    session = chat(learner)
    list(session.start("Nice"))
    asked = [only(Asked, session.tell(answer)) for answer in ("no", "dontKnow", "no")][-1]
    resumed = list(chat(learner, seed=9).start(" nice "))
    assert resumed[0] == Teaching("nice", 3)
    assert only(Asked, resumed) == asked


@LEARNERS
def test_undo_takes_back_all_that_was_learned(chat, store, learner):
    session = chat(learner)
    history = [(only(Asked, session.start("nice")), memory(store))]
    for line in ("no", "/good", "that's it", "yes", "that's all of them"):
        history.append((only(Asked, session.say(line)) or None, memory(store)))
    assert store.words.find("nice")
    for asked, remembered in reversed(history[:-1]):
        assert only(Asked, session.say("/undo")) == asked
        assert memory(store)[:2] == remembered[:2]
        assert memory(store)[2][0] == pytest.approx(remembered[2][0])
    assert session.say("/undo") == [Failed("There is nothing to undo.")]


@LEARNERS
def test_nonsense_is_asked_again_and_stores_nothing(chat, learner):
    session = chat(learner)
    list(session.start("nice"))
    (heard,) = session.say("flibble")
    assert heard.answer is None
    assert "yes, no, don't know" in heard.text
    assert session.course.answers == 0
    assert only(Heard, session.say("Nah")) == [Heard("no", "I took that as: no.")]


@LEARNERS
def test_a_failed_write_leaves_the_question_standing(chat, store, learner):
    session = chat(learner)
    (asked,) = only(Asked, session.start("nice"))
    store.database.run("PRAGMA query_only = 1")
    assert "read-only" in session.tell("yes")[0].text
    store.database.run("PRAGMA query_only = 0")
    assert only(Asked, session.standing()) == [asked]
    assert only(Asked, session.tell("no"))[0].number == 2


@LEARNERS
def test_no_line_breaks_a_session(chat, learner):
    session, rng = chat(learner), random.Random(0)
    lines = [
        "yes",
        "no",
        "no",
        "idk",
        "that's it",
        "that's all",
        "a on b",
        "b on table",
        "c should be on a",
        "x" * 3000,
    ]
    lines += ["no, put red on blue", "it's about the tops", "two, not three", "correction", "second sense", "[/]", "/"]
    lines += [f"/{name} {argument}" for name in COMMANDS for argument in ("", "nice") if name != "user"]
    list(session.start("nice"))
    for _ in range(160):
        assert session.say(rng.choice(lines))


@pytest.mark.parametrize(("reply", "senses"), [("a correction", [1]), ("second sense", [2, 1])])
def test_a_word_used_differently(chat, store, pool, reply, senses):
    store.words.save(concept(pool.domain, "nice", "every tower has a red top"))
    session = chat()
    events = converse(session, session.start("nice"), teacher(pool, "there is exactly 1 tower"))
    assert "correction, or a second sense" in notes(events)
    session.say(reply)
    assert [each.sense for each in store.words.senses("nice")] == senses
    assert store.words.get("nice").text == "there is exactly 1 tower"


def test_a_known_word_is_checked_in_a_few_questions(chat, store, pool):
    store.words.save(concept(pool.domain, "nice", "every tower has a red top"))
    session = chat()
    events = converse(session, session.start("nice"), teacher(pool, "every tower has a red top"))
    assert 1 <= len(only(Asked, events)) <= 6
    assert "agrees" in notes(events)
    assert len(store.words.all()) == 1


def test_two_chats_on_one_word_lose_nothing(chat, store):
    first, second = chat("sarsa", seed=1), chat("sarsa", seed=2)
    list(first.start("nice"))
    list(second.start("nice"))
    first.tell("happyI")
    second.say("/table")
    second.tell("happyI")
    assert set(store.words.get("nice").instances) == {first.table, second.table}


def test_commands_on_a_known_word(chat, store, blocks, tmp_path):
    store.words.save(concept(blocks, "flat", "every block is on the table"))
    session = chat()
    assert 'not "flat"' in notes(session.say("/check flat"))
    assert "false that every block is on the table" in notes(session.say("/why"))
    assert only(Moved, session.say("build flat"))
    assert 'is "flat"' in notes(session.say("/check"))
    assert 'concept("flat")' in "".join(only(Printed, session.say("/export flat"))[0].lines)
    assert [type(session.say(f"/export > {tmp_path}/w.ttl")[0]) for _ in range(2)] == [Note, Failed]
    assert completions(session, "/build f") == ["/build flat"]
    session.say("/forget flat")
    assert "no words" in notes(session.say("/words"))
    session.say("/undo")
    assert "flat" in notes(session.say("/words"))
    assert "no words" in notes(session.say("/user other") + session.say("/words"))


def test_rejecting_and_correcting(chat, store, pool):
    session = chat()
    converse(session, session.start("tall"), teacher(pool, "some tower has at least 4 blocks"))
    assert only(Asked, session.say("no"))
    assert store.words.get("tall").rule is None
    session.say("/undo")
    events = converse(session, session.say("three, not four"), teacher(pool, "some tower has at least 3 blocks"))
    assert only(Learned, events)[0].text == store.words.get("tall").text == "some tower has at least 3 blocks"
