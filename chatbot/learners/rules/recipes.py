"""Rules as rows of five integers, so that a hundred thousand can be evaluated at once.

A recipe is (form, kind, a, b, c). The form is a quantifier's number, with up to three tests; or AND or OR, with
two rows of the space; or OTHER, with an index into a list of ready-made rules.
"""

from collections.abc import Callable, Sequence

import numpy as np

from chatbot.learners.rules.bits import Bits, Floats, Ints, packed
from chatbot.learners.rules.grammar import JOINED, LENGTHS, QUANTIFIERS, Grammar, Quantifier
from kb.rules.forms import Rule
from kb.rules.judge import Judge

OTHER, AND, OR = -1, -2, -3
IF = next(at for at, quantifier in enumerate(QUANTIFIERS) if quantifier.op == "if")
_CHUNK = 1024


def recipes(form: int | Ints, kind: int, a: int | Ints, b: int | Ints = 0, c: int | Ints = 0) -> Ints:
    return np.stack(np.broadcast_arrays(*np.atleast_1d(form, kind, a, b, c)), axis=-1).reshape(-1, 5).astype(np.int64)


def count_priors(grammar: Grammar, rows: Ints) -> Floats:
    """The chance that the grammar writes each of these counts, all of one kind of thing."""
    tests, used = grammar.kinds[rows[0, 1]], rows[:, 2:] > 0
    length = used.sum(axis=1)
    chances = np.where((length == 1)[:, None], tests.alone[rows[:, 2:]], tests.together[rows[:, 2:]])
    is_if = rows[:, 0] == IF
    orders = np.where(is_if, np.array([0, 0, 2, 2])[length], np.array([1, 1, 2, 6])[length])
    shape = np.array(LENGTHS)[length] * orders * grammar.quantifier_chances[rows[:, 0]]
    return np.asarray((1 - JOINED) * tests.weight * shape * np.where(used, chances, 1).prod(axis=1))


def likeliest_counts(grammar: Grammar, limit: int) -> tuple[Ints, Floats]:
    """About `limit` counts: all that the grammar writes more readily than the rest."""
    bodies = [body for at in range(len(grammar.kinds)) for body in _bodies(grammar, at) if len(body)]
    if not bodies:
        return np.zeros((0, 5), np.int64), np.zeros(0)
    some = np.concatenate(bodies)
    shares = np.concatenate([count_priors(grammar, body) for body in bodies]) / grammar.quantifier_chances[0]
    ranked = np.sort(shares)
    floors = np.geomspace(1e-14, 1e-3, 200)
    counts = (len(ranked) - np.searchsorted(ranked, floors[:, None] / grammar.quantifier_chances)).sum(axis=1)
    floor = floors[np.argmax(counts <= limit)]
    rows = []
    for form, chance in enumerate(grammar.quantifier_chances):
        chosen = some[shares * chance >= floor]
        chosen[:, 0] = form
        rows += [chosen, chosen[:, [0, 1, 3, 2, 4]]] if form == IF else [chosen]
    found = np.concatenate(rows)
    found = found[(found[:, 0] != IF) | (found[:, 2:4] > 0).all(axis=1)]
    by_kind = [each for at in range(len(grammar.kinds)) if len(each := found[found[:, 1] == at])]
    return np.concatenate(by_kind), np.concatenate([count_priors(grammar, each) for each in by_kind])


def _bodies(grammar: Grammar, kind: int) -> list[Ints]:
    """Sets of up to three tests, the likeliest first."""
    together = grammar.kinds[kind].together
    order = np.argsort(-together[1:], kind="stable") + 1
    first, second = np.triu_indices(min(len(order), 600), 1)
    few = np.arange(min(len(order), 90))
    a, b, c = np.nonzero((few[:, None, None] < few[:, None]) & (few[:, None] < few))
    singles = recipes(0, kind, np.arange(len(together)))
    return [singles, recipes(0, kind, order[first], order[second]), recipes(0, kind, order[a], order[b], order[c])]


class Engine:
    """Evaluates recipes on a judge's scenes, 64 scenes to a machine word."""

    def __init__(self, grammar: Grammar, judge: Judge, others: Sequence[Rule]) -> None:
        self._judge, self._others = judge, others
        self.everything = packed(np.ones(len(judge.table.scenes), bool))
        self._tests = [
            np.stack([packed(judge.passing(each.kind, tests)) for tests in [[], *([t] for t in each.tests)]], axis=1)
            for each in grammar.kinds
        ]

    def bits(self, rows: Ints, operands: Callable[[Ints], Bits]) -> Bits:
        """`operands` gives the bits of the rows that a join refers to."""
        result = np.empty((len(rows), len(self.everything)), np.uint64)
        groups = rows[:, 0] * len(self._tests or [0]) + rows[:, 1]
        for group in np.unique(groups):
            members = np.flatnonzero(groups == group)
            form, kind = rows[members[0], :2]
            if form == OTHER:
                result[members] = packed(np.stack([self._judge.holds(self._others[at]) for at in rows[members, 2]]))
            elif form in (AND, OR):
                left, right = operands(rows[members, 2]), operands(rows[members, 3])
                result[members] = left & right if form == AND else left | right
            else:
                for chunk in np.split(members, range(_CHUNK, len(members), _CHUNK)):
                    result[chunk] = self._counted(QUANTIFIERS[form], self._tests[kind], rows[chunk]) & self.everything
        return result

    def _counted(self, quantifier: Quantifier, tests: Bits, rows: Ints) -> Bits:
        op, number = quantifier.op, quantifier.number
        a, b, c = rows[:, 2:].T
        levels = max(1, number + (op != ">="))
        # reached[k] marks the scenes in which more than k things have passed so far.
        reached = np.zeros((levels, len(rows), tests.shape[2]), np.uint64)
        for seen, slot in enumerate(tests):
            passed = slot[b] & slot[c] if c.any() else slot[b]
            if op == "if":
                passed = slot[a] & ~passed
            else:
                passed &= slot[a]
            if op in ("every", "not every"):
                passed ^= slot[0]
            if op in ("even", "odd"):
                reached[0] ^= passed
                continue
            for level in range(min(levels - 1, seen), 0, -1):
                reached[level] |= reached[level - 1] & passed
            reached[0] |= passed
        if op == "=" and number:
            return np.asarray(reached[-2] & ~reached[-1])
        return np.asarray(reached[-1] if op in (">=", "odd", "not every") else ~reached[-1])
