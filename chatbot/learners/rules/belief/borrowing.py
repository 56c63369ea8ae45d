"""Other people's meanings of a word, as a change to the prior."""

from collections import Counter
from collections.abc import Sequence

from chatbot.learners.rules.belief.prior import Prior
from chatbot.learners.rules.belief.sentences import loosened
from chatbot.learners.rules.settings import Settings
from kb.rules.forms import Rule, parts_of


def borrow(prior: Prior, meanings: Sequence[Rule], settings: Settings) -> None:
    """The word may be one of them, one with a bound moved, or some of their clauses with others."""
    if not meanings:
        return
    theirs = {rule: count / len(meanings) for rule, count in Counter(meanings).items()}
    near = {rule: chance for rule, chance in loosened(theirs, settings).items() if rule not in theirs}
    wholes = {rule: settings.borrowed_nearly * chance / sum(near.values()) for rule, chance in near.items()}
    wholes |= {rule: settings.borrowed_odds * chance for rule, chance in theirs.items()}
    clauses = Counter(part for rule in meanings for part in parts_of(rule, "and"))
    parts = {part: settings.borrowed_as_part * count / clauses.total() for part, count in clauses.items()}
    prior.suggest([(rule, wholes.get(rule, 0), parts.get(rule, 0)) for rule in dict.fromkeys([*wholes, *parts])])
    prior.several = max(prior.several, settings.several_if_borrowed)
