"""The conditions that people put on a column, or on a few together, and how readily."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import permutations
from typing import Any

import numpy as np

from kb.core.records import pieces
from kb.domains.table.calendar_forms import AtTimes, InMonths, OnWeekdays, Recent
from kb.domains.table.clocks import clock_of, has_clocks
from kb.domains.table.ends import Ends
from kb.domains.table.filters import passing
from kb.domains.table.forms import Among, Calculated, Contains, Missing, TwoColumns, Within, columns_in, in_order
from kb.domains.table.learning.menus import Clues, Menu
from kb.domains.table.rows import Cells, Rows, as_number
from kb.domains.table.thresholds import as_value, lines_through
from kb.files.tables.columns import Column, Value
from kb.rules.forms import Join, parts_of
from kb.rules.rule import Rule

# The chance of each kind of condition on a column that matters.
_ON_AMOUNTS = {"floor": 0.4, "ceiling": 0.26, "range": 0.16, "outside": 0.003, "is": 0.08, "set": 0.01, "not": 0.005}
_ON_FEW_NUMBERS = _ON_AMOUNTS | {"is": 0.5, "set": 0.05, "not": 0.02}
_ON_TEXT = {"is": 0.62, "set": 0.17, "not": 0.07, "contains": 0.05, "starts": 0.03, "ends": 0.015, "lacks": 0.005}
_ON_GAPS = {"empty": 0.03, "filled": 0.01, "or empty": 0.01}
_IN_MONTHS, _YEAR = 0.2, 366
_ON_DAYS = {"weekdays": 0.06, "recent": 0.06}
_WEEKDAYS = {(5, 6): 6, (0, 1, 2, 3, 4): 4, (4, 5, 6): 1} | {(day,): 1 for day in range(7)}
_SPANS = {7: 2, 14: 1, 28: 0.3, 30: 3, 60: 1, 90: 2, 180: 1, 365: 2}  # of the last so many days
_ON_TIMES = {"floor": 0.5, "ceiling": 0.5, "range": 0.4}
_CALCULATED = {"minus": 0.12, "divided by": 0.08}
_ONE_MORE_VALUE = 0.3
_STRICT_FLOOR, _STRICT_CEILING = 0.55, 0.6  # "over" and "under", against "at least" and "at most"
_COMPARED = 0.45  # of two columns of one type, against an "or" of a test of each
_BY_CASES = 0.05
_UNLISTED = 1e-5  # for a rule that is only there because the lesson has mentioned it

FEW = 32  # distinct numbers, up to which they may be codes
_COMMONNESS = 0.7  # a value is picked by this power of its share
_SHORTEST_PIECE = 3  # letters
_LINES, _RANGE_ENDS, _VALUES, _PIECES = (40, 110), (20, 130), (12, 60), (4, 24)  # the most, out of focus and in it
_SIDES = {2: (20, 170), 3: (5, 20)}  # the tests of each column that an "or" may have, by the number of columns

Weighed = Mapping[Any, float]  # of rules


class _Builder:
    def __init__(self) -> None:
        self.tests: dict[Rule, int] = {}
        self._groups: list[tuple[np.ndarray, bool, np.ndarray]] = []

    def _numbers(self, tests: Iterable[Rule]) -> np.ndarray:
        return np.array([self.tests.setdefault(test, len(self.tests)) for test in tests], np.intp)

    def offer(self, share: float, *sides: Weighed, either: bool = False, unordered: bool = False) -> None:
        """Every way to take one test from each side. If `unordered`, the last two sides are the same."""
        if not share or not all(sides):
            return
        picks = np.indices([len(side) for side in sides]).reshape(len(sides), -1)
        picks = picks[:, picks[-2] < picks[-1]] if unordered else picks
        members = [self._numbers(side)[pick] for side, pick in zip(sides, picks, strict=True)]
        weights = np.prod([np.array([*side.values()])[pick] for side, pick in zip(sides, picks, strict=True)], axis=0)
        padded = np.stack([*members, *[members[0]] * (max(_SIDES) - len(sides))], axis=1)
        self._groups.append((padded, either, share * weights / max(weights.sum(), 1e-300)))

    def menu(self, columns: tuple[Column, ...], points: Rows, clues: Clues) -> Menu:
        for rule in clues.rules:
            self.offer(_UNLISTED, {rule: 1})
        self.offer(_UNLISTED, {Missing(columns[0], negated=True): 1})
        tests = list(self.tests)
        passes = np.array([passing(test, points) for test in tests])
        # Points that no test tells apart are one, which is shown by the commonest of them.
        order = np.argsort(-points.weights, kind="stable")
        signatures = np.ascontiguousarray(np.packbits(passes, axis=0).T[order])
        keys = signatures.view(f"V{signatures.shape[1]}").ravel()
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        kept = order[firsts]
        cells = {key: Cells.of(each.values[code] for code in each.codes[kept]) for key, each in points.cells.items()}
        merged = Rows(cells, np.bincount(groups, points.weights[order]) / points.weights.sum())
        members, chances = (np.concatenate([group[at] for group in self._groups]) for at in (0, 2))
        either = np.concatenate([np.full(len(weights), either) for _, either, weights in self._groups])
        values = zip(*(points[column].by_row() for column in columns), strict=True)
        places = dict(zip(values, groups[np.argsort(order)].tolist(), strict=True))
        whole = Menu(columns, merged, places, tests, passes[:, kept], members, either, chances)
        possible = whole.reaching(np.ones(len(kept), bool))
        chances = chances[possible] / chances[possible].sum()
        return Menu(columns, merged, places, tests, whole.passes, members[possible], either[possible], chances)


def _best(weighed: Weighed, count: int) -> dict[Rule, float]:
    return dict(sorted(weighed.items(), key=lambda pair: -pair[1])[:count])


def _mentioned(column: Column, rules: Sequence[Rule]) -> list[Value]:
    found: list[Value | None] = []
    for piece in pieces(tuple(rules)):
        if isinstance(piece, Among) and piece.column.key == column.key:
            found += piece.values
        elif isinstance(piece, Within) and piece.column.key == column.key:
            found += [piece.low, piece.high]
    return [value for value in found if value is not None]


@lru_cache(maxsize=256)
def _lines(cells: Cells, dated: bool, near: tuple[float, ...], most: int) -> Mapping[float, float]:
    return lines_through(np.sort(cells.numbers[~np.isnan(cells.numbers)]), dated, near, most)


class _OneColumn:
    def __init__(self, column: Column, sample: Rows, clues: Clues) -> None:
        self.column, self._clues, self.builder = column, clues, _Builder()
        self._cells = cells = sample[column]
        counts = np.bincount(cells.codes, minlength=len(cells.values))
        self.shares: dict[Value | None, float] = dict(zip(cells.values, (counts / counts.sum()).tolist(), strict=True))
        self._accepted = [value for (value,) in clues.accepted if value is not None]
        self._named = [*self._accepted, *_mentioned(column, clues.rules)]
        for value in (value for (value,) in clues.accepted):
            self.shares[value] = self.shares.get(value) or 1 / sample.weights.sum()
        self.shares |= {value: 0.0 for value in self._named if value not in self.shares}
        self.singles: dict[Rule, float] = {}  # the tests that stand alone, with their chances
        kinds = _ON_TEXT if column.kind == "text" else _ON_FEW_NUMBERS if len(counts) <= FEW else _ON_AMOUNTS
        self._values(kinds)
        if column.kind == "text" and (column.time_of or has_clocks(cells)):
            self._times()
        elif column.kind == "text":
            self._pieces()
        elif len(counts) > 3:
            self._bounds(kinds)
        if column.kind == "date":
            self._months()
            self._days()
        if self.shares[None]:
            self._alone(_ON_GAPS["empty"], {Missing(column): 1})
            self._alone(_ON_GAPS["filled"], {Missing(column, negated=True): 1})
            self.builder.offer(
                _ON_GAPS["or empty"], _best(self.singles, _VALUES[clues.in_focus]), {Missing(column): 1}, either=True
            )

    def _alone(self, share: float, tests: Weighed) -> None:
        self.builder.offer(share, tests)
        total = sum(tests.values())
        self.singles |= {test: share * weight / total for test, weight in tests.items()}

    def _values(self, kinds: Mapping[str, float]) -> None:
        column, floor = self.column, 1 / max(len(self._cells.codes), 1)
        weights = {value: max(share, floor) ** _COMMONNESS for value, share in self.shares.items() if value is not None}
        commonest = sorted(weights, key=lambda value: -weights[value])[: _VALUES[self._clues.in_focus]]
        listed = {value: weights[value] for value in (*commonest, *self._named)}
        if not listed:
            return
        equal, unequal = (
            {Among(column, (value,), negated): each for value, each in listed.items()} for negated in (False, True)
        )
        self._alone(kinds["is"] * sum(listed.values()) / sum(weights.values()), equal)
        if len(weights) < 3:
            return
        self._alone(kinds["not"], {test: each ** (1 / _COMMONNESS) for test, each in unequal.items()})
        self.builder.offer(kinds["not"] * _ONE_MORE_VALUE, unequal, unequal, unordered=True)
        self.builder.offer(kinds["set"] * (1 - _ONE_MORE_VALUE), equal, equal, either=True, unordered=True)
        if not self._clues.in_focus:
            return
        # A longer set is reached from the values that are known to be in it, or out of it.
        seen = [Among(column, in_order(*self._accepted))] if self._accepted else []
        for known in dict.fromkeys([*seen, *(rule for rule in self._clues.rules if isinstance(rule, Among))]):
            others = {
                test: each
                for test, each in (unequal if known.negated else equal).items()
                if test.values[0] not in known.values
            }
            share = kinds["not" if known.negated else "set"] * _ONE_MORE_VALUE ** len(known.values)
            together = math.prod(at * listed[value] / sum(weights.values()) for at, value in enumerate(known.values, 1))
            share *= min(1, together) ** _COMMONNESS
            if len(known.values) > 2:
                self.builder.offer(share / _ONE_MORE_VALUE**2, {known: 1})
            if len(known.values) > 1:
                self.builder.offer(share / _ONE_MORE_VALUE, {known: 1}, others, either=not known.negated)
            if not known.negated:
                self.builder.offer(share, {known: 1}, others, others, either=True, unordered=True)

    def _months(self) -> None:
        """One month, or a run of them. Within a single year they are just ranges."""
        numbers = self._cells.numbers[~np.isnan(self._cells.numbers)]
        if len(numbers) and np.ptp(numbers) > _YEAR:
            runs = {
                (first, length): _ONE_MORE_VALUE ** min(length - 1, 2) for first in range(12) for length in range(1, 7)
            }
            months = {
                tuple((first + at) % 12 + 1 for at in range(length)): each for (first, length), each in runs.items()
            }
            self._alone(_IN_MONTHS, {InMonths(self.column, run): each for run, each in months.items()})

    def _days(self) -> None:
        """A span that takes in no row, or every one, is not offered."""
        if len(self._cells.values) > len(_WEEKDAYS):
            self._alone(_ON_DAYS["weekdays"], {OnWeekdays(self.column, days): each for days, each in _WEEKDAYS.items()})
        ages = date.today().toordinal() - self._cells.numbers
        spans = {
            days: each for days, each in _SPANS.items() if ((ages >= 0) & (ages <= days)).any() and (ages > days).any()
        }
        self._alone(_ON_DAYS["recent"], {Recent(self.column, days): each for days, each in spans.items()})

    def _times(self) -> None:
        """On the hour, or less readily at half past."""
        seen = sorted(filter(None, (clock_of(str(value)) for value in self._cells.values[1:]))) or [""]
        clocks = {f"{hour:02}:{minute:02}": 0.2 if minute else 1 for hour in range(24) for minute in (0, 30)}
        clocks = {clock: each for clock, each in clocks.items() if seen[0] < clock <= seen[-1]}
        floors = {AtTimes(self.column, clock): each for clock, each in clocks.items()}
        ceilings = {AtTimes(self.column, None, clock, below=True): each for clock, each in clocks.items()}
        self._alone(_ON_TIMES["floor"], floors)
        self._alone(_ON_TIMES["ceiling"], ceilings)
        self.builder.offer(2 * _ON_TIMES["range"], floors, ceilings)

    def _pieces(self) -> None:
        """The words and beginnings that several values share, those of accepted values first."""
        texts = [str(value) for value in self.shares if value is not None]
        if len(texts) < 3:
            return

        def words(text: str) -> list[str]:
            return list(dict.fromkeys(re.findall(rf"[^\W_]{{{_SHORTEST_PIECE},}}", text)))

        def starts(text: str) -> list[str]:
            return list(dict.fromkeys([*re.findall(r"^[^\W_]+(?=\W)", text), text[:1], text[:2], text[:3]]))

        def ends(text: str) -> list[str]:
            return list(
                dict.fromkeys([*re.findall(r"(?<=\W)[^\W_]+$", text), *re.findall(r"@[^@\s]+$", text), text[-1:]])
            )

        for kind, cut in (("contains", words), ("starts", starts), ("ends", ends)):
            counts = Counter(piece for text in texts for piece in cut(text))
            shared = {
                piece: count**_COMMONNESS
                for piece, count in counts.most_common()
                if 1 < count < len(texts) and piece.strip()
            }
            own = [
                piece for value in self._accepted[:2] for piece in cut(str(value)) if piece.strip() and piece != value
            ]
            # What is rare may be shared only by rows outside the sample.
            shared |= {piece: 1.0 for piece in own if piece not in shared}
            most = _PIECES[self._clues.in_focus]
            tests: dict[Rule, float] = {
                Contains(self.column, piece, kind == "starts", at_end=kind == "ends"): shared[piece]
                for piece in (*own[:most], *list(shared)[:most])
            }
            if tests:
                self._alone(_ON_TEXT[kind] * sum(tests.values()) / sum(shared.values()), tests)
            if tests and kind == "contains" and self._clues.in_focus:
                self._alone(
                    _ON_TEXT["lacks"],
                    {Contains(self.column, piece, False, True): shared[piece] for piece in list(shared)[:most]},
                )

    def _bounds(self, kinds: Mapping[str, float]) -> None:
        column, focus, dated = self.column, self._clues.in_focus, self.column.kind == "date"
        accepted = list(map(as_number, self._accepted))
        lines = _lines(self._cells, dated, (min(accepted), max(accepted)) if accepted and focus else (), _LINES[focus])
        floors: dict[Rule, float] = {}
        ceilings: dict[Rule, float] = {}
        for line, chance in lines.items():
            value = as_value(line, dated)
            # A month begins at a line, so it is "on or after" that, or "before" it.
            above, below = (0.1, 0.9) if dated else (_STRICT_FLOOR, _STRICT_CEILING)
            floors |= {Within(column, value, above=True): chance * above, Within(column, value): chance * (1 - above)}
            ceilings |= {
                Within(column, None, value, below=True): chance * below,
                Within(column, None, value): chance * (1 - below),
            }
            if focus:
                self.shares.setdefault(value, 0.0)
        self._alone(kinds["floor"], floors)
        self._alone(kinds["ceiling"], ceilings)
        ends = [_best(side, _RANGE_ENDS[focus]) for side in (floors, ceilings)]
        if not dated:
            # "Between" takes in both ends.
            ends = [
                {
                    test: each * (0.3 if isinstance(test, Within) and (test.above or test.below) else 1)
                    for test, each in side.items()
                }
                for side in ends
            ]
        self.builder.offer(2 * kinds["range"], *ends)
        if focus:
            self.builder.offer(
                kinds["outside"], _best(ceilings, _RANGE_ENDS[0]), _best(floors, _RANGE_ENDS[0]), either=True
            )


def menu_for(columns: tuple[Column, ...], sample: Rows, clues: Clues) -> Menu:
    if len(columns) > 1:
        return _several(columns, sample, clues)
    one = _OneColumn(columns[0], sample, clues)
    points = Rows({columns[0].key: Cells.of(one.shares)}, np.array(list(one.shares.values())))
    return one.builder.menu(columns, points, clues)


def _several(columns: tuple[Column, ...], sample: Rows, clues: Clues) -> Menu:
    """An "or" with a test of each, or one column against the other."""
    builder, sides, made_up = _Builder(), [], list[dict[str, Value]]([{}])
    most = _SIDES.get(len(columns), (0, 0))[clues.in_focus]
    for at, column in enumerate(columns):
        own = [part for rule in clues.rules for part in parts_of(rule, "or") if columns_in(part) == [column]]
        one = _OneColumn(column, sample, Clues(tuple((row[at],) for row in clues.accepted), tuple(own), clues.in_focus))
        best = _best(one.singles, most)
        sides.append({test: min(best.values(), default=1) for test in own} | best)
        made_up += [{column.key: value} for value in one.shares if value is not None]
    comparable = len(columns) == 2 and columns[0].kind == columns[1].kind
    if most:
        builder.offer(1 - _COMPARED * comparable, *sides, either=True)
    if comparable:
        tests: dict[Rule, float] = {
            TwoColumns(columns[0], "=", columns[1]): 0.5,
            TwoColumns(columns[0], "!=", columns[1]): 0.5,
        }
        for left, right in permutations(columns, 2) if columns[0].kind != "text" else ():
            tests |= {TwoColumns(left, ">", right): 2, TwoColumns(left, ">=", right): 1}
        builder.offer(_COMPARED, tests)
        for how, share in _CALCULATED.items() if columns[0].kind != "text" else ():
            builder.offer(share, _calculated(columns, how, sample, _LINES[0] if clues.in_focus else _PIECES[1] // 2))
    if len(columns) == 2:
        # An "or" of two "and"s, as in a threshold that differs by region.
        builder.offer(_BY_CASES, _by_cases(columns, sample, sides) if clues.in_focus else {})
    made_up += [
        {each.key: value for each, value in zip(columns, row, strict=True) if value is not None}
        for row in clues.accepted
    ]
    cells = {
        column.key: Cells.of(
            [
                *sample[column].by_row(),
                *(row.get(column.key) for row in made_up),
            ]
        )
        for column in columns
    }
    return builder.menu(columns, Rows(cells, np.concatenate([sample.weights, np.zeros(len(made_up))])), clues)


@lru_cache(maxsize=256)
def _calculated(columns: tuple[Column, ...], how: Any, sample: Rows, most: int) -> dict[Rule, float]:
    tests: dict[Rule, float] = {}
    for left, right in permutations(columns, 2) if how == "minus" or columns[0].kind == "number" else ():
        results = Calculated(left, how, right).results(sample)
        results = np.sort(results[np.isfinite(results)])
        for line, chance in lines_through(results, False, [], most).items() if len(results) else ():
            number = as_value(line, False)
            for ends in (
                Ends(number, None, True, False),
                Ends(number, None, False, False),
                Ends(None, number, False, True),
                Ends(None, number, False, False),
            ):
                tests |= {Calculated(left, how, right, *ends): chance} if line > 0 else {}
    return tests


def _by_cases(columns: tuple[Column, ...], sample: Rows, sides: Sequence[Weighed]) -> dict[Rule, float]:
    """For a column of two values: the one with some test of the other column, or the other with another."""
    found: dict[Rule, float] = {}
    for column, side in zip(columns, sides[::-1], strict=True):
        if len(values := sample[column].values[1:]) == 2:
            cases = [Among(column, (value,)) for value in values if value is not None]
            for (one, chance), (other, its_chance) in permutations(_best(side, _RANGE_ENDS[0]).items(), 2):
                found[Join(Join(cases[0], "and", one), "or", Join(cases[1], "and", other))] = chance * its_chance
    return found
