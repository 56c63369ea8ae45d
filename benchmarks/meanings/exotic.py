"""Model-written meanings of a made-up word that are well defined but too intricate for a rule grammar."""

from itertools import accumulate, groupby, pairwise
from math import isqrt, prod

from benchmarks.meanings.blocks import count, directly_on, heights

DIGIT = {"red": 0, "green": 1, "blue": 2}
POINTS = {"red": 2, "green": 3, "blue": 7}
BEATS = {"red": "green", "green": "blue", "blue": "red"}


def blocks(scene):
    """The colours tower by tower from the left, each tower from the bottom up."""
    return [colour for tower in scene for colour in tower]


def is_prime(n):
    return n >= 2 and all(n % d for d in range(2, isqrt(n) + 1))


def number(colours):
    return int("".join(str(DIGIT[c]) for c in colours), 3)


def points(colours):
    return sum(POINTS[c] for c in colours)


def outline(scene):
    return 2 * len(scene) + sum(abs(a - b) for a, b in pairwise([0, *heights(scene), 0]))


def puddles(scene):
    h = heights(scene)
    return sum(min(max(h[: i + 1]), max(h[i:])) - h[i] for i in range(len(h)))


def can_halve(scene):
    sums = {0}
    for tower in scene:
        sums |= {n + points(tower) for n in sums}
    return points(blocks(scene)) / 2 in sums


def nim_sum(scene):
    total = 0
    for height in heights(scene):
        total ^= height
    return total


def balances_brackets(scene):
    depths = list(accumulate({"red": 1, "green": 0, "blue": -1}[c] for c in blocks(scene)))
    return min(depths) >= 0 and depths[-1] == 0


INTRICATE = {
    "score two for a red, three for a green and seven for a blue, and the total is prime": lambda s: is_prime(
        points(blocks(s))
    ),
    "read tower by tower, bottom up, in base three (red 0, green 1, blue 2), it's a multiple of five": lambda s: (
        number(blocks(s)) % 5 == 0
    ),
    "spell each tower's colours from the bottom up, and three or more towers are in dictionary order": lambda s: (
        len(s) >= 3 and s == sorted(s)
    ),
    "as a game of Nim with the towers as heaps, whoever goes first loses": lambda s: nim_sum(s) == 0,
    "multiply the heights together, add one, and you get a prime above three": lambda s: (
        prod(heights(s)) > 2 and is_prime(prod(heights(s)) + 1)
    ),
    "if it rained, an odd number of blocks' worth of water would be trapped between the towers": lambda s: (
        puddles(s) % 2 == 1
    ),
    "with red worth two, green three and blue seven, the towers can be shared fairly between two people": lambda s: (
        can_halve(s)
    ),
    "read tower by tower, bottom up, red opens a bracket and blue closes one, and they all match up": lambda s: (
        balances_brackets(s)
    ),
    "the centre of gravity falls exactly on the centre line of one of the towers": lambda s: (
        sum(i * len(t) for i, t in enumerate(s)) % sum(heights(s)) == 0
    ),
    "add up which floor each red is on, and which tower from the left each blue is in: reds come out ahead": lambda s: (
        sum(j for t in s for j, c in enumerate(t, 1) if c == "red")
        > sum(i * t.count("blue") for i, t in enumerate(s, 1))
    ),
    "red beats green beats blue beats red, and more blocks beat the one under them than lose to it": lambda s: (
        sum((BEATS[b] == a) - (BEATS[a] == b) for t in s for a, b in pairwise(t)) > 0
    ),
    "push the towers together, and the distance round the outline is a multiple of the number of blocks": lambda s: (
        outline(s) % sum(heights(s)) == 0
    ),
}

# Each entry is (simple rule, exception). The exception flips 10-25% of the rule's members or of its non-members.
EXCEPTIONS = {
    "there's a red top, except when the tops read in base three (red 0, green 1, blue 2) divide by seven": (
        lambda s: any(t[-1] == "red" for t in s),
        lambda s: any(t[-1] == "red" for t in s) and number(t[-1] for t in s) % 7 == 0,
    ),
    "three or more towers, unless the squares of their heights add up to a multiple of five": (
        lambda s: len(s) >= 3,
        lambda s: len(s) >= 3 and sum(h * h for h in heights(s)) % 5 == 0,
    ),
    "more blue than green, unless the letters in all the blocks' colour names add up to a multiple of five": (
        lambda s: count(s, "blue") > count(s, "green"),
        lambda s: count(s, "blue") > count(s, "green") and len("".join(blocks(s))) % 5 == 0,
    ),
    "green sits right on blue, except when reds times towers, plus greens, is a multiple of six": (
        lambda s: directly_on(s, "green", "blue"),
        lambda s: directly_on(s, "green", "blue") and (count(s, "red") * len(s) + count(s, "green")) % 6 == 0,
    ),
    "some tower is four or more high, or failing that, the heights read as digits make a multiple of seven": (
        lambda s: max(heights(s)) >= 4,
        lambda s: max(heights(s)) < 4 and int("".join(map(str, heights(s)))) % 7 == 0,
    ),
    "no block stands alone, though it's let off if, read tower by tower, there are five or ten streaks of colour": (
        lambda s: min(heights(s)) >= 2,
        lambda s: min(heights(s)) < 2 and len(list(groupby(blocks(s)))) in (5, 10),
    ),
    "at least three reds, or else a square total when red is worth two, green three and blue seven": (
        lambda s: count(s, "red") >= 3,
        lambda s: count(s, "red") < 3 and isqrt(points(blocks(s))) ** 2 == points(blocks(s)),
    ),
    "no tower has a green base, or else each height times its place from the left sums to a multiple of six": (
        lambda s: all(t[0] != "green" for t in s),
        lambda s: any(t[0] == "green" for t in s) and sum(i * len(t) for i, t in enumerate(s, 1)) % 6 == 0,
    ),
}

MEANINGS = INTRICATE | {
    sentence: lambda s, rule=rule, exception=exception: rule(s) != exception(s)
    for sentence, (rule, exception) in EXCEPTIONS.items()
}
