"""A table's word as a factor graph, and what to ask about it."""

import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from kb.core.arrays import largest
from kb.core.scenes import Scene
from kb.core.text import listed
from kb.domains.table.filters import passing
from kb.domains.table.forms import columns_in
from kb.domains.table.learning.draws import Draws
from kb.domains.table.learning.factors import Factor, Scope, bears_on, observations, pointed_at, scope_of, shares
from kb.domains.table.learning.menus import Clues, Menu
from kb.domains.table.learning.offers import FEW, menu_for
from kb.domains.table.learning.priors import priors
from kb.domains.table.learning.queries import RowQuestions
from kb.domains.table.learning.settings import SETTINGS
from kb.domains.table.rows import Rows, as_number, row_of, scene_of
from kb.domains.table.tabular import Tabular
from kb.files.tables.columns import Column
from kb.learning.evidence import LONGEST_QUESTION, Evidence, Judgement, Query, Subject, narrowness
from kb.learning.factors import Estimate, FactorGraph, Factoring, Marginals
from kb.rules.forms import joined, parts_of
from kb.rules.rule import Rule

_CANDIDATES = 24  # of a factor, among which its rivals are looked for


class TableFactoring(Factoring):
    patience = 70

    def __init__(self, table: Tabular, seed: int) -> None:
        self.table, self.seed = table, seed
        self._menus = lru_cache(maxsize=2048)(lambda columns, clues: menu_for(columns, table.sample, clues))
        self._fetched: tuple[list[Scope], Rows] | None = None
        self._worker = ThreadPoolExecutor(1)
        self._ahead: Future[object] | None = None
        self._is_answered = threading.Event()

    def think_ahead(self, evidence: Evidence) -> None:
        """Menus are slow to make, and the same whichever thread makes them."""

        def menu(columns: tuple[Column, ...], clues: Clues) -> Menu:
            if self._is_answered.is_set():
                raise CancelledError
            return self.menu(columns, clues)

        self._stop_thinking_ahead()
        self._is_answered.clear()
        self._ahead = self._worker.submit(priors, self.table, evidence, [], menu)

    def _stop_thinking_ahead(self) -> None:
        self._is_answered.set()
        wait([self._ahead] if self._ahead else [])

    def graph(self, evidence: Evidence) -> FactorGraph:
        self._stop_thinking_ahead()
        return _TableGraph(self, evidence, [])

    def menu(self, columns: tuple[Column, ...], clues: Clues) -> Menu:
        """Of many accepted rows only some make a difference, so the same menu serves for longer."""
        accepted = clues.accepted
        if len(columns) > 1:
            accepted = accepted[:1]
        elif columns[0].kind != "text" and len(self.table.sample[columns[0]].values) > FEW:
            filled = sorted((row for row in accepted if row != (None,)), key=lambda row: as_number(row[0]))
            accepted = tuple(dict.fromkeys([*filled[:1], *filled[-1:], *(row for row in accepted if row == (None,))]))
        return self._menus(columns, replace(clues, accepted=accepted))

    def rows_for(self, rules: list[Rule]) -> Rows:
        """Rows that were fetched for one favourite serve the next, while it is about the same columns."""
        sample, scopes, enough = self.table.sample, list(map(scope_of, rules)), SETTINGS.few_matches
        if not rules or passing(joined(rules, "and"), sample).sum() >= enough:
            return sample
        if self._fetched and self._fetched[0] == scopes:
            matches, weights = passing(joined(rules, "and"), self._fetched[1]), self._fetched[1].weights
            if matches.sum() >= enough or (weights[matches] == weights.min(initial=np.inf)).all():
                return self._fetched[1]
        self._fetched = scopes, self.table.around(tuple(rules))
        return self._fetched[1]


def _suspects(marginals: Marginals) -> list[Judgement]:
    return [answer for answer, chance in marginals.slips.items() if chance > SETTINGS.suspicious]


class _TableGraph(FactorGraph):
    def __init__(self, factoring: TableFactoring, evidence: Evidence, others: Sequence[Scope]) -> None:
        self._factoring, self._evidence, answers = factoring, evidence, evidence.answers
        factors = priors(factoring.table, evidence, others, factoring.menu)
        self._menus, self.priors = {scope: each.menu for scope, each in factors.items()}, {}
        for scope, each in factors.items():
            examples = [answer for answer in answers if answer.chosen and bears_on(answer.subject, scope)]
            narrow = np.exp(narrowness(examples, shares(each.menu))) if examples else 1
            self.priors[scope] = (each.chances * narrow)[None]
        self.observations = list(observations(self._menus, evidence))

    def _factors(self, marginals: Marginals) -> dict[Scope, Factor]:
        return {scope: Factor(menu, marginals.chances[scope][0]) for scope, menu in self._menus.items()}

    def refined(self, marginals: Marginals) -> FactorGraph | None:
        """Where no pointing shows it, a condition across columns passes for two, or for answers that do not add up."""
        evidence, factors, few = self._evidence, self._factors(marginals), SETTINGS.columns_asked // 2
        singles = sorted((each for each in factors if len(each) == 1), key=lambda each: -factors[each].matters)
        unpointed = not any(each.where for each in evidence.answers) and len(evidence.on_scenes(False)) > 1
        others = (
            [frozenset(each.key for each in pair) for pair in self._factoring.table.comparable] if unpointed else []
        )
        if evidence.has_marks:
            likely = [scope for scope in singles[: 2 * few] if factors[scope].matters > SETTINGS.asked_about]
            others += likely
        if suspects := _suspects(marginals):
            rules = (each.subject for each in suspects if not isinstance(each.subject, Scene))
            asked = (scope_of(part) for rule in rules for part in parts_of(rule, "and"))
            firsts = [scope for scope in asked if len(scope) == 1][:few] or singles[:1]
            others += [
                first | other for first in firsts for other in singles[: SETTINGS.partners + 1] if other != first
            ]
        elif unpointed:
            likely = [scope for scope in singles[:few] if factors[scope].matters > 1 / 2]
            others += [one | other for one, other in combinations(likely, 2)]
        return _TableGraph(self._factoring, evidence, others) if others else None

    def estimate(self, marginals: Marginals) -> Estimate:
        """What the teacher has put right or dropped is not in doubt."""
        factors, told = self._factors(marginals), {scope_of(rule): -1 for rule in self._evidence.dropped}
        for rule in self._evidence.asserted:
            menu = self._menus[scope_of(rule)]
            told[scope_of(rule)] = int((menu.members == menu.tests.index(rule)).all(axis=1).argmax())
        for scope in told.keys() & factors.keys():
            factors[scope] = Factor(self._menus[scope], np.zeros(len(factors[scope].chances)))
            factors[scope].chances[told[scope]] = 1
        return _TableEstimate(self._factoring, self._evidence, factors, _suspects(marginals))


class _TableEstimate(Estimate):
    def __init__(
        self, factoring: TableFactoring, evidence: Evidence, factors: dict[Scope, Factor], suspects: list[Judgement]
    ) -> None:
        """The confidence is the share of filters, drawn from the marginals, that match the same rows."""
        self._table, self._evidence, self._factors = factoring.table, evidence, factors
        places = {column.key: at for at, column in enumerate(self._table.columns)}
        rules = dict.fromkeys([*evidence.asserted, *(each.best for each in factors.values() if each.matters > 1 / 2)])
        self.rules = sorted(rules, key=lambda rule: sorted(places[key] for key in scope_of(rule)))
        rows, rng = factoring.rows_for(self.rules), np.random.default_rng([factoring.seed, len(evidence.answers)])
        favourite = passing(joined(self.rules, "and"), rows) if self.rules else np.ones(len(rows), bool)
        self._draws = Draws(factors, favourite, rows, bool(evidence.on_scenes(True)), rng)
        # A few marks that are wrong are listed at the end, and are no reason for doubt.
        marks = [each for each in suspects if each.is_a_mark and evidence.has_marks]
        is_contradicted = len(marks) > SETTINGS.wrong_marks * sum(each.is_a_mark for each in evidence.answers) + 1
        self.suspects = [] if evidence.asserted else [each for each in suspects if each not in marks]
        # Few people look for rows that their table does not have.
        self._is_empty = not (favourite.any() or evidence.asserted or evidence.on_scenes(True))
        self.confidence = self._draws.confidence * (
            SETTINGS.contradicted if self.suspects or self._is_empty or is_contradicted else 1
        )
        if is_contradicted or any(evidence.asked[answer.subject] > 1 for answer in self.suspects):
            self.misgiving = "No filter that I can state fits all your answers; that is the nearest."

    def is_settled(self) -> bool:
        fewest = max((count + SETTINGS.questions_a_rejection for count in self._evidence.rejections), default=0)
        is_sure = self._draws.confidence >= SETTINGS.sure and not self._is_empty
        return bool(self.rules) and is_sure and len(self._evidence.answers) >= fewest

    def queries(self, rng: np.random.Generator) -> dict[str, Query[Subject]]:
        answers, asked = self._evidence.answers, self._evidence.asked
        noes = [each for each in answers if each.number and not each.yes and isinstance(each.subject, Scene)]
        pointed = sum(bool(each.where) for each in noes)
        pointing = (1 + pointed) / (1 + len(noes)) if len(noes) < 2 or pointed else 0
        skipped = asked.keys() - {each.subject for each in answers}
        blanks = not any(isinstance(each, Scene) and self._is_sparse(each) for each in skipped)
        questions = RowQuestions(self._draws, asked)
        best = {"instance": questions.best_row(pointing, blanks, rng), "applies": questions.best_rule(self.rules)}
        return {kind: query for kind, query in best.items() if query}

    def confirmation(self) -> Rule | None:
        """Rows alone cannot show that a condition is not one side of an "or". A no that names its columns can."""
        if (evidence := self._evidence).has_marks:
            return None
        demanded = [each.subject for each in evidence.answers if each.yes and not isinstance(each.subject, Scene)]
        stated = [reading.rule for reading, _ in evidence.sentences if reading.rule and reading.is_sure]
        vouched = {
            scope_of(part) for rule in (*demanded, *stated, *evidence.asserted) for part in parts_of(rule, "and")
        }
        vouched |= {pointed_at(answer, self._table.columns) for answer in evidence.answers}
        left = [rule for rule in self.rules if scope_of(rule) not in vouched]
        wholes = (joined(left[:count], "and") for count in range(len(left), 0, -1))
        return next(
            (each for each in wholes if len(each.question()) <= LONGEST_QUESTION and each not in evidence.asked), None
        )

    def _is_sparse(self, scene: Scene) -> bool:
        """Whether it has an empty cell in a column that the table always fills."""
        sample, row = self._table.sample, row_of(scene)
        return any(column.key not in row and sample[column].codes.all() for column in self._table.columns)

    def open_parts(self) -> list[tuple[float, Rule]]:
        return sorted(((each.matters, each.best) for each in self._factors.values()), key=lambda pair: -pair[0])

    def sureness(self, rule: Rule) -> float:
        if rule in self._evidence.asserted:
            return 1
        return self._draws.agreement(next(scope for scope, each in self._factors.items() if each.best == rule))

    def topic(self, rule: Rule) -> str:
        """Every row that is shown asks about every column."""
        return ""

    def scene_question(self, scene: Scene, name: str) -> str:
        if self._is_sparse(scene):
            return f"Is every row like this {name}, whatever fills the gaps? If not, name a wrong or missing column."
        return f"Is this row {name}? If not, name a column that is wrong."

    def rivals(self) -> list[tuple[Rule, float]]:
        certain = [each for each in self._factors.values() if each.matters > SETTINGS.sure]
        if not certain:
            return []
        factor = min(certain, key=lambda each: each.chances.max())
        found: dict[bytes, tuple[Rule, float]] = {}  # by the rows that they match
        for at in largest(factor.chances[:-1], _CANDIDATES).tolist():
            rows = passing(rule := factor.menu.rule(at), self._table.sample).tobytes()
            first, chance = found.get(rows, (rule, 0))
            found[rows] = first, chance + float(factor.chances[at])
        return sorted(found.values(), key=lambda pair: -pair[1])

    def takes_in(self, rule: Rule) -> bool:
        sample = self._table.sample
        return bool(self.rules) and not (passing(joined(self.rules, "and"), sample) & ~passing(rule, sample)).any()

    def purpose(self, subject: Subject) -> str:
        if not isinstance(subject, Scene):
            return f"I am finding out what you want of {listed([each.label for each in columns_in(subject)])}."
        likely = [column.label for column in columns_in(tuple(self.rules))]
        return f"A yes would show that {f'only {listed(likely)} can' if likely else 'the empty columns do not'} matter."

    def contrast(self, rule: Rule) -> tuple[Scene | None, Scene | None]:
        sample, keys = self._table.sample, [column.key for column in columns_in(rule)]

        kept = np.sum([passing(part, sample) for part in parts_of(rule, "and")], axis=0)  # so that a miss is a near one

        def first(passes: bool) -> Scene | None:
            places = np.flatnonzero(passing(rule, sample) == passes)
            rows = map(sample.row, places[np.argsort(-kept[places], kind="stable")[:1]].tolist())
            return next((scene_of({key: row[key] for key in keys if key in row}, keys) for row in rows), None)

        return first(True), first(False)
