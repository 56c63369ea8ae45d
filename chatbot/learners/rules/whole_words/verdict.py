"""How a lesson ends: the meaning, how sure it is, examples, and any answers in doubt."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np

from chatbot.learners.rules import remarks
from chatbot.learners.rules.belief import MOST_SURE, SURE
from chatbot.learners.rules.whole_words.calibration import confidence_of
from chatbot.learners.rules.whole_words.conflicts import doubted
from chatbot.learners.rules.whole_words.likelihood import log_likelihoods
from chatbot.learners.rules.whole_words.search import Search
from kb.core.records import pieces
from kb.core.scenes import Scene
from kb.core.text import counted
from kb.domains.domain import Domain
from kb.learning.evidence import standing
from kb.rules.asp import heads_for
from kb.rules.clauses import OneOf
from kb.rules.comparing import Comparer
from kb.rules.concepts import Concept
from kb.rules.forms import joined, parts_of
from kb.rules.judge import Judge
from kb.rules.reasons import explanation
from kb.rules.rule import Rule
from kb.rules.tests import Test
from sessions.protocol.events import Event, Learned, Shown
from sessions.protocol.lesson import Taught

_SECONDS = 9  # for the solver to show that a part is needless
_NO_WORSE = 0.1  # in the logarithm of the likelihood
_ILLUSTRATIONS = 2  # fresh examples, each beside a near miss
ILLUSTRATION_SIZE = 0.25  # as a quantile of the scenes' sizes: small, but not trivial


def verdict(
    domain: Domain, word: str, known: Concept | None, search: Search, stopped: bool
) -> tuple[Taught, list[Event]]:
    posterior, settings, pool = search.posterior, search.settings, search.pool
    rule, confidence = posterior.favourite, round(confidence_of(search, is_final=not stopped), 3)
    trusted = posterior.confidence >= settings.trusted
    if rule and trusted and not search.prior.is_own(np.array(posterior.hypotheses[0].codes, np.int64)).any():
        rule = called_for(search, rule)
    rule = rule and _simplest(domain, search, rule)
    accepted = tuple(each.subject for each in standing(search.answers) if each.yes and isinstance(each.subject, Scene))
    against = doubted(search.answers, posterior, pool, settings)
    # More examples of a word that is only examples add to it.
    whole = known is None or known.rule is not None
    if known and not accepted and not trusted:
        return Taught(()), [Learned(word, f"I could not confirm it, so it still means that {known.text}", confidence)]
    if stopped and accepted and (not trusted or isinstance(rule, OneOf)):
        lists = sum(
            weight for each, weight in zip(posterior.hypotheses, posterior.weights, strict=True) if not each.codes
        )
        confidence = round(min(float(lists), MOST_SURE), 3)
        text = f"just the {counted(len(accepted), 'example')} that you accepted"
        return Taught(accepted, None, confidence, whole), [Learned(word, text, confidence)]
    if rule is None or not (trusted or stopped):
        confidence = min(confidence, settings.untrusted)
        text = f"no rule that I can state fits your answers, so I keep only the {counted(len(accepted), 'example')}"
        nearest = [remarks.nearest_rule(rule.english(), against)] if rule else []
        return Taught(accepted, None, confidence, whole), [Learned(word, text, confidence), *nearest]
    events = [Learned(word, rule.english(), confidence), *remarks.doubts(against)]
    events += [remarks.only_probable(word)] * (confidence < SURE)
    as_before = known is not None and _agrees(search, rule, known)
    if isinstance(rule, OneOf):
        by_state = {
            scene.state: scene for scene in (*reversed(pool.scenes), *accepted, *(known.instances if known else ()))
        }
        return Taught(
            tuple(by_state[frozenset(state)] for state in rule.states), None, confidence, True, as_before
        ), events
    refused = {each.subject for each in against}
    instances = tuple(scene for scene in accepted if scene not in refused)
    return Taught(instances, rule, confidence, True, as_before), events + _illustrations(domain, search, rule)


def called_for(search: Search, rule: Rule) -> Rule:
    """Without any condition that explains no answer."""

    def conditions(each: Rule) -> int:
        return sum(isinstance(piece, Test) for piece in pieces(each))

    pool, answers = search.pool, [replace(each, chosen=False) for each in search.answers]
    own = pool.holds(rule)
    wider = [each for each in rule.relatives() if conditions(each) < conditions(rule) and pool.holds(each)[own].all()]
    bits = np.array([pool.bits(each) for each in (rule, *wider)])
    fit, *fits = np.logaddexp.reduce(log_likelihoods(pool, answers, bits, search.settings), axis=0)
    as_good = (each for each, other in zip(wider, fits, strict=True) if other > fit - _NO_WORSE)
    return called_for(search, shorter) if (shorter := next(as_good, None)) else rule


def _simplest(domain: Domain, search: Search, rule: Rule) -> Rule:
    """With no part that the others imply, and no needless negative."""
    parts = [part.plainer() for part in parts_of(rule, "and")]
    for part in sorted(parts, key=lambda each: -len(each.english())) if len(parts) > 1 else ():
        rest = [each for each in parts if each is not part]
        if rest and not (search.pool.holds(joined(rest, "and")) & ~search.pool.holds(part)).any():
            arena = domain.arena(heads_for(parts), ())
            parts = rest if Comparer(arena, _SECONDS).find(rest, [part]) is False else parts
    return joined(parts, "and")


def _agrees(search: Search, rule: Rule, known: Concept) -> bool:
    """A rule agrees with a word that was only examples if it accepts them all."""
    pool = search.pool
    if known.rule is None:
        return bool(rule.holds(Judge.of(pool.domain, known.instances, rule)).all())
    return bool(pool.alike(pool.bits(rule), pool.bits(known.rule)))


def _illustrations(domain: Domain, search: Search, rule: Rule) -> list[Event]:
    events: list[Event] = []
    for example, miss in contrasts(search, rule, _ILLUSTRATIONS):
        events.append(Shown("This is one", example))
        if miss:
            events.append(Shown("This is not", miss, explanation(domain, rule, miss).marked))
    return events


def contrasts(search: Search, rule: Rule, count: int) -> Iterator[tuple[Scene, Scene | None]]:
    """Fresh examples of a middling size, each with the scene most like it that is not one.

    Those break the parts of an "and" in turn, each alone.
    """
    pool = search.pool
    holds, showable, seen = pool.holds(rule), pool.showable, {answer.subject for answer in search.answers}
    order = np.argsort(abs(pool.sizes_shown - np.quantile(pool.sizes_shown, ILLUSTRATION_SIZE)), kind="stable")
    fresh = {pool.scenes[at]: holds[at] for at in order if showable[at] and pool.scenes[at] not in seen}
    members, others = ([scene for scene, fits in fresh.items() if fits == side] for side in (True, False))
    parts = np.array([pool.holds(part) for part in parts_of(rule, "and")])
    for example, breaks_alone in zip(members[:count], cycle(~parts & ((~parts).sum(axis=0) == 1))):
        near = [each for each in others if breaks_alone[pool.columns[each][0]]] or others
        miss = min(near, key=lambda each: len(each.facts ^ example.facts), default=None)
        others = [each for each in others if each is not miss]
        yield example, miss
