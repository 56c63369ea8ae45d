"""Whether the confidence can be believed: python -m benchmarks.calibration [--fit NLVR_FOLDER].

Every guess of every lesson is graded, as well as each lesson's verdict. A third of the meanings are beyond the grammar.
--fit prints the weights for the learner's correction. It teaches other meanings of the same kinds, small rotas, and the
half of NLVR that is in view, and needs scikit-learn.
"""

import argparse
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import nlvr, worlds
from benchmarks.bench import SURE_AT, WorldBench
from benchmarks.meanings import blocks, exotic, long_rota, more_exotic, more_shapes, rota, shape
from chatbot.learners.rules.whole_words.calibration import signs
from sessions.protocol.events import Guess

EDGES = (0, 0.3, 0.5, 0.7, 0.9, 1.01)
ERRS = (0.0, 0.1)
# In the fit. NLVR has more lessons than all the others, and a lesson has many guesses to one verdict.
WEIGHT_OF_NLVR, WEIGHT_OF_A_VERDICT = 0.1, 2


class Graded(NamedTuple):
    confidence: float
    right: bool
    signs: tuple | None


def lesson(bench, case, seed, **settings):
    """Its guesses, and last its verdict."""
    graded, searches, right = [], [], cache(lambda rule: bench.grade(case, rule))

    def watch(session, event):
        if isinstance(event, Guess) and (rule := session.active.lesson.favourite):
            searches.append(session.active.lesson._belief._search)
            graded.append(Graded(event.confidence, right(rule), signs(searches[-1], False)))

    outcome = bench.lesson(case, seed, watch=watch, **settings)
    return [*graded, Graded(outcome.confidence, outcome.learned, signs(searches[-1], True))]


def groups(for_fitting):
    plain, shapes = WorldBench(worlds.BLOCKS), WorldBench(worlds.SHAPES)
    everyday = dict(list(blocks.MEANINGS.items())[int(for_fitting) :: 2])
    yield "blocks", plain, plain.cases(everyday)
    yield "shapes", shapes, shapes.cases((shape if for_fitting else more_shapes).MEANINGS, hard=True)
    yield "beyond the grammar", shapes, shapes.cases((more_exotic if for_fitting else exotic).MEANINGS)


def lessons(for_fitting):
    for (name, bench, cases), errs in product(groups(for_fitting), ERRS):
        runs = [lesson(bench, case, seed, errs=errs) for seed, case in enumerate(cases.values())]
        sure = [verdict.right for *_, verdict in runs if verdict.confidence >= SURE_AT]
        learned = sum(verdict.right for *_, verdict in runs)
        counts = f"{learned} learned, {len(sure)} sure, {sure.count(False)} of those wrong"
        print(f"{name}, errs {errs}: {len(runs)} lessons, {counts}", flush=True)
        yield from runs


def table(title, graded):
    confidence, right = np.array([each[:2] for each in graded], float).T
    print(f"{title}\n  confidence     n   mean  right")
    for low, high in pairwise(EDGES):
        if (within := (low <= confidence) & (confidence < high)).any():
            means = f"{confidence[within].mean():.2f}   {right[within].mean():.2f}"
            print(f"  {low:.1f}-{min(high, 1):.1f}    {within.sum():5}   {means}")


def fit(folder):
    from sklearn.linear_model import LogisticRegression

    (bench, cases), runs = nlvr.load(folder), [(1, run) for run in lessons(for_fitting=True)]
    for seed, case in enumerate(list(cases.values())[::2]):
        runs.append((WEIGHT_OF_NLVR, lesson(bench, case, seed, means=case.sentence, errs=0.04)))
        runs.append((WEIGHT_OF_NLVR, lesson(bench, case, seed)[-1:]))
    # The other lessons have guesses enough at short rules.
    rotas = WorldBench(worlds.ROTA)
    runs += [(1, lesson(rotas, case, seed)[-1:]) for seed, case in enumerate(rotas.cases(rota.MEANINGS).values())]
    long = rotas.cases(long_rota.MEANINGS, hard=True)
    runs += [(1, lesson(rotas, case, seed)) for seed, case in enumerate(long.values())]
    weighed = [(each, weight * (WEIGHT_OF_A_VERDICT if each is run[-1] else 1)) for weight, run in runs for each in run]
    graded, weights = zip(*((each, weight) for each, weight in weighed if each.signs), strict=True)
    model = LogisticRegression(C=100, fit_intercept=False, max_iter=1000)
    print(model.fit([each.signs for each in graded], [each.right for each in graded], weights).coef_.round(3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", type=Path, metavar="NLVR_FOLDER")
    if folder := parser.parse_args().fit:
        return fit(folder)
    runs = list(lessons(for_fitting=False))
    table("verdicts", [run[-1] for run in runs])
    return table("guesses along the way", [each for run in runs for each in run[:-1]])


if __name__ == "__main__":
    main()
