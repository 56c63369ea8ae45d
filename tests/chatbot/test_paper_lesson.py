import pytest

from kb.domains.setup import Setup
from kb.rules.concepts import Concept
from sessions.protocol.events import Asked, Failed, Learned, Moved, Note
from tests.support import all_states, converse, only, scene


def wanting(session, state):
    def answer(question):
        if session.scene.state == state:
            return "happyC"
        about = (question.topic or "").removeprefix("applies(")[:-1]
        return "dontKnow" if about in ("lower", "higher") else "yes" if about in state else "no"

    return answer


@pytest.mark.parametrize("at", range(0, 73, 3))
def test_it_finds_any_arrangement_without_a_pointless_question(chat, store, at):
    session, states = chat("sarsa", seed=at), all_states("abcd")
    events = converse(session, session.start("nice"), wanting(session, states[at]))
    questions = [event.question for event in only(Asked, events)]
    assert [each.state for each in store.words.get("nice").instances] == [states[at]]
    assert len(set(questions)) == len(questions) <= 22
    possible = states
    for fluent in [q.topic[8:-1] for q in questions[:-1] if q.topic and q.topic.startswith("applies(on")]:
        assert {fluent in state for state in possible} == {True, False}
        possible = [state for state in possible if (fluent in state) == (fluent in states[at])]


@pytest.mark.parametrize("tall", [scene("dcba"), scene("abcdef")])
def test_it_asks_about_a_known_word_and_rebuilds_it(chat, store, tall):
    store.words.save(Concept("blocks", "tall", instances=(tall,)))
    session = chat("sarsa")
    assert only(Asked, session.start("proud"))[0].question.text == 'Is it like "tall"?'
    assert only(Asked, session.tell("yes"))[0].question.scene.state == tall.state


def test_goals_that_cannot_hold_together_are_explained(chat):
    session = chat("sarsa")
    list(session.start("nice"))
    session.say("a should be on b")
    assert "on(a,b)" in session.scene.state
    (failed,) = session.say("b should be on a")
    assert isinstance(failed, Failed)
    assert '"Should a be on b?" and "Should b be on a?"' in failed.text


def test_all_of_them_after_an_example_adds_no_other(chat, store):
    session = chat("sarsa")
    list(session.start("nice"))
    assert not only(Moved, session.say("that's it"))
    assert only(Learned, session.say("that's all of them"))
    assert store.words.get("nice").instances == (session.table,)


@pytest.mark.parametrize(("command", "sign"), [("/good", 1), ("/bad", -1)])
def test_direct_reward_reaches_the_last_action(chat, store, command, sign):
    session = chat("q")
    (asked,) = only(Asked, session.start("nice"))
    session.say(command)
    session.tell("no")
    (value,) = [each.value for each in store.policies.load("blocks", "paper") if asked.question.topic in each.action]
    assert value == pytest.approx(0.1 + 0.5 * (sign + 0.5 * 0.1 - 0.1))


@pytest.mark.parametrize("name", ["rota", "seating"])
def test_it_works_in_other_domains(chat, store, name):
    session = chat("sarsa", setup=Setup(name))
    (asked,) = only(Asked, session.start("good"))
    session.tell("yes")
    session.tell("happyC")
    assert asked.question.topic[8:-1] in store.words.get("good", name).instances[0].state


def test_it_says_when_the_rules_forbid_the_way(chat, tmp_path):
    (rules := tmp_path / "rules.lp").write_text("forbidden(stack(a,b)).")
    session = chat("sarsa", setup=Setup(rules=(rules,)))
    session.table = session.table.with_state(scene("a b c d").state)
    list(session.start("nice"))
    assert "no legal moves" in only(Note, session.say("a should be on b"))[-1].text
