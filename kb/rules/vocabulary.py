"""The words that a domain declares, and the tests that can be made of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

from msgspec import structs

from kb.core.errors import RuleError
from kb.core.records import Record
from kb.core.terms import Term, arguments_of, is_number, parts
from kb.rules.clauses import Count
from kb.rules.names import SCENE, Feature, Kind, Pairing, features_of
from kb.rules.rule import Rule
from kb.rules.thing_tests import Amount, Extreme, Has, Shares, ThingTest, Versus
from kb.solver.program import keys
from kb.solver.running import Atoms, derived, showing
from kb.world.theory import Theory

DECLARATIONS = ("kind/4", "property/4", "number/4", "compared/4", "extremes/5", "pairing/5")
ADVICE = (
    "quantifier/2",
    "qualifier/2",
    "usage/3",
    "severalRules/1",
    "keyword/2",
    "synonym/2",
    "phrasing/2",
    "trend/2",
    "alsoWritten/2",
)
_STYLES = {"has": "has", "lacks": "lacks", "exactly": "=", "atLeast": ">=", "atMost": "<="}
MAX_FEATURES = 3000
_BEFORE_A_VOWEL = re.compile(r"\b(has|on) a (?=(?!one|eu)[aeio]\w+ \w)")  # as in "has a orange top"


@dataclass(frozen=True)
class Declared:
    kind: Kind
    feature: Feature
    weight: float

    @property
    def family(self) -> str:
        return parts(self.feature.term)[0]


@dataclass(frozen=True)
class Paired:
    kind: Kind
    pairing: Pairing
    weight: float


@dataclass(frozen=True)
class Offer:
    """A test, the declaration that it comes from, and the style in which it uses that."""

    test: ThingTest
    declared: Declared
    style: str


class Vocabulary:
    def __init__(self, domain: Theory) -> None:
        predicates = (*DECLARATIONS, *ADVICE)
        found = derived(domain.program.slice(keys(*predicates)).text() + showing(*predicates))
        self.domain = domain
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
        self.usage = {
            (family, _style(name)): _weight(share) / 100 for family, name, share in arguments_of(found, "usage")
        }
        self.keywords = [(family, domain.say(word)) for family, word in arguments_of(found, "keyword")]
        self.synonyms = [(domain.say(other), domain.say(meant)) for meant, other in arguments_of(found, "synonym")]
        self.also_written = self._wordings(found, "alsoWritten")
        self.trends = self._wordings(found, "trend")
        self.phrasings = self._wordings(found, "phrasing")
        if not self.phrasings:
            self.phrasings = {each.feature.term: [self._by_name(each)] for each in (*self.properties, *self.numbers)}
        self.pairings = self._pairings(found)
        self.several_rules = next(
            (min(_weight(share), 90) / 100 for (share,) in arguments_of(found, "severalRules")), None
        )
        self.features = {d.feature.term for d in (*self.properties, *self.numbers, *self.compared, *self.greatest)}
        self.features |= {each.pairing.term for each in self.pairings}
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
            if not (phrase := self.domain.say(arguments[phrase_at])):
                raise RuleError(f"{predicate}({kind},{feature},...) has no wording.")
            declared.append(
                Declared(kinds[kind], Feature(feature, _BEFORE_A_VOWEL.sub(r"\1 an ", phrase)), _weight(weight))
            )
        return declared

    def _pairings(self, found: Atoms) -> list[Paired]:
        somes, everys = self._declared(found, "pairing"), self._declared(found, "pairing", phrase_at=4)
        return [
            Paired(some.kind, Pairing(some.feature.term, some.feature.phrase, every.feature.phrase), some.weight)
            for some, every in zip(somes, everys, strict=True)
        ]

    def _wordings(self, found: Atoms, predicate: str) -> dict[Term, list[str]]:
        wordings: dict[Term, list[str]] = {}
        for feature, wording in arguments_of(found, predicate):
            wordings.setdefault(feature, []).append(self.domain.say(wording))
        return wordings

    def _by_name(self, declared: Declared) -> str:
        """For a domain with no words of its own: nextTo(oak) is also "next to oak"."""
        name = re.sub("(?<=[a-z])(?=[A-Z])|_", " ", declared.family).lower()
        values = " ".join(map(self.domain.say, parts(declared.feature.term)[1]))
        return f"has # {values} {name}" if declared in self.numbers else f"is {name} {values}"

    def wordings(self) -> Iterator[str]:
        """All the text that the domain has for its things and features."""
        declared = (*self.properties, *self.numbers, *self.compared, *self.greatest, *self.least)
        yield from (each.feature.phrase for each in declared)
        yield from (f"{each.pairing.some} {each.pairing.every}" for each in self.pairings)
        yield from (text for texts in (*self.phrasings.values(), *self.trends.values()) for text in texts)
        yield from (word for _, word in self.keywords)

    def sample_rule(self) -> Rule:
        kind = max(self.kinds, key=self.kinds.__getitem__)
        return Count(kind, tuple(Has(each.feature) for each in of_kind(kind, self.properties)[:1]), ">=", 1)

    def reworded(self, piece: Record) -> Record:
        """A rule carries the wordings of its day."""
        if isinstance(piece, Has | Amount):
            declared = self.properties if isinstance(piece, Has) else self.numbers
            today = [each.feature for each in declared if each.feature.term == piece.feature.term]
            return structs.replace(piece, feature=today[0]) if today and piece.feature not in today else piece
        return piece

    def covers(self, rule: Rule) -> bool:
        return features_of(rule) <= self.features and rule.kinds() <= {kind.term for kind in self.kinds}

    def tests(
        self, kind: Kind, amounts: Callable[[Feature], Iterable[int]], wanted: Callable[[Declared], bool] = bool
    ) -> Iterator[Offer]:
        """Each test of a thing by its own features."""

        def chosen(declared: list[Declared]) -> list[Declared]:
            return list(filter(wanted, of_kind(kind, declared)))

        for d in chosen(self.properties):
            yield Offer(Has(d.feature), d, "has")
            yield Offer(Has(d.feature, negated=True), d, "lacks")
        for d in chosen(self.numbers):
            for number in amounts(d.feature):
                for op in ("=", ">=", "<=", "!="):
                    yield Offer(Amount(d.feature, op, number), d, op)
        for d, other in permutations(chosen(self.numbers), 2):
            if d.family == other.family and parts(d.feature.term)[1][:-1] == parts(other.feature.term)[1][:-1]:
                yield Offer(Versus(d.feature, ">", other.feature), d, "versus")
                yield Offer(Versus(d.feature, ">=", other.feature), d, "versus")
                if d.feature.term < other.feature.term:
                    yield Offer(Versus(d.feature, "=", other.feature), d, "versus")
        for d in chosen(self.compared):
            yield Offer(Shares(d.feature), d, "shares")
            yield Offer(Shares(d.feature, negated=True), d, "unique")
        for d, other in permutations(chosen(self.compared), 2):
            yield Offer(Shares(d.feature, other.feature), d, "shares only")
        for greatest, style, declared in ((True, "greatest", self.greatest), (False, "least", self.least)):
            for d in chosen(declared):
                yield Offer(Extreme(d.feature, greatest), d, style)
                yield Offer(Extreme(d.feature, greatest, negated=True), d, f"not {style}")

    def countable_nouns(self, kind: Kind) -> dict[Feature, float]:
        """The numbers that are also worded as nouns, in that wording, each with its weight."""
        numbers = {each.feature.term for each in of_kind(kind, self.numbers)}
        return {each.feature: each.weight for each in of_kind(kind, self.compared) if each.feature.term in numbers}

    def numbers_to_compare(self, kind: Kind) -> list[Declared]:
        """The numbers in which things are said to be alike, which are also those in which one outdoes another."""
        compared = {d.feature.term: d.weight for d in of_kind(kind, self.compared)}
        numbers = [d for d in of_kind(kind, self.numbers) if d.feature.term in compared]
        return [replace(d, weight=compared[d.feature.term]) for d in numbers]


def of_kind(kind: Kind, declared: list[Declared]) -> list[Declared]:
    return [each for each in declared if each.kind == kind]


def _style(name: Term) -> str:
    if name not in _STYLES:
        raise RuleError(f"The second argument of usage is one of {', '.join(_STYLES)}, not {name}.")
    return _STYLES[name]


def _weight(value: Term) -> float:
    if not is_number(value) or int(value) <= 0:
        raise RuleError(f"A weight is a whole number above 0, not {value}.")
    return float(value)
