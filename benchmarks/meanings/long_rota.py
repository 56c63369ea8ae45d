"""Model-written meanings of "a good rota", each the conjunction of five ordinary rostering rules."""

from benchmarks.meanings import rota

RULES = {
    "nobody works more than three shifts": lambda r: all(rota.load(r, p) <= 3 for p in rota.PEOPLE),
    "nobody works more than four shifts": lambda r: all(rota.load(r, p) <= 4 for p in rota.PEOPLE),
    "nobody works more than five shifts": lambda r: all(rota.load(r, p) <= 5 for p in rota.PEOPLE),
    "everyone gets at least one shift": lambda r: all(rota.load(r, p) >= 1 for p in rota.PEOPLE),
    "everyone gets at least two shifts": lambda r: all(rota.load(r, p) >= 2 for p in rota.PEOPLE),
    "workloads differ by at most two shifts": lambda r: rota.spread(r, rota.PEOPLE) <= 2,
    "every full-timer gets at least two shifts": lambda r: all(rota.load(r, p) >= 2 for p in rota.FULL_TIME),
    "nobody does more than one night": lambda r: all(rota.load(r, p, "night") <= 1 for p in rota.PEOPLE),
    "nobody does more than two nights": lambda r: all(rota.load(r, p, "night") <= 2 for p in rota.PEOPLE),
    "nobody does more than three nights": lambda r: all(rota.load(r, p, "night") <= 3 for p in rota.PEOPLE),
    "nobody does more than two earlies": lambda r: all(rota.load(r, p, "early") <= 2 for p in rota.PEOPLE),
    "nobody works three days in a row": lambda r: not any(rota.has_run(rota.days(r, p), 3) for p in rota.PEOPLE),
    "nobody works four days in a row": lambda r: not any(rota.has_run(rota.days(r, p), 4) for p in rota.PEOPLE),
    "everyone has two days off in a row": lambda r: all(
        rota.has_run(set(rota.DAYS) - rota.days(r, p), 2) for p in rota.PEOPLE
    ),
    "nobody works an early straight after a night": lambda r: not rota.follows(r, "night", "early"),
    "nobody works an early the day after a late": lambda r: not rota.follows(r, "late", "early"),
    "nobody works a late the day after a night": lambda r: not rota.follows(r, "night", "late"),
    "nobody works two nights in a row": lambda r: not rota.follows(r, "night", "night"),
    "nobody works both days of the weekend": lambda r: not rota.crew(r, 6) & rota.crew(r, 7),
    "part-timers have the weekend off": lambda r: all(rota.days(r, p).isdisjoint(rota.WEEKEND) for p in rota.PART_TIME),
    "a senior works every day": lambda r: rota.senior_every_day(r),
    "there is a senior in on both Saturday and Sunday": lambda r: all(
        rota.crew(r, day) & set(rota.SENIORS) for day in rota.WEEKEND
    ),
    "seniors cover at least two nights": lambda r: sum(rota.load(r, p, "night") for p in rota.SENIORS) >= 2,
    "seniors cover at least three nights": lambda r: sum(rota.load(r, p, "night") for p in rota.SENIORS) >= 3,
    "a senior opens on Monday": lambda r: r[1, "early"] in rota.SENIORS,
    "no part-timer works more than two shifts": lambda r: all(rota.load(r, p) <= 2 for p in rota.PART_TIME),
    "no part-timer works more than three shifts": lambda r: all(rota.load(r, p) <= 3 for p in rota.PART_TIME),
    "part-timers work no nights": lambda r: all(rota.load(r, p, "night") == 0 for p in rota.PART_TIME),
    "no part-timer works more shifts than any full-timer": lambda r: (
        max(rota.load(r, p) for p in rota.PART_TIME) <= min(rota.load(r, p) for p in rota.FULL_TIME)
    ),
    "Fay has the weekend off": lambda r: rota.days(r, "fay").isdisjoint(rota.WEEKEND),
    "Eli works no nights": lambda r: rota.load(r, "eli", "night") == 0,
    "Ben has Wednesday off": lambda r: 3 not in rota.days(r, "ben"),
    "Hal works no earlies": lambda r: rota.load(r, "hal", "early") == 0,
    "Ann and Gus never work on the same day": lambda r: rota.days(r, "ann").isdisjoint(rota.days(r, "gus")),
    "Dee works at most two shifts": lambda r: rota.load(r, "dee") <= 2,
}

COMBINATIONS = [
    (
        "nobody works more than four shifts",
        "nobody does more than two nights",
        "nobody works an early straight after a night",
        "a senior works every day",
        "nobody works both days of the weekend",
    ),
    (
        "everyone gets at least one shift",
        "nobody works three days in a row",
        "no part-timer works more than two shifts",
        "seniors cover at least two nights",
        "Fay has the weekend off",
    ),
    (
        "nobody works more than three shifts",
        "nobody works two nights in a row",
        "nobody works an early the day after a late",
        "there is a senior in on both Saturday and Sunday",
        "Eli works no nights",
    ),
    (
        "nobody works more than five shifts",
        "nobody does more than three nights",
        "nobody works an early straight after a night",
        "part-timers work no nights",
        "Ben has Wednesday off",
    ),
    (
        "everyone gets at least two shifts",
        "nobody does more than two nights",
        "nobody works four days in a row",
        "a senior opens on Monday",
        "Hal works no earlies",
    ),
    (
        "workloads differ by at most two shifts",
        "everyone has two days off in a row",
        "nobody works an early straight after a night",
        "nobody works both days of the weekend",
        "Ann and Gus never work on the same day",
    ),
    (
        "nobody does more than one night",
        "nobody works three days in a row",
        "a senior works every day",
        "no part-timer works more than three shifts",
        "Dee works at most two shifts",
    ),
    (
        "every full-timer gets at least two shifts",
        "nobody does more than two earlies",
        "nobody works a late the day after a night",
        "part-timers have the weekend off",
        "seniors cover at least three nights",
    ),
    (
        "nobody works more than four shifts",
        "nobody works two nights in a row",
        "no part-timer works more shifts than any full-timer",
        "there is a senior in on both Saturday and Sunday",
        "Ben has Wednesday off",
    ),
    (
        "everyone gets at least one shift",
        "nobody works an early straight after a night",
        "nobody works an early the day after a late",
        "part-timers work no nights",
        "nobody works both days of the weekend",
    ),
    (
        "nobody works more than four shifts",
        "nobody works three days in a row",
        "nobody does more than two nights",
        "no part-timer works more than two shifts",
        "Eli works no nights",
    ),
    (
        "everyone has two days off in a row",
        "nobody works two nights in a row",
        "a senior works every day",
        "no part-timer works more than three shifts",
        "Fay has the weekend off",
    ),
]

PARTS = {", ".join(parts[:-1]) + ", and " + parts[-1]: parts for parts in COMBINATIONS}

MEANINGS = {sentence: lambda r, parts=parts: all(RULES[part](r) for part in parts) for sentence, parts in PARTS.items()}
