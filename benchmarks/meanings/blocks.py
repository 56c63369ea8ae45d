"""Model-written meanings of a made-up word in a game like Zendo.

A scene is a list of towers in no order, each a list of colours from the bottom up, with 2 to 14 blocks in all.
"""

from itertools import pairwise

COLOURS = ("red", "green", "blue")


def random_scene(rng):
    """Draw one to five towers, sometimes level, plain or favouring a colour."""
    while True:
        number = rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5])
        limit = rng.randint(2, 6)
        sizes = [rng.randint(1, limit) for _ in range(number)]
        if rng.random() < 0.12:
            sizes = [sizes[0]] * number
        if 2 <= sum(sizes) <= 14:
            break
    weights = [rng.choice([1, 2, 2, 4]) for _ in COLOURS]
    plainness = rng.choice([0, 0, 0, 0.3, 0.9])
    return [
        rng.choices(COLOURS, weights) * size if rng.random() < plainness else rng.choices(COLOURS, weights, k=size)
        for size in sizes
    ]


def count(scene, colour):
    return sum(tower.count(colour) for tower in scene)


def heights(scene):
    return [len(tower) for tower in scene]


def directly_on(scene, upper, lower):
    return any((lower, upper) in pairwise(tower) for tower in scene)


MEANINGS = {
    "there is a red block": lambda s: count(s, "red") >= 1,
    "there are no green blocks": lambda s: count(s, "green") == 0,
    "there are exactly two blue blocks": lambda s: count(s, "blue") == 2,
    "there are at least three red blocks": lambda s: count(s, "red") >= 3,
    "there are more red blocks than blue": lambda s: count(s, "red") > count(s, "blue"),
    "the number of blocks is even": lambda s: sum(heights(s)) % 2 == 0,
    "all three colours appear": lambda s: all(count(s, c) for c in COLOURS),
    "there are exactly three towers": lambda s: len(s) == 3,
    "some tower is at least four high": lambda s: max(heights(s)) >= 4,
    "no block stands alone": lambda s: min(heights(s)) >= 2,
    "all towers are the same height": lambda s: len(set(heights(s))) == 1,
    "no two towers are the same height": lambda s: len(set(heights(s))) == len(s),
    "exactly one tower is the tallest": lambda s: heights(s).count(max(heights(s))) == 1,
    "every tower has a red top": lambda s: all(t[-1] == "red" for t in s),
    "some tower has a blue base": lambda s: any(t[0] == "blue" for t in s),
    "all bases are the same colour": lambda s: len({t[0] for t in s}) == 1,
    "every tower has the same colour at its top and base": lambda s: all(t[0] == t[-1] for t in s),
    "a tallest tower has a green top": lambda s: any(len(t) == max(heights(s)) and t[-1] == "green" for t in s),
    "a red block is directly on a blue block": lambda s: directly_on(s, "red", "blue"),
    "nothing is on a green block": lambda s: all("green" not in t[:-1] for t in s),
    "no block is directly on one of its own colour": lambda s: not any(directly_on(s, c, c) for c in COLOURS),
    "a blue block is somewhere above a green block": lambda s: any(
        c == "blue" and "green" in t[:i] for t in s for i, c in enumerate(t)
    ),
    "every tower is of a single colour": lambda s: all(len(set(t)) == 1 for t in s),
    "some tower has all three colours": lambda s: any(len(set(t)) == 3 for t in s),
    "every tower contains a blue block": lambda s: all("blue" in t for t in s),
    "two towers are identical": lambda s: len({tuple(t) for t in s}) < len(s),
    "some tower has a red top, and none is more than three high": lambda s: (
        any(t[-1] == "red" for t in s) and max(heights(s)) <= 3
    ),
    "there are at least three towers, and none has a green base": lambda s: (
        len(s) >= 3 and all(t[0] != "green" for t in s)
    ),
    "there are no blue blocks, or there is only one tower": lambda s: count(s, "blue") == 0 or len(s) == 1,
    "a green block is directly on a red block, and there are at least two blue blocks": lambda s: (
        directly_on(s, "green", "red") and count(s, "blue") >= 2
    ),
}
