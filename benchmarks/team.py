"""Several people, one word: python -m benchmarks.team [--show] [starting] [comparing] [tree] [ward]."""

import random
import resource
import statistics
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks import wards, worlds
from benchmarks.bench import SURE_AT, Case, WorldBench
from benchmarks.meanings.pairs import HELD_OUT, IN_VIEW
from benchmarks.meanings.wards import WARDS
from chatbot.learners.rules.agent import RuleAgent
from kb.core.progress import quietly
from kb.domains.relations import comparer_for, relations
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.rules.concepts import Concept
from kb.rules.forms import joined
from kb.rules.judge import Judge
from kb.store.database import Database
from kb.store.store import Store
from sessions.teachers.meanings import rule_meaning
from tests.support import brute_relation, concept, every_scene, small_comparer


def starting():
    bench = WorldBench(worlds.BLOCKS)
    plain = bench.case(bool)

    def lesson(theirs, mine, seed, **how):
        store, meant = Store(Database(None), "second"), concept(bench.domain, "wug", mine)
        if theirs:
            store.of("first").words.save(concept(bench.domain, "wug", theirs))
        case = Case(rule_meaning(bench.domain, meant.rule), plain.experience, plain.unseen)
        outcome = bench.lesson(case, seed, store, **how)
        if "--show" in sys.argv:
            print(f"    {outcome.learned} {outcome.questions} {theirs} | {mine} -> {outcome.text}")
        return outcome

    for title, pairs in (("held out", HELD_OUT), ("in view", IN_VIEW)):
        firsts, seconds = zip(*pairs, strict=True)
        for name, theirs, how in (
            ("from nothing", [None] * len(pairs), {}),
            ("the same meaning", seconds, {}),
            ("one bound or clause apart", firsts, {}),
            ("an unrelated meaning", firsts[5:] + firsts[:5], {}),
            ("one apart, with random scenes", firsts, {"strategy": "random"}),
        ):
            found = [lesson(*pair, seed, **how) for pair in zip(theirs, seconds, strict=True) for seed in range(2)]
            questions = [each.questions for each in found]
            print(
                f"{title}, {name}: {sum(each.learned for each in found)} of {len(found)} learned, "
                f"median {statistics.median(questions)} questions (mean {statistics.mean(questions):.1f}), "
                f"{sum(each.confidence >= SURE_AT and not each.learned for each in found)} sure but wrong",
                flush=True,
            )


def drawn_words(domain, count):
    """By the grammar's own prior. Every third is an "and" of two of the others."""
    catalogue = RuleAgent(domain, 0).prepare(quietly).catalogue
    listed, rng = catalogue.listed(), np.random.default_rng(0)
    chances = catalogue.priors(listed).alone
    rules = [
        catalogue.rule(int(code)) for code in rng.choice(listed, count - count // 3, False, chances / chances.sum())
    ]
    rules += [joined(random.Random(at).sample(rules[: count // 2], 2), "and") for at in range(count // 3)]
    return [Concept("blocks", f"word {at}", rule=rule) for at, rule in enumerate(rules)]


def comparing():
    domain = open_domain(Setup())
    words = [word for word in drawn_words(domain, 45) if "scene" not in word.rule.kinds()]
    scenes, comparer = every_scene(4), small_comparer(domain, words, 4)
    judge, pairs = Judge.of(domain, scenes, *(word.rule for word in words)), list(combinations(words, 2))
    truths = [brute_relation(*(word.rule.holds(judge) for word in pair)) for pair in pairs]
    right = sum(
        comparer.compare(one.rule, other.rule).relation == truth
        for (one, other), truth in zip(pairs, truths, strict=True)
    )
    few = random.Random(0).sample(range(len(scenes)), 50)
    sampled = [brute_relation(*(word.rule.holds(judge)[few] for word in pair)) for pair in pairs]
    by_sample = sum(one == other for one, other in zip(sampled, truths, strict=True))
    print(
        f"{len(scenes)} scenes: the solver agrees with brute force on {right} of {len(pairs)} "
        f"pairs; 50 of them, on {by_sample}"
    )
    seconds = []
    for one, other in random.Random(0).sample(pairs, 40):
        began = time.perf_counter()
        comparer_for(domain, [one, other]).compare(one.rule, other.rule)
        seconds.append(time.perf_counter() - began)
    print(f"blocks: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


def ward():
    for name, each in WARDS.items():
        with tempfile.TemporaryDirectory() as folder:
            _, domain, truth = wards.opened(each, Path(folder))
        rules, example = truth.parts, wards.good_rota(domain, truth, 0)
        looser = [rule.with_limit(rule.limit + 1) if at % 3 == 0 else rule for at, rule in enumerate(rules[:-1])]
        both = [Concept("rota", "wug", 1, (example,), joined(parts, "and")) for parts in (rules, looser)]
        began = time.perf_counter()
        found = comparer_for(domain, both).compare(*(word.rule for word in both))
        print(
            f"{name}, {found.extent}: {found.relation}, {len(found.only_first)} rules differ, "
            f"{len(found.undecided)} undecided, {time.perf_counter() - began:.1f} s"
        )


def tree():
    domain = open_domain(Setup())
    words, began = drawn_words(domain, 200), time.perf_counter()
    found = relations(domain, words)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"200 words: {time.perf_counter() - began:.1f} s, {memory:.0f} MB, {sum(map(len, found.broader))} links. "
        f"{found.caveat}"
    )


if __name__ == "__main__":
    parts = (tree, comparing, ward, starting)
    for part in [each for each in parts if each.__name__ in sys.argv] or parts:
        part()
