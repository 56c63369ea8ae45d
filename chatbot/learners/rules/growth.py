"""Meanings too many to list in advance, grown where the answers point."""

import numpy as np

from chatbot.learners.rules.bits import Floats, Ints, column
from chatbot.learners.rules.evidence import Evidence, RuleJudged, SceneJudged
from chatbot.learners.rules.grammar import QUANTIFIERS
from chatbot.learners.rules.recipes import AND, IF, OR, count_priors, recipes
from chatbot.learners.rules.space import Space, chance_of_joins

_PARTNERS = 500
_SLIP = 0.03  # what one answer against a candidate costs it, in this rough search


def grow_around(space: Space, row: int) -> None:
    """The rules one edit away from a favourite. These are what it must be tested against before it is trusted."""
    form, kind, a, b, _ = recipe = space.recipes[row]
    partners = np.arange(min(_PARTNERS, space.clauses))
    if form in (AND, OR):
        joins = np.concatenate([recipes(form, 0, a, partners), recipes(form, 0, b, partners)])
    else:
        joins = np.concatenate([recipes(AND, 0, row, partners), recipes(OR, 0, row, partners)])
    if form >= 0:
        counts = _edits(recipe, np.argsort(-space.grammar.kinds[kind].together, kind="stable")[:400])
        space.grow(counts, count_priors(space.grammar, counts))
    space.grow(joins, chance_of_joins(joins, space.priors))


def _edits(recipe: Ints, tests: Ints) -> Ints:
    edits = []
    for place in range(2, min(5, 3 + int(np.count_nonzero(recipe[2:])))):
        edited = np.tile(recipe, (len(tests), 1))
        edited[:, place] = tests
        edits.append(edited)
    requantified = np.tile(recipe, (len(QUANTIFIERS), 1))
    requantified[:, 0] = np.arange(len(QUANTIFIERS))
    rows = np.concatenate([*edits, requantified])
    return np.asarray(rows[(rows[:, 0] != IF) | (rows[:, 2:4] > 0).all(axis=1)])


def grow_joins(space: Space, evidence: list[Evidence]) -> None:
    """Pairs of clauses that together fit the answers, though neither does alone."""
    clauses = min(4000, space.clauses)
    scenes = [each for each in evidence if isinstance(each, SceneJudged)][-63:]
    if not scenes or clauses < 2:
        return
    bits, priors = space.bits[:clauses], space.priors[:clauses]
    says = sum(column(bits, each.at).astype(np.int64) << at for at, each in enumerate(scenes))
    said = sum(each.yes << at for at, each in enumerate(scenes))
    rules = [(each.yes, each.on_rows(space, slice(clauses))) for each in evidence if isinstance(each, RuleJudged)]
    # A clause of an "and" holds in every example, and obeys no rule that the whole breaks. For "or" it is the reverse.
    against_and = np.bitwise_count(said & ~says) + sum(chance == 1 for yes, chance in rules if not yes)
    against_or = np.bitwise_count(says & ~said) + sum(chance == 0 for yes, chance in rules if yes)
    for form, against in ((AND, against_and), (OR, against_or)):
        fit: Floats = priors * _SLIP**against
        best = np.argsort(-fit, kind="stable")[:250]
        left, right = (best[side] for side in np.triu_indices(len(best), 1))
        masks = np.asarray(says)
        wrong = (masks[left] & masks[right] & ~said) if form == AND else (said & ~(masks[left] | masks[right]))
        chosen = np.argsort(-fit[left] * fit[right] * _SLIP ** np.bitwise_count(wrong), kind="stable")[:500]
        joins = recipes(form, 0, left[chosen], right[chosen])
        space.grow(joins, chance_of_joins(joins, space.priors))
