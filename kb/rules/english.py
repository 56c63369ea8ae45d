"""Rules as English. A feature's phrase starts with its verb, as in 'has a red top'."""

from collections.abc import Sequence
from typing import assert_never

from kb.core.text import counted, listed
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
)

_BOUNDS = {"=": "exactly", "!=": "exactly", ">=": "at least", "<=": "at most"}
_COMPARISONS = {"=": ("as many", "as"), ">": ("more", "than"), ">=": ("at least as many", "as")}
_IRREGULAR = {"is": "are", "has": "have", "does": "do", "goes": "go"}


def _plural(phrase: str) -> str:
    verb, _, rest = phrase.partition(" ")
    if verb.endswith("ies"):
        verb = f"{verb[:-3]}y"
    elif verb.endswith(("ches", "shes", "sses", "xes")):
        verb = verb[:-2]
    else:
        verb = _IRREGULAR.get(verb, verb.removesuffix("s"))
    return f"{verb} {rest}".strip()


def _plural_subject(phrase: str) -> str:
    return _plural(phrase).replace(" its ", " their ")


def _negative(phrase: str, kind: Kind) -> str:
    if kind == SCENE:
        verb = next((verb for verb in (" is ", " are ") if verb in phrase), None)
        return phrase.replace(verb, f"{verb}not ", 1) if verb else f"it is not the case that {phrase}"
    return f"is not {phrase[3:]}" if phrase.startswith("is ") else f"does not {_plural(phrase)}"


def _numbered(phrase: str, amount: str, single: bool = False) -> str:
    return phrase.replace("#", amount, 1).replace("(s)", "" if single else "s")


def say_test(test: Test, kind: Kind) -> str:
    match test:
        case Has(feature, negated) | Extreme(feature, _, negated):
            phrase = feature.phrase
        case Amount(feature, op, number):
            none = number == 0 and op in ("=", "<=")
            phrase = _numbered(feature.phrase, "no" if none else f"{_BOUNDS[op]} {number}", number == 1)
            negated = op == "!="
        case Versus(feature, op, other):
            before, after = _COMPARISONS[op]
            return (
                f"{_numbered(feature.phrase, before)} {after} {_numbered(other.phrase.partition('#')[2], '').strip()}"
            )
        case Shares(feature, differing, negated):
            phrase = f"shares its {feature.phrase} with another {kind.one}"
            phrase += f" of a different {differing.phrase}" if differing else ""
        case _:
            assert_never(test)
    return _negative(phrase, kind) if negated else phrase


def _say_tests(tests: Sequence[Test], kind: Kind, plural: bool = False) -> str:
    phrases = [_plural_subject(say_test(test, kind)) if plural else say_test(test, kind) for test in tests]
    verbs = {phrase.split()[0] for phrase in phrases}
    # A verb is said once, unless that would blur what an "and" or a "not" belongs to.
    if (
        len(verbs) == 1
        and verbs <= {"is", "are", "has", "have"}
        and not any(" and " in phrase or " not " in phrase for phrase in phrases)
    ):
        phrases[1:] = [phrase.partition(" ")[2] or phrase for phrase in phrases[1:]]
    return listed(phrases) if phrases else f"exist{'' if plural else 's'}"


def _those(kind: Kind, tests: Sequence[Test]) -> str:
    return f"{kind.many} that {_say_tests(tests, kind, plural=True)}" if tests else kind.many


def _say_count(rule: Count) -> str:
    kind, number = rule.kind, rule.number
    if rule.op in ("even", "odd"):
        return f"the number of {_those(kind, rule.tests)} is {rule.op}"
    subject = f"{_BOUNDS[rule.op]} {number} {kind.one if number == 1 else kind.many}"
    if not rule.tests:
        return f"there {'is' if number == 1 else 'are'} {subject}"
    if (rule.op, number) in ((">=", 1), ("=", 0)):
        return f"{'some' if number else 'no'} {kind.one} {_say_tests(rule.tests, kind)}"
    return f"{subject} {_say_tests(rule.tests, kind, plural=number != 1)}"


def english(rule: Rule) -> str:
    match rule:
        case Count():
            return _say_count(rule)
        case Every(kind, given, tests, negated):
            which = f" that {_say_tests(given, kind)}" if given else ""
            return f"{'not ' * negated}every {kind.one}{which} {_say_tests(tests, kind)}"
        case Compare(kind, tests, op, others):
            before, after = _COMPARISONS[op]
            left, right = _say_tests(tests, kind, plural=True), _say_tests(others, kind, plural=True)
            right = right.removeprefix("are ") if left.startswith("are ") else right
            return f"{before} {kind.many} {left} {after} {right}"
        case Alike(kind, tests, feature, 0, negated):
            return f"{'not ' * negated}all {_those(kind, tests)} have the same {feature.phrase}"
        case Alike(kind, tests, feature, within, negated):
            return (
                f"{_those(kind, tests)} differ by {'more than' if negated else 'at most'} {within} in {feature.phrase}"
            )
        case Fact(test):
            return say_test(test, SCENE)
        case OneOf(()):
            return "nothing is known to be one"
        case OneOf(states):
            return f"it is {'one of ' * (len(states) != 1)}{counted(len(states), 'particular arrangement')}"
        case Known(word, sense, _, negated):
            return f'it is {"not " * negated}"{word}"' + (f" (sense {sense})" if sense > 1 else "")
        case Join(left, op, right):
            sides = [f"({english(side)})" if isinstance(side, Join) else english(side) for side in (left, right)]
            return f", {op} ".join(sides)
        case _:
            assert_never(rule)
