"""A word that is a long "and" of bounds, as a domain offers it to the learner.

A *family* is a rule with its bound left open, and with the *units* that it binds, such as people. A rule is kept
where the *level* of each of its units is at most its own, so a lower level is stricter.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from kb.core.scenes import Scene
from kb.core.terms import Term
from kb.rules.features import Numbers
from kb.rules.forms import Rule
from kb.world.domain import Domain

Place = tuple[Term, ...]  # where someone points, such as (person(ada), day(3))


class Claim(NamedTuple):
    family: int
    units: frozenset[int]
    level: int


class Samples(NamedTuple):
    units: Numbers
    levels: Numbers


class Group(NamedTuple):
    units: frozenset[int]
    chance: float  # that there is a rule for just these
    sort: str = ""  # groups of one sort, such as the values of an attribute, tend to have rules together
    peers: frozenset[int] = frozenset()  # if it has any, it is told from them, and not from altered examples
    numbered: float = 1  # the factor on any level but the strictest: a rule for one person mostly says "never"


@dataclass(frozen=True)
class Family:
    units: int
    groups: Sequence[Group]
    strictest: int
    loosest: int  # any looser would say nothing
    step: int = 1
    slack: float = 0.1  # the chance that the examples do not reach a real bound
    freedom: float = 1  # how much more often than in `by_chance` a bound would be broken if it were no rule
    kin: str = ""  # families of one kin can be asked about together


class Survey(Protocol):
    """Of some scenes that fit."""

    families: list[Family]

    def seen(self, family: int, scene: Scene) -> Samples: ...

    def by_chance(self, kept: Sequence[Claim]) -> Sequence[Samples]:
        """By family: levels in scenes like the examples, of which nothing is asked but that they keep these claims."""

    def claims(self, rule: Rule) -> list[Claim] | None:
        """None if it is of no family. It may add a family."""

    def rule(self, claims: Sequence[Claim]) -> Rule | None:
        """One that says just these, if there is one."""

    def probe(
        self, kept: Sequence[Claim], doubted: Sequence[tuple[Claim, float]], rng: np.random.Generator
    ) -> Scene | None:
        """A scene that keeps some claims, and breaks as great a weight of others as it can."""

    def nearness(self, claim: Claim, scene: Scene, places: Sequence[Place]) -> float:
        """From 0 to 1: how well the places point at where the scene breaks the claim."""


class Surveyed(Domain):
    """A domain whose words are learned part by part."""

    def survey(self, examples: Sequence[Scene], rng: np.random.Generator) -> Survey:
        raise NotImplementedError
