"""How well the rule learner learns: python -m benchmarks.words [blocks|rota|seating|asking|building-on|lists]."""

import random
import statistics
import sys
import time
from functools import cache

import numpy as np

from benchmarks import blocks_meanings, held_out_meanings, rota_meanings, seating_meanings
from chatbot.learners.rules.agent import RuleAgent
from chatbot.simulation.lessons import RuleTrials, teach
from chatbot.wiring import open_session
from kb.core.scenes import Scene
from kb.core.terms import arguments_of
from kb.domains.blocks.towers import NAMES, colours_of, scene_of, towers_of
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.rules.pool import Pool
from kb.store.database import Database
from kb.store.store import Store
from sessions.teachers.meanings import LEARNED_AT, Teacher, balanced_accuracy
from sessions.teachers.script import Script

SEEDS = 3


def blocks_scene(domain, colours):
    names = iter(random.Random(str(colours)).sample(NAMES[: sum(map(len, colours))], sum(map(len, colours))))
    towers = [[(next(names), colour) for colour in tower] for tower in colours]
    return scene_of([[name for name, _ in tower] for tower in towers], dict(pair for t in towers for pair in t))


# For each domain: its meanings, and how to turn their plain scenes into ours and back.
WORLDS = {
    "blocks": (
        blocks_meanings,
        blocks_scene,
        lambda scene: [[colours_of(scene)[block] for block in tower] for tower in towers_of(scene)],
    ),
    "rota": (
        rota_meanings,
        lambda domain, rota: Scene(domain.fixed, frozenset(f"works({p},{d},{s})" for (d, s), p in rota.items())),
        lambda scene: {(int(day), shift): person for person, day, shift in arguments_of(scene.state, "works")},
    ),
    "seating": (
        seating_meanings,
        lambda domain, plan: Scene(domain.fixed, frozenset(f"sits({guest},{at})" for guest, at in plan.items())),
        lambda scene: {guest: int(table) for guest, table in arguments_of(scene.state, "sits")},
    ),
}


class Bench:
    """The teacher's scenes and the grading scenes come from the meanings' own generator, not from the learner's."""

    def __init__(self, name):
        module, ours, plain = WORLDS[name]
        self.setup, self.plain, self.meanings = Setup(name), cache(plain), module.MEANINGS
        self.domain, rng = open_domain(self.setup), random.Random(7)
        self.experience, self.unseen = (
            Pool(self.domain, [ours(self.domain, module.random_scene(rng)) for _ in range(count)])
            for count in (2000, 1000)
        )
        self.agent = RuleAgent(self.domain, 0)
        self.waits = []

    def lesson(self, meaning, seed, store=None, word="wug", strategy="learned", **faults):
        """(learned, questions, confidence, text)"""

        def judge(scenes):
            return [bool(meaning(self.plain(scene))) for scene in scenes]

        teacher = Teacher(judge, self.experience, Script(word, **faults), random.Random(seed))
        answered = None

        def timed(question):
            nonlocal answered
            self.waits += [time.perf_counter() - answered] if answered else []
            answer, answered = teacher(question), time.perf_counter()
            return answer

        self.agent.seed, self.agent.strategy = seed, strategy
        session = open_session(store or Store(Database(None)), self.domain, self.setup, self.agent, seed)
        concept, questions = teach(session, word, timed)
        verdicts = self.unseen.judge.holds(concept.meaning)
        learned = balanced_accuracy(judge(self.unseen.scenes), verdicts) >= LEARNED_AT
        return learned, questions, concept.confidence, concept.text

    def report(self, label, meanings, seeds=SEEDS, show=False, **settings):
        self.waits, results = [], []
        for name, meaning in meanings.items():
            for seed in range(seeds):
                results.append(self.lesson(meaning, 100 * seed + len(results), **settings))
                if show and (not results[-1][0] or results[-1][1] > 24):
                    print(f"  {'slow' if results[-1][0] else 'missed'} ({results[-1][1]}): {name} -> {results[-1][3]}")
        learned, questions, confidence, _ = zip(*results, strict=True)
        fooled = np.mean([not right and sure >= 0.9 for right, sure in zip(learned, confidence, strict=True)])
        print(
            f"{label}: {np.mean(learned):.0%} learned, median {statistics.median(questions)} questions, "
            f"{fooled:.0%} sure but wrong, p95 wait {1000 * np.percentile(self.waits, 95):.0f} ms"
        )


def domain(name):
    bench = Bench(name)
    if name == "blocks":
        harder = ("blocks, a tenth of the answers wrong", bench.meanings, 0.1)
    else:
        harder = (f"{name}, held out", getattr(held_out_meanings, name.upper()), 0.0)
    for label, meanings, errs in ((name, bench.meanings, 0.0), harder):
        bench.report(label, meanings, show=label == name, errs=errs)
        bench.report(f"{label}, random scenes", meanings, seeds=1, strategy="random", errs=errs)


def asking():
    """Each user teaches ten words and is measured on the next ten. Words are forgotten; the policy is kept."""
    bench = Bench("blocks")
    for unsure in (0.8, 0.0):
        means = {}
        for strategy in ("learned", "most-informative"):
            questions = []
            for user in range(4):
                store, order = Store(Database(None)), random.Random(user).sample(list(bench.meanings.values()), 20)
                for number, meaning in enumerate(order):
                    result = bench.lesson(meaning, 100 * user + number, store, strategy=strategy, unsure=unsure)
                    store.words.forget("wug", "blocks")
                    questions += [result[1]] * (number >= 10)
            means[strategy] = statistics.mean(questions)
        print(f"unsure {unsure:.0%}: {means}, ratio {means['learned'] / means['most-informative']:.2f}")


def building_on():
    """Pairs whose conjunction is neither rare nor just one of its parts."""
    bench, rng, runs = Bench("blocks"), random.Random(0), {"known": [], "unknown": []}
    scenes = list(map(bench.plain, bench.unseen.scenes))
    while len(runs["known"]) < 20:
        one, other = rng.sample(list(bench.meanings.values())[:20], 2)
        rates = [np.mean([bool(f(s)) for s in scenes]) for f in (one, other, lambda s: one(s) and other(s))]  # noqa: B023
        if rates[2] < 0.05 or rates[2] > 0.8 * min(rates[:2]):
            continue
        store, seed = Store(Database(None)), len(runs["known"])
        bench.lesson(one, seed, store, "one"), bench.lesson(other, seed, store, "other")
        for name, used in (("known", store), ("unknown", None)):
            runs[name].append(bench.lesson(lambda s: one(s) and other(s), seed, used)[:2])  # noqa: B023
    for name, results in runs.items():
        learned, questions = zip(*results, strict=True)
        print(f"two words joined, {name}: {np.mean(learned):.0%} learned, mean {np.mean(questions):.1f} questions")


def lists():
    trials = RuleTrials(Setup(blocks=4), "complex-towers")
    for strategy in ("learned", "random"):
        found, answers = [], []
        for seed in range(5):
            results = list(trials.lessons(10, seed, strategy))
            found.append(4 * sum(result.reward == 1 for result in results))
            answers.append(sum(result.steps for result in results) / 40)
        print(f"complexTowers, {strategy}: instances in exact concepts {found}, {np.mean(answers):.1f} answers each")


if __name__ == "__main__":
    others = {"asking": asking, "building-on": building_on, "lists": lists}
    for part in sys.argv[1:] or [*WORLDS, *others]:
        others[part]() if part in others else domain(part)
