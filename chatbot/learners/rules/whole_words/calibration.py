"""From the posterior's weight on its favourite to the chance that the favourite is what the teacher means.

The posterior is too sure. Its search misses rivals, and it allows too little for a meaning that no rule says, which
is likelier the longer a lesson runs. So the confidence that is shown is a logistic regression on the `signs`, as in
Platt (1999). `python -m benchmarks.calibration --fit` gives its weights. The posterior alone decides when to stop.
"""

import math
from typing import NamedTuple

import numpy as np

from chatbot.learners.rules.belief import MOST_SURE
from chatbot.learners.rules.whole_words.search import Search

_WEIGHTS = (-1.002, 1.03, -0.05, 2.698, 0.764, -0.209)
_USUAL_LENGTH = 15  # answers
_PARTS_CREDITED = 2  # few longer words are in the fit, and they may well have one more part that is seldom broken
_LEAST_SURE = 0.005


class Signs(NamedTuple):
    constant: float
    log_odds: float  # by the posterior
    extra_answers: float  # beyond the usual
    share_of_a_sentence: float
    further_parts: float  # of an "and", which account for a longer lesson
    unchecked_odds: float  # a right guess soon ends its lesson, and a near miss stays on show for many turns


def signs(search: Search, is_final: bool) -> Signs | None:
    """None for lists, and for rules that were stated, known or borrowed, which are outside the fit."""
    posterior, prior = search.posterior, search.prior
    if not (posterior and (codes := posterior.hypotheses[0].codes)):
        return None
    if not (said := prior.share_of_readings(codes)) and prior.is_own(np.array(codes)).all():
        return None
    weight = float(np.clip(posterior.confidence, _LEAST_SURE, MOST_SURE))
    log_odds, answers = math.log(weight / (1 - weight)), sum(answer.number > 0 for answer in search.answers)
    further = len(codes) - 1 if posterior.hypotheses[0].connective == "and" else 0
    return Signs(1, log_odds, max(answers - _USUAL_LENGTH, 0), said, further, 0 if is_final else max(log_odds, 0))


def confidence_of(search: Search, is_final: bool) -> float:
    """`is_final` if the agent has nothing more to ask."""
    if (found := signs(search, is_final)) is None:
        return min(search.posterior.confidence, MOST_SURE)
    found = found._replace(further_parts=min(found.further_parts, _PARTS_CREDITED))
    return min(1 / (1 + math.exp(-np.dot(_WEIGHTS, found))), MOST_SURE)
