"""The posterior over whole words, where only a sample stands for it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbot.learners.rules.agent import RuleAgent
from chatbot.learners.rules.whole_words.likelihood import chance_of_yes
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.prior import Prior
from chatbot.learners.rules.whole_words.queries import QueryScorer
from chatbot.learners.rules.whole_words.search import Search
from chatbot.learners.rules.whole_words.verdict import contrasts
from kb.core.arrays import drawn_evenly
from kb.core.errors import RuleError
from kb.core.progress import quietly
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.learning.evidence import Judgement
from tests.support import QUICK, rule


@pytest.fixture(scope="module")
def rotas(private_folders):
    return RuleAgent(open_domain(Setup("rota")), 0, settings=QUICK).prepare(quietly)


def search_in(batches, settings=QUICK):
    prior = Prior(batches.catalogue, batches.vocabulary.several_rules, settings.lists_elsewhere, settings)
    return Search(prior, Pool(batches, settings), settings, 0, quietly)


def weight_of_long_words(search):
    posterior = search.posterior
    return posterior.weights[[len(each.codes) > 2 for each in posterior.hypotheses]].sum()


@given(st.lists(st.floats(0.001, 100), min_size=1, max_size=200), st.integers(0, 99))
def test_a_sample_stands_for_the_whole_weight(weights, seed):
    weights = np.array(weights)
    drawn, stands_for = drawn_evenly(weights, 2000, np.random.default_rng(seed))
    assert weights[drawn] @ stands_for == pytest.approx(weights.sum(), rel=0.1)


def test_long_words_start_near_their_prior_and_gain_from_refusals(rotas):
    search, share = search_in(rotas), rotas.vocabulary.several_rules * QUICK.one_more_rule
    assert share / 2 < (before := weight_of_long_words(search)) < share * 1.5
    assert weight_of_long_words(search_in(rotas, replace(QUICK, longest_drawn=0))) < share / 20
    search.answers += [Judgement(scene, False, number) for number, scene in enumerate(search.pool.scenes[:12], 1)]
    search.changed()
    assert weight_of_long_words(search) > before


def test_no_clause_is_about_what_never_varies(rotas):
    catalogue = rotas.catalogue
    listed = catalogue.listed()
    likeliest = listed[np.argsort(-catalogue.priors(listed).alone)[:1500]]
    said = {catalogue.rule(int(code)) for code in likeliest}
    assert rule(rotas.vocabulary.domain, "nobody works more than 3 shifts") in said
    assert rule(rotas.vocabulary.domain, "everyone is senior") not in said


def test_a_yes_may_overlook_a_few_exceptions_but_not_many():
    none, few, many = chance_of_yes(np.array([0, 20, 300]), np.full(3, 600), QUICK)
    assert none > 0.99
    assert few > QUICK.teachers[0].slips > many


def test_a_domain_says_how_its_features_are_used(tmp_path):
    def rank(advice):
        (path := tmp_path / "advice.lp").write_text(advice)
        domain = open_domain(Setup(rules=(path,)))
        catalogue = RuleAgent(domain, 0, settings=QUICK).prepare(quietly).catalogue
        listed = catalogue.listed()
        likeliest = listed[np.argsort(-catalogue.priors(listed).alone)[:400]]
        return [catalogue.rule(int(code)) for code in likeliest].index(rule(domain, "some tower has at least 3 blocks"))

    assert rank("usage(height,atLeast,95).") < rank("usage(height,atLeast,20).")
    with pytest.raises(RuleError, match="has, lacks, exactly"):
        rank("usage(height,often,95).")


def test_it_asks_nothing_of_things_that_are_ruled_out(rule_agent, blocks):
    search, banned = search_in(rule_agent.prepare(quietly)), rule(blocks, "no tower has a blue base")
    search.prior.expect(banned, 10)
    scorer = QueryScorer(search, (), np.random.default_rng(0))
    assert scorer._is_moot(rule(blocks, "every tower that has a blue base has a red top"))
    assert not scorer._is_moot(rule(blocks, "every tower that has a green base has a red top"))


def test_the_near_misses_break_each_part_in_turn(rule_agent, blocks):
    search = search_in(rule_agent.prepare(quietly))
    whole = rule(blocks, "no tower has a blue base, and some tower has a green top")
    misses = [search.pool.columns[miss][0] for _, miss in contrasts(search, whole, 2)]
    assert [search.pool.holds(part)[misses].tolist() for part in whole.parts()] == [[False, True], [True, False]]
