"""The query of each kind with the greatest expected information, less a little for the effort of reading it."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

import numpy as np

from chatbot.learners.rules.profile import AT_A_GLANCE, RULE, SCENE, SMALL_SCENE, WORD
from chatbot.learners.rules.whole_words.bits import Bits, merged, packed, sizes, totals, unpacked
from chatbot.learners.rules.whole_words.likelihood import chance_of_yes
from chatbot.learners.rules.whole_words.search import Search
from kb.core.arrays import Bools, Floats, Ints, largest
from kb.core.scenes import Scene
from kb.learning.evidence import LONGEST_QUESTION, Query, Subject
from kb.rules.asp import rules_behind
from kb.rules.clauses import Count, Every
from kb.rules.forms import Implies, Known
from kb.rules.names import features_of
from kb.rules.rule import Rule
from kb.rules.wording import negations

_FIRST_LOOK = 6  # integers of 64 scenes each, among which most hypotheses already break a rule
_KNOWN_TO_MATTER = 0.9  # of the posterior
_PROBABLY_MEANT = 0.3  # the favourite's weight
_PLAIN_NO = 5  # this many exceptions, which leaves no doubt of the answer


def _entropy(chance: Floats | float) -> Floats:
    chance = np.clip(chance, 1e-9, 1 - 1e-9)
    return np.asarray(-chance * np.log2(chance) - (1 - chance) * np.log2(1 - chance))


def _with_slips(chance: Floats, slips: Floats | float) -> Floats:
    return chance + slips * (1 - 2 * chance)


class QueryScorer:
    def __init__(self, search: Search, asked: Collection[Subject], rng: np.random.Generator) -> None:
        self._search, self._asked, self._rng = search, asked, rng
        self._pool, self._posterior, self._settings = search.pool, search.posterior, search.settings
        # Telling the favourite from its near twins is left until the end, so they answer as it does.
        posterior = self._posterior
        twins = self._pool.alike(posterior.bits, posterior.bits[0])
        self._bits = np.concatenate([posterior.bits[:1], posterior.bits[~twins]])
        weights = np.concatenate([[posterior.weights[twins].sum()], posterior.weights[~twins]]) + 1e-300
        self._weights = weights / weights.sum()

    def _slips(self, kind: str) -> float:
        return max(self._posterior.slip_rate, self._settings.own_slips.get(kind, 0))

    def scenes(self, familiar: Collection[Scene] = ()) -> dict[str, Query[Subject]]:
        """The best that is taken in at a glance, and the best other. Small and `familiar` ones are preferred."""
        pool, is_small = self._pool, self._pool.sizes_shown <= AT_A_GLANCE
        chances = np.einsum("i,ij->j", self._weights.astype(np.float32), unpacked(self._bits, len(pool)))
        slips = np.where(is_small, self._slips(SMALL_SCENE), self._slips(SCENE))
        gains = _entropy(_with_slips(chances.astype(float), slips)) - _entropy(slips)
        worth = np.maximum(gains, 0) + 1e-6
        worth[[at for scene in familiar for at in pool.columns.get(scene, ())]] *= self._settings.familiar
        net = self._less_effort(worth)
        best = {
            kind: int((net * own).argmax())
            for kind, own in ((SMALL_SCENE, is_small), (SCENE, ~is_small))
            if (net * own).any()
        }
        return {kind: Query(pool.scenes[at], gains[net.argmax()] * net[at] / net.max()) for kind, at in best.items()}

    def _less_effort(self, worth: Floats | Bools) -> Floats:
        """By column. What may not be shown, or has been asked about, is worth nothing."""
        pool, settings = self._pool, self._settings
        things = np.minimum(pool.sizes_shown - pool.sizes_shown.min(), settings.most_things)
        net = worth * (1 - settings.per_thing * things) * (1 + settings.variety * self._rng.random(len(pool)))
        net *= pool.showable
        net[[at for each in self._asked if isinstance(each, Scene) for at in pool.columns.get(each, ())]] = 0
        return np.asarray(net)

    def best_scene(self, worth: Floats | Bools) -> int | None:
        """The column of the scene to show, if any is worth anything."""
        capacities = [1 - _entropy(self._slips(kind)) for kind in (SMALL_SCENE, SCENE)]
        net = self._less_effort(worth * np.where(self._pool.sizes_shown <= AT_A_GLANCE, *capacities))
        return int(net.argmax()) if net.max() > 0 else None

    def rule(self, sayable: Callable[[Rule], bool]) -> Query[Subject] | None:
        settings, catalogue = self._settings, self._posterior.catalogue
        if not len(codes := self._clauses_worth_asking()):
            return None
        bits = packed(catalogue.truth(self._pool.measured, codes))
        priors = np.sum(catalogue.priors(codes), axis=0)
        plainest, _ = merged(bits, priors)
        # An "or" obeys none of its parts, so it is asked about whole.
        leading = self._posterior.hypotheses[: settings.leading_questions]
        wholes = [at for at, word in enumerate(leading) if word.connective == "or"]
        gains = self._gains(np.concatenate([bits[plainest], self._posterior.bits[wholes]]), self._slips(RULE))
        best, best_worth, worded = None, 0.0, 0
        for at in largest(gains, len(gains)).tolist():
            if worded == settings.worded_questions or gains[at] <= best_worth:
                break
            whole = at - len(plainest)
            rule = self._posterior.rule(wholes[whole]) if whole >= 0 else catalogue.rule(int(codes[plainest[at]]))
            length = len(text := rule.question())
            if (
                length <= LONGEST_QUESTION
                and negations(text) < 2
                and rule not in self._asked
                and not isinstance(rule, Known)
                and sayable(rule)
                and not self._is_moot(rule)
            ):
                worded += 1
                if (worth := gains[at] * (1 - settings.per_character * length)) > best_worth:
                    best, best_worth = Query(rule, gains[at]), worth
        return best

    def _is_moot(self, rule: Rule) -> bool:
        """Someone who allows no blue things has no answer to what each blue thing must be like."""
        if self._weights[0] < _PROBABLY_MEANT:
            return False
        if isinstance(rule, Every) and rule.given:
            return not (self._bits[0] & self._pool.bits(Count(rule.kind, rule.given, ">=", 1))).any()
        return isinstance(rule, Implies) and not (self._bits[0] & self._pool.bits(rule.condition)).any()

    def word(self, known: Sequence[Known]) -> Query[Subject] | None:
        if not (
            fresh := [word for word in known if word not in self._asked and len(word.question()) <= LONGEST_QUESTION]
        ):
            return None
        gains = self._gains(np.array([self._pool.bits(word) for word in fresh]), self._slips(WORD))
        return Query(fresh[int(gains.argmax())], gains.max())

    def _clauses_worth_asking(self) -> Ints:
        """Simple clauses, the parts of the leading posterior, and those parts with something left out."""
        settings, posterior, simplest = self._settings, self._posterior, self._search.weigher.simplest
        half = settings.leading_questions // 2
        drawn = self._rng.choice(
            len(posterior), half, p=(posterior.weights + 1e-300) / (posterior.weights + 1e-300).sum()
        )
        words = [*posterior.hypotheses[:half], *(posterior.hypotheses[at] for at in drawn)]
        parts = list(dict.fromkeys(code for word in words for code in word.codes))[: 2 * settings.leading_questions]
        loosened = [posterior.catalogue.loosened(code) for code in parts[: settings.leading_questions]]
        return np.unique(np.concatenate([np.array(parts, np.int64), simplest, *loosened]))

    def _gains(self, rules: Bits, slips: float) -> Floats:
        """For each rule, what asking whether it must hold would tell."""
        members, outside = sizes(self._bits), ~rules
        early_exceptions = np.zeros((len(rules), len(members)), np.int16)
        for at in range(min(_FIRST_LOOK, rules.shape[1])):
            early_exceptions += np.bitwise_count(self._bits[:, at] & outside[:, at, None])
        rule, rival = np.nonzero(early_exceptions < _PLAIN_NO)
        says = chance_of_yes(sizes(self._bits[rival] & outside[rule]), members[rival], self._settings)
        chances = totals(rule, says * self._weights[rival], len(rules))
        slipping = _entropy(slips)
        unclear = totals(rule, (_entropy(_with_slips(says, slips)) - slipping) * self._weights[rival], len(rules))
        return np.asarray(_entropy(_with_slips(chances, slips)) - slipping - unclear)


class Sayable:
    """A program that judges our rules may not give every fact, such as an order, until that is known to matter."""

    def __init__(self, search: Search) -> None:
        self._search, self._domain = search, search.pool.domain
        self._needs: dict[frozenset[str], bool] = {}

    def _needs_optional_facts(self, rule: Rule) -> bool:
        if (features := frozenset(features_of(rule))) not in self._needs:
            self._needs[features] = bool(self._domain.optional_inputs & rules_behind(self._domain, rule).reads)
        return self._needs[features]

    def _optional_facts_matter(self) -> bool:
        posterior, needed, lacking = self._search.posterior, 0.0, 0.0
        for at, weight in enumerate(posterior.weights):
            if any(map(self._needs_optional_facts, posterior.parts(at))):
                needed += weight
            elif (lacking := lacking + weight) > 1 - _KNOWN_TO_MATTER:
                break
            if needed >= _KNOWN_TO_MATTER:
                return True
        return False

    def now(self) -> Callable[[Rule], bool]:
        matter = cache(self._optional_facts_matter)
        return lambda rule: not self._domain.optional_inputs or not self._needs_optional_facts(rule) or matter()
