import random
import zlib

import numpy as np
import pytest

from chatbot.learners.rules.agent import RuleAgent
from chatbot.learners.rules.whole_words.verdict import called_for
from chatbot.simulation.lessons import RuleTrials, teach
from chatbot.wiring import open_session
from kb.domains.setup import Setup
from sessions.protocol.events import Asked, Learned, Note, Shown
from sessions.teachers.meanings import experience_of, rule_meaning
from tests.support import QUICK, concept, converse, only, rule, teacher


def notes(events):
    return " ".join(event.text for event in only(Note, events))


@pytest.mark.parametrize(
    "meaning",
    [
        "every tower has a green base",
        "exactly 1 tower has at least 3 blocks and a blue top",
        "more blocks are green than red",
        "b is on a",
        "there are at most 2 towers, and some tower has red directly on blue",
    ],
)
def test_it_learns_from_short_questions(chat, store, sample, meaning):
    session, user = chat(), teacher(sample, meaning)
    events = converse(session, session.start("wug"), user)
    questions, learned = [event.question for event in only(Asked, events)], store.words.get("wug")
    assert user.grade(learned.meaning) >= 0.98
    assert learned.confidence >= 0.8
    assert len(set(questions)) == len(questions) <= 30
    assert all(len(question.text) <= 140 for question in questions)
    truth = rule_meaning(sample.domain, rule(sample.domain, meaning))
    assert all(truth(learned.instances))
    assert truth([shown.scene for shown in only(Shown, events)]) == [True, False, True, False]


def test_it_survives_a_wrong_answer_and_names_it(chat, sample):
    session, user, count = chat(), teacher(sample, "some tower has at least 3 blocks"), iter(range(1, 99))
    events = converse(
        session, session.start("wug"), lambda q: {"yes": "no", "no": "yes"}[user(q)] if next(count) == 3 else user(q)
    )
    assert only(Learned, events)[0].text == "some tower has at least 3 blocks"
    assert "I ask again, to be sure of answer 3 " in notes(events)


def test_dont_know_changes_no_weight(chat):
    session = chat()
    first = only(Asked, session.start("wug"))[0].question
    before = session.say("/guess")
    assert only(Asked, session.tell("dontKnow"))[0].question != first
    assert session.say("/guess") == before
    assert "A yes would point to" in notes(session.say("/why"))


def test_it_admits_when_nothing_fits(chat, store):
    def whim(question):
        return "yes" if question.scene and zlib.crc32(str(sorted(question.scene.facts)).encode()) % 2 else "no"

    session = chat()
    (learned,) = only(Learned, converse(session, session.start("wug"), whim))
    assert learned.confidence < 0.5
    assert "no rule" in learned.text
    assert store.words.get("wug").rule is None
    assert store.words.get("wug").instances


@pytest.mark.parametrize(("hint", "expected"), [("It's about the tops", True), ("tops don't matter", False)])
def test_hints(chat, hint, expected):
    session = chat()
    list(session.start("wug"))
    session.say(hint)
    guesses = [note.text for note in session.say("/guess") if "%: " in note.text]
    assert ["top" in text for text in guesses[:3]] == [expected] * 3


def test_known_words_make_a_join_cheap_and_keep_their_meaning(chat, store, sample):
    tall, tidy = "some tower has at least 3 blocks", "every tower has a red top"
    user = teacher(sample, f"{tall}, and {tidy}")
    _, alone = teach(chat(), "first", user)
    store.words.forget("first", "blocks")
    store.words.merge([concept(sample.domain, "tall", tall), concept(sample.domain, "tidy", tidy)])
    session = chat()
    both, questions = teach(session, "both", user)
    assert questions <= alone / 2
    assert both.text in ('it is "tall", and it is "tidy"', 'it is "tidy", and it is "tall"')
    assert '"both": built on "tall", and unchanged' in notes(session.say("/forget tall"))
    assert user.grade(store.words.get("both").meaning) == 1


def test_someone_who_cannot_answer_abstract_questions_is_shown_scenes(chat, store, sample):
    shares = []
    for seed in range(3):
        session = chat(seed=seed)
        events = converse(session, session.start("wug"), teacher(sample, "every tower has a red top", unsure=1))
        shares.append(np.mean([asked.question.kind == "applies" for asked in only(Asked, events)]))
        store.words.forget("wug", "blocks")
    assert shares[0] > 0.1 > shares[-1]


def test_given_scenes_are_the_only_ones_shown(store, blocks, sample):
    given = random.Random(0).sample(sample.scenes, 150)
    session = open_session(store, blocks, Setup(), RuleAgent(blocks, 0, given, settings=QUICK), 0, given)
    events = converse(session, session.start("wug"), teacher(sample, "some block is red"))
    shown = {getattr(getattr(event, "question", event), "scene", None) for event in events} - {None}
    assert len(shown) > 4
    assert shown <= set(given)


def test_a_persons_own_example_is_evidence(chat, store):
    session = chat()
    list(session.start("wug"))
    session.say("/table")
    session.say("that's it")
    session.say("that's all of them")
    assert store.words.get("wug").instances == (session.table,)
    assert store.words.get("wug").rule is None


def test_words_that_are_lists_of_arrangements():
    results = list(RuleTrials(Setup(blocks=4), "complex-towers").lessons(1, 0))
    assert [result.reward for result in results] == [1]
    assert results[0].steps <= 4 * 10


def test_all_of_them_at_once_keeps_the_scene_and_no_wild_guess(chat, store):
    session = chat()
    list(session.start("nice"))
    shown = session.scene
    session.say("that's all of them")
    assert (store.words.get("nice").rule, store.words.get("nice").instances) == (None, (shown,))


def test_a_condition_that_explains_no_answer_is_left_out(chat, sample, blocks):
    session, meant = chat(), "every tower has at least 2 blocks and a red top"
    converse(session, session.start("wug"), teacher(sample, meant))
    search = session.active.lesson._belief._search
    assert called_for(search, rule(blocks, f"{meant}, and at most 13 blocks are red")).english() == meant
    assert called_for(search, rule(blocks, meant)).english() == meant


def test_a_small_rota_learns_a_window_of_days(chat):
    session = chat(setup=Setup("rota"))
    meant = "nobody works more than 3 shifts in their busiest 5 days running"
    session.describe("nobody works more than 3 shifts in any 5 days")
    assert teach(session, "rested", teacher(experience_of(session.context.domain), meant))[0].text == meant


def test_a_long_lesson_ends_less_sure_and_says_how_to_settle_it(chat, sample):
    session, user = chat(), teacher(sample, "some tower has at least 3 blocks")
    events = converse(session, session.start("wug"), user)
    search, (short,) = session.active.lesson._belief._search, only(Learned, events)
    assert 0.9 <= short.confidence < search.posterior.confidence
    assert "/teach wug" not in notes(events)
    search.answers.extend(search.answers * 3)
    _, ending = session.active.lesson._belief.verdict("wug", stopped=False)
    assert only(Learned, ending)[0].confidence < 0.9
    assert "/teach wug" in notes(ending)
