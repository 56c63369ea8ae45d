"""The scenes that a learner thinks about and may show, with all their features."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kb.core.cache import Arrays, cached, digest, source_digest
from kb.core.progress import Progress, quietly
from kb.core.scenes import Scene
from kb.rules.features import FeatureTable, compute_features
from kb.rules.forms import Rule
from kb.rules.judge import Judge
from kb.rules.names import features_of
from kb.rules.vocabulary import Vocabulary
from kb.world.domain import Domain

SKETCHES = 3000


class Pool:
    """The `given` scenes, or else sketches. Another `seed` gives other sketches."""

    def __init__(
        self,
        domain: Domain,
        given: Sequence[Scene] | None = None,
        seed: int = 0,
        progress: Progress = quietly,
        sketches: int = SKETCHES,
    ) -> None:
        self.domain, self.vocabulary = domain, Vocabulary(domain)
        self._kinds = {kind.term for kind in self.vocabulary.kinds}
        code = source_digest(*map(str, sorted(Path(__file__).parent.parent.rglob("*.[pl][yp]"))))
        scenes = _packed(given) if given is not None else f"{sketches} {seed}"
        self.key = digest(code, domain.program.text(), str(domain.spellings), scenes)
        arrays = cached(f"pool-{self.key}", lambda: self._compute(given, seed, sketches, progress))
        unpacked = json.loads(arrays["scenes"].tobytes())
        self.scenes = [Scene(frozenset(fixed), frozenset(state)) for fixed, state in unpacked]
        self.index = {scene: at for at, scene in enumerate(self.scenes)}
        self.judge = Judge(FeatureTable(self.scenes, arrays))

    def _compute(self, given: Sequence[Scene] | None, seed: int, sketches: int, progress: Progress) -> Arrays:
        progress("Sketching scenes", 0)
        scenes = list(dict.fromkeys(self.domain.sketches(sketches, seed) if given is None else given))
        features = compute_features(self.domain, scenes, self._kinds, self.vocabulary.features, progress)
        return {**features, "scenes": np.frombuffer(_packed(scenes).encode(), np.uint8)}

    def judge_of(self, scene: Scene) -> Judge:
        """For a scene that is not in the pool."""
        return Judge(
            FeatureTable([scene], compute_features(self.domain, [scene], self._kinds, self.vocabulary.features))
        )

    def covers(self, rule: Rule) -> bool:
        return features_of(rule) <= self.vocabulary.features and rule.kinds() <= self._kinds

    def judge_for(self, rule: Rule) -> Judge:
        """A judge of the pool's scenes that knows the rule's features, even those outside today's vocabulary."""
        return self.judge if self.covers(rule) else Judge.of(self.domain, self.scenes, rule)


def _packed(scenes: Sequence[Scene]) -> str:
    return json.dumps([[sorted(scene.fixed), sorted(scene.state)] for scene in scenes], separators=(",", ":"))
