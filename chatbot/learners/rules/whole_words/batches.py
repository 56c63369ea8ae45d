"""Plain scenes, a batch at a time, so that the first question need not wait for them all."""

import math
import random
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from weakref import WeakKeyDictionary

import numpy as np

from chatbot.learners.rules.whole_words.bits import Bits, packed
from chatbot.learners.rules.whole_words.grammar.catalogue import Catalogue, Measured, catalogue_for
from chatbot.learners.rules.whole_words.grammar.source import ClauseSource
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Ints
from kb.core.progress import Progress, quietly
from kb.core.scenes import Scene
from kb.rules.sample import Sample
from kb.rules.vocabulary import Vocabulary

_CHUNK = 20_000  # clauses at a time, which bounds the memory in use
_MOST_AHEAD = 4  # batches of the usual cost, which leaving the program may have to wait for


def screened(catalogue: Catalogue, measured: Measured, codes: Ints) -> Bits:
    """By 64-bit integer of scenes, and by clause: where it holds."""
    chunks = np.split(codes, range(_CHUNK, len(codes), _CHUNK))
    return np.concatenate([packed(catalogue.truth(measured, chunk)) for chunk in chunks]).T.copy()


class Batch:
    """Some scenes, with what has been measured of them. One thread makes it, and then only the lesson's uses it."""

    def __init__(self, sample: Sample, catalogue: Catalogue, to_screen: int = 0) -> None:
        """Every clause that the catalogue lists is tried on the first `to_screen` scenes."""
        self.sample, self.screened = sample, max(min(to_screen, len(sample.scenes)), 0)
        self._measures = WeakKeyDictionary({source: source.measure(sample.judge) for source in catalogue.sources})
        self.screening: Bits | None = None
        if self.screened and len(listed := catalogue.listed()):
            first = {source: each[..., : self.screened].copy() for source, each in self._measures.items()}
            self.screening = screened(catalogue, first.__getitem__, listed)

    def measured(self, source: ClauseSource) -> np.ndarray:
        if source not in self._measures:
            self._measures[source] = source.measure(self.sample.judge)
        return self._measures[source]


class SceneBatches:
    """The `given` scenes, or else sketches. Every lesson gets the same batches in the same order."""

    def __init__(self, vocabulary: Vocabulary, given: Sequence[Scene] | None, settings: Settings, progress: Progress):
        self.vocabulary, self.given = vocabulary, None if given is None else list(dict.fromkeys(given))
        if self.given:
            random.Random(0).shuffle(self.given)
        self.total = settings.sketches if self.given is None else len(self.given)
        trial = (self.given or vocabulary.domain.sketches(3, 0))[:3]
        affordable = settings.first_facts * len(trial) // sum(len(scene.facts) for scene in trial)
        self._first_size = max(settings.fewest_scenes, min(settings.first_scenes, affordable))
        self.first = self._sample(0, self._first_size, progress)
        self.catalogue = catalogue_for(self.first, settings)
        affordable = settings.features_a_turn * len(self.first.scenes) // max(self.first.judge.table.entry_count, 1)
        self.batch_size = max(settings.fewest_scenes, min(affordable, 2 * settings.first_scenes))
        self._starts = range(self._first_size, self.total, self.batch_size)
        self._to_screen = settings.screening - len(self.first.scenes)
        self._later: list[Future[Batch]] = []
        # clingo and numpy let go of the interpreter, so the next batches are made while the person thinks.
        self._worker = ThreadPoolExecutor(1)
        if self.batch_size <= affordable:
            self.prepare(min(math.ceil(self._to_screen / self.batch_size), _MOST_AHEAD))
        self._first = Batch(self.first, self.catalogue, settings.screening)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where each batch starts, and its size."""
        return [(0, self._first_size), *((start, self.batch_size) for start in self._starts)]

    def _sample(self, start: int, count: int, progress: Progress = quietly) -> Sample:
        if self.given is None:
            return Sample.sketched(self.vocabulary, count, start, progress)
        return Sample.given(self.vocabulary, self.given[start : start + count], progress)

    def _later_batch(self, start: int) -> Batch:
        batch = Batch(self._sample(start, self.batch_size), self.catalogue, self._to_screen)
        self._to_screen -= batch.screened
        return batch

    @property
    def are_all(self) -> bool:
        """Whether they were given, or so many of the first sketches were the same that there can be few others."""
        return self.given is not None or len(self.first.scenes) < self._first_size * 3 // 4

    @property
    def count(self) -> int:
        return 1 + len(self._starts)

    def prepare(self, number: int) -> None:
        """Starts on the batches up to this one."""
        for start in self._starts[len(self._later) : max(number, 0)]:
            self._later.append(self._worker.submit(self._later_batch, start))

    def batch(self, number: int) -> Batch:
        self.prepare(number)
        return self._later[number - 1].result() if number else self._first
