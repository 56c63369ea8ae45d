"""How one person answers: the kinds of turn, and how often their answers of each kind have proved wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from kb.core.terms import Term, quoted
from kb.learning.evidence import Pair, Subject
from kb.rules.forms import Known
from kb.rules.rule import Rule
from kb.store.policies import QValue
from kb.world.theory import Theory

SMALL_SCENE, SCENE, RULE, WORD, PAIR = "glance", "instance", "applies", "akinTo", "prefer"
CHOICE, SENTENCE, EXAMPLE = "choice", "sentence", "example"  # which are offered beside a question
KINDS = frozenset({SMALL_SCENE, SCENE, RULE, WORD, PAIR, CHOICE, SENTENCE, EXAMPLE})
AT_A_GLANCE = 4  # things, which people take in without counting (Kaufman and others, 1949)

_NAMES = {SMALL_SCENE: "small scenes", SCENE: "large scenes", RULE: "questions about rules", WORD: "your other words"}
_OFFERS = {CHOICE: "offer you a choice of rules", SENTENCE: "ask for a sentence", EXAMPLE: "ask for an example"}
OFFERING = frozenset({"offering"})  # the state in which an offer is weighed
EFFORT_OF_AN_OFFER = 0.3  # below this worth, it is not made
_TALLIES, _ANSWERS, _SLIPS = "reliability", frozenset({"answers"}), frozenset({"slips"})
_FORGIVEN = 1  # slip of each kind, which anybody makes
_AS_IF_RIGHT = 4  # answers, so that the first few do not decide
_REMEMBERED = 60  # answers of a kind, past which older ones fade
_WORTH_SAYING = 0.06


def user_atoms(user: str) -> frozenset[Term]:
    return frozenset({f"user({quoted(user)})"})


def kind_of_turn(subject: Subject | Pair, domain: Theory) -> str:
    if isinstance(subject, Pair):
        return PAIR
    if isinstance(subject, Rule):
        return WORD if isinstance(subject, Known) else RULE
    return SMALL_SCENE if domain.size(subject) <= AT_A_GLANCE else SCENE


class Reliability:
    """It is stored among the person's Q-values, under a profile of its own."""

    def __init__(self, user: frozenset[Term], stored: Iterable[QValue]) -> None:
        self._profile = user | {_TALLIES}
        own = [each for each in stored if each.profile == self._profile]
        self.answers, self.slips = (
            {each.action: each.value for each in own if each.state == state} for state in (_ANSWERS, _SLIPS)
        )

    @property
    def slip_rates(self) -> dict[str, float]:
        """By kind of turn."""
        return {
            kind: min(max(self.slips.get(kind, 0) - _FORGIVEN, 0) / (count + _AS_IF_RIGHT), 1 / 2)
            for kind, count in self.answers.items()
        }

    def count(self, answers: Counter[str], slips: Counter[str]) -> Iterator[QValue]:
        """Adds a lesson's, and gives what to store."""
        for kind, count in answers.items():
            total = self.answers.get(kind, 0) + count
            kept = min(_REMEMBERED / total, 1)
            self.answers[kind], self.slips[kind] = total * kept, (self.slips.get(kind, 0) + slips[kind]) * kept
            yield QValue(self._profile, _ANSWERS, kind, self.answers[kind])
            yield QValue(self._profile, _SLIPS, kind, self.slips[kind])


def in_words(user: frozenset[Term], stored: list[QValue]) -> list[str]:
    reliability = Reliability(user, stored)
    rates = {kind: rate for kind, rate in reliability.slip_rates.items() if kind in _NAMES}
    lines = [
        f"Of your last {reliability.answers[kind]:.0f} answers on {name}, {reliability.slips[kind]:.0f} went against"
        " what you meant."
        for kind, name in _NAMES.items()
        if kind in rates
    ]
    if rates and rates[worst := max(rates, key=rates.__getitem__)] - min(rates.values()) > _WORTH_SAYING:
        best = _NAMES[min(rates, key=lambda kind: (rates[kind], -reliability.answers[kind]))]
        lines.insert(0, f"You are surer with {best} than with {_NAMES[worst]}, so I prefer {best}.")
    values = _mean_values(each for each in stored if each.profile == user)
    lines += [f"I seldom learn much from {name}." for kind, name in _NAMES.items() if values.get(kind, 1) < 1 / 2]
    lines += [f"I no longer {what}." for kind, what in _OFFERS.items() if values.get(kind, 1) < EFFORT_OF_AN_OFFER]
    return lines or ["I know nothing yet of how you answer. I learn that from each lesson that you finish."]


def _mean_values(stored: Iterable[QValue]) -> Mapping[str, float]:
    values: dict[str, list[float]] = {}
    for each in stored:
        values.setdefault(each.action, []).append(each.value)
    return {kind: sum(own) / len(own) for kind, own in values.items()}
