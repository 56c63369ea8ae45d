import numpy as np
import pytest

from chatbot.learners.rules.agent import RuleAgent
from kb.core.progress import quietly
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain


@pytest.mark.parametrize("name", ["blocks", "rota", "seating"])
def test_bulk_evaluation_agrees_with_each_rule(name):
    supply = RuleAgent(open_domain(Setup(name)), 0).prepare(quietly)
    catalogue = supply.catalogue
    judge, rng = supply.first.judge, np.random.default_rng(0)
    for source in (source for source in catalogue.sources if len(source.listed)):
        listed = rng.choice(source.listed, 150)
        edited = rng.permutation(source.edits(int(listed[0])))[:50]
        clauses = np.unique(np.concatenate([listed, edited, source.loosened(int(listed[1]))]))
        for clause, truth in zip(clauses, source.truth(source.measure(judge), clauses), strict=True):
            meaning = source.rule(int(clause))
            assert (truth == meaning.holds(judge)).all(), meaning.english()
