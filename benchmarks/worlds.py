"""Each domain as the benchmarks' meanings see it: plain Python values, with generators of their own."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.meanings import blocks, rota, seating
from kb.core.scenes import Scene
from kb.core.terms import arguments_of
from kb.domains.blocks.towers import NAMES, colours_of, scene_of, towers_of

MOST_BLOCKS = 14


@dataclass(frozen=True)
class World:
    name: str
    draw: Callable  # a random plain scene
    alter: Callable  # a plain scene with one small change
    ours: Callable  # from a domain and a plain scene to a Scene
    plain: Callable  # and back


def any_blocks(rng):
    """Scenes of all sizes, from one tower to a flat row."""
    towers, stacking = [], rng.random()
    weights = [rng.random() + 0.2 for _ in blocks.COLOURS]
    for colour in rng.choices(blocks.COLOURS, weights, k=rng.randint(1, MOST_BLOCKS)):
        if towers and rng.random() < stacking:
            towers[-1].append(colour)
        else:
            towers.append([colour])
    return towers


def altered_blocks(scene, rng):
    """Takes a block out, puts one in, or both; or moves a tower."""
    towers = [list(tower) for tower in scene]
    takes, puts = rng.choice([(True, False), (False, True), (True, True), (False, False)])
    tower = rng.choice(towers)
    level = rng.randrange(len(tower))
    if takes:
        del tower[level]
    if puts and (takes or rng.random() < 0.6):
        tower.insert(level + (0 if takes else rng.randrange(2)), rng.choice(blocks.COLOURS))
    elif not takes:
        moved = [rng.choice(blocks.COLOURS)] if puts else towers.pop(rng.randrange(len(towers)))
        towers.insert(rng.randint(0, len(towers)), moved)
    return [tower for tower in towers if tower] if 0 < sum(map(len, towers)) <= MOST_BLOCKS else scene


def blocks_scene(domain, colours):
    size = sum(map(len, colours))
    names = iter(random.Random(str(colours)).sample(NAMES[:size], size))
    towers = [[(next(names), colour) for colour in tower] for tower in colours]
    return scene_of([[name for name, _ in tower] for tower in towers], dict(pair for t in towers for pair in t))


def plain_blocks(scene):
    colours = colours_of(scene)
    return [[colours[block] for block in tower] for tower in towers_of(scene)]


def altered_rota(plan, rng):
    """Gives one duty to someone else, who hands over any that they had that day."""
    (day, shift), person = rng.choice(list(plan)), rng.choice(list(rota.PEOPLE))
    handed = {duty: plan[day, shift] for duty in plan if duty[0] == day and plan[duty] == person}
    return plan | handed | {(day, shift): person}


def altered_seating(plan, rng):
    one, other = rng.sample(list(plan), 2)
    return plan | {one: plan[other], other: plan[one]}


BLOCKS = World("blocks", blocks.random_scene, altered_blocks, blocks_scene, plain_blocks)
SHAPES = World("blocks", any_blocks, altered_blocks, blocks_scene, plain_blocks)
ROTA = World(
    "rota",
    rota.random_scene,
    altered_rota,
    lambda domain, plan: Scene(domain.fixed, frozenset(f"works({p},{d},{s})" for (d, s), p in plan.items())),
    lambda scene: {(int(day), shift): person for person, day, shift in arguments_of(scene.state, "works")},
)
SEATING = World(
    "seating",
    seating.random_scene,
    altered_seating,
    lambda domain, plan: Scene(domain.fixed, frozenset(f"sits({guest},{at})" for guest, at in plan.items())),
    lambda scene: {guest: int(table) for guest, table in arguments_of(scene.state, "sits")},
)
