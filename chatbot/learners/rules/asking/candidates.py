"""The most telling question of each kind."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from chatbot.learners.rules.belief.evidence import Subject, chance_of_yes
from chatbot.learners.rules.bits import Bits, Floats, Ints, merged, packed, sizes, totals, unpacked
from chatbot.learners.rules.inquiry import Inquiry
from chatbot.learners.rules.selection import largest
from kb.core.scenes import Scene
from kb.rules.features import Bools
from kb.rules.forms import Known, Rule
from kb.rules.wording import negations

_GLANCE = 6  # words of scenes, after which most rules have shown
_PLAIN_NO = 5  # this many exceptions, which leaves no doubt of the answer


@dataclass(frozen=True)
class Candidate:
    subject: Subject
    gain: float  # bits that the answer is expected to tell


def _entropy(chance: Floats | float) -> Floats:
    chance = np.clip(chance, 1e-9, 1 - 1e-9)
    return np.asarray(-chance * np.log2(chance) - (1 - chance) * np.log2(1 - chance))


class Candidates:
    def __init__(self, inquiry: Inquiry, asked: Collection[Subject], rng: np.random.Generator) -> None:
        self._inquiry, self._asked, self._rng = inquiry, asked, rng
        self._pool, self._rivals, self._settings = inquiry.pool, inquiry.rivals, inquiry.settings
        # Telling the favourite from its near twins is left until the end, so they answer as it does.
        rivals = self._rivals
        twins = self._pool.alike(rivals.bits, rivals.bits[0])
        self._bits = np.concatenate([rivals.bits[:1], rivals.bits[~twins]])
        weights = np.concatenate([[rivals.weights[twins].sum()], rivals.weights[~twins]]) + 1e-300
        self._weights = weights / weights.sum()

    def _with_slips(self, chance: Floats) -> Floats:
        return chance + self._rivals.slip_rate * (1 - 2 * chance)

    def scene(self, familiar: Collection[Scene] = ()) -> Candidate | None:
        """Small scenes are preferred, and so are `familiar` ones."""
        chances = np.einsum("i,ij->j", self._weights.astype(np.float32), unpacked(self._bits, len(self._pool)))
        gains = _entropy(self._with_slips(chances.astype(float))) - _entropy(self._rivals.slip_rate)
        worth = np.maximum(gains, 0) + 1e-6
        worth[[at for scene in familiar for at in self._pool.columns.get(scene, ())]] *= self._settings.familiar
        best = self.best_scene(worth)
        return None if best is None else Candidate(self._pool.scenes[best], gains[best])

    def best_scene(self, worth: Floats | Bools) -> int | None:
        """The column of the scene to show, of those that are worth anything and have not been asked about."""
        pool, settings = self._pool, self._settings
        things = np.minimum(pool.sizes_shown - pool.sizes_shown.min(), settings.most_things)
        net = worth * (1 - settings.per_thing * things) * (1 + settings.variety * self._rng.random(len(pool)))
        net *= pool.showable
        net[[at for each in self._asked if isinstance(each, Scene) for at in pool.columns.get(each, ())]] = 0
        return int(net.argmax()) if net.max() > 0 else None

    def rule(self, sayable: Callable[[Rule], bool]) -> Candidate | None:
        settings, catalogue = self._settings, self._rivals.catalogue
        if not len(codes := self._clauses_worth_asking()):
            return None
        bits = packed(catalogue.truth(self._pool.measured, codes))
        priors = np.sum(catalogue.priors(codes), axis=0)
        plainest, _ = merged(bits, priors)
        # An "or" obeys none of its parts, so it is asked about whole.
        leading = self._rivals.words[: settings.leading_questions]
        wholes = [at for at, word in enumerate(leading) if word.connective == "or"]
        oddness = -np.log2(np.append(priors[plainest], np.zeros(len(wholes))) + settings.listed_floor)
        gains = self._gains(np.concatenate([bits[plainest], self._rivals.bits[wholes]]))
        appeals, best, best_worth, worded = gains * (1 - settings.per_bit * oddness), None, 0.0, 0
        for at in largest(appeals, len(appeals)).tolist():
            if worded == settings.worded_questions or appeals[at] <= best_worth:
                break
            whole = at - len(plainest)
            rule = self._rivals.rule(wholes[whole]) if whole >= 0 else catalogue.rule(int(codes[plainest[at]]))
            length = len(text := rule.question())
            if (
                length <= settings.longest_question
                and negations(text) < 2
                and rule not in self._asked
                and not isinstance(rule, Known)
                and sayable(rule)
            ):
                worded += 1
                if (worth := appeals[at] * (1 - settings.per_character * length)) > best_worth:
                    best, best_worth = Candidate(rule, gains[at]), worth
        return best

    def word(self, known: Sequence[Known]) -> Candidate | None:
        longest = self._settings.longest_question
        if not (fresh := [word for word in known if word not in self._asked and len(word.question()) <= longest]):
            return None
        gains = self._gains(np.array([self._pool.bits(word) for word in fresh]))
        return Candidate(fresh[int(gains.argmax())], gains.max())

    def _clauses_worth_asking(self) -> Ints:
        """Simple clauses, the parts of the leading rivals, and those parts with something left out."""
        settings, rivals, simplest = self._settings, self._rivals, self._inquiry.belief.simplest
        half = settings.leading_questions // 2
        drawn = self._rng.choice(len(rivals), half, p=(rivals.weights + 1e-300) / (rivals.weights + 1e-300).sum())
        words = [*rivals.words[:half], *(rivals.words[at] for at in drawn)]
        parts = list(dict.fromkeys(code for word in words for code in word.codes))[: 2 * settings.leading_questions]
        assorted = self._rng.permutation(simplest[settings.simple_questions :])[: settings.assorted_questions]
        loosened = [rivals.catalogue.loosened(code) for code in parts[: settings.leading_questions]]
        return np.unique(
            np.concatenate([np.array(parts, np.int64), simplest[: settings.simple_questions], assorted, *loosened])
        )

    def _gains(self, rules: Bits) -> Floats:
        """For each rule, what asking whether it must hold would tell."""
        members, outside = sizes(self._bits), ~rules
        glance = np.zeros((len(rules), len(members)), np.int16)
        for at in range(min(_GLANCE, rules.shape[1])):
            glance += np.bitwise_count(self._bits[:, at] & outside[:, at, None])
        rule, rival = np.nonzero(glance < _PLAIN_NO)
        says = chance_of_yes(sizes(self._bits[rival] & outside[rule]), members[rival], self._settings)
        chances = totals(rule, says * self._weights[rival], len(rules))
        slipping = _entropy(self._rivals.slip_rate)
        unclear = totals(rule, (_entropy(self._with_slips(says)) - slipping) * self._weights[rival], len(rules))
        return np.asarray(_entropy(self._with_slips(chances)) - slipping - unclear)
