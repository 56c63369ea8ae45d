"""Reusing clingo's answers between states that differ only in names."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache

from kb.scenes import State
from kb.terms import Term, parts, term

Shape = tuple[Hashable, Sequence[Term]]  # what is left of a state without names, and its things in the shape's order

MAX_TEMPLATES = 8192
# Characters that no term holds stand for the things. The ASCII ones come first, as they translate fastest.
_MARKS = [*range(11, 32), *range(128, 160)]


class ShapeCache:
    """Sound only for rules that treat all things alike."""

    def __init__(self, shape_of: Callable[[State], Shape]) -> None:
        self._shape_of = lru_cache(maxsize=4)(shape_of)
        self._templates: dict[Hashable, list[str]] = {}

    def get(self, state: State, about: Term, solve: Callable[[], Iterable[Iterable[Term]]]) -> list[list[Term]]:
        """The groups of terms that `solve` gives for this state and the term `about`."""
        shape, things = self._shape_of(state)
        name, arguments = parts(about)
        key = (shape, name, *[things.index(each) if each in things else each for each in arguments])
        if key not in self._templates:
            if len(self._templates) >= MAX_TEMPLATES:
                self._templates.clear()
            places = dict(zip(things, map(chr, _MARKS), strict=False))
            self._templates[key] = ["\n".join(_template(each, places) for each in group) for group in solve()]
        names = dict(zip(_MARKS, things, strict=False))
        return [template.translate(names).split("\n") if template else [] for template in self._templates[key]]


def _template(value: Term, places: dict[Term, str]) -> str:
    name, arguments = parts(value)
    if arguments:
        return term(name, *[_template(argument, places) for argument in arguments])
    return places.get(value) or value
