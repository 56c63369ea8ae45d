"""Starting from scenes that the person already has."""

import json

import pytest

from chatbot.api import IrrlError, KnowledgeBase
from sessions.protocol.events import Asked, Failed, Note
from tests.support import only

CAPPED = [
    {
        "towers": [["a", "b"], ["c"], ["d", "e"]],
        "colours": {"a": "blue", "b": "red", "c": "red", "d": "green", "e": "red"},
    },
    {"towers": [["a", "b", "c"], ["d"]], "colours": {"a": "green", "b": "blue", "c": "red", "d": "red"}},
    {"towers": [["a"], ["b", "c"]], "colours": {"a": "red", "b": "green", "c": "red"}},
    {"towers": [["a", "b"]], "colours": {"a": "blue", "b": "red"}},
]


def is_capped(scene):
    return all(scene["colours"][tower[-1]] == "red" for tower in scene["towers"])


@pytest.fixture
def files(tmp_path):
    (tmp_path / "one.json").write_text(json.dumps(CAPPED[0]))
    (tmp_path / "more.jsonl").write_bytes(("\ufeff" + "\r\n\r\n".join(map(json.dumps, CAPPED[1:]))).encode())
    return tmp_path / "one.json", tmp_path / "more.jsonl"


def test_examples_save_questions_and_are_kept(files):
    def questions(examples):
        asked = []
        with KnowledgeBase() as kb:
            word = kb.teach(
                "wug", lambda ask: asked.append(ask) or (ask.scene and is_capped(ask.scene)), examples=examples
            )
        assert word.text == "every tower has a red top"
        return len(asked), word.instances

    (alone, _), (helped, kept) = questions(()), questions([files[0], *CAPPED[1:]])
    assert helped < alone
    assert all(example in kept for example in CAPPED)


def test_the_flag_repeats_and_a_resumed_lesson_takes_nothing_twice(cli, files):
    command = ("--json", "--word", "wug", "--seed", 0, "--examples", files[0], "--examples", files[1])
    first, again = cli(*command, stdin='{"tell": "no"}\n'), cli(*command)
    assert "1 example from one.json" in first.out
    assert "3 examples from more.jsonl" in first.out
    assert "examples from" not in again.out
    assert again.out.splitlines()[-1] == first.out.splitlines()[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "no scene"),
        (b"{", "not valid JSON"),
        (b"\xff\xfe", "UTF-8"),
        (b"[3]", "A scene is"),
    ],
)
def test_an_unreadable_file_is_named_and_nothing_is_lost(cli, chat, tmp_path, files, content, cause):
    bad = tmp_path / "bad.json"
    if content is not None:
        bad.write_bytes(content)
    result = cli("--json", "--word", "wug", "--examples", files[0], "--examples", bad)
    assert (result.code, result.out) == (1, "")
    session = chat()
    asked = only(Asked, session.start("wug"))
    (failed,) = only(Failed, session.say(f"/examples {bad}"))
    with KnowledgeBase() as kb, pytest.raises(IrrlError) as raised:
        kb.teach_from("wug", is_capped, examples=bad)
    assert all("bad.json" in message and cause in message for message in (result.err, failed.text, str(raised.value)))
    assert only(Asked, session.standing()) == asked


def test_examples_in_the_chat_can_come_first_and_be_undone(chat, files):
    session = chat()
    session.say(f"/examples '{files[0]}'")
    events = session.say("wug")
    assert Note("I have 1 example from one.json.") in events
    session.say(f"/examples {files[1]}")
    assert only(Asked, session.say("/undo")) == only(Asked, events)
