"""Further model-written meanings for rotas and seating plans, held out for evaluation."""

from benchmarks.meanings import rota, seating

ROTA = {
    "nobody works an early straight after a late": lambda r: not rota.follows(r, "late", "early"),
    "every full-timer works at least three shifts": lambda r: all(rota.load(r, p) >= 3 for p in rota.FULL_TIME),
    "a senior works on each day of the weekend": lambda r: all(
        rota.crew(r, d) & set(rota.SENIORS) for d in rota.WEEKEND
    ),
    "at least five different people share the nights": lambda r: len({r[d, "night"] for d in rota.DAYS}) >= 5,
    "nobody works all three kinds of shift": lambda r: (
        not any(all(rota.load(r, p, s) for s in rota.SHIFTS) for p in rota.PEOPLE)
    ),
    "Fay has Wednesday off": lambda r: "fay" not in rota.crew(r, 3),
    "Ann and Ben work the same number of shifts": lambda r: rota.load(r, "ann") == rota.load(r, "ben"),
    "at most one part-timer works on any day": lambda r: all(
        len(rota.crew(r, d) & set(rota.PART_TIME)) <= 1 for d in rota.DAYS
    ),
    "nobody works more than two earlies, and no part-timer more than three shifts": lambda r: (
        all(rota.load(r, p, "early") <= 2 for p in rota.PEOPLE) and all(rota.load(r, p) <= 3 for p in rota.PART_TIME)
    ),
    "every senior works a night, and Hal has Sunday off": lambda r: (
        all(rota.load(r, p, "night") for p in rota.SENIORS) and "hal" not in rota.crew(r, 7)
    ),
}

SEATING = {
    "every table has at least two young guests": lambda p: all(
        seating.count(t, "young") >= 2 for t in seating.tables(p)
    ),
    "some table has at least three talkative guests, with both sides among them": lambda p: any(
        seating.count(t, "talkative") >= 3
        and seating.count(t, "talkative", "bride") >= 1
        and seating.count(t, "talkative", "groom") >= 1
        for t in seating.tables(p)
    ),
    "no table has more than three guests from one side": lambda p: all(
        seating.count(t, side) <= 3 for t in seating.tables(p) for side in ("bride", "groom")
    ),
    "at least two couples sit together": lambda p: sum(p[a] == p[b] for a, b in seating.COUPLES) >= 2,
    "Oz does not sit at table 4": lambda p: p["oz"] != 4,
    "Hua sits with Ed or Di": lambda p: p["hua"] in (p["ed"], p["di"]),
    "table 1 has guests from both sides": lambda p: all(
        seating.count(seating.at(p, 1), side) for side in ("bride", "groom")
    ),
    "every old quiet guest sits with someone talkative": lambda p: all(
        seating.count(t, "talkative") for t in seating.tables(p) if seating.count(t, "old", "quiet")
    ),
    "Ian sits with Jo, and every table has someone from the groom's side": lambda p: (
        p["ian"] == p["jo"] and seating.every_table_has(p, "groom")
    ),
    "every table has a quiet guest, and Kit and Nia sit apart": lambda p: (
        seating.every_table_has(p, "quiet") and p["kit"] != p["nia"]
    ),
}
