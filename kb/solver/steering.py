"""One program solved again and again, under other demands and wishes."""

from collections.abc import Iterable, Sequence

import clingo

from kb.core.errors import RuleError
from kb.core.terms import Term
from kb.solver.running import Atoms, grounded, shown_atoms


class _RuleBudget:
    """Grounding cannot be interrupted, but an observer can raise."""

    def __init__(self, rules: int) -> None:
        self._left = rules

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        self._left -= 1
        if self._left < 0:
            raise RuleError("The program is too big to ground.")


class SteeredSolver:
    def __init__(self, program: str, choices: Sequence[Term], goals: Sequence[Term], conflicts: int, rules: int | None):
        """A solve gives up after so many `conflicts`. A program of more ground `rules` raises RuleError."""
        steering = [
            f"{{ _wish({at}) }}. #heuristic {atom} : _wish({at}). [2,true] "
            f"#heuristic {atom} : not _wish({at}). [1,false]"
            for at, atom in enumerate(choices)
        ]
        steering += [
            f"{{ _never({at}) }} 0. _goal({at}) :- {goal}. _goal({at}) :- _never({at})."
            for at, goal in enumerate(goals)
        ]
        self._control = grounded(
            "\n".join([program, *steering]),
            *("--heuristic=Domain", f"--solve-limit={conflicts}", "--models=1"),
            observer=None if rules is None else _RuleBudget(rules),
        )
        self._control.enable_cleanup = False
        self._wishes, self._goals = self._literals("_wish", choices), self._literals("_goal", goals)
        self._names: dict[clingo.Symbol, Term] = {}

    def _literals(self, name: str, atoms: Sequence[Term]) -> dict[Term, int]:
        found = self._control.symbolic_atoms.by_signature(name, 1)
        return {atoms[at]: literal for at, literal in sorted((a.symbol.arguments[0].number, a.literal) for a in found)}

    def solve(self, keep: Iterable[Term], avoid: Iterable[Term], wishes: Atoms) -> Atoms | None:
        """The goals in `keep` hold and those in `avoid` do not. The choices follow the wishes where they can."""
        assumptions = [literal if atom in wishes else -literal for atom, literal in self._wishes.items()]
        assumptions += [self._goals[goal] for goal in keep] + [-self._goals[goal] for goal in avoid]
        found: list[Atoms] = []
        self._control.solve(assumptions, on_model=lambda model: found.append(shown_atoms(model, self._names)))
        return found[0] if found else None
