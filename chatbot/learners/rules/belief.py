"""The weight of each rival meaning, given all that the teacher has said."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from chatbot.learners.rules.arrangements import Arrangements
from chatbot.learners.rules.bits import Bits, Floats, Ints, alike, sizes
from chatbot.learners.rules.evidence import Evidence, judged
from chatbot.learners.rules.growth import grow_around, grow_joins
from chatbot.learners.rules.recipes import AND, OR, recipes
from chatbot.learners.rules.space import Space
from kb.core.scenes import Scene
from kb.rules.forms import Known, Rule

# Most teachers hardly ever slip and some often do. The answers tell which this one is.
SLIP_RATES, SLIP_SHARES = np.array([0.004, 0.1]), np.array([0.7, 0.3])
NONE_OF_THESE = 0.03
_LEADERS, _SAMPLED = 200, 500

Bias = Callable[[slice], Floats]  # a factor on the prior of some rows of the space


@dataclass(frozen=True)
class Rivals:
    """The belief in small: the leading meanings, and a weighted sample of the rest."""

    bits: Bits
    weights: Floats  # with `unlisted`, they sum to 1
    rows: Ints  # in the space; negative for sets of arrangements
    rule: Callable[[int], Rule]
    favourite: int
    confidence: float
    unlisted: float
    slip_rate: float


class Belief:
    def __init__(self, space: Space, arrangements: Arrangements, known: Sequence[Known], list_share: float) -> None:
        """`list_share` is the chance that the word is just a list of arrangements."""
        space.reset()
        self.space, self._arrangements, self._list_share = space, arrangements, list_share
        self.evidence: list[Evidence] = []
        self._volunteered = 0
        self._biases: list[Bias] = []
        self._rejected: list[Bits] = []
        self._grown: set[int] = set()
        self._misses, self._unclear = np.zeros(0, np.int16), np.zeros(0, np.int16)
        self._priors: Floats = np.zeros(0)
        self._build_on(known)

    def _build_on(self, known: Sequence[Known]) -> None:
        """A new word is often made of known ones: two joined, or one with a simple clause."""
        if not known:
            return
        space, count = self.space, len(known)
        words = space.add(known, 0.03 / count)
        opposites = space.add([Known(k.word, k.sense, k.meaning, negated=True) for k in known], 0.02 / count)
        left, right = np.triu_indices(count, 1)
        simple = np.arange(min(space.clauses, 6000 // count, 600))
        for form, share in ((AND, 0.75), (OR, 0.25)):
            pairs = [
                (recipes(form, 0, words[left], words[right]), np.full(len(left), 0.3 / max(len(left), 1))),
                (recipes(form, 0, words[:, None], opposites), np.full(count**2, 0.04 / count**2)),
                (recipes(form, 0, words[:, None], simple), np.tile(space.priors[simple], count) * 0.3 / count),
            ]
            for rows, priors in pairs:
                bits = space.evaluate(rows)
                telling = (bits != space.bits[rows[:, 2]]).any(axis=1) & (bits != space.bits[rows[:, 3]]).any(axis=1)
                space.grow(rows[telling], priors[telling] * share, only_new=False)

    def hear(self, subject: Scene | Rule, yes: bool, volunteered: bool = False) -> None:
        """Whether a scene is one, or whether every one obeys a rule."""
        self._catch_up()
        self.evidence.append(judged(self.space, subject, yes))
        misses, unclear = _score(self.evidence[-1:], lambda each: each.on_rows(self.space, slice(None)))
        self._misses += misses
        self._unclear += unclear
        if volunteered and yes:
            self._volunteered += 1
            self.bias(lambda rows: _aptness(self.space.members[rows] / self.space.scenes))

    def bias(self, factor: Bias) -> None:
        self._catch_up()
        self._biases.append(factor)
        self._priors *= factor(slice(None))

    def expect(self, rule: Rule, odds: float) -> None:
        """Give a rule these odds against all others together, before the answers are counted."""
        self._catch_up()
        if self.space.pool.covers(rule):
            self.space.add([rule], 0)
            self._catch_up()
            self._priors[-1] = odds * max(self._priors.sum(), 1)

    def reject(self, rule: Rule) -> None:
        bits = self.space.bits_of(rule)
        self._rejected.append(bits)
        self.bias(lambda rows: self._spared(self.space.bits[rows], bits))

    def _spared(self, bits: Bits, rejected: Bits) -> Floats:
        chunks = np.array_split(bits, len(bits) // 4096 + 1)
        return np.where(np.concatenate([alike(c, rejected, self.space.scenes) for c in chunks]), 1e-9, 1)

    def _catch_up(self) -> None:
        """Score the rows that have joined the space since the last look."""
        new = slice(len(self._priors), self.space.size)
        if new.start == new.stop:
            return
        priors = self.space.priors[new].copy()
        for factor in self._biases:
            priors *= factor(new)
        misses, unclear = _score(self.evidence, lambda each: each.on_rows(self.space, new), len(priors))
        self._priors = np.concatenate([self._priors, priors])
        self._misses, self._unclear = np.concatenate([self._misses, misses]), np.concatenate([self._unclear, unclear])

    def _likelihoods(self) -> Floats:
        """By kind of teacher, misses and unclear answers, relative to tossing a coin for each answer."""
        answers = np.arange(len(self.evidence) + 1)
        misses, hits = answers[:, None], np.maximum(len(self.evidence) - answers[:, None] - answers, 0)
        rates = SLIP_RATES[:, None, None]
        return np.asarray(SLIP_SHARES[:, None, None] * (2 * rates) ** misses * (2 - 2 * rates) ** hits)

    def _weights(self) -> Floats:
        self._catch_up()
        return np.asarray(self._priors * self._likelihoods().sum(axis=0)[self._misses, self._unclear])

    def grow(self) -> None:
        weights = self._weights()
        if len(self.evidence) < 6 or not len(weights):
            return
        leaders = [int(row) for row in _largest(weights, 8) if row not in self._grown]
        for row in [row for row in leaders if weights[row] > 0.01 * weights.sum()][:2]:
            self._grown.add(row)
            grow_around(self.space, row)
        if len(self.evidence) >= 10:
            grow_joins(self.space, self.evidence)

    def rivals(self, rng: np.random.Generator) -> Rivals:
        weights, table = self._weights() * (1 - self._list_share), self._likelihoods()
        misses, unclear, sets = self._misses, self._unclear, None
        listing = self._list_share * _aptness(np.array(3 / len(self._arrangements))) ** self._volunteered
        if listing * self._arrangements.most_mass(self.evidence) * table.sum(axis=0)[0, 0] > 1e-3 * weights.sum():
            sets = self._arrangements.sample(self.evidence, rng)
            members = sizes(sets.bits)
            more = _score(self.evidence, lambda each: each.on_bits(sets.bits, members), len(members))
            priors = listing * sets.priors * np.prod([self._spared(sets.bits, bits) for bits in self._rejected], axis=0)
            weights = np.concatenate([weights, priors * table.sum(axis=0)[more]])
            misses, unclear = np.concatenate([misses, more[0]]), np.concatenate([unclear, more[1]])
        total = weights.sum() + NONE_OF_THESE
        chosen, shares = _summary(weights / total, rng)
        listed = chosen < self.space.size
        bits = np.empty((len(chosen), self.space.bits.shape[1]), np.uint64)
        bits[listed] = self.space.bits[chosen[listed]]
        if sets:
            bits[~listed] = sets.bits[chosen[~listed] - self.space.size]
        rows = np.where(listed, chosen, self.space.size - 1 - chosen)

        def rule(at: int) -> Rule:
            if sets and rows[at] < 0:
                return self._arrangements.rule(sets, -1 - rows[at])
            return self.space.rule(self.space.recipes[rows[at]])

        support = [shares[alike(bits, each, self.space.scenes)].sum() for each in bits[:6]]
        favourite = next((at for at, mass in enumerate(support) if mass >= 0.97 * max(support)), -1)
        teachers = (table / table.sum(axis=0))[:, misses[chosen], unclear[chosen]] @ shares + 1e-12
        slip_rate = float(SLIP_RATES @ teachers / teachers.sum())
        confidence = float(support[favourite]) if support else 0.0
        return Rivals(bits, shares, rows, rule, favourite, confidence, NONE_OF_THESE / total, slip_rate)

    def doubted(self, rivals: Rivals) -> list[Evidence]:
        """The answers that the favourite contradicts."""
        row, bits = rivals.rows[[rivals.favourite]], rivals.bits[[rivals.favourite]]
        says = [
            each.on_rows(self.space, row) if row >= 0 else each.on_bits(bits, sizes(bits)) for each in self.evidence
        ]
        return [each for each, chance in zip(self.evidence, says, strict=True) if chance[0] == (not each.yes)]


def _score(
    evidence: list[Evidence], says: Callable[[Evidence], Floats], count: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """For each meaning, how many answers it contradicts, and how many it could go either way on."""
    misses, unclear = np.zeros(count, np.int16), np.zeros(count, np.int16)
    for each in evidence:
        chances = says(each)
        misses, unclear = misses + (chances == (not each.yes)), unclear + (chances == 0.5)
    return misses, unclear


def _aptness(rates: Floats) -> Floats:
    """An example that a person chooses speaks for narrow meanings: under a broad one they had more to choose from."""
    return np.asarray((0.25 / np.maximum(rates, 1e-3)) ** 0.6)


def _largest(weights: Floats, count: int) -> Ints:
    top = np.argpartition(-weights, count)[:count] if len(weights) > count else np.arange(len(weights))
    return np.asarray(top[np.lexsort((top, -weights[top]))])


def _summary(weights: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    leaders = _largest(weights, _LEADERS)
    rest = weights.copy()
    rest[leaders] = 0
    running = np.cumsum(rest)
    if not len(running) or running[-1] <= 0:
        return leaders, weights[leaders]
    points = (np.arange(_SAMPLED) + rng.random()) / _SAMPLED * running[-1]
    sampled, times = np.unique(np.minimum(np.searchsorted(running, points), len(rest) - 1), return_counts=True)
    return np.concatenate([leaders, sampled]), np.concatenate([weights[leaders], times * running[-1] / _SAMPLED])
