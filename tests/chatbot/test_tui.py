import asyncio
import threading
import time

import pytest
from textual import events

from chatbot.learners.rl.learner import LearnerSettings
from chatbot.simulation.runner import Simulation, simulate
from chatbot.ui.tui.chat import ChatApp
from chatbot.ui.tui.watch import WatchApp
from kb.domains.setup import Setup
from kb.rules.concepts import Concept
from tests.support import concept, scene, teacher


async def settled(pilot):
    await pilot.pause()
    while getattr(pilot.app, "busy", False):
        await pilot.app.workers.wait_for_complete()
        await pilot.pause()


async def send(pilot, line):
    pilot.app.composer.fill(line)
    await pilot.press("enter")
    await settled(pilot)


def said(app):
    return "\n".join(str(line.content) for line in app.dialogue.children)


def drive(app, script, size=(80, 24)):
    async def run():
        async with app.run_test(size=size) as pilot:
            await settled(pilot)
            await script(pilot)

    asyncio.run(run())
    assert not app.return_code


def test_a_whole_lesson(chat, store, sample):
    app, user = ChatApp(chat()), teacher(sample, "some tower has at least 3 blocks")

    async def script(pilot):
        await pilot.press(*"[/] tall", "enter")
        await settled(pilot)
        while question := app.session.active.lesson.question:
            assert question.text in said(app)
            assert app.view.scene == app.session.scene
            await send(pilot, user(question))
        assert "some tower has at least 3 blocks" in str(app.guess.content)
        await send(pilot, "yes")
        await pilot.press("f2")
        await pilot.pause()
        await pilot.pause()
        assert "[/] tall" in str(app.screen.query("#details > Static").first().content)

    drive(app, script)
    assert store.words.get("[/] tall").text == "some tower has at least 3 blocks"


def test_a_lesson_with_the_papers_agent_by_mouse_and_keys(chat, store):
    session = chat("sarsa")
    session.table = session.table.with_state(scene("a b c d").state)
    app = ChatApp(session, "pairs")

    async def script(pilot):
        for column in (1, 11):
            await pilot.click(app.view, offset=(column, 0))
        await settled(pilot)
        assert app.view.scene.state == scene("ba c d").state
        await pilot.press("tab", "right", "enter", "right", "enter")
        await settled(pilot)
        await send(pilot, "that's all of them")

    drive(app, script, size=(120, 30))
    assert [each.state for each in store.words.get("pairs").instances] == [scene("ba dc").state]


def test_paste_history_completion_and_palette(chat):
    app = ChatApp(chat("sarsa"))

    async def script(pilot):
        app.composer.post_message(events.Paste("nice\r\nno\r\nnah\r\nno id"))
        await pilot.pause()
        await settled(pilot)
        assert (app.session.active.answers, app.composer.value) == (2, "no id")
        await pilot.press("up")
        assert app.composer.value == "nah"
        app.composer.clear()
        await pilot.press(*"/und")
        await app.workers.wait_for_complete()
        await pilot.press("tab", "enter")
        await settled(pilot)
        assert "Took back: nah" in said(app)
        assert {"/undo", "/teach", "/export"} <= {command.title for command in app.get_system_commands(app.screen)}

    drive(app, script)


def test_long_work_neither_freezes_nor_outlasts_escape(chat, monkeypatch):
    app, started = ChatApp(chat("sarsa")), threading.Event()

    def endless(store, word, known, table, progress):
        while True:
            started.set()
            progress("Thinking", 0.5)
            time.sleep(0.01)

    async def script(pilot):
        monkeypatch.setattr(app.session.context.agent, "lesson", endless)
        await pilot.press("x", "enter")
        await asyncio.to_thread(started.wait)
        await pilot.press("y", "escape")
        await settled(pilot)
        assert app.composer.value == "y"
        assert "Stopped." in said(app)

    drive(app, script)


def test_watching_a_simulation(blocks):
    plan = Simulation("low", Setup(), LearnerSettings(), episodes=5)
    app = WatchApp(blocks, lambda progress, watch: simulate(plan, None, progress, watch))

    async def script(pilot):
        while not app.dialogue.children:
            await pilot.pause()
        await pilot.press("s")
        await app.workers.wait_for_complete()

    drive(app, script)
    assert len(app.report.trials[0]) == 5


def test_snapshot_of_a_lesson(snap_compare, chat, store, sample, rule_agent, monkeypatch):
    # Processors round floats differently. That can change the best question and the percentage, so neither is pictured.
    monkeypatch.setattr(rule_agent, "strategy", "random")
    store.words.save(concept(sample.domain, "tall", "some tower has at least 3 blocks"))
    user = teacher(sample, "every tower has a red top")

    async def script(pilot):
        pilot.app.composer.cursor_blink = False
        await settled(pilot)
        for _ in range(4):
            await send(pilot, user(pilot.app.session.active.lesson.question))
        await send(pilot, "every stack is capped with red")
        assert "every tower has a red top" in str(pilot.app.guess.content)
        pilot.app.guess.visible = False

    assert snap_compare(ChatApp(chat(seed=1), "capped"), run_before=script, terminal_size=(80, 24))


@pytest.mark.parametrize(
    ("setup", "size", "theme"),
    [
        (Setup(blocks=50, colours=("black", "yellow", "blue")), (60, 20), "textual-dark"),
        (Setup(blocks=6, colours=("black", "yellow", "white")), (80, 24), "textual-light"),
        (Setup("rota"), (80, 24), "textual-dark"),
    ],
    ids=["small", "light", "rota"],
)
def test_snapshot_of_a_start(snap_compare, chat, store, setup, size, theme):
    store.words.merge([Concept("blocks", "[b]漂亮", instances=(scene("ab"),))] * (theme == "textual-light"))

    async def script(pilot):
        pilot.app.theme, pilot.app.composer.cursor_blink = theme, False
        await settled(pilot)

    assert snap_compare(ChatApp(chat("sarsa", setup=setup), "nice"), run_before=script, terminal_size=size)


def test_typing_at_the_scene_is_not_lost_and_undo_brings_the_guess_back(chat):
    app = ChatApp(chat(), "nice")

    async def script(pilot):
        first = str(app.guess.content)
        await pilot.press("tab", *"nope", "enter")
        await settled(pilot)
        assert "I took that as: no." in said(app)
        assert str(app.guess.content) != first
        await send(pilot, "/undo")
        assert str(app.guess.content) == first

    drive(app, script)
