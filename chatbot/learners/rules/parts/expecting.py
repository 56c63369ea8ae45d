"""What a lesson about a table expects before any answer, and which parts it keeps a belief for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from chatbot.learners.rules.belief.evidence import Answer
from chatbot.learners.rules.bits import Floats
from chatbot.learners.rules.parts.choices import Choice, Scope, bears_on, scope_of
from chatbot.learners.rules.settings import ColumnSettings
from kb.core.scenes import Scene
from kb.rules.forms import Rule, parts_of
from kb.rules.menus import Clues, Menu, Tabular
from kb.rules.tables.forms import Within
from kb.rules.tables.rows import Column, row_of
from sessions.language.tables.wishes import Wish


def pointed_at(answer: Answer, table: Tabular) -> Scope:
    terms = {piece for place in answer.where for piece in place}
    return frozenset(column.key for column in table.columns if column.term in terms)


def priors(
    table: Tabular, answers: Sequence[Answer], wish: Wish, others: Collection[Scope], settings: ColumnSettings
) -> dict[Scope, Choice]:
    """A part for each column, and for any columns that have come up together."""
    rules = defaultdict[Scope, dict[Rule, None]](dict)
    asked = [part for each in answers if not isinstance(each.subject, Scene) for part in parts_of(each.subject, "and")]
    for rule in (*wish.stated, *asked):
        rules[scope_of(rule)][rule] = None
    in_focus = {*rules, *(pointed_at(each, table) for each in answers), *(frozenset({key}) for key in wish.mentioned)}
    accepted = [each for each in answers if each.yes and isinstance(each.subject, Scene)]
    found = {}
    for scope in sorted(
        {*(frozenset({each.key}) for each in table.columns), *in_focus, *others} - {frozenset()}, key=sorted
    ):
        columns = tuple(column for column in table.columns if column.key in scope)
        seen = (
            each.subject for each in accepted if (each.chosen or scope in in_focus) and bears_on(each.subject, scope)
        )
        values = (tuple(row_of(scene).get(each.key) for each in columns) for scene in seen if isinstance(scene, Scene))
        menu = table.menu(columns, Clues(tuple(dict.fromkeys(values)), tuple(rules[scope]), scope in in_focus))
        stated = {rule: wish.stated[rule] for rule in rules[scope] if rule in wish.stated}
        found[scope] = Choice(menu, _chances(menu, _matters(table, columns, wish, settings), stated, wish, settings))
    return found


def _matters(table: Tabular, columns: Sequence[Column], wish: Wish, settings: ColumnSettings) -> float:
    if len(columns) > 1:
        return settings.across_columns
    usual = min(settings.conditions / len(table.columns), settings.most_likely)
    values = len(table.sample[columns[0]].values) - 1
    if values == len(table.sample) > 2 or values < 2:
        usual *= settings.identifier
    return max(usual * (settings.unmentioned if wish.stated else 1), wish.mentioned.get(columns[0].key, 0))


def _chances(menu: Menu, matters: float, stated: Mapping[Rule, float], wish: Wish, settings: ColumnSettings) -> Floats:
    chances, said = menu.chances, min(sum(stated.values()), 1)
    if side := wish.leanings.get(menu.columns[0].key):
        chances = chances * np.where(_sides(menu) == side, settings.leaning, 1)
    otherwise = max(matters, said * settings.nearly)
    exactly = said * settings.read_rightly
    chances = np.append(chances / chances.sum() * otherwise, 1 - otherwise) * (1 - exactly)
    for rule, chance in stated.items():
        chances[_alone(menu, [rule])[:1]] += exactly * chance / sum(stated.values())
    return np.asarray(chances)


def _alone(menu: Menu, rules: Iterable[Rule]) -> list[int]:
    """The candidates that are just one of these."""
    return np.flatnonzero(np.isin(menu.members, [menu.tests.index(rule) for rule in rules]).all(axis=1)).tolist()


@lru_cache(maxsize=64)
def _sides(menu: Menu) -> Floats:
    """By candidate: 1 for a floor alone, and -1 for a ceiling."""
    sides = np.array(
        [(test.high is None) - (test.low is None) if isinstance(test, Within) else 0 for test in menu.tests]
    )
    return np.asarray(np.where(menu.members[:, 0] == menu.members[:, 1], sides[menu.members[:, 0]], 0), float)
