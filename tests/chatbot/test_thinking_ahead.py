"""What is worked out before it is needed changes nothing."""

import multiprocessing
import time

import numpy as np
import pytest

from chatbot.api import KnowledgeBase
from chatbot.learners.rules.agent import RuleAgent
from chatbot.learners.rules.shipping import DOMAINS
from chatbot.learners.rules.whole_words import scene_orders
from kb.core.progress import quietly
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.rules.sample import Sample
from sessions.protocol.events import Asked
from tests.support import converse, only, teacher


@pytest.mark.full_search
@pytest.mark.parametrize("name", DOMAINS)
def test_the_shipped_sketches_are_up_to_date(name, monkeypatch):
    """If not, run: make sketches"""
    domain = open_domain(Setup(name))
    batches = RuleAgent(domain, 0).prepare(quietly)
    monkeypatch.setattr("kb.rules.sample.cached", lambda *_: pytest.fail("not shipped"))
    for seed, count in (batches.spans[0], batches.spans[-1]):
        shipped = Sample.sketched(domain.vocabulary, count, seed)
        fresh = Sample.of(domain.vocabulary, shipped.scenes)
        for source in batches.catalogue.sources:
            assert np.array_equal(source.measure(shipped.judge), source.measure(fresh.judge))


def test_a_seed_gives_one_dialogue_however_late_the_ordered_scenes_come(chat, store, sample, monkeypatch):
    def questions():
        session = chat()
        session.store.policies.reset("blocks", "asking")
        events = converse(
            session, session.start("wug"), teacher(sample, "every tower has a red top and has a blue base")
        )
        store.words.forget("wug", "blocks")
        return [each.question for each in only(Asked, events)]

    prompt, delays, maker = questions(), [], scene_orders.SceneMaker
    monkeypatch.setattr(scene_orders, "SceneMaker", lambda *given: delays.append(time.sleep(0.1)) or maker(*given))
    assert questions() == prompt
    assert delays


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_teach_after_its_parent_has():
    def teach():
        with KnowledgeBase() as kb:
            kb.teach("rare", lambda ask: True, means="every tower has exactly 4 blocks and a red top")

    teach()
    child = multiprocessing.get_context("fork").Process(target=teach, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0
