"""Model-written meanings of "a lively plan" or "a good plan".

A plan is a dict {guest: table}. Every table seats three to five guests, in no order.
"""

import tomllib
from pathlib import Path

THINGS = tomllib.loads((Path(__file__).resolve().parents[2] / "kb/domains/seating/things.toml").read_text("utf-8"))
GUESTS = {name.lower(): attributes for name, attributes in THINGS["guest"].items()}
TABLES = range(1, THINGS["table"] + 1)
COUPLES = [
    [g for g in GUESTS if GUESTS[g].get("couple") == couple]
    for couple in sorted({a["couple"] for a in GUESTS.values() if "couple" in a})
]


def random_scene(rng):
    """Draw a plan from a host who may group or mix guests by side, age or manner, and may keep couples together."""
    sizes = list(rng.choice([(4, 4, 4, 4), (4, 4, 4, 4), (3, 4, 4, 5), (3, 4, 4, 5), (3, 3, 5, 5)]))
    rng.shuffle(sizes)
    seats = [table for table, size in zip(TABLES, sizes, strict=True) for _ in range(size)]
    rng.shuffle(seats)
    plan = dict(zip(GUESTS, seats, strict=True))
    liking = {key: rng.choice([-1, 0, 0, 1]) for key in ("side", "age", "manner")}
    liking["couple"] = rng.choice([0, 0, 8])

    def comfort(guest):
        return sum(
            weight
            for other in companions(plan, guest)
            for key, weight in liking.items()
            if key in GUESTS[guest] and GUESTS[guest][key] == GUESTS[other].get(key)
        )

    for _ in range(rng.choice([0, 30, 80, 150])):
        a, b = rng.sample(list(GUESTS), 2)
        before = comfort(a) + comfort(b)
        plan[a], plan[b] = plan[b], plan[a]
        if comfort(a) + comfort(b) < before:
            plan[a], plan[b] = plan[b], plan[a]
    return plan


def at(plan, table):
    return [g for g in plan if plan[g] == table]


def tables(plan):
    return [at(plan, table) for table in TABLES]


def companions(plan, guest):
    return [g for g in at(plan, plan[guest]) if g != guest]


def count(guests, *traits):
    """How many of the guests have all the traits, such as "old" and "quiet"."""
    return sum(all(trait in GUESTS[g].values() for trait in traits) for g in guests)


def every_table_has(plan, *traits):
    return all(count(t, *traits) for t in tables(plan))


def couples_together(plan):
    return all(plan[a] == plan[b] for a, b in COUPLES)


MEANINGS = {
    "every table has a talkative guest": lambda p: every_table_has(p, "talkative"),
    "every couple sits together": couples_together,
    "every couple is split up": lambda p: all(p[a] != p[b] for a, b in COUPLES),
    "every table has guests from both sides": lambda p: every_table_has(p, "bride") and every_table_has(p, "groom"),
    "all tables are the same size": lambda p: len({len(t) for t in tables(p)}) == 1,
    "no table has more than two talkative guests": lambda p: all(count(t, "talkative") <= 2 for t in tables(p)),
    "no old guest is the only old one at their table": lambda p: all(count(t, "old") != 1 for t in tables(p)),
    "some table has only young guests": lambda p: any(count(t, "young") == len(t) for t in tables(p)),
    "Ada and Jo sit at different tables": lambda p: p["ada"] != p["jo"],
    "Kit sits with Flo": lambda p: p["kit"] == p["flo"],
    "at least two old guests sit at table 1": lambda p: count(at(p, 1), "old") >= 2,
    "everyone sits with someone from their own side": lambda p: all(
        count(companions(p, g), GUESTS[g]["side"]) for g in GUESTS
    ),
    "old guests never outnumber young ones at a table": lambda p: all(
        count(t, "old") <= count(t, "young") for t in tables(p)
    ),
    "no table has more than three quiet guests": lambda p: all(count(t, "quiet") <= 3 for t in tables(p)),
    "Gil sits with someone talkative": lambda p: count(companions(p, "gil"), "talkative") >= 1,
    "every table has a young talkative guest": lambda p: every_table_has(p, "young", "talkative"),
    "couples sit together, and every table has a talkative guest": lambda p: (
        couples_together(p) and every_table_has(p, "talkative")
    ),
    "every table has an old guest, and no table seats five": lambda p: (
        every_table_has(p, "old") and all(len(t) < 5 for t in tables(p))
    ),
    "Ada sits with Bo, and Max does not sit with Lea": lambda p: p["ada"] == p["bo"] and p["max"] != p["lea"],
    "every table has someone from the bride's side, and at most two old guests": lambda p: all(
        count(t, "bride") >= 1 and count(t, "old") <= 2 for t in tables(p)
    ),
}
