"""The chance of each bound that is still open, given the examples, the sentences and the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from chatbot.learners.rules.bits import Floats, Ints
from chatbot.learners.rules.parts.ladders import UNBOUND, Context, Ladders
from chatbot.learners.rules.settings import PartSettings
from kb.core.scenes import Scene
from kb.rules.surveys import Claim, Place, Samples, Survey

_POINTED_AT = 0.1
_NEARLY_ALL = 0.9
_NEGLIGIBLE = 1e-4


@dataclass(frozen=True)
class Verdicts:
    kept: Sequence[Claim]  # each holds
    refused: Sequence[Sequence[Claim]]  # in each list, some claim does not
    dropped: Sequence[Claim]  # there is no such rule, at any level
    faulty: Sequence[tuple[Scene, Sequence[Place]]]
    passed: Sequence[Scene]  # made to break bounds, and accepted all the same

    def with_kept(self, kept: Sequence[Claim]) -> "Verdicts":
        return replace(self, kept=kept)


@dataclass(frozen=True)
class Doubt:
    """A bound that may be missing."""

    claim: Claim  # at the level that is best to ask about
    loosest: Claim  # at a level that a scene must break to rule nearly all of it out
    chance: float  # that some bound of this kind is missing, as far as it matters
    yes: float  # that this very claim holds
    breadth: float  # the share of the family's units
    borne_out: bool


class PartBelief:
    def __init__(self, survey: Survey, examples: Sequence[Scene], stated: dict[Claim, float], settings: PartSettings):
        self.survey, self._examples, self._stated, self._settings = survey, examples, stated, settings
        self._ladders: list[Ladders] = []
        self._weights: dict[int, tuple[object, Floats, Floats]] = {}
        self._worst = cache(lambda family, scene: self._ladders[family].worst(survey.seen(family, scene)))
        self._nearness, self.broken_by_examples = cache(survey.nearness), cache(self._broken_by_examples)
        self.unexplained = 0.0  # the chance that some no is beyond every family

    def _all_ladders(self) -> list[Ladders]:
        for number, family in list(enumerate(self.survey.families))[len(self._ladders) :]:
            seen = [self.survey.seen(number, scene) for scene in self._examples]
            stated = {claim: chance for claim, chance in self._stated.items() if claim.family == number}
            self._ladders.append(Ladders(number, family, seen, stated, self._settings))
        return self._ladders

    def _broken_by_examples(self, claim: Claim) -> bool:
        return any(_breaks(self.survey.seen(claim.family, scene), claim) for scene in self._examples)

    def doubts(self, verdicts: Verdicts, prior_factor: float) -> list[Doubt]:
        """The likeliest first."""
        settings, everything = self._settings, self._all_ladders()
        slipped = any(map(self.broken_by_examples, verdicts.kept))
        context = Context(settings.slip_once_seen if slipped else settings.slip, prior_factor)
        limits = {each.number: np.full(each.family.units, UNBOUND) for each in everything}
        for claim in verdicts.kept:
            units = list(claim.units)
            limits[claim.family][units] = np.minimum(limits[claim.family][units], claim.level)
        ladders = {each.number: each for each in everything if each.groups and len(each.levels) and each.may_matter}
        by_chance = self.survey.by_chance(verdicts.kept)
        odds, worth = {}, {}
        for number, each in ladders.items():
            used = sorted({claim.level for claim in verdicts.kept if claim.family == number})
            state = (len(by_chance[number].units), context, used, in_use := _sorts_in_use(each, verdicts.kept))
            if number not in self._weights or self._weights[number][0] != state:
                self._weights[number] = (state, *each.weights(by_chance[number], context, in_use, used))
            odds[number], worth[number] = self._weights[number][1].copy(), self._weights[number][2]
        for claim in (claim for claim in verdicts.dropped if claim.family in ladders):
            odds[claim.family][[bool(group.units & claim.units) for group in ladders[claim.family].groups]] = 0
        for scene in verdicts.passed:
            for number, each in ladders.items():
                odds[number] *= each.levels >= self._worst(number, scene)[:, None]
        for claims in verdicts.refused:
            _refuse([claim for claim in claims if claim.family in ladders], ladders, limits, odds)
        chances = {
            number: _open_chances(ladders[number], odds[number], limits[number], verdicts.kept) for number in ladders
        }
        self.unexplained = 0
        for scene, places in verdicts.faulty:
            self._blame(scene, places, verdicts.kept, chances, worth)
        found = [
            doubt
            for number, each in ladders.items()
            for doubt in _doubts(each, chances[number] * worth[number], chances[number])
        ]
        return sorted(found, key=lambda doubt: -doubt.chance)

    def _blame(
        self,
        scene: Scene,
        places: Sequence[Place],
        kept: Sequence[Claim],
        chances: dict[int, Floats],
        worth: dict[int, Floats],
    ) -> None:
        """A no to a scene speaks for at least one bound that it breaks."""
        survey = self.survey
        if any(
            _breaks(survey.seen(claim.family, scene), claim) and self._nearness(claim, scene, places) >= _POINTED_AT
            for claim in kept
        ):
            return
        shares: dict[int, Floats] = {}
        for number, chance in chances.items():
            ladders = self._ladders[number]
            share = chance * (ladders.levels < self._worst(number, scene)[:, None])
            for group in np.flatnonzero(share.sum(axis=1) > 0).tolist() if places else ():
                ends = np.flatnonzero(share[group])[[0, -1]].tolist()
                share[group] *= max(self._nearness(ladders.claim(group, at), scene, places) for at in ends)
            shares[number] = share
        total = sum(float(share.sum()) for share in shares.values()) + self._settings.unexplained
        self.unexplained = max(self.unexplained, self._settings.unexplained / total)
        for number, share in shares.items():
            chances[number] = share / total + (1 - share.sum(axis=1, keepdims=True) / total) * chances[number]
            worth[number] = np.where(share > 0, 1, worth[number])


def _sorts_in_use(ladders: Ladders, kept: Sequence[Claim]) -> frozenset[str]:
    """The sorts of group that the kept claims of a family are made of."""
    found = set()
    for claim in (claim for claim in kept if claim.family == ladders.number):
        within = [group for group in ladders.groups if group.units <= claim.units]
        found |= {group.sort for group in sorted(within, key=lambda group: -len(group.units))[:1]}
    return frozenset(found)


def _breaks(samples: Samples, claim: Claim) -> bool:
    return not claim.units.isdisjoint(samples.units[samples.levels > claim.level].tolist())


def _holding(ladders: Ladders, odds: Floats, level: int) -> Floats:
    """By group, the chance of a bound at least this strict."""
    return np.asarray(odds[:, ladders.levels <= level].sum(axis=1) / (1 + odds.sum(axis=1)))


def _refuse(
    claims: Sequence[Claim], ladders: dict[int, Ladders], limits: dict[int, Ints], odds: dict[int, Floats]
) -> None:
    """Not all of these hold. Each group is the less likely, the likelier it is that all the rest are bound."""
    left = {
        (claim.family, unit) for claim in claims for unit in claim.units if limits[claim.family][unit] > claim.level
    }
    causes = []
    for claim in claims:
        each = ladders[claim.family]
        for group, chance in enumerate(_holding(each, odds[claim.family], claim.level)):
            if covered := left.intersection((claim.family, unit) for unit in each.groups[group].units):
                causes.append((float(chance), covered, claim, group))
    causes.sort(key=lambda cause: -cause[0])
    for _, covered, claim, group in causes:
        rest, chance_of_rest = left - covered, 1.0
        for chance, others, _, _ in causes:
            if not rest or chance_of_rest < _NEGLIGIBLE:
                break
            if others & rest and others != left:
                rest, chance_of_rest = rest - others, chance_of_rest * chance
        odds[claim.family][group, ladders[claim.family].levels <= claim.level] *= 1 if rest else 1 - chance_of_rest


def _open_chances(ladders: Ladders, odds: Floats, limits: Ints, kept: Sequence[Claim]) -> Floats:
    """The chance of each bound that would add to what is kept."""
    loosest = np.where(ladders.members, limits, -UNBOUND).max(axis=1)
    # If a yes was about just this group, the group has a bound, and only its level is open.
    asked = {claim.units for claim in kept if claim.family == ladders.number}
    bound = np.array([group.units in asked for group in ladders.groups], bool)
    odds = np.where(bound[:, None] & (ladders.levels > loosest[:, None]), 0, odds)
    chances = odds / (np.where(bound, _NEGLIGIBLE**2, 1) + odds.sum(axis=1))[:, None]
    return np.asarray(chances * (ladders.levels < loosest[:, None]))


def _asked_share(chance: float) -> float:
    """The less likely a bound is, the more of it one question should cover, since a no then settles it."""
    return float(np.clip(1 - chance, 0.45, 0.7))


def _doubts(ladders: Ladders, mattering: Floats, chances: Floats) -> Iterator[Doubt]:
    totals = mattering.sum(axis=1)
    for group in np.flatnonzero(totals > _NEGLIGIBLE).tolist():
        level = int(np.searchsorted(mattering[group].cumsum(), totals[group] * _asked_share(totals[group])))
        claim, yes = ladders.claim(group, level), float(chances[group, : level + 1].sum())
        loosest = ladders.claim(group, int(np.searchsorted(mattering[group].cumsum(), totals[group] * _NEARLY_ALL)))
        yield Doubt(
            claim,
            loosest,
            float(totals[group]),
            yes,
            len(claim.units) / ladders.family.units,
            ladders.is_borne_out(group, level),
        )
