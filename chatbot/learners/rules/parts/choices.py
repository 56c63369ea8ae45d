"""A belief for each part of a filter: which candidate of its menu it is, or that there is no such part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from chatbot.learners.rules.belief.conflicts import standing
from chatbot.learners.rules.belief.evidence import Answer, Subject, narrowness
from chatbot.learners.rules.bits import Floats
from chatbot.learners.rules.selection import representatives
from chatbot.learners.rules.settings import Settings
from kb.core.scenes import Scene
from kb.rules.filters import passing
from kb.rules.forms import Rule, parts_of
from kb.rules.menus import Menu
from kb.rules.tables.forms import columns_in
from kb.rules.tables.rows import row_of, untold

Scope = frozenset[str]  # the keys of a part's columns

_LISTED = 200  # candidates, which stand for a menu's when a row is made up


def scope_of(rule: Rule) -> Scope:
    return frozenset(column.key for column in columns_in(rule))


def bears_on(subject: Subject, scope: Scope) -> bool:
    return not isinstance(subject, Scene) or untold(subject).isdisjoint(scope)


@dataclass(frozen=True)
class Choice:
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


@dataclass(frozen=True)
class _No:
    answer: Answer | None
    faults: Mapping[Scope, Floats]  # by part and candidate: the chance that it would bring this no about
    slip: float


class Choices:
    def __init__(self, priors: Mapping[Scope, Choice], answers: Sequence[Answer], slip: float, settings: Settings):
        self._menus = {scope: each.menu for scope, each in priors.items()}
        self._settings = settings.columns
        weights = {
            scope: each.chances
            * np.exp(narrowness([one for one in answers if bears_on(one.subject, scope)], shares(each.menu), settings))
            for scope, each in priors.items()
        }
        # A filter has some part.
        noes = [_No(None, {scope: np.append(np.ones(len(each) - 1), 0) for scope, each in weights.items()}, slip)]
        yeses: dict[Answer, dict[Scope, Floats]] = {}
        for answer in standing(answers):
            own = slip ** max(
                sum(1 if each.yes == answer.yes else -1 for each in answers if each.subject == answer.subject), 1
            )
            if answer.yes:
                yeses[answer] = self._agreements(answer.subject)
                for scope, agrees in yeses[answer].items():
                    weights[scope] = weights[scope] * (own + agrees)
            else:
                noes.append(self._no(answer, own))
        blame = self._passed_round(weights, noes)
        self.parts = {scope: Choice(self._menus[scope], each / each.sum()) for scope, each in weights.items()}
        self.slips = {no.answer: chance for no, chance in zip(noes, blame, strict=True) if no.answer}
        for answer, agreements in yeses.items():
            kept = (self.parts[scope].chances @ (agrees > 0) for scope, agrees in agreements.items())
            self.slips[answer] = float(1 - np.prod(list(kept)))

    def _agreements(self, subject: Subject) -> dict[Scope, Floats]:
        if isinstance(subject, Scene):
            return {scope: agreement(menu, subject) for scope, menu in self._menus.items() if bears_on(subject, scope)}
        parts = ((scope_of(part), part) for part in parts_of(subject, "and"))
        return {scope: agreement(self._menus[scope], part) for scope, part in parts if scope in self._menus}

    def _no(self, answer: Answer, slip: float) -> _No:
        faults = {scope: 1 - agrees for scope, agrees in self._agreements(answer.subject).items()}
        terms = {piece for place in answer.where for piece in place}
        named = frozenset(
            column.key for menu in self._menus.values() for column in menu.columns if column.term in terms
        )
        if not named:
            return _No(answer, faults, slip)

        def fit(scope: Scope) -> float:
            return (
                1 if scope == named else self._settings.named_alone if scope > named else self._settings.named_together
            )

        return _No(
            answer,
            {scope: each * fit(scope) for scope, each in faults.items() if scope & named},
            slip / len(self._menus),
        )

    def _passed_round(self, weights: dict[Scope, Floats], noes: Sequence[_No]) -> list[float]:
        """A no counts against a part as far as the others fail to explain it. Returns each one's chance of a slip."""
        messages: dict[tuple[int, Scope], Floats] = {}
        slips = [0.0] * len(noes)
        for _ in range(self._settings.rounds):
            for at, no in enumerate(noes):
                without = {scope: weights[scope] / messages.get((at, scope), 1) for scope in no.faults}
                innocent = {
                    scope: max(1 - each @ no.faults[scope] / each.sum(), 1e-12) for scope, each in without.items()
                }
                all_innocent = float(np.prod(list(innocent.values())))
                slips[at] = no.slip * all_innocent / (no.slip + 1 - all_innocent)
                for scope, each in without.items():
                    messages[at, scope] = no.slip + (
                        1 - min(all_innocent / innocent[scope], 1) * (1 - no.faults[scope].astype(float))
                    )
                    weights[scope] = each * messages[at, scope]
        return slips
