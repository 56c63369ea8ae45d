"""Sentences that people wrote about towers: python -m benchmarks.nlvr FOLDER [--say own|wrong] [--errs 0.1] [--random].

The data is not in this repository. FOLDER holds scenes_known.jsonl and scenes_unseen.jsonl, with a scene a line, and
nlvr_meanings.jsonl, with a `sentence` and a `table` a line. The table is a hexadecimal number whose Nth bit is the
sentence's truth in the Nth scene, counting the known ones first.
"""

import argparse
import json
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
        cases[f"{row['id']} {row['sentence']}"] = Case(
            lambda scenes, table=table: [bool(table >> bits[scene] & 1) for scene in scenes],
            experience,
            unseen,
            row["sentence"],
        )
    return bench, cases


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--say", choices=["own", "wrong"], help="open with the meaning's sentence, or another's")
    parser.add_argument("--errs", type=float, default=0.0, help="the share of answers that are wrong")
    parser.add_argument("--random", action="store_true", help="the baseline: ask about random scenes")
    parser.add_argument("--half", choices=["held out", "in view"], help="only every other sentence")
    parser.add_argument("--first", type=int, help="only so many of each half")
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    bench, cases = load(given.folder)
    for name, start in {"held out": 1, "in view": 0}.items():
        if given.half in (None, name):
            half = dict(list(cases.items())[start::2][: given.first])
            strategy = "random" if given.random else "learned"
            bench.report(f"NLVR, {name}", half, show=given.show, say=given.say, errs=given.errs, strategy=strategy)


if __name__ == "__main__":
    main()
