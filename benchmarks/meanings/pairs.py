"""Model-written: what a first person means, and a second who differs in one bound or clause."""

IN_VIEW = [
    ("some tower has at least 3 blocks", "some tower has at least 4 blocks"),
    ("there are at most 3 towers", "there are at most 2 towers"),
    ("exactly 2 blocks are blue", "exactly 3 blocks are blue"),
    ("at least 2 towers have a red top", "exactly 2 towers have a red top"),
    ("every tower has at most 3 blocks", "every tower has at most 2 blocks"),
    ("some tower has a green base", "some tower has a green base; there are at least 3 towers"),
    ("no tower has a blue top", "no tower has a blue top; some block is red"),
    ("some tower has a red top; there are exactly 3 towers", "some tower has a red top; there are exactly 2 towers"),
    (
        "some tower has at least 3 blocks; no tower has a green top",
        "some tower has at least 3 blocks; no tower has a blue top",
    ),
    ("at least 2 blocks are red; some tower has a blue base", "at least 2 blocks are red"),
    (
        "every tower has at least 2 blocks; some tower has a green top",
        "every tower has at least 2 blocks; at least 3 blocks are blue",
    ),
    (
        "at most 2 blocks are green; some tower has blue directly on red",
        "at most 3 blocks are green; some tower has blue directly on red",
    ),
    ("at least 3 blocks are green", "at least 2 blocks are green"),
    ("there are at least 3 towers", "there are at least 4 towers"),
    ("exactly 1 tower has a blue base", "at most 1 tower has a blue base"),
    ("some tower has exactly 2 blocks", "some tower has exactly 3 blocks"),
    ("at most 1 block is red; there are at least 2 towers", "at most 2 blocks are red; there are at least 2 towers"),
    (
        "some tower has a blue top; every tower has at most 4 blocks",
        "some tower has a blue top; every tower has at most 3 blocks",
    ),
    ("more blocks are red than green", "more blocks are red than green; some block is blue"),
    ("some tower has red directly on green", "some tower has red directly on green; there are at most 3 towers"),
    ("no tower has a red base; there are at least 2 towers", "no tower has a red base"),
    ("some block is green; some tower has at least 4 blocks", "some tower has at least 4 blocks"),
    ("some tower has a green top; no tower has a red base", "some tower has a green top; no tower has a blue base"),
    (
        "there are at least 3 towers; at least 2 blocks are blue",
        "there are at least 3 towers; some tower has a red top",
    ),
]

# These played no part in choosing the settings.
HELD_OUT = [
    ("at most 2 blocks are blue", "at most 1 block is blue"),
    ("there are exactly 2 towers", "there are exactly 3 towers"),
    ("at least 2 towers have a green base", "some tower has a green base"),
    ("every tower has at most 4 blocks", "every tower has at most 3 blocks"),
    ("at least 2 blocks are green; no tower has a red top", "at least 3 blocks are green; no tower has a red top"),
    ("some tower has a red base; there are at most 4 towers", "some tower has a red base; there are at most 3 towers"),
    ("some tower has a blue top", "some tower has a blue top; at least 2 blocks are red"),
    ("there are at least 3 towers", "there are at least 3 towers; no tower has a green base"),
    ("some tower has green directly on blue; at most 3 blocks are red", "some tower has green directly on blue"),
    ("there are at most 3 towers; some tower has a green top", "some tower has a green top"),
    ("some tower has a red top; at most 1 block is blue", "some tower has a red top; at most 1 block is green"),
    (
        "some tower has at least 3 blocks; some tower has a blue base",
        "some tower has at least 3 blocks; no tower has a red top",
    ),
]
