"""Rules as self-contained, stratified ASP."""

from collections.abc import Sequence
from typing import assert_never

from kb.core.cache import digest
from kb.core.terms import parts, term
from kb.rules.english import english, say_test
from kb.rules.forms import (
    SCENE,
    Alike,
    Amount,
    Compare,
    Count,
    Every,
    Extreme,
    Fact,
    Has,
    Join,
    Kind,
    Known,
    OneOf,
    Rule,
    Shares,
    Test,
    Versus,
    features_of,
    kinds_of,
)
from kb.solver.program import Key, Program
from kb.world.domain import Domain

# Keeps our helper predicates apart from those of the program that an export is added to.
PREFIX = "irrl_"


def feature_rules(domain: Domain, kinds: set[str], features: set[str]) -> Program:
    """The part of the domain that derives these things and features from a scene."""
    goals: list[Key] = [("thing", 2, parts(kind)[0]) for kind in kinds]
    goals += [(name, arity, parts(feature)[0]) for feature in features for name, arity in (("has", 2), ("value", 3))]
    return domain.program.slice(goals, given=domain.program.shown)


def basis(domain: Domain, rule: Rule) -> str:
    """A fingerprint of all that the rule's meaning rests on. Wording, comments and order play no part."""
    lines = feature_rules(domain, kinds_of(rule), features_of(rule)).text().splitlines()
    return digest(*sorted(lines), str(sorted(domain.fluents)))


def program(domain: Domain, rules: Sequence[tuple[str, Rule]]) -> str:
    """A program that derives each head from a scene's facts just when its rule holds."""
    writer = _Writer(domain)
    heads = [f"{head} :- {writer.rule(rule)}." for head, rule in rules]
    bare = [rule for _, rule in rules]
    features = feature_rules(domain, kinds_of(*bare), features_of(*bare)).text(PREFIX)
    return "\n".join([*heads, *writer.lines.values(), *["", "% The domain's features.", features] * bool(features)])


def _thing(kind: Kind, variable: str = "X") -> str:
    return f"{PREFIX}thing({kind.term},{variable})"


def _value(variable: str, feature: str, value: str) -> str:
    return f"{PREFIX}value({variable},{feature},{value})"


class _Writer:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.lines: dict[str, str] = {}

    def _define(self, comment: str, bodies: Sequence[str], arguments: str = "") -> str:
        """Helpers are named after their content, so that separate exports can be loaded together."""
        name = f"{PREFIX}{'test' if arguments else 'rule'}_{digest(*bodies)[:10]}"
        self.lines.setdefault(name, "\n".join([f"\n% {comment}", *(f"{name}{arguments} :- {b}." for b in bodies)]))
        return name

    def _test(self, test: Test, kind: Kind, variable: str) -> str:
        feature, negated = test.feature.term, False
        match test:
            case Has():
                return f"{'not ' * test.negated}{PREFIX}has({variable},{feature})"
            case Amount(_, op, number):
                body = f"#sum {{ V : {_value('X', feature, 'V')} }} {op} {number}"
            case Versus(_, op, other):
                body = f"#sum {{ V,1 : {_value('X', feature, 'V')}; -V,2 : {_value('X', other.term, 'V')} }} {op} 0"
            case Shares(_, differing, negated):
                body = f"{_thing(kind, 'Y')}, X != Y, {_value('X', feature, 'V')}, {_value('Y', feature, 'V')}"
                if differing:
                    body += f", {_value('X', differing.term, 'A')}, {_value('Y', differing.term, 'B')}, A != B"
            case Extreme(_, greatest, negated):
                beats = f"{_thing(kind, 'Y')}, {_value('Y', feature, 'W')}, W {'>' if greatest else '<'} V"
                body = f"{_value('X', feature, 'V')}, #count {{ Y : {beats} }} = 0"
            case _:
                assert_never(test)
        comment = f"{'false when ' * negated}{'X ' * (kind != SCENE)}{say_test(test, kind)}"
        return f"{'not ' * negated}{self._define(comment, [f'{_thing(kind)}, {body}'], '(X)')}({variable})"

    def _passing(self, kind: Kind, tests: Sequence[Test], variable: str = "X") -> str:
        return ", ".join([_thing(kind, variable), *(self._test(test, kind, variable) for test in tests)])

    def rule(self, rule: Rule) -> str:
        """The name of an atom that holds when the rule does."""
        return self._define(english(rule), self._bodies(rule))

    def _bodies(self, rule: Rule) -> list[str]:
        match rule:
            case Count(kind, tests, op, number):
                count = f"#count {{ X : {self._passing(kind, tests)} }}"
                return [
                    f"N = {count}, N \\ 2 = {int(op == 'odd')}" if op in ("even", "odd") else f"{count} {op} {number}"
                ]
            case Every(kind, given, tests, negated):
                passes = self._define("X passes", [self._passing(kind, tests)], "(X)")
                return [f"#count {{ X : {self._passing(kind, given)}, not {passes}(X) }} {'>' if negated else '='} 0"]
            case Compare(kind, tests, op, others):
                return [f"#sum {{ 1,X : {self._passing(kind, tests)}; -1,X : {self._passing(kind, others)} }} {op} 0"]
            case Alike(kind, tests, feature, within, negated):
                pair = [f"{self._passing(kind, tests, x)}, {_value(x, feature.term, v)}" for x, v in ("XV", "YW")]
                apart = f"V - W > {within}" if within else "V != W"
                return [f"#count {{ X : {', '.join(pair)}, {apart} }} {'>' if negated else '='} 0"]
            case Fact(test):
                return [self._passing(SCENE, [test])]
            case OneOf(states):
                return [", ".join([*state, self._no_more_fluents(len(state))]) for state in states] or ["#false"]
            case Known(_, _, meaning, negated):
                return [f"{'not ' * negated}{self.rule(meaning)}"]
            case Join(left, op, right):
                sides = [self.rule(left), self.rule(right)]
                return [", ".join(sides)] if op == "and" else sides
            case _:
                assert_never(rule)

    def _no_more_fluents(self, count: int) -> str:
        patterns = [term(name, *(f"X{at}" for at in range(arity))) for name, arity in sorted(self._domain.fluents)]
        return f"#count {{ {'; '.join(f'{pattern} : {pattern}' for pattern in patterns)} }} = {count}"
