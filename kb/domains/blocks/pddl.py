"""A PDDL problem for the four-operator blocks domain of the 2000 planning competition."""

import re
from itertools import pairwise

from kb.core.scenes import Scene
from kb.domains.blocks.towers import towers_of

_RESERVED = {"and", "or", "not", "block", "object", "either"}


def problem(word: str, goal: Scene) -> str:
    """The goal is the scene. The start has every block on the table."""
    towers = towers_of(goal)
    blocks = sorted(block for tower in towers for block in tower)
    # Our own constants never hold a hyphen, so these stand-ins cannot clash with them.
    names = {
        block: block if re.fullmatch("[a-z][a-z0-9_]*", block) and block not in _RESERVED else f"block-{at}"
        for at, block in enumerate(blocks, 1)
    }
    start = [f"(ontable {name}) (clear {name})" for name in names.values()]
    wanted = [f"(ontable {names[tower[0]]})" for tower in towers]
    wanted += [f"(on {names[b]} {names[a]})" for tower in towers for a, b in pairwise(tower)]
    return (
        f'; An instance of "{word}".\n'
        f"(define (problem {'-'.join(['build', *re.findall('[a-z0-9]+', word)])})\n"
        "  (:domain blocks)\n"
        f"  (:objects {' '.join(names.values())} - block)\n"
        f"  (:init (handempty) {' '.join(start)})\n"
        f"  (:goal (and {' '.join(wanted)})))\n"
    )
