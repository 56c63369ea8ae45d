"""The words that a domain declares, and the tests that can be made of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

from kb.core.errors import RuleError
from kb.core.terms import Term, arguments_of, is_number, parts
from kb.rules.names import SCENE, Feature, Kind
from kb.rules.tests import Amount, Extreme, Has, Shares, Test, Versus
from kb.solver.program import keys
from kb.solver.running import Atoms, derived, showing
from kb.world.domain import Domain

DECLARATIONS = ("kind/4", "property/4", "number/4", "compared/4", "extremes/5")
ADVICE = ("quantifier/2", "qualifier/2", "keyword/2")
MAX_FEATURES = 3000


@dataclass(frozen=True)
class Declared:
    kind: Kind
    feature: Feature
    weight: float

    @property
    def family(self) -> str:
        return parts(self.feature.term)[0]


class Vocabulary:
    def __init__(self, domain: Domain) -> None:
        predicates = (*DECLARATIONS, *ADVICE)
        found = derived(domain.program.slice(keys(*predicates)).text() + showing(*predicates))
        self._domain = domain
        self.kinds = {
            SCENE if name == SCENE.term else Kind(name, domain.say(one), domain.say(many)): _weight(weight)
            for name, weight, one, many in arguments_of(found, "kind")
        }
        self.properties = self._declared(found, "property")
        self.numbers = self._declared(found, "number")
        self.compared = self._declared(found, "compared")
        self.greatest = self._declared(found, "extremes")
        self.least = self._declared(found, "extremes", phrase_at=4)
        self.quantifiers = {name: _weight(weight) for name, weight in arguments_of(found, "quantifier")}
        self.qualifiers = {name: _weight(weight) for name, weight in arguments_of(found, "qualifier")}
        self.keywords = [(family, domain.say(word)) for family, word in arguments_of(found, "keyword")]
        self.features = {d.feature.term for d in (*self.properties, *self.numbers, *self.compared, *self.greatest)}
        if len(self.features) > MAX_FEATURES:
            raise RuleError(f"{domain.name} declares {len(self.features)} features; the limit is {MAX_FEATURES}.")
        for number in self.numbers:
            if "#" not in number.feature.phrase:
                raise RuleError(f"The wording of the number {number.feature.term} needs a # where the amount goes.")

    def _declared(self, found: Atoms, predicate: str, phrase_at: int = 3) -> list[Declared]:
        kinds, declared = {kind.term: kind for kind in self.kinds}, []
        for arguments in arguments_of(found, predicate):
            kind, feature, weight = arguments[:3]
            if kind not in kinds:
                raise RuleError(f"{predicate}({kind},{feature},...) needs a kind({kind},Weight,Singular,Plural).")
            if not (phrase := self._domain.say(arguments[phrase_at])):
                raise RuleError(f"{predicate}({kind},{feature},...) has no wording.")
            declared.append(Declared(kinds[kind], Feature(feature, phrase), _weight(weight)))
        return declared

    def tests(self, kind: Kind, amounts: Callable[[Feature], Iterable[int]]) -> Iterator[tuple[Test, str, float]]:
        """Each test of a kind of thing, with the group that it shares a weight with, and that weight."""
        for d in _of(kind, self.properties):
            yield Has(d.feature), d.family, d.weight * 0.93
            yield Has(d.feature, negated=True), f"not {d.family}", d.weight * 0.07
        for d in _of(kind, self.numbers):
            for number in amounts(d.feature):
                yield Amount(d.feature, "=", number), f"{d.family} =", d.weight * 0.50
                yield Amount(d.feature, ">=", number), f"{d.family} >=", d.weight * 0.37
                yield Amount(d.feature, "<=", number), f"{d.family} <=", d.weight * 0.09
                yield Amount(d.feature, "!=", number), f"{d.family} !=", d.weight * 0.005
        for d, other in permutations(_of(kind, self.numbers), 2):
            if d.family == other.family and parts(d.feature.term)[1][:-1] == parts(other.feature.term)[1][:-1]:
                yield Versus(d.feature, ">", other.feature), f"{d.family} versus", d.weight * 0.04
                yield Versus(d.feature, ">=", other.feature), f"{d.family} versus", d.weight * 0.04
                if d.feature.term < other.feature.term:
                    yield Versus(d.feature, "=", other.feature), f"{d.family} versus", d.weight * 0.04
        yield from self._relative_tests(kind)

    def _relative_tests(self, kind: Kind) -> Iterator[tuple[Test, str, float]]:
        for d in _of(kind, self.compared):
            yield Shares(d.feature), f"shares {d.family}", d.weight * 0.75
            yield Shares(d.feature, negated=True), f"unique {d.family}", d.weight * 0.1
        for d, other in permutations(_of(kind, self.compared), 2):
            yield Shares(d.feature, other.feature), f"shares only {d.family}", d.weight * 0.15
        for greatest, share, declared in ((True, 0.7, self.greatest), (False, 0.3, self.least)):
            for d in _of(kind, declared):
                yield Extreme(d.feature, greatest), f"{greatest} {d.family}", d.weight * share
                yield Extreme(d.feature, greatest, True), f"not {greatest} {d.family}", d.weight * share * 0.03


def _of(kind: Kind, declared: list[Declared]) -> list[Declared]:
    return [each for each in declared if each.kind == kind]


def _weight(value: Term) -> float:
    if not is_number(value) or int(value) <= 0:
        raise RuleError(f"A weight is a whole number above 0, not {value}.")
    return float(value)
