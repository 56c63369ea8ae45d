"""Model-written and held out: more meanings of "a good rota", each the conjunction of five ordinary rules."""

from benchmarks.meanings import rota


def _loads(r, people=rota.PEOPLE, shift=None):
    return [rota.load(r, p, shift) for p in people]


def _longest_run(r, shift=None):
    """The most days in a row that anyone works (on `shift`, if one is given)."""
    longest = 0
    for person in rota.PEOPLE:
        run = 0
        for day in rota.DAYS:
            works = r[day, shift] == person if shift else person in rota.crew(r, day)
            run = run + 1 if works else 0
            longest = max(longest, run)
    return longest


def _two_days_off_together(r, person):
    worked = rota.days(r, person)
    return any(not worked & {day, day + 1} for day in rota.DAYS[:-1])


def _senior_on(r, days):
    return all(rota.crew(r, day) & set(rota.SENIORS) for day in days)


RULES = {
    # Limits on work
    "max_four": ("nobody works more than four shifts", lambda r: max(_loads(r)) <= 4),
    "max_five": ("nobody works more than five shifts", lambda r: max(_loads(r)) <= 5),
    "part_max_two": ("part-timers work at most two shifts", lambda r: max(_loads(r, rota.PART_TIME)) <= 2),
    "part_max_three": ("part-timers work at most three shifts", lambda r: max(_loads(r, rota.PART_TIME)) <= 3),
    "two_nights": ("nobody works more than two nights", lambda r: max(_loads(r, shift="night")) <= 2),
    "three_nights": ("nobody works more than three nights", lambda r: max(_loads(r, shift="night")) <= 3),
    # Rest
    "night_early": ("nobody works an early straight after a night", lambda r: not rota.follows(r, "night", "early")),
    "late_early": ("nobody works an early the day after a late", lambda r: not rota.follows(r, "late", "early")),
    "after_night": (
        "a night is followed by another night or a day off",
        lambda r: not rota.follows(r, "night", "early") and not rota.follows(r, "night", "late"),
    ),
    "three_running": ("nobody works more than three days in a row", lambda r: _longest_run(r) <= 3),
    "four_running": ("nobody works more than four days in a row", lambda r: _longest_run(r) <= 4),
    "nights_running": ("nobody works three nights in a row", lambda r: _longest_run(r, "night") <= 2),
    "days_off": (
        "everyone gets two days off in a row",
        lambda r: all(_two_days_off_together(r, p) for p in rota.PEOPLE),
    ),
    # Cover
    "senior_daily": ("a senior works every day", lambda r: _senior_on(r, rota.DAYS)),
    "senior_weekdays": ("a senior works every weekday", lambda r: _senior_on(r, range(1, 6))),
    "senior_weekend": ("a senior works on each day of the weekend", lambda r: _senior_on(r, rota.WEEKEND)),
    "senior_opens": ("a senior takes the Monday early", lambda r: r[1, "early"] in rota.SENIORS),
    "full_daily": (
        "a full-timer works every day",
        lambda r: all(rota.crew(r, day) & set(rota.FULL_TIME) for day in rota.DAYS),
    ),
    # Fairness
    "everyone_works": ("everyone gets at least one shift", lambda r: min(_loads(r)) >= 1),
    "everyone_two": ("everyone gets at least two shifts", lambda r: min(_loads(r)) >= 2),
    "full_three": ("full-timers get at least three shifts", lambda r: min(_loads(r, rota.FULL_TIME)) >= 3),
    "full_even": ("the full-timers' totals differ by at most one", lambda r: rota.spread(r, rota.FULL_TIME) <= 1),
    "contract_order": (
        "no part-timer works more shifts than a full-timer",
        lambda r: max(_loads(r, rota.PART_TIME)) <= min(_loads(r, rota.FULL_TIME)),
    ),
    "weekend_day_off": (
        "nobody works both Saturday and Sunday",
        lambda r: not rota.crew(r, 6) & rota.crew(r, 7),
    ),
    # Personal requests
    "fay_nights": ("Fay works no nights", lambda r: rota.load(r, "fay", "night") == 0),
    "hal_earlies": ("Hal works no earlies", lambda r: rota.load(r, "hal", "early") == 0),
    "cem_weekend": ("Cem has the weekend off", lambda r: not rota.days(r, "cem") & set(rota.WEEKEND)),
    "dee_wednesday": ("Dee has Wednesday off", lambda r: 3 not in rota.days(r, "dee")),
    "ann_monday": ("Ann works on Monday", lambda r: 1 in rota.days(r, "ann")),
    "eli_gus": ("Eli and Gus never work on the same day", lambda r: not rota.days(r, "eli") & rota.days(r, "gus")),
}

COMBINATIONS = [
    ("max_five", "night_early", "senior_daily", "part_max_three", "everyone_works"),
    ("after_night", "three_nights", "days_off", "four_running", "senior_weekend"),
    ("full_three", "part_max_two", "night_early", "weekend_day_off", "dee_wednesday"),
    ("max_four", "two_nights", "weekend_day_off", "everyone_two", "fay_nights"),
    ("night_early", "late_early", "three_running", "full_even", "senior_weekdays"),
    ("senior_daily", "full_daily", "max_five", "nights_running", "cem_weekend"),
    ("contract_order", "everyone_works", "two_nights", "after_night", "ann_monday"),
    ("max_four", "night_early", "senior_weekend", "eli_gus", "hal_earlies"),
    ("senior_opens", "part_max_three", "days_off", "three_nights", "late_early"),
    ("full_even", "part_max_two", "senior_daily", "nights_running", "days_off"),
    ("three_running", "after_night", "everyone_two", "full_daily", "dee_wednesday"),
    ("max_five", "weekend_day_off", "night_early", "senior_weekdays", "fay_nights"),
]


def _meaning(names):
    phrases, tests = zip(*(RULES[name] for name in names), strict=True)
    sentence = "; ".join(phrases[:-1]) + "; and " + phrases[-1] + "."
    return sentence[0].upper() + sentence[1:], lambda r: all(test(r) for test in tests)


MEANINGS = dict(_meaning(names) for names in COMBINATIONS)
