"""The next question about a long "and", and the rule that the answers add up to."""

from collections.abc import Container, Sequence

from chatbot.learners.rules.parts.belief import Doubt
from chatbot.learners.rules.settings import Settings
from kb.rules.forms import Rule
from kb.rules.surveys import Claim, Survey


def best_question(
    doubts: Sequence[Doubt], floor: float, survey: Survey, asked: Container[object], settings: Settings
) -> Rule | None:
    """About a whole kind if it can be: the likeliest bound, with others like it for as long as a yes stays likely."""
    parts = settings.parts

    def worded(claims: Sequence[Claim]) -> Rule | None:
        rule = survey.rule(claims)
        return rule if rule and len(rule.question()) <= settings.longest_question and rule not in asked else None

    likely = [doubt for doubt in doubts if doubt.chance >= floor]
    for first in sorted(likely, key=lambda doubt: -doubt.chance * doubt.breadth**parts.breadth):
        first = _widest(first, likely, parts.together)
        if (rule := worded(claims := [first.claim]) or _part_of(first.claim, survey, asked, settings)) is None:
            continue
        yes, kin = first.yes, survey.families[first.claim.family].kin
        for other in sorted(likely, key=lambda doubt: -doubt.yes):
            family, units, level = other.claim
            same = family == first.claim.family and all(units.isdisjoint(claim.units) for claim in claims)
            akin = kin and family != first.claim.family and survey.families[family].kin == kin
            fitting = level == first.claim.level and (same or akin) and yes * other.yes >= parts.together
            if fitting and (wider := worded([*claims, other.claim])):
                rule, claims, yes = wider, [*claims, other.claim], yes * other.yes
        return rule
    return None


def _widest(doubt: Doubt, doubts: Sequence[Doubt], enough: float) -> Doubt:
    """A yes for a wider group would settle this one too."""
    family, units, level = doubt.claim
    wider = [
        each
        for each in doubts
        if each.claim.family == family and each.claim.units > units and each.claim.level == level
    ]
    return max([doubt, *(each for each in wider if each.yes >= enough * doubt.yes)], key=lambda each: each.breadth)


def _part_of(claim: Claim, survey: Survey, asked: Container[object], settings: Settings) -> Rule | None:
    """A list of names may be too long for one question."""
    units = sorted(claim.units)
    for count in range(len(units), 0, -1):
        rule = survey.rule([claim._replace(units=frozenset(units[:count]))])
        if rule and len(rule.question()) <= settings.longest_question:
            return None if rule in asked else rule
    return None


def summed_up(kept: Sequence[Claim], survey: Survey) -> list[Rule]:
    """As few rules as say the same, in the order of their families."""
    claims = sorted(set(kept), key=lambda claim: (claim.family, claim.level, -len(claim.units), sorted(claim.units)))
    bundles: list[list[Claim]] = []
    bound: dict[int, set[int]] = {}
    for claim in claims:
        if claim.units <= bound.setdefault(claim.family, set()):
            continue
        bound[claim.family] |= claim.units
        if bundles and survey.rule([*bundles[-1], claim]):
            bundles[-1].append(claim)
        else:
            bundles.append([claim])
    return [rule for bundle in bundles if (rule := survey.rule(bundle))]
