"""The blocks planner: python -m benchmarks.planning FILE.

FILE has a problem a line: scenes `from` and `to`, and `fewest_moves` where that is known.
"""

import json
import sys
import time
from pathlib import Path

from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.world.physics import Physics
from kb.world.planning import plan

if __name__ == "__main__":
    domain, proven, agreeing, seconds = open_domain(Setup()), [], [], []
    for problem in map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()):
        start, goal = (domain.scene_from_json(problem[key]) for key in ("from", "to"))
        began = time.perf_counter()
        found = plan(Physics(domain, start.fixed, ground_once=False), start.state, goal.state)
        seconds.append(time.perf_counter() - began)
        proven.append(found.shortest)
        if problem.get("fewest_moves") is not None:
            agreeing.append(len(found.moves) == problem["fewest_moves"])
    print(f"{sum(proven)} of {len(proven)} proven shortest, the slowest in {max(seconds):.2f} s")
    print(f"{sum(agreeing)} of {len(agreeing)} known lengths agree")
