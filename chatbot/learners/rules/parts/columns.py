"""An "and" of conditions on a table's columns, asked about a column at a time."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from chatbot.learners.rules import remarks
from chatbot.learners.rules.asking.asker import Asker
from chatbot.learners.rules.asking.questions import Strategy
from chatbot.learners.rules.belief.evidence import Answer, Subject
from chatbot.learners.rules.parts.choices import Choice, Choices, Scope, scope_of
from chatbot.learners.rules.parts.conjunction import Conjunction
from chatbot.learners.rules.parts.draws import Draws
from chatbot.learners.rules.parts.expecting import pointed_at, priors
from chatbot.learners.rules.parts.row_questions import RowQuestions
from chatbot.learners.rules.settings import Settings
from chatbot.learners.rules.study import Statement
from kb.core.scenes import Scene
from kb.core.text import listed
from kb.rules.concepts import Concept
from kb.rules.filters import passing
from kb.rules.forms import Rule, joined, parts_of
from kb.rules.menus import Tabular
from kb.rules.tables.forms import columns_in
from kb.rules.tables.rows import Rows, row_of, scene_of
from sessions.language.tables.reader import TableReader
from sessions.language.tables.wishes import Wish
from sessions.protocol.acts import Described, Question, Rejected
from sessions.protocol.events import Event, Guess, Matched, Note, Shown


@dataclass(frozen=True)
class _Thought:
    rules: list[Rule]
    draws: Draws
    doubted: list[Answer]


class Columns(Conjunction):
    def __init__(self, table: Tabular, settings: Settings, seed: int, asker: Asker, strategy: Strategy) -> None:
        super().__init__(table, settings)
        self._table, self._seed, self._asker, self._strategy = table, seed, asker, strategy
        self._own = settings.columns
        self._expected: dict[Rule, float] = {}
        self._fetched: tuple[list[Scope], Rows] | None = None
        self._fewest = 0  # answers, before the lesson may end
        self._thought: _Thought | None = None

    @cached_property
    def _reader(self) -> TableReader:
        return TableReader(self._table)

    def start_from(self, known: Concept) -> None:
        if known.rule:
            self._expected |= dict.fromkeys(parts_of(known.rule, "and"), self._own.taught_before)
        for scene in known.instances:
            self.hear(Answer(scene, True, chosen=True, origin="an example that you gave before"))

    def heed(self, statement: Statement) -> None:
        super().heed(statement)
        if isinstance(statement, Rejected):
            self._fewest = len(self.answers) + self._own.questions_a_rejection

    def _changed(self) -> None:
        self._thought = None

    def _parts(self) -> list[Rule]:
        return self._think().rules

    def _confidence(self) -> float:
        thought = self._think()
        return thought.draws.confidence * (self._own.contradicted if thought.doubted else 1)

    def _believed(self, others: list[Scope]) -> Choices:
        borrowed = (part for rule in self._borrowed for part in parts_of(rule, "and"))
        wish = Wish(
            dict.fromkeys(borrowed, self._own.taught_before) | self._expected | dict.fromkeys(self._asserted, 1.0)
        )
        for act in self._described:
            wish += self._reader.read(act.text).wish(act.purpose)
        slip = self._own.slip_once_rejected if self._rejections else self._own.slip
        return Choices(priors(self._table, self.answers, wish, others, self._own), self.answers, slip, self._settings)

    def _suspects(self, belief: Choices) -> list[Answer]:
        return [answer for answer, chance in belief.slips.items() if chance > self._own.suspicious]

    def _partners(self, belief: Choices) -> list[Scope]:
        """Where no pointing shows it, a condition across columns passes for two, or for answers that do not add up."""
        singles = sorted(
            (each for each in belief.parts if len(each) == 1), key=lambda each: -belief.parts[each].matters
        )
        unpointed = not any(each.where for each in self.answers) and len(self._scenes(False)) > 1
        rivals = [frozenset(each.key for each in pair) for pair in self._table.comparable] if unpointed else []
        if suspects := self._suspects(belief):
            asked = (
                scope_of(part)
                for each in suspects
                if not isinstance(each.subject, Scene)
                for part in parts_of(each.subject, "and")
            )
            firsts = [scope for scope in asked if len(scope) == 1][: self._own.columns_asked // 2] or singles[:1]
            return rivals + [
                first | other for first in firsts for other in singles[: self._own.partners + 1] if other != first
            ]
        if not unpointed:
            return []
        likely = [scope for scope in singles[: self._own.columns_asked // 2] if belief.parts[scope].matters > 1 / 2]
        return rivals + [one | other for one, other in combinations(likely, 2)]

    def _as_told(self, parts: dict[Scope, Choice]) -> dict[Scope, Choice]:
        """What the teacher has put right or dropped is not in doubt."""
        told = {scope_of(rule): -1 for rule in self._dropped}
        for rule in self._asserted:
            menu = parts[scope_of(rule)].menu
            told[scope_of(rule)] = int((menu.members == menu.tests.index(rule)).all(axis=1).argmax())
        for scope in told.keys() & parts.keys():
            chances = np.zeros(len(parts[scope].chances))
            chances[told[scope]] = 1
            parts[scope] = Choice(parts[scope].menu, chances)
        return parts

    def _think(self) -> _Thought:
        if self._thought is None:
            belief = self._believed([])
            if others := self._partners(belief):
                belief = self._believed(others)
            parts = self._as_told(dict(belief.parts))
            rules = [part.best for part in parts.values() if part.matters > 1 / 2]
            rules = self._in_order(list(dict.fromkeys([*self._asserted, *rules])))
            rows = self._rows_for(rules)
            favourite = passing(joined(rules, "and"), rows) if rules else np.ones(len(rows), bool)
            rng = np.random.default_rng([self._seed, len(self.answers)])
            draws = Draws(parts, favourite, rows, bool(self._examples()), self._own, rng)
            self._thought = _Thought(rules, draws, [] if self._asserted else self._suspects(belief))
        return self._thought

    def _rows_for(self, rules: list[Rule]) -> Rows:
        """Rows that were fetched for one favourite serve the next, while it is about the same columns."""
        sample, scopes, enough = self._table.sample, list(map(scope_of, rules)), self._own.few_matches
        if not rules or passing(joined(rules, "and"), sample).sum() >= enough:
            return sample
        if self._fetched and self._fetched[0] == scopes:
            matches = passing(joined(rules, "and"), self._fetched[1])
            weights = self._fetched[1].weights
            if matches.sum() >= enough or (weights[matches] == weights.min(initial=np.inf)).all():
                return self._fetched[1]
        self._fetched = scopes, self._table.around(tuple(rules))
        return self._fetched[1]

    def _in_order(self, rules: list[Rule]) -> list[Rule]:
        places = {column.key: at for at, column in enumerate(self._table.columns)}
        return sorted(rules, key=lambda rule: sorted(places[key] for key in scope_of(rule)))

    def next(self, skipped_last: bool, must_check: bool, rng: np.random.Generator) -> Subject | None:
        thought, answered = self._think(), [each for each in self.answers if each.number]
        for answer in thought.doubted:
            if answer.number and self.asked[answer.subject] < 2:
                return answer.subject
        settled = thought.rules and thought.draws.confidence >= self._own.sure
        if settled and answered and not must_check and len(self.answers) >= self._fewest:
            return self._unconfirmed(thought.rules)
        if self._strategy == "random":
            return scene_of(self._table.sample.row(int(rng.integers(len(self._table.sample)))))
        noes = [each for each in answered if not each.yes and isinstance(each.subject, Scene)]
        pointing = (
            (1 + sum(bool(each.where) for each in noes)) / (1 + len(noes))
            if len(noes) < 2 or any(each.where for each in noes)
            else 0
        )
        heard = {each.subject for each in self.answers}
        blanks = not any(isinstance(each, Scene) and each not in heard and self._is_sparse(each) for each in self.asked)
        questions = RowQuestions(thought.draws, self.asked, self._settings)
        best: dict[str, tuple[Subject, float] | None] = {
            "instance": questions.best_row(pointing, blanks, rng),
            "applies": questions.best_rule(thought.rules),
        }
        if not (found := {kind: each for kind, each in best.items() if each}):
            return None
        return found[self._asker.kind({kind: max(gain, 0) for kind, (_, gain) in found.items()}, skipped_last)][0]

    def _unconfirmed(self, rules: list[Rule]) -> Rule | None:
        """Rows alone cannot show that a condition is not one side of an "or". A no that names its columns can."""
        vouched = {pointed_at(answer, self._table) for answer in self.answers}
        demanded = [each.subject for each in self.answers if each.yes and not isinstance(each.subject, Scene)]
        stated = [rule for act in self._described for rule in self._reader.read(act.text).rules]
        vouched |= {scope_of(part) for rule in (*demanded, *stated, *self._asserted) for part in parts_of(rule, "and")}
        left = [rule for rule in rules if scope_of(rule) not in vouched]
        wholes = (joined(left[:count], "and") for count in range(len(left), 0, -1))
        return next(
            (
                rule
                for rule in wholes
                if len(rule.question()) <= self._settings.longest_question and rule not in self.asked
            ),
            None,
        )

    def _is_sparse(self, scene: Scene) -> bool:
        """Whether it has an empty cell in a column that the table always fills."""
        sample, row = self._table.sample, row_of(scene)
        return any(column.key not in row and sample[column].codes.all() for column in self._table.columns)

    def worded(self, subject: Subject) -> tuple[Question, list[Event]]:
        if not isinstance(subject, Scene):
            return Question("applies", subject.question(), rule=subject), []
        if self._is_sparse(subject):
            return Question(
                "instance",
                "Is this enough to tell that the row is one? If not, name a column that is wrong or missing.",
                subject,
            ), []
        return Question("instance", "Is this row one? If not, name a column that is wrong.", subject), []

    def _readings(self, act: Described) -> list[Event]:
        read = self._reader.read(act.text)
        if read.rules and act.purpose != "complaint":
            return [remarks.read_as(joined(read.rules, "and").english(), act.purpose, read.unplaced)]
        mentioned = read.wish(act.purpose).mentioned
        return [remarks.hint_in([each.label for each in self._table.columns if each.key in mentioned], read.unplaced)]

    def out_of_patience(self, asked: int) -> bool:
        return asked >= self._own.patience

    def doubted(self, is_over: bool) -> list[Answer]:
        return self._think().doubted

    def _matched(self) -> Matched:
        count, total, rows = self._table.matching(self.favourite, self._own.matches_shown)
        first = [column.key for column in columns_in(tuple(self._parts()))]
        return Matched(count, total, tuple(scene_of(rows.row(at), first) for at in range(len(rows))))

    def leading(self) -> list[Event]:
        return [Guess(self.favourite.english() if self.favourite else "", self._confidence()), self._matched()]

    def _misgivings(self) -> list[Event]:
        matched, doubted = self._matched(), self._think().doubted
        events: list[Event] = [matched, Note(f"{matched.count:,} of {matched.total:,} rows match.")]
        if any(self.asked[answer.subject] > 1 for answer in doubted):
            events.append(Note("No filter that I can state fits all your answers; that is the nearest."))
        return events + remarks.doubts(doubted)

    def makes_sense_of(self, text: str) -> bool:
        read = self._reader.read(text)
        return bool(read.rules) or any(
            chance > self._own.asked_about for chance in read.wish("meaning").mentioned.values()
        )

    def stated(self, text: str) -> Rule | None:
        return joined(rules, "and") if (rules := self._reader.read(text).rules) else None

    def rephrase(self, word: str, question: Question) -> list[Event]:
        if question.rule is None:
            return [Note(f'If you knew only this of a row, would you call it "{word}"? If not, name a column too.')]
        events: list[Event] = [Note(remarks.put_generally(word, question.rule.english()))]
        sample, first = self._table.sample, [column.key for column in columns_in(question.rule)]
        passes = passing(question.rule, sample)
        captions = {True: "That is true here", False: f'It is false here. Say yes if no such row could be "{word}"'}
        for side, caption in captions.items():
            for at in np.flatnonzero(passes == side)[:1].tolist():
                row = sample.row(at)
                events.append(Shown(caption, scene_of({key: row[key] for key in first if key in row}, first)))
        return events

    def guesses(self) -> list[str]:
        likeliest = sorted(self._think().draws.parts.values(), key=lambda part: -part.matters)[: self._settings.guesses]
        return [f"{part.matters:.0%}: {part.best.english()}, or the like" for part in likeliest]

    def reasons(self, question: Question) -> list[str]:
        parts = self._think().draws.parts.values()
        if question.rule:
            return [f"I am finding out what you want of {listed([each.label for each in columns_in(question.rule)])}."]
        likely = [each.label for part in parts if part.matters > 1 / 2 for each in part.menu.columns]
        return [
            f"A yes would show that {f'only {listed(likely)} can' if likely else 'the empty columns do not'} matter."
        ]
