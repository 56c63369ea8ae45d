"""What a lesson about a table expects before any answer, and which parts it keeps a belief for."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np

from kb.core.arrays import Floats
from kb.core.scenes import Scene
from kb.domains.table.learning.factors import Factor, Scope, bears_on, pointed_at, scope_of
from kb.domains.table.learning.menus import Clues, Menu
from kb.domains.table.learning.settings import SETTINGS
from kb.domains.table.rows import row_of
from kb.domains.table.tabular import Tabular
from kb.files.tables.columns import Column
from kb.learning.evidence import Evidence
from kb.rules.forms import parts_of
from kb.rules.rule import Rule

_COMPLAINED_OF = 0.8  # the chance that a column matters, if it is named as what is wrong with a row
_WANTED = 0.3  # and that the condition is the one wanted
_WORTH_A_FINER_MENU = 0.05  # the chance of a reading's part


class _Hints:
    """What is known of the word apart from the answers."""

    def __init__(self, evidence: Evidence) -> None:
        earlier = [*evidence.borrowed, *filter(None, [evidence.earlier.rule if evidence.earlier else None])]
        self.stated = dict.fromkeys(
            (part for rule in earlier for part in parts_of(rule, "and")), SETTINGS.taught_before
        )
        self.stated |= dict.fromkeys(evidence.asserted, 1.0)
        self.mentioned: dict[str, float] = {}
        for reading, purpose in evidence.sentences:
            self.mentioned |= reading.mentions
            if purpose != "complaint":
                self.stated |= reading.parts
            elif reading.rule:  # it may describe what is wanted or what is not, so it mainly shows which columns matter
                self.stated |= dict.fromkeys(parts_of(reading.rule, "and"), _WANTED)
                self.mentioned |= dict.fromkeys(scope_of(reading.rule), _COMPLAINED_OF)


def priors(
    table: Tabular, evidence: Evidence, others: Collection[Scope], menu_for: Callable[[tuple[Column, ...], Clues], Menu]
) -> dict[Scope, Factor]:
    """A part for each column, and for any columns that have come up together."""
    answers, hints = evidence.answers, _Hints(evidence)
    rules = defaultdict[Scope, dict[Rule, None]](dict)
    asked = [part for each in answers if not isinstance(each.subject, Scene) for part in parts_of(each.subject, "and")]
    for rule in (*hints.stated, *asked):
        rules[scope_of(rule)][rule] = None
    in_focus = {
        *map(scope_of, asked),
        *(scope_of(rule) for rule, chance in hints.stated.items() if chance >= _WORTH_A_FINER_MENU),
        *(scope for scope in others if len(scope) == 1),
        *(pointed_at(each, table.columns) for each in answers),
        *(frozenset({key}) for key in hints.mentioned),
    }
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
        menu = menu_for(columns, Clues(tuple(dict.fromkeys(values)), tuple(rules[scope]), scope in in_focus))
        stated = {rule: hints.stated[rule] for rule in rules[scope] if rule in hints.stated}
        found[scope] = Factor(menu, _chances(menu, _matters(table, columns, hints), stated, hints))
    return found


def _matters(table: Tabular, columns: Sequence[Column], hints: _Hints) -> float:
    if len(columns) > 1:
        return SETTINGS.across_columns
    usual = min(SETTINGS.conditions / len(table.columns), SETTINGS.most_likely)
    return max(usual * (SETTINGS.unmentioned if hints.stated else 1), hints.mentioned.get(columns[0].key, 0))


def _chances(menu: Menu, matters: float, stated: Mapping[Rule, float], hints: _Hints) -> Floats:
    chances, said = menu.chances, min(sum(stated.values()), 1)
    otherwise = max(matters, said * SETTINGS.nearly)
    exactly = said * SETTINGS.read_rightly
    chances = np.append(chances / chances.sum() * otherwise, 1 - otherwise) * (1 - exactly)
    for rule, chance in stated.items():
        chances[_alone(menu, [rule])[:1]] += exactly * chance / sum(stated.values())
    return np.asarray(chances)


def _alone(menu: Menu, rules: Iterable[Rule]) -> list[int]:
    """The candidates that are just one of these."""
    return np.flatnonzero(np.isin(menu.members, [menu.tests.index(rule) for rule in rules]).all(axis=1)).tolist()
