"""Model-written meanings of a made-up word, for scenes whose towers stand in order from left to right."""

from itertools import pairwise, permutations

from benchmarks.meanings.blocks import count, directly_on, heights

MEANINGS = {
    # Left-to-right order and overall shape
    "the two ends are level with each other (a lone tower doesn't count)": lambda s: (
        len(s) >= 2 and len(s[0]) == len(s[-1])
    ),
    "next-door towers never have the same colour on top": lambda s: all(a[-1] != b[-1] for a, b in pairwise(s)),
    "going from left to right, the towers never get any taller": lambda s: all(a >= b for a, b in pairwise(heights(s))),
    "the skyline would look the same in a mirror, never mind the colours": lambda s: heights(s) == heights(s)[::-1],
    "the second tower from the left has some red in it": lambda s: len(s) >= 2 and "red" in s[1],
    "the one on the far left is taller than all the rest": lambda s: all(len(s[0]) > len(t) for t in s[1:]),
    "there's both red and blue, and all the red is further left than any of the blue": lambda s: (
        count(s, "red") > 0
        and count(s, "blue") > 0
        and all(i < j for i, a in enumerate(s) for j, b in enumerate(s) if "red" in a and "blue" in b)
    ),
    "the last tower on the right has blue on top": lambda s: s[-1][-1] == "blue",
    "it's a bowl shape: both ends are higher than everything in between, and there is something in between": lambda s: (
        len(s) >= 3 and max(heights(s)[1:-1]) < min(len(s[0]), len(s[-1]))
    ),
    # Relations between pairs of towers
    "some tower standing on red is taller than some tower standing on green": lambda s: any(
        a[0] == "red" and b[0] == "green" and len(a) > len(b) for a, b in permutations(s, 2)
    ),
    "one tower is another one turned upside down, and they're more than a block high": lambda s: any(
        len(a) > 1 and a == b[::-1] for a, b in permutations(s, 2)
    ),
    "you could turn one tower into a copy of another by adding a single block on top": lambda s: any(
        a == b[:-1] for a, b in permutations(s, 2)
    ),
    "you can find a tower that's exactly twice as tall as another": lambda s: any(
        len(a) == 2 * len(b) for a, b in permutations(s, 2)
    ),
    # "Or" within a description of a tower
    "exactly two of the towers are three high or have a blue base (both is fine)": lambda s: (
        sum(len(t) == 3 or t[0] == "blue" for t in s) == 2
    ),
    "there's a tower that's either all blue or at least five high": lambda s: any(
        set(t) == {"blue"} or len(t) >= 5 for t in s
    ),
    # Three-part and/or combinations
    "red sits right on green somewhere, no blue touches the table, and there's more than one tower": lambda s: (
        directly_on(s, "red", "green") and all(t[0] != "blue" for t in s) and len(s) > 1
    ),
    "any of these will do: just one tower, no green, or exactly four reds": lambda s: (
        len(s) == 1 or count(s, "green") == 0 or count(s, "red") == 4
    ),
    "you need a block standing on its own, plus either a tower of four or more or at least five blues": lambda s: (
        1 in heights(s) and (max(heights(s)) >= 4 or count(s, "blue") >= 5)
    ),
    "either there's no red at all, or there are just two towers and one of them has a blue top": lambda s: (
        count(s, "red") == 0 or (len(s) == 2 and any(t[-1] == "blue" for t in s))
    ),
    # If-then
    "if there's any red, there have to be at least two greens as well": lambda s: (
        count(s, "red") == 0 or count(s, "green") >= 2
    ),
    "a tower that starts with red has to have a blue in it somewhere": lambda s: all(
        "blue" in t for t in s if t[0] == "red"
    ),
    # Simple arithmetic on counts and heights
    "there's just one more green than there are reds": lambda s: count(s, "green") == count(s, "red") + 1,
    "the tallest beats the shortest by exactly two blocks": lambda s: max(heights(s)) - min(heights(s)) == 2,
    "it works out at two blocks a tower on average": lambda s: sum(heights(s)) == 2 * len(s),
}
