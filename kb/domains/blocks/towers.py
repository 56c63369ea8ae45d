"""Blocks scenes as lists of towers, and their JSON form."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kb.core.errors import InputError
from kb.core.scenes import Scene, State
from kb.core.terms import Term, arguments_of, named, natural_order, parts, unquoted
from kb.world.symmetry import Shape

MAX_BLOCKS = 50
MAX_NAME_LENGTH = 30
NAMES = [*"abcdefghijklmnopqrstuvwxyz", *(f"{letter}1" for letter in "abcdefghijklmnopqrstuvwx")]

Towers = list[list[Term]]


def state_of(towers: Iterable[Sequence[Term]]) -> State:
    return frozenset(f"on({b},{under})" for tower in towers for b, under in zip(tower, ("table", *tower), strict=False))


def scene_of(towers: Towers, colours: Mapping[Term, Term]) -> Scene:
    blocks = [f"block({block})" for tower in towers for block in tower]
    return Scene(frozenset([*blocks, *(f"colour({b},{colour})" for b, colour in colours.items())]), state_of(towers))


def _stacks(state: State) -> Towers:
    upper, towers = {}, []
    for _, (block, place) in map(parts, state):
        if place == "table":
            towers.append([block])
        else:
            upper[place] = block
    for tower in towers:
        while tower[-1] in upper:
            tower.append(upper.pop(tower[-1]))
    return towers


def towers_of(scene: Scene) -> Towers:
    """Bottom first, in the order of their bases' names."""
    return sorted(_stacks(scene.state), key=lambda tower: natural_order(tower[0]))


def shape_of(state: State) -> Shape:
    towers = sorted(_stacks(state), key=len)
    return tuple(map(len, towers)), [block for tower in towers for block in tower]


def colours_of(scene: Scene) -> dict[Term, Term]:
    return {pair[0]: pair[1] for pair in arguments_of(scene.fixed, "colour")}


def to_json(scene: Scene) -> dict[str, Any]:
    return {
        "towers": [[unquoted(block) for block in tower] for tower in towers_of(scene)],
        "colours": {unquoted(block): unquoted(colour) for block, colour in colours_of(scene).items()},
    }


def from_json(data: Any) -> Scene:
    given = data.get("towers") if isinstance(data, dict) else None
    if not isinstance(given, list) or not all(isinstance(tower, list) for tower in given):
        raise InputError('A scene is an object such as {"towers": [["a", "b"], ["c"]]}.')
    if not 1 <= (size := sum(map(len, given))) <= MAX_BLOCKS:
        raise InputError(f"A scene has 1 to {MAX_BLOCKS} blocks; this one has {size}.")
    towers = [[checked_name(block, "block") for block in tower] for tower in given if tower]
    blocks = [block for tower in towers for block in tower]
    if "table" in blocks:
        raise InputError("A block cannot be called table.")
    if len(set(blocks)) < size:
        raise InputError(f"Block {unquoted(max(blocks, key=blocks.count))} appears twice.")
    for key in (key for key in data if key != "colours" and str(key).strip().lower().startswith("colo")):
        raise InputError(f'A scene has no key "{str(key)[:40]}". Did you mean "colours"?')
    painted = data.get("colours") or {}
    if not isinstance(painted, dict):
        raise InputError('"colours" is an object such as {"a": "red"}.')
    colours = {checked_name(block, "block"): checked_name(colour, "colour") for block, colour in painted.items()}
    if strays := sorted(colours.keys() - blocks):
        raise InputError(f"Block {unquoted(strays[0])} has a colour but is in no tower.")
    return scene_of(towers, colours)


def checked_name(text: Any, what: str) -> Term:
    name = named(text) if isinstance(text, str) else ""
    if not 1 <= len(unquoted(name)) <= MAX_NAME_LENGTH:
        raise InputError(f"A {what}'s name is text of 1 to {MAX_NAME_LENGTH} characters, not {str(text)[:40]!r}.")
    return name
