"""The rival meanings: each a recipe, the scenes in which it holds, and a prior."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from chatbot.learners.rules.bits import Bits, Floats, Ints, fingerprints, packed, sizes
from chatbot.learners.rules.grammar import CONNECTIVES, JOINED, QUANTIFIERS, Grammar, plausibility
from chatbot.learners.rules.recipes import AND, OR, OTHER, Engine, likeliest_counts, recipes
from kb.core.cache import Arrays, cached, digest, source_digest
from kb.core.progress import Progress, quietly
from kb.rules.forms import Join, Rule
from kb.rules.pool import Pool

LISTED = 170_000  # counts listed in advance; rarer ones are grown from the answers
JOINED_IN_ADVANCE = 110  # the likeliest clauses, every pair of which is listed
ROOM_TO_GROW = 150_000


class Space:
    """The listed meanings serve every lesson. Those that a lesson adds last until `reset`."""

    def __init__(self, pool: Pool, progress: Progress = quietly) -> None:
        self.pool, self.grammar = pool, Grammar(pool)
        self.scenes = len(pool.scenes)
        self.sizes_shown = np.array([pool.domain.size(scene) for scene in pool.scenes])
        self.others = [rule for rule, _ in self.grammar.others]
        self.engine = Engine(self.grammar, pool.judge, self.others)
        code = source_digest(*map(str, sorted(Path(__file__).parent.glob("*.py"))))
        listed = cached(f"space-{digest(pool.key, code)}", lambda: self._list(progress))
        self.clauses, self._listed = int(listed["clauses"]), len(listed["priors"])
        self._marks = listed["marks"]
        self._recipes: Ints = _with_room(listed.pop("recipes"))
        self._bits: Bits = _with_room(listed.pop("bits"))
        self._priors: Floats = _with_room(listed.pop("priors"))
        self._members: Ints = _with_room(listed.pop("members"))
        self.reset()

    def reset(self) -> None:
        self.size = self._listed
        self._added_marks: set[int] = set()
        del self.others[len(self.grammar.others) :]

    @property
    def recipes(self) -> Ints:
        return self._recipes[: self.size]

    @property
    def bits(self) -> Bits:
        return self._bits[: self.size]

    @property
    def priors(self) -> Floats:
        return self._priors[: self.size]

    @property
    def members(self) -> Ints:
        return self._members[: self.size]

    def _list(self, progress: Progress) -> Arrays:
        """The clauses, likeliest first, and then the joins."""
        rows, priors = likeliest_counts(self.grammar, LISTED)
        rows = np.concatenate([recipes(OTHER, 0, np.arange(len(self.others))), rows])
        priors = np.concatenate([[prior for _, prior in self.grammar.others], priors])
        bits = np.empty((len(rows), len(self.engine.everything)), np.uint64)
        for start in range(0, len(rows), 20_000):
            progress("Listing meanings", start / len(rows))
            bits[start : start + 20_000] = self.engine.bits(rows[start : start + 20_000], bits.__getitem__)
        kept, priors, marks = self._merged(bits, priors)
        rows, bits, priors = rows[kept], bits[kept], priors / max(priors.sum(), 1e-300) * (1 - JOINED)

        left, right = np.triu_indices(min(len(rows), JOINED_IN_ADVANCE), 1)
        joins = np.concatenate([recipes(AND, 0, left, right), recipes(OR, 0, left, right)])
        join_bits = self.engine.bits(joins, bits.__getitem__)
        kept, join_priors, join_marks = self._merged(join_bits, chance_of_joins(joins, priors))
        new = ~np.isin(join_marks, marks)
        bits = np.concatenate([bits, join_bits[kept[new]]])
        return {
            "clauses": np.array(len(rows)),
            "recipes": np.concatenate([rows, joins[kept[new]]]),
            "bits": bits,
            "members": sizes(bits),
            "priors": np.concatenate([priors, join_priors[new]]),
            "marks": np.sort(np.concatenate([marks, join_marks[new]])),
        }

    def _merged(self, bits: Bits, priors: Floats) -> tuple[Ints, Floats, Bits]:
        """Rules that behave alike become one, worded as the likeliest of them. Constant ones are dropped."""
        order = np.argsort(-priors, kind="stable")
        marks = np.concatenate([fingerprints(chunk) for chunk in np.array_split(bits, 64)])
        marks, first, group = np.unique(marks[order], return_index=True, return_inverse=True)
        kept = order[first]
        totals = np.bincount(group, priors[order], len(kept)) * plausibility(sizes(bits)[kept] / self.scenes)
        best = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        return kept[best], totals[best], marks[best]

    def evaluate(self, rows: Ints) -> Bits:
        return self.engine.bits(rows, self._bits.__getitem__)

    def grow(self, rows: Ints, priors: Floats, only_new: bool = True) -> None:
        """Add recipes, unless they are constant, or behave like one that is here."""
        bits = self.evaluate(rows)
        kept, priors, marks = self._merged(bits, priors)
        if only_new and self._listed:
            nearest = self._marks[np.minimum(np.searchsorted(self._marks, marks), self._listed - 1)]
            new = (nearest != marks) & np.array([mark not in self._added_marks for mark in marks.tolist()], bool)
            kept, priors = kept[new], priors[new]
        self._added_marks.update(marks.tolist())
        room = max(0, len(self._priors) - self.size - 1000)
        self._append(rows[kept[:room]], bits[kept[:room]], priors[:room])

    def add(self, rules: Sequence[Rule], prior: float) -> Ints:
        """Add ready-made rules, each with this prior, and return their rows."""
        rows = recipes(OTHER, 0, len(self.others) + np.arange(len(rules)))
        self.others += rules
        bits = np.array([self.bits_of(rule) for rule in rules], np.uint64).reshape(-1, self._bits.shape[1])
        self._append(rows, bits, np.full(len(rules), prior))
        return np.arange(self.size - len(rules), self.size)

    def _append(self, rows: Ints, bits: Bits, priors: Floats) -> None:
        span = slice(self.size, self.size + len(rows))
        self._recipes[span], self._bits[span], self._priors[span], self._members[span] = rows, bits, priors, sizes(bits)
        self.size = span.stop

    def bits_of(self, rule: Rule) -> Bits:
        return packed(self.pool.judge_for(rule).holds(rule))

    def rule(self, recipe: Ints) -> Rule:
        form, kind, a, b, c = (int(number) for number in recipe)
        if form == OTHER:
            return self.others[a]
        if form in (AND, OR):
            return Join(self.rule(self._recipes[a]), "and" if form == AND else "or", self.rule(self._recipes[b]))
        tests = self.grammar.kinds[kind]
        return QUANTIFIERS[form].rule(tests.kind, tests.at([a, b, c]))


def chance_of_joins(rows: Ints, priors: Floats) -> Floats:
    """People join simple clauses, so the likeliest ones count for more than they do alone."""
    eagerness = np.minimum(priors[rows[:, 2:4]], 0.02) * 2
    connective = np.where(rows[:, 0] == AND, CONNECTIVES["and"], CONNECTIVES["or"])
    return np.asarray(JOINED * 2 * connective * eagerness.prod(axis=1))


def _with_room(array: np.ndarray) -> np.ndarray:
    """Untouched memory costs nothing until a lesson grows into it."""
    roomy = np.empty((len(array) + ROOM_TO_GROW, *array.shape[1:]), array.dtype)
    roomy[: len(array)] = array
    return roomy
