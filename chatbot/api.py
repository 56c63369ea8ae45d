"""irrl-chat from Python: teach a word, classify scenes, list and export."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Any, Literal, Self, cast

from chatbot.learners.rules.agent import RuleAgent
from chatbot.simulation.lessons import teach
from chatbot.wiring import open_session
from kb.core.errors import InputError, IrrlError
from kb.domains.setup import File, Setup, with_sheets
from kb.domains.table.domain import Table
from kb.domains.vetting import open_domain
from kb.exports.formats import export
from kb.exports.tables import matching_lines
from kb.files.scenes import checked_scene
from kb.files.tables.writing import write_rows
from kb.rules.asp import program
from kb.rules.building import classify
from kb.rules.concepts import Concept
from kb.rules.filters import sql_of
from kb.store.database import Database, default_path
from kb.store.store import Store
from sessions.chat.examples import as_examples, read_examples
from sessions.protocol.acts import SPOKEN, Act, Answer, Question, Told, places_from_json
from sessions.teachers.meanings import Teacher, experience_of
from sessions.teachers.rows import RowTeacher
from sessions.teachers.script import Script

__all__ = ["Ask", "Examples", "IrrlError", "KnowledgeBase", "No", "SceneData", "Word", "default_path"]

SceneData = dict[str, Any]  # a scene in its domain's JSON form
Examples = File | SceneData | Iterable[File | SceneData]  # scenes that fit a word, or files of them


@dataclass(frozen=True)
class Ask:
    """A question for a teacher."""

    kind: Literal["instance", "applies", "akinTo"]
    text: str
    scene: SceneData | None  # for `instance`: is this one?
    rule: str | None  # otherwise, ASP that derives `holds`: must every one do so?
    sql: str | None = None  # for a table, in place of `rule`: must every row meet this condition?


class No:
    """A no that points at the fault, as in No({"column": "origin"}) or No({"person": "ada", "day": 3})."""

    def __init__(self, *where: dict[str, Any]) -> None:
        self.where = where


@dataclass(frozen=True)
class Word:
    word: str
    sense: int
    text: str
    confidence: float | None
    instances: tuple[SceneData, ...]


class KnowledgeBase:
    """One user's words in one domain. With no `path` they live in memory. Faults raise IrrlError."""

    def __init__(
        self,
        path: File | None = None,
        *,
        user: str | None = None,
        domain: File = "blocks",
        things: File | None = None,
        rules: File | Iterable[File] = (),
        colours: Iterable[str] = (),
        table: File | None = None,
    ) -> None:
        self._setup = Setup.of(domain, None, colours, things, rules, table)
        self._domain = open_domain(self._setup)
        self._store = Store(Database(None if path is None else Path(path)), user)
        self._agent = RuleAgent(self._domain, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._store.database.close()

    def _word(self, concept: Concept) -> Word:
        instances = tuple(map(self._domain.scene_to_json, concept.instances))
        return Word(concept.word, concept.sense, concept.text, concept.confidence, instances)

    def _take_in(self, files: list[Path]) -> None:
        """Sheets may say what a ward's things file does not."""
        if (setup := with_sheets(self._setup, files)[0]) != self._setup:
            self._setup, self._domain = setup, open_domain(setup)
            self._agent = RuleAgent(self._domain, 0)

    def _examples(self, given: Examples) -> list[Act]:
        single = isinstance(given, str | PathLike | dict) or not isinstance(given, Iterable)
        items: list[Any] = [given] if single else list(cast(Iterable[Any], given))
        self._take_in([Path(item) for item in items if isinstance(item, str | PathLike)])
        files = [read_examples(self._domain, Path(item)) for item in items if isinstance(item, str | PathLike)]
        scenes = [checked_scene(self._domain, item) for item in items if not isinstance(item, str | PathLike)]
        return [*files, as_examples(self._domain, scenes, "", "examples")] if scenes else [*files]

    def _teach(
        self, word: str, teacher: Callable[[Question], Answer | Told], seed: int, examples: Examples, means: str | None
    ) -> Word:
        opening = self._examples(examples)
        self._agent.seed = seed
        session = open_session(self._store, self._domain, self._setup, self._agent, seed)
        session.opening += opening
        if means is not None:
            if not isinstance(means, str):
                raise InputError(f"means is text, not {type(means).__name__}.")
            session.describe(means)
        return self._word(teach(session, word, teacher)[0])

    def teach(
        self,
        word: str,
        teacher: Callable[[Ask], bool | Answer | No | None],
        *,
        seed: int = 0,
        examples: Examples = (),
        means: str | None = None,
    ) -> Word:
        """`teacher` answers each question with True, False, or None for "don't know"."""

        def answer(question: Question) -> Answer | Told:
            scene = self._domain.scene_to_json(question.scene) if question.scene else None
            asked = question.rule
            sql = sql_of(asked) if asked and isinstance(self._domain, Table) else None
            rule = program(self._domain, [("holds", asked)]) if asked and not sql else None
            reply = teacher(Ask(question.kind, question.text, scene, rule, sql))
            if isinstance(reply, No):
                return Told("no", tuple(places_from_json(list(reply.where))))
            if not isinstance(reply, str):
                return "dontKnow" if reply is None else "yes" if reply else "no"
            if reply not in SPOKEN:
                raise InputError(f"A teacher returns True, False, None or one of {', '.join(SPOKEN)}, not {reply!r}.")
            return reply

        return self._teach(word, answer, seed, examples, means)

    def teach_from(
        self,
        word: str,
        judge: Callable[[SceneData], bool],
        *,
        seed: int = 0,
        examples: Examples = (),
        means: str | None = None,
    ) -> Word:
        """`judge` only says whether a scene is one. It is called on many, to answer "must it always ...?"."""
        if isinstance(table := self._domain, Table):
            rows = RowTeacher(table, lambda scene: bool(judge(table.scene_to_json(scene))), seed)
            return self._teach(word, rows, seed, examples, means)
        teacher = Teacher(
            lambda scenes: [bool(judge(self._domain.scene_to_json(scene))) for scene in scenes],
            experience_of(self._domain),
            Script(word),
            random.Random(seed),
        )
        return self._teach(word, teacher, seed, examples, means)

    def classify(self, word: str, scene: SceneData, *, sense: int | None = None) -> bool:
        return self.classify_all(word, [scene], sense=sense)[0]

    def classify_all(self, word: str, scenes: Iterable[SceneData], *, sense: int | None = None) -> list[bool]:
        concept = self._store.words.get(word, self._domain.name, sense)
        return classify(self._domain, concept, [checked_scene(self._domain, scene) for scene in scenes])

    def rows(self, word: str, *, sense: int | None = None) -> Iterator[SceneData]:
        """The rows of the table that a word matches."""
        lines = matching_lines(self._domain, [self._store.words.get(word, self._domain.name, sense)])
        header = list(map(str, next(lines)))
        return (dict(zip(header, line, strict=True)) for line in lines)

    def write_rows(self, word: str, target: File, *, sense: int | None = None) -> None:
        """The same, as a .csv or .xlsx file."""
        concept = self._store.words.get(word, self._domain.name, sense)
        write_rows(matching_lines(self._domain, [concept], Path(target)), Path(target))

    def words(self) -> list[Word]:
        concepts = self._store.words.all(self._domain.name)
        return sorted(map(self._word, concepts), key=lambda each: (each.word, each.sense))

    def export(
        self, word: str | None = None, format: str = "asp", *, sense: int | None = None, constraint: bool = False
    ) -> str:
        """One word, or all, as asp, json, turtle, pddl or markdown; a table's word also as sql or csv."""
        words, domain = self._store.words, self._domain
        concepts = words.all(domain.name) if word is None else [words.get(word, domain.name, sense)]
        return export(concepts, format, lambda: domain, self._store.user, constraint)
