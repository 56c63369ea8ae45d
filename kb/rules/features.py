"""The features of many scenes, computed by clingo in one go."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import numpy.typing as npt

from kb.core.arrays import Bools
from kb.core.cache import Arrays
from kb.core.errors import RuleError
from kb.core.progress import Progress, quietly
from kb.core.scenes import Scene
from kb.core.terms import Term, as_facts, is_number, parts
from kb.rules.asp import feature_rules
from kb.solver.program import in_context
from kb.solver.running import coded_numbers
from kb.world.theory import Theory

Numbers = npt.NDArray[np.int32]

MISSING = np.iinfo(np.int32).min
# The product fits clingo's 32-bit integers. Powers of two would collide in its hash tables, at three times the cost.
_BATCH, _NAMES, _ITEMS = 128, 1021, 16381

# Reading a term from clingo is slow, so each true feature comes out as one number: its scene, thing and item.
_CODING = f"""
_name(X) :- thing(_,X,_).
_nameCode(X,@code(0,X)) :- _name(X).
_item(thing(K)) :- thing(K,_,_).
_item(has(F)) :- has(_,F,_), _wanted(F).
_item(value(F,V)) :- value(_,F,V,_), _wanted(F).
_item(paired(F,Y)) :- pairedWith(_,F,Y,_), _wanted(F).
_itemCode(I,@code(1,I)) :- _item(I).
#show.
#show (S*{_NAMES}+N)*{_ITEMS}+I : thing(K,X,S), _itemCode(thing(K),I), _nameCode(X,N).
#show (S*{_NAMES}+N)*{_ITEMS}+I : has(X,F,S), _itemCode(has(F),I), _nameCode(X,N).
#show (S*{_NAMES}+N)*{_ITEMS}+I : value(X,F,V,S), _itemCode(value(F,V),I), _nameCode(X,N).
#show (S*{_NAMES}+N)*{_ITEMS}+I : pairedWith(X,F,Y,S), _itemCode(paired(F,Y),I), _nameCode(X,N).
"""


def compute_features(
    domain: Theory, scenes: Sequence[Scene], kinds: set[Term], features: set[Term], progress: Progress = quietly
) -> Arrays:
    rules = feature_rules(domain, kinds, features).lifted() + as_facts(f"_wanted({feature})" for feature in features)
    names: dict[Term, int] = {}
    items: dict[Term, int] = {}
    batches = [np.zeros((3, 0), np.int32)]
    for start in range(0, len(scenes) if kinds or features else 0, _BATCH):
        progress("Looking at scenes", start / len(scenes))
        batch = scenes[start : start + _BATCH]
        facts = " ".join([f"{in_context(atom, at)}." for at, scene in enumerate(batch) for atom in sorted(scene.facts)])
        in_batch: dict[Term, int] = {}
        found = coded_numbers(f"{rules}\n_context(0..{len(batch) - 1}). {facts}\n{_CODING}", [in_batch, items])
        if len(in_batch) > _NAMES or len(items) > _ITEMS:
            raise RuleError(f"These scenes have more than {_NAMES} things or {_ITEMS} distinct features.")
        codes = np.array(found, dtype=np.int32)
        things = np.array([names.setdefault(name, len(names)) for name in in_batch], np.int32)[codes // _ITEMS % _NAMES]
        batches.append(np.stack([codes // (_NAMES * _ITEMS) + start, things, codes % _ITEMS]))
    entries = np.concatenate(batches, axis=1)
    return {
        "entries": entries[:, np.argsort(entries[2], kind="stable")],
        "items": np.array(list(items), dtype=str),
        "names": np.array(list(names), dtype=str),
    }


class FeatureTable:
    """Each feature as an array with a row for each slot (the first thing, the second, ...) and a column a scene."""

    def __init__(self, scenes: Sequence[Scene], arrays: Arrays) -> None:
        self.scenes, self.entry_count = scenes, arrays["entries"].shape[1]
        self._entries = arrays["entries"]
        self._names: list[Term] = arrays["names"].tolist()
        items: list[Term] = arrays["items"].tolist()
        bounds = np.searchsorted(self._entries[2], np.arange(len(items) + 1)).tolist()
        self._spans = {item: slice(bounds[at], bounds[at + 1]) for at, item in enumerate(items)}
        # For each feature or pairing, the values or partners that occur.
        self._occurring: dict[tuple[str, Term], list[Term]] = {}
        for name, arguments in map(parts, sorted(items)):
            if name in ("value", "paired"):
                self._occurring.setdefault((name, arguments[0]), []).append(arguments[1])
        self._codes: dict[Term, int] = {}
        self._slots = cache(self._find_slots)
        self.present = cache(lambda kind: self._marked(kind, f"thing({kind})"))
        self.values, self.amounts = cache(self._find_values), cache(self._find_amounts)
        self.pairs = cache(self._find_pairs)
        self.has = cache(lambda kind, feature: self._marked(kind, f"has({feature})"))

    def _where(self, item: Term) -> tuple[Numbers, Numbers]:
        """The scenes and names that have an item."""
        span = self._spans.get(item, slice(0))
        return self._entries[0, span], self._entries[1, span]

    def _find_slots(self, kind: Term) -> tuple[Numbers, int]:
        """By scene and name: the thing's slot, or -1. Also how many slots there are."""
        exists = np.zeros((len(self.scenes), len(self._names)), bool)
        exists[self._where(f"thing({kind})")] = True
        slots = np.where(exists, exists.cumsum(axis=1) - 1, -1).astype(np.int32)
        return slots, int(slots.max(initial=0)) + 1

    def _marked(self, kind: Term, item: Term) -> Bools:
        (slots, width), (scenes, names) = self._slots(kind), self._where(item)
        # The spare last row catches things of other kinds.
        marks = np.zeros((width + 1, len(self.scenes)), bool)
        marks[slots[scenes, names], scenes] = True
        return marks[:-1]

    def things(self, kind: Term, scene: int) -> list[Term]:
        """In the order of their slots."""
        return [self._names[at] for at in np.flatnonzero(self._slots(kind)[0][scene] >= 0)]

    def occurring(self, feature: Term) -> list[Term]:
        """The values that it has anywhere."""
        return self._occurring.get(("value", feature), [])

    def value(self, kind: Term, feature: Term, slot: int, scene: int) -> Term | None:
        found = (
            each for each in self.occurring(feature) if self._marked(kind, f"value({feature},{each})")[slot, scene]
        )
        return next(found, None)

    def _find_values(self, kind: Term, feature: Term) -> Numbers:
        """Numbers stand for themselves; other values get codes that can only be compared for equality."""
        slots, width = self._slots(kind)
        values = np.full((width + 1, len(self.scenes)), MISSING, np.int32)
        for value in self.occurring(feature):
            code = int(value) if is_number(value) else 2**30 + self._codes.setdefault(value, len(self._codes))
            scenes, names = self._where(f"value({feature},{value})")
            values[slots[scenes, names], scenes] = code
        return values[:-1]

    def _find_amounts(self, kind: Term, feature: Term) -> Numbers:
        values = self.values(kind, feature)
        return np.where(values == MISSING, 0, values)

    def _find_pairs(self, kind: Term, pairing: Term | None) -> Bools:
        slots, width = self._slots(kind)
        if pairing is None:
            return np.asarray(self.present(kind)[:, None] & self.present(kind) & ~np.eye(width, dtype=bool)[..., None])
        pairs = np.zeros((width + 1, width + 1, len(self.scenes)), bool)
        for partner in set(self._occurring.get(("paired", pairing), [])).intersection(self._names):
            scenes, names = self._where(f"paired({pairing},{partner})")
            pairs[slots[scenes, names], slots[scenes, self._names.index(partner)], scenes] = True
        return pairs[:-1, :-1]
