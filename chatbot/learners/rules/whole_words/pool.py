"""The scenes that one lesson thinks with: plain ones, which come in batches, and those shown to it or made to order."""

from collections.abc import Iterable, Sequence

import numpy as np

from chatbot.learners.rules.whole_words.batches import Batch, SceneBatches
from chatbot.learners.rules.whole_words.bits import Bits, packed, sizes
from chatbot.learners.rules.whole_words.grammar.source import ClauseSource
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Bools, Floats, Ints
from kb.core.progress import Progress, quietly
from kb.core.scenes import Scene
from kb.rules.forms import Join
from kb.rules.rule import Rule
from kb.rules.sample import Sample


class Pool:
    """It only grows, so a scene keeps its column."""

    def __init__(self, batches: SceneBatches, settings: Settings) -> None:
        self.batches, self.vocabulary, self.domain = batches, batches.vocabulary, batches.vocabulary.domain
        self._settings = settings
        self.scenes: list[Scene] = []
        self.columns: dict[Scene, list[int]] = {}  # sketches repeat themselves now and then
        self.plain: Bools = np.zeros(0, bool)
        self.sizes_shown = np.zeros(0, np.int64)
        self._batches: list[Batch] = []
        self.screenings: list[tuple[Ints, Bits]] = []  # columns, and there the bits of the grammar's listed clauses
        self._drawn = 0
        self._measured: dict[ClauseSource, np.ndarray] = {}
        self._truths: dict[Rule, list[Bools]] = {}
        self.draw(1)

    def __len__(self) -> int:
        return len(self.scenes)

    def draw(self, count: int, progress: Progress = quietly) -> None:
        """Takes plain scenes until it has this many batches."""
        while self._drawn < min(count, self.batches.count):
            progress("Looking at scenes", self._drawn / count)
            self.append(self.batches.batch(self._drawn), plain=True)
            self._drawn += 1

    def look_ahead(self) -> None:
        self.batches.prepare(self._drawn)

    def add(self, scenes: Iterable[Scene], progress: Progress = quietly) -> None:
        if new := [scene for scene in dict.fromkeys(scenes) if scene not in self.columns]:
            self.append(Batch(Sample.of(self.vocabulary, new, progress), self.batches.catalogue))

    def append(self, batch: Batch, plain: bool = False) -> None:
        sample = batch.sample
        if batch.screening is not None:
            self.screenings.append((len(self) + np.arange(batch.screened), batch.screening))
        for column, scene in enumerate(sample.scenes, len(self.scenes)):
            self.columns.setdefault(scene, []).append(column)
        self.scenes += sample.scenes
        self.plain = np.append(self.plain, np.full(len(sample.scenes), plain))
        self.sizes_shown = np.append(self.sizes_shown, [self.domain.size(scene) for scene in sample.scenes])
        self._batches.append(batch)
        self._measured.clear()

    @property
    def showable(self) -> Bools:
        """If scenes were given, only those may be shown."""
        if self.batches.given is None:
            return np.ones(len(self), bool)
        return self.plain.copy()

    def measured(self, source: ClauseSource) -> np.ndarray:
        if source not in self._measured:
            self._measured[source] = _side_by_side([batch.measured(source) for batch in self._batches])
        return self._measured[source]

    def holds(self, rule: Rule) -> Bools:
        if isinstance(rule, Join):
            left, right = self.holds(rule.left), self.holds(rule.right)
            return left & right if rule.op == "and" else left | right
        truths = self._truths.setdefault(rule, [])
        if missing := [batch.sample for batch in self._batches[len(truths) :]]:
            covered = self.vocabulary.covers(rule)
            truths += [rule.holds(sample.judge) if covered else sample.holds(rule) for sample in missing]
        return np.concatenate(truths)

    def bits(self, rule: Rule) -> Bits:
        return packed(self.holds(rule))

    def marking(self, scenes: Iterable[Scene]) -> Bits:
        marked = np.zeros(len(self), bool)
        marked[[self.columns[scene][0] for scene in scenes]] = True
        return packed(marked)

    def rates(self, bits: Bits) -> Floats:
        """The share of plain scenes that each row holds in. What is rare here may yet be possible, so none is 0."""
        plain, total = sizes(bits & packed(self.plain)), int(self.plain.sum())
        members = sizes(bits)
        hidden = np.where(members > plain, 0.5, self._settings.unseen_member)
        return np.asarray(np.where(members == len(self), 1, np.clip(plain, hidden, total - 0.5) / total))

    def alike(self, bits: Bits, truth: Bits) -> Bools:
        """Which rows count as the same meaning: they agree on nearly all plain scenes, and on all the others."""
        plain, settings = packed(self.plain), self._settings
        members = sizes(bits & plain)
        missed, extra = sizes(bits & ~truth), sizes(truth & ~bits)
        errors = missed / np.maximum(members, 1) + extra / np.maximum(self.plain.sum() - members, 1)
        close = (1 - errors / 2 >= settings.same_meaning) & (extra <= members * settings.stray_members)
        return np.asarray(close & ~((bits ^ truth) & ~plain).any(axis=-1))


def _side_by_side(pieces: Sequence[np.ndarray]) -> np.ndarray:
    """Along the last axis. A piece that is short on the first, as it has fewer things, is padded with zeros."""
    height = max(map(len, pieces))
    padded = [
        np.concatenate([piece, np.zeros((height - len(piece), *piece.shape[1:]), piece.dtype)])
        if len(piece) < height
        else piece
        for piece in pieces
    ]
    return np.concatenate(padded, axis=-1)
