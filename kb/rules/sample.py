"""Some scenes, with all the features that their domain declares."""

import json
from collections.abc import Iterable, Sequence

import numpy as np

from kb.core.arrays import Bools
from kb.core.cache import Arrays, cached, digest, package_digest
from kb.core.progress import Progress, quietly
from kb.core.scenes import Scene
from kb.rules.features import FeatureTable, compute_features
from kb.rules.judge import Judge
from kb.rules.rule import Rule
from kb.rules.vocabulary import Vocabulary

SKETCHES = "sketches.npz"


class Sample:
    def __init__(self, vocabulary: Vocabulary, scenes: Sequence[Scene], features: Arrays) -> None:
        self.vocabulary, self.domain, self.scenes = vocabulary, vocabulary.domain, scenes
        self.judge = Judge(FeatureTable(scenes, features))

    @staticmethod
    def of(vocabulary: Vocabulary, scenes: Sequence[Scene], progress: Progress = quietly) -> "Sample":
        return Sample(vocabulary, scenes, _features(vocabulary, scenes, progress))

    @staticmethod
    def given(vocabulary: Vocabulary, scenes: Sequence[Scene], progress: Progress = quietly) -> "Sample":
        """As `of`, for scenes that will come again, and so are worth caching."""
        features = cached(_key(vocabulary, _as_text(scenes)), lambda: _features(vocabulary, scenes, progress))
        return Sample(vocabulary, scenes, features)

    @staticmethod
    def sketched(vocabulary: Vocabulary, count: int, seed: int, progress: Progress = quietly) -> "Sample":
        arrays = _shipped(vocabulary, count, seed) or cached(
            _key(vocabulary, f"{count} {seed}"), lambda: _sketch(vocabulary, count, seed, progress)
        )
        scenes = [Scene(frozenset(fixed), frozenset(state)) for fixed, state in json.loads(arrays["scenes"].tobytes())]
        return Sample(vocabulary, scenes, arrays)

    def holds(self, rule: Rule) -> Bools:
        """Even for a rule whose features are outside today's vocabulary."""
        return rule.holds(self.judge if self.vocabulary.covers(rule) else Judge.of(self.domain, self.scenes, rule))


def _sketch(vocabulary: Vocabulary, count: int, seed: int, progress: Progress) -> Arrays:
    progress("Sketching scenes", 0)
    scenes = list(dict.fromkeys(vocabulary.domain.sketches(count, seed)))
    return _features(vocabulary, scenes, progress) | {"scenes": np.frombuffer(_as_text(scenes).encode(), np.uint8)}


def _shipped_names(vocabulary: Vocabulary, count: int, seed: int) -> dict[str, str]:
    domain = vocabulary.domain
    world = digest(domain.program.text(), str(domain.spellings))
    return {name: f"{world}-{count}-{seed}-{name}" for name in ("scenes", "entries", "items", "names")}


def _shipped(vocabulary: Vocabulary, count: int, seed: int) -> Arrays | None:
    """A shipped domain comes with the sketches of its default world, so that a first lesson need not wait for them."""
    path, names = vocabulary.domain.folder / SKETCHES, _shipped_names(vocabulary, count, seed)
    if not (vocabulary.domain.own_rules_only and path.exists()):
        return None
    with np.load(path) as stored:
        if names["scenes"] not in stored:
            return None
        arrays = {name: stored[key] for name, key in names.items()}
    return arrays | {"entries": np.cumsum(arrays["entries"], axis=1, dtype=np.int32)}


def ship(vocabulary: Vocabulary, spans: Iterable[tuple[int, int]]) -> None:
    """Each span is a seed and a number of sketches."""
    found: Arrays = {}
    for seed, count in spans:
        arrays = _sketch(vocabulary, count, seed, quietly)
        # In order, and as steps from one to the next, the entries compress far better.
        entries = arrays["entries"][:, np.lexsort(arrays["entries"])]
        arrays["entries"] = np.diff(entries, prepend=0).astype(np.int16)
        found |= {key: arrays[name] for name, key in _shipped_names(vocabulary, count, seed).items()}
    np.savez_compressed(vocabulary.domain.folder / SKETCHES, allow_pickle=False, **found)


def _features(vocabulary: Vocabulary, scenes: Sequence[Scene], progress: Progress) -> Arrays:
    kinds = {kind.term for kind in vocabulary.kinds}
    return compute_features(vocabulary.domain, scenes, kinds, vocabulary.features, progress)


def _key(vocabulary: Vocabulary, scenes: str) -> str:
    domain = vocabulary.domain
    return f"sample-{digest(package_digest(), domain.program.text(), str(domain.spellings), scenes)}"


def _as_text(scenes: Sequence[Scene]) -> str:
    return json.dumps([[sorted(scene.fixed), sorted(scene.state)] for scene in scenes], separators=(",", ":"))
