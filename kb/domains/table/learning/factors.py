"""A filter's factors, and its answers as observations on them.

A factor is a *scope*, which is a column or a few, and its candidates are those of that scope's menu.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from kb.core.arrays import Floats, representatives
from kb.core.scenes import Scene
from kb.domains.table.filters import passing
from kb.domains.table.forms import columns_in
from kb.domains.table.learning.menus import Menu
from kb.domains.table.learning.settings import SETTINGS
from kb.domains.table.rows import row_of, untold
from kb.files.tables.columns import Column
from kb.learning.evidence import Evidence, Judgement, Subject, standing
from kb.learning.factors import Likelihood, Observation
from kb.rules.forms import parts_of
from kb.rules.rule import Rule

Scope = frozenset[str]  # the keys of a part's columns

_LISTED = 200  # candidates, which stand for a menu's when a row is made up


def scope_of(rule: Rule) -> Scope:
    return frozenset(column.key for column in columns_in(rule))


def bears_on(subject: Subject, scope: Scope) -> bool:
    return not isinstance(subject, Scene) or untold(subject).isdisjoint(scope)


@dataclass(frozen=True)
class Factor:
    """Arrays by candidate have one more place, for there being no such part."""

    menu: Menu
    chances: Floats

    @property
    def matters(self) -> float:
        return float(1 - self.chances[-1])

    @property
    def best(self) -> Rule:
        return self.menu.rule(int(self.chances[:-1].argmax()))

    @cached_property
    def risks(self) -> Floats:
        """By point: the chance that it breaks this part."""
        chosen, counts = representatives(self.chances[:-1], _LISTED, np.random.default_rng(0))
        weights = self.chances[chosen] * counts
        return np.asarray(
            self.matters * (weights @ ~self.menu.holds(self.menu.passes, chosen)) / max(weights.sum(), 1e-300)
        )


@lru_cache(maxsize=4096)
def agreement(menu: Menu, subject: Subject) -> Floats:
    """By candidate: the chance that it lets a row pass, or that it makes a rule about its columns hold."""
    if isinstance(subject, Scene):
        return np.append(menu.holds(menu.verdicts(row_of(subject))), True).astype(np.float32)
    # If only made-up values could break the rule, one person goes by the meaning and another by the table.
    breaking = ~passing(subject, menu.points)
    real, any_at_all = (
        np.append(menu.reaching(points), points.any()) for points in (breaking & (menu.points.weights > 0), breaking)
    )
    return np.asarray(1 - real / 2 - any_at_all / 2, np.float32)


@lru_cache(maxsize=512)
def shares(menu: Menu) -> Floats:
    """By candidate: how much of the table it lets pass."""
    passes, (first, second, third) = menu.passes.astype(np.float32), menu.members.T
    both = passes * menu.points.weights @ passes.T
    alone = both.diagonal()
    either = alone[first] + alone[second] - both[first, second] + (alone[third] - both[first, third])
    return np.append(np.where(menu.either, np.minimum(either, 1), both[first, second]), 1)


def observations(menus: Mapping[Scope, Menu], evidence: Evidence) -> Iterator[Observation]:
    answers, slip = evidence.answers, SETTINGS.slip_once_rejected if evidence.rejections else SETTINGS.slip
    # A filter has some part, which is as if a no had been said to their all being absent.
    absent = [Likelihood(scope, np.append(np.zeros(len(menu.chances)), 1)[None]) for scope, menu in menus.items()]
    yield Observation(False, absent, slip)
    for answer in standing(answers):
        subject = answer.subject
        times = sum(1 if each.yes == answer.yes else -1 for each in answers if each.subject == subject)
        usual = max(slip, evidence.own_slips(subject)) if answer.number else slip
        own_slip = (SETTINGS.slip_of_a_mark if answer.is_a_mark else usual) ** max(times, 1)
        if isinstance(subject, Scene):
            allows = {scope: agreement(menu, subject) for scope, menu in menus.items() if bears_on(subject, scope)}
        else:
            parts = ((scope_of(part), part) for part in parts_of(subject, "and"))
            allows = {scope: agreement(menus[scope], part) for scope, part in parts if scope in menus}
        if not answer.yes and (named := pointed_at(answer, (each for menu in menus.values() for each in menu.columns))):
            allows = {scope: 1 - (1 - each) * _naming(scope, named) for scope, each in allows.items() if scope & named}
            own_slip /= len(menus)
        yield Observation(
            answer.yes, [Likelihood(scope, each[None]) for scope, each in allows.items()], own_slip, answer
        )


def pointed_at(answer: Judgement, columns: Iterable[Column]) -> Scope:
    terms = {piece for place in answer.where for piece in place}
    return frozenset(column.key for column in columns if terms and column.term in terms)


def _naming(scope: Scope, named: Scope) -> float:
    """How readily a teacher names just these columns, if this part is what is wrong."""
    return 1 if scope == named else SETTINGS.named_alone if scope > named else SETTINGS.named_together
