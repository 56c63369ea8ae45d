"""Model-written meanings of "a fair week" or "a good week".

A rota is a dict {(day, shift): person}. Every shift has one person, and nobody works twice on one day.
"""

import tomllib
from pathlib import Path

THINGS = tomllib.loads((Path(__file__).resolve().parents[2] / "kb/domains/rota/things.toml").read_text("utf-8"))
PEOPLE = {name.lower(): attributes for name, attributes in THINGS["person"].items()}
DAYS = range(1, THINGS["day"] + 1)
WEEKEND = (6, 7)
SHIFTS = THINGS["shift"]
SENIORS = [p for p in PEOPLE if PEOPLE[p]["role"] == "senior"]
JUNIORS = [p for p in PEOPLE if PEOPLE[p]["role"] == "junior"]
FULL_TIME = [p for p in PEOPLE if PEOPLE[p]["contract"] == "full-time"]
PART_TIME = [p for p in PEOPLE if PEOPLE[p]["contract"] == "part-time"]


def random_scene(rng):
    """Draw a rota that is evenly spread, follows the contracts, is haphazard or is lopsided."""
    style = rng.choice(["even", "contract", "haphazard", "lopsided"])
    share = {p: 0.5 if style == "contract" and p in PART_TIME else 1 for p in PEOPLE}
    keenness = {p: rng.uniform(0.3, 2) ** 2 if style == "lopsided" else 1 for p in PEOPLE}
    continuity = rng.choice([0.1, 1, 1, 6])
    rest = rng.choice([0.05, 1])
    rota = {}
    for day in DAYS:
        for shift in rng.sample(SHIFTS, len(SHIFTS)):
            free = [p for p in PEOPLE if day not in days(rota, p)]
            weights = []
            for p in free:
                weight = keenness[p]
                if style in ("even", "contract"):
                    weight *= 0.08 ** ((load(rota, p) + 0.5) / share[p])
                if rota.get((day - 1, shift)) == p:
                    weight *= continuity
                elif rota.get((day - 1, "night")) == p:
                    weight *= rest
                weights.append(weight)
            rota[day, shift] = rng.choices(free, weights)[0]
    return {(day, shift): rota[day, shift] for day in DAYS for shift in SHIFTS}


def days(rota, person):
    return {day for (day, _), p in rota.items() if p == person}


def load(rota, person, shift=None):
    return sum(p == person and shift in (None, s) for (_, s), p in rota.items())


def crew(rota, day):
    return {rota[day, shift] for shift in SHIFTS}


def spread(rota, people):
    loads = [load(rota, p) for p in people]
    return max(loads) - min(loads)


def follows(rota, first, second):
    """Whether someone works the shift `first` on one day and `second` on the next."""
    return any(rota[day, first] == rota[day + 1, second] for day in DAYS[:-1])


def has_run(day_set, length):
    return any(all(day + i in day_set for i in range(length)) for day in day_set)


def senior_every_day(rota):
    return all(crew(rota, day) & set(SENIORS) for day in DAYS)


MEANINGS = {
    "nobody works more than four shifts": lambda r: all(load(r, p) <= 4 for p in PEOPLE),
    "everyone gets at least one shift": lambda r: all(load(r, p) >= 1 for p in PEOPLE),
    "workloads differ by at most one shift": lambda r: spread(r, PEOPLE) <= 1,
    "nobody works more than two nights": lambda r: all(load(r, p, "night") <= 2 for p in PEOPLE),
    "nobody works an early straight after a night": lambda r: not follows(r, "night", "early"),
    "nobody works two nights in a row": lambda r: not follows(r, "night", "night"),
    "nobody works both days of the weekend": lambda r: not crew(r, 6) & crew(r, 7),
    "a senior works every day": senior_every_day,
    "no part-timer works more than two shifts": lambda r: all(load(r, p) <= 2 for p in PART_TIME),
    "nobody works three days in a row": lambda r: not any(has_run(days(r, p), 3) for p in PEOPLE),
    "part-timers work no nights": lambda r: all(load(r, p, "night") == 0 for p in PART_TIME),
    "Ann has the weekend off": lambda r: days(r, "ann").isdisjoint(WEEKEND),
    "Ben and Dee never work on the same day": lambda r: days(r, "ben").isdisjoint(days(r, "dee")),
    "seniors cover at least three nights": lambda r: sum(load(r, p, "night") for p in SENIORS) >= 3,
    "no part-timer works more shifts than any full-timer": lambda r: (
        max(load(r, p) for p in PART_TIME) <= min(load(r, p) for p in FULL_TIME)
    ),
    "everyone has two days off in a row": lambda r: all(has_run(set(DAYS) - days(r, p), 2) for p in PEOPLE),
    "everyone works at least two shifts, and nobody more than two nights": lambda r: all(
        load(r, p) >= 2 and load(r, p, "night") <= 2 for p in PEOPLE
    ),
    "a senior works every day, and nobody works an early straight after a night": lambda r: (
        senior_every_day(r) and not follows(r, "night", "early")
    ),
    "nobody works more than three shifts, and nobody works both days of the weekend": lambda r: (
        all(load(r, p) <= 3 for p in PEOPLE) and not crew(r, 6) & crew(r, 7)
    ),
    "Gus works no nights, and a senior opens on Monday": lambda r: (
        load(r, "gus", "night") == 0 and r[1, "early"] in SENIORS
    ),
}
