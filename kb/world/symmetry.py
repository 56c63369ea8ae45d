"""Reusing clingo's answers between states that differ only in names."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache

from kb.core.scenes import State
from kb.core.terms import Term, parts, term

Shape = tuple[Hashable, Sequence[Term]]  # what is left of a state without names, and its things in the shape's order

MAX_TEMPLATES = 8192
# Characters that no term holds stand for the things. The ASCII ones come first, as they translate fastest.
_MARKS = [*range(11, 32), *range(128, 160)]
_UNCHANGED = [chr(code) for code in range(160)]


class ShapeCache:
    """Sound only for rules that treat all things alike."""

    def __init__(self, shape_of: Callable[[State], Shape]) -> None:
        self._shape_of = shape_of
        self._named_shape = lru_cache(maxsize=4)(self._name_shape)
        self._templates: dict[Hashable, list[str]] = {}

    def _name_shape(self, state: State) -> tuple[Hashable, Sequence[Term], list[str]]:
        """With a table from marks to names. A dict would do, but each character that it lacks costs an exception."""
        shape, things = self._shape_of(state)
        names = _UNCHANGED.copy()
        for mark, thing in zip(_MARKS, things, strict=False):
            names[mark] = thing
        return shape, things, names

    def get(self, state: State, about: Term, solve: Callable[[], Iterable[Iterable[Term]]]) -> list[list[Term]]:
        """The groups of terms that `solve` gives for this state and the term `about`."""
        shape, things, names = self._named_shape(state)
        name, arguments = parts(about)
        key = (shape, name, *[things.index(each) if each in things else each for each in arguments])
        if (templates := self._templates.get(key)) is None:
            if len(self._templates) >= MAX_TEMPLATES:
                self._templates.clear()
            places = dict(zip(things, map(chr, _MARKS), strict=False))
            templates = ["\n".join(_template(each, places) for each in group) for group in solve()]
            self._templates[key] = templates
        return [template.translate(names).split("\n") if template else [] for template in templates]


def _template(value: Term, places: dict[Term, str]) -> str:
    name, arguments = parts(value)
    if arguments:
        return term(name, *[_template(argument, places) for argument in arguments])
    return places.get(value) or value
