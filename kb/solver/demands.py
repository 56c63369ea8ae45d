"""Solving under demands, and finding which of them cannot be met together."""

import time
from collections.abc import Sequence

import clingo

from kb.core.progress import Progress
from kb.core.terms import Term
from kb.solver.running import grounded


def clashing(
    program: str, demands: Sequence[Term], seconds: float, progress: Progress
) -> tuple[list[Term], bool] | None:
    """Some of the demanded atoms that cannot all hold, and whether it is proven that none of those is needless.

    None if they can hold, or if time ran out before any were found.
    """
    guards = "".join(f"{{ _demand({at}) }}. :- _demand({at}), not {atom}.\n" for at, atom in enumerate(demands))
    control, began = grounded(f"{program}\n{guards}", "--models=1"), time.monotonic()
    atoms = {
        each.literal: demands[each.symbol.arguments[0].number]
        for each in control.symbolic_atoms.by_signature("_demand", 1)
    }

    def core_of(literals: list[int], allowed: float) -> list[int] | bool:
        """Or else whether they are known to hold."""
        start = time.monotonic()
        with control.solve(literals, async_=True, yield_=False) as handle:
            while not (done := handle.wait(0.05)) and time.monotonic() - start < allowed:
                progress("Finding what clashes", min((time.monotonic() - began) / seconds, 1))
            handle.cancel()
            result: clingo.SolveResult = handle.get()
            return (
                [each for each in literals if each in set(handle.core())]
                if done and result.unsatisfiable
                else bool(result.satisfiable)
            )

    core = core_of(sorted(atoms), seconds)
    if isinstance(core, bool):
        return None
    least = True
    for literal in list(core):
        if literal in core:
            rest = core_of([each for each in core if each != literal], (seconds - (time.monotonic() - began)) / 3)
            least &= rest is not False
            core = core if isinstance(rest, bool) else rest
    return sorted((atoms[literal] for literal in core), key=demands.index), least
