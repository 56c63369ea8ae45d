"""Concepts as a program for plain clingo."""

from collections.abc import Sequence

from kb.core.terms import quoted
from kb.rules.asp import program
from kb.rules.concepts import Concept
from kb.world.domain import Domain


def to_asp(domain: Domain, concepts: Sequence[Concept], constraint: bool = False) -> str:
    """With `constraint`, answer sets that do not fit every concept are ruled out, and nothing is shown."""
    for concept in concepts:
        concept.require_fit(domain)
    heads = [f"concept({quoted(concept.word)})" for concept in concepts]
    inputs = [f"{name}/{arity}" for name, arity in sorted(domain.program.shown)]
    lines = [f'% "{concept.label}": {concept.text}.' for concept in concepts]
    lines += [f"% Reads {', '.join(inputs)}.", " ".join(f"#defined {predicate}." for predicate in inputs), ""]
    lines.append(program(domain, [(head, concept.meaning) for head, concept in zip(heads, concepts, strict=True)]))
    lines += ["", *(f":- not {head}." for head in heads)] if constraint else ["", "#show concept/1."]
    return "\n".join(lines) + "\n"
