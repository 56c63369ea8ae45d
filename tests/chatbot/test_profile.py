"""Learning how to ask one person."""

from collections import Counter

from chatbot.learners.rules.profile import RULE, SCENE, SMALL_SCENE, Reliability, kind_of_turn, user_atoms
from sessions.protocol.events import Asked, Note
from tests.support import converse, only, teacher

USER = user_atoms("tester")


def profile(session):
    return " ".join(event.text for event in only(Note, session.say("/profile")))


def kinds(events, domain):
    return [kind_of_turn(each.question.rule or each.question.scene, domain) for each in only(Asked, events)]


def test_one_slip_is_forgiven_and_old_ones_fade():
    reliability = Reliability(USER, [])
    stored = list(reliability.count(Counter({RULE: 10, SCENE: 10}), Counter({RULE: 4, SCENE: 1})))
    rates = Reliability(USER, stored).slip_rates
    assert rates[SCENE] == 0 < rates[RULE]
    list(reliability.count(Counter({RULE: 300}), Counter()))
    assert reliability.slip_rates[RULE] == 0


def test_every_kind_gets_its_turn_with_someone_who_skips(chat, blocks):
    session = chat()
    events = [*session.start("wug"), *(event for _ in range(6) for event in session.tell("dontKnow"))]
    assert set(kinds(events, blocks)) == {SMALL_SCENE, SCENE, RULE}


def test_someone_who_errs_on_rules_is_shown_scenes_until_the_profile_is_reset(chat, store, sample, blocks):
    def kinds_asked():
        session = chat()
        asked = kinds(converse(session, session.start("wug"), teacher(sample, "every tower has a red top")), blocks)
        store.words.forget("wug", "blocks")
        return asked

    assert "I know nothing yet" in profile(chat())
    assert RULE in kinds_asked()
    tallies = Reliability(USER, []).count(Counter({RULE: 40, SCENE: 40}), Counter({RULE: 14}))
    store.policies.save("blocks", "asking", list(tallies))
    assert "than with questions about rules" in profile(chat())
    assert RULE not in kinds_asked()
    chat().say("/profile reset")
    assert RULE in kinds_asked()


def test_a_wrong_answer_is_counted_once_the_meaning_is_known(chat, store, sample):
    session, user, count = chat(), teacher(sample, "some tower has at least 3 blocks"), iter(range(1, 99))
    converse(
        session, session.start("wug"), lambda q: {"yes": "no", "no": "yes"}[user(q)] if next(count) == 3 else user(q)
    )
    assert sum(Reliability(USER, store.policies.load("blocks", "asking")).slips.values()) == 1


def test_undo_does_not_bring_back_a_profile_that_was_reset(chat, store):
    session = chat()
    list(session.start("wug"))
    for _ in range(8):
        session.tell("dontKnow")
    assert store.policies.load("blocks", "asking")
    session.say("/profile reset")
    session.say("/undo 2")
    assert not store.policies.load("blocks", "asking")
