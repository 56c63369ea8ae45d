"""How well the rule learner learns: python -m benchmarks.words [--show] [PART ...]."""

import random
import statistics
import sys
from functools import partial

import numpy as np

from benchmarks import worlds
from benchmarks.bench import WorldBench, summarize
from benchmarks.meanings import blocks, held_out, long_rota, more_long_rota, more_shapes, rota, seating, shape, windows
from chatbot.simulation.lessons import RuleTrials
from kb.domains.setup import Setup
from kb.store.database import Database
from kb.store.store import Store

SEEDS = 1
# The chance of a wrong answer to a question.
PEOPLE = {
    "errs on rules": lambda question: 0.3 * bool(question.rule),
    "errs on large scenes": lambda question: 0.3 * (not question.rule and len(question.scene.state) > 5),
    "careful": lambda question: 0,
}

# name: the world, its meanings, whether they are graded on near misses, and how they are taught
SETS = {
    "more-shapes": (worlds.SHAPES, more_shapes.MEANINGS, True, [{}, {"example": True}, {"say": "own"}]),
    "held-out-rota": (worlds.ROTA, held_out.ROTA, False, [{}, {"say": "own"}]),
    "held-out-seating": (worlds.SEATING, held_out.SEATING, False, [{}, {"say": "own"}]),
    "blocks": (worlds.BLOCKS, blocks.MEANINGS, False, [{}, {"errs": 0.1}]),
    "shapes": (worlds.SHAPES, shape.MEANINGS, True, [{}, {"example": True}]),
    "rota": (worlds.ROTA, rota.MEANINGS, False, [{}]),
    "five-rules": (worlds.ROTA, long_rota.MEANINGS, True, [{}, {"example": True}]),
    "more-five-rules": (worlds.ROTA, more_long_rota.MEANINGS, True, [{}, {"example": True}]),
    "windows": (worlds.ROTA, windows.MEANINGS, True, [{}, {"say": "own"}]),
    "seating": (worlds.SEATING, seating.MEANINGS, False, [{}]),
}


def meanings(name):
    world, given, hard, ways = SETS[name]
    bench = WorldBench(world)
    cases = bench.cases(given, hard)
    for way in ways:
        bench.report(f"{name} {way or ''}", cases, SEEDS, "--show" in sys.argv, **way)
        if "--no-baseline" not in sys.argv:
            bench.report("  with random scenes", cases, strategy="random", **way)


def asking():
    """Each user teaches ten words and is measured on the next ten. Words are forgotten; the policy is kept."""
    bench = WorldBench(worlds.BLOCKS)
    cases = list(bench.cases(blocks.MEANINGS).values())
    for unsure in (0.8, 0.0):
        means = {}
        for strategy in ("learned", "most-informative"):
            questions = []
            for user in range(2):
                store = Store(Database(None))
                for number, case in enumerate(random.Random(user).sample(cases, 20)):
                    outcome = bench.lesson(case, 100 * user + number, store, strategy=strategy, unsure=unsure)
                    store.words.forget("wug", "blocks")
                    if number >= 10:
                        questions.append(outcome.questions)
            means[strategy] = statistics.mean(questions)
        print(f"unsure {unsure:.0%}: {means}, ratio {means['learned'] / means['most-informative']:.2f}")


def people():
    """One person teaches all the words in turn. Words are forgotten, and the baseline's profile is too."""
    bench = WorldBench(worlds.BLOCKS)
    cases = bench.cases(blocks.MEANINGS)
    for person, errs in PEOPLE.items():
        for has_profile in (True, False):
            store, outcomes = Store(Database(None)), []
            for seed, case in enumerate(cases.values()):
                outcomes.append(bench.lesson(case, seed, store if has_profile else None, errs_on=errs))
                if has_profile:
                    store.words.forget("wug", "blocks")
            summarize(f"{person}, {'with' if has_profile else 'without'} a profile", outcomes)


def building_on():
    """Pairs whose conjunction is neither rare nor just one of its parts."""
    bench, rng, runs = WorldBench(worlds.BLOCKS), random.Random(0), {"known": [], "unknown": []}
    while len(runs["known"]) < 20:
        one, other = rng.sample(list(blocks.MEANINGS.values())[:20], 2)
        *parts, both = (bench.case(f) for f in (one, other, lambda s, a=one, b=other: a(s) and b(s)))
        rate, *rates = (np.mean(case.judge(case.unseen)) for case in (both, *parts))
        if rate < 0.05 or rate > 0.8 * min(rates):
            continue
        store, seed = Store(Database(None)), len(runs["known"])
        for word, case in zip(("one", "other"), parts, strict=True):
            bench.lesson(case, seed, store, word)
        runs["known"].append(bench.lesson(both, seed, store))
        runs["unknown"].append(bench.lesson(both, seed))
    for name, outcomes in runs.items():
        learned, questions = np.mean([(each.learned, each.questions) for each in outcomes], axis=0)
        print(f"two words joined, {name}: {learned:.0%} learned, mean {questions:.1f} questions")


def lists():
    trials = RuleTrials(Setup(blocks=4), "complex-towers")
    for strategy in ("learned", "random"):
        found, answers = [], []
        for seed in range(3):
            results = list(trials.lessons(10, seed, strategy))
            found.append(4 * sum(result.reward == 1 for result in results))
            answers.append(sum(result.steps for result in results) / 40)
        print(f"complexTowers, {strategy}: instances in exact concepts {found}, {np.mean(answers):.1f} answers each")


if __name__ == "__main__":
    parts = {name: partial(meanings, name) for name in SETS}
    parts |= {"asking": asking, "people": people, "building-on": building_on, "lists": lists}
    for part in [each for each in sys.argv[1:] if not each.startswith("--")] or parts:
        parts[part]()
