"""Sentences that people wrote about towers: python -m benchmarks.nlvr FOLDER [--no-baseline].

The data is not in this repository. FOLDER holds scenes_known.jsonl and scenes_unseen.jsonl, with a scene a line, and
nlvr_meanings.jsonl, with a `sentence` and a `table` a line. The table is a hexadecimal number whose Nth bit is the
sentence's truth in the Nth scene, counting the known ones first.
"""

import json
import sys
from pathlib import Path

from benchmarks.bench import Bench, Case
from kb.domains.blocks.domain import palette_for
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.files.scenes import read_scenes
from sessions.teachers.meanings import experience_of


def load(folder):
    known, unseen = (read_scenes(open_domain(Setup()), folder / f"scenes_{name}.jsonl") for name in ("known", "unseen"))
    bench = Bench(Setup(colours=palette_for((), known, ())), known)
    experience, bits = experience_of(bench.domain, known), {scene: at for at, scene in enumerate(known + unseen)}
    cases = {}
    for line in (folder / "nlvr_meanings.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        table = int(row["table"], 16)
        case = Case(
            lambda scenes, table=table: [bool(table >> bits[scene] & 1) for scene in scenes], experience, unseen
        )
        cases[row["id"], row["sentence"]] = case
    return bench, cases


if __name__ == "__main__":
    bench, cases = load(Path(sys.argv[1]))
    halves = {"held out": dict(list(cases.items())[1::2]), "in view": dict(list(cases.items())[::2])}
    for errs in (0.0, 0.1):
        for name, half in halves.items():
            bench.report(f"NLVR, {name}, errs {errs}", half, errs=errs)
        if "--no-baseline" not in sys.argv:
            bench.report("  held out, with random scenes", halves["held out"], strategy="random", errs=errs)
