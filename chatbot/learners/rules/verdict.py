"""How a lesson ends: the meaning, how sure it is, examples, and any answers in doubt."""

import numpy as np

from chatbot.learners.rules.belief import Belief, Rivals
from chatbot.learners.rules.bits import alike, unpacked
from chatbot.learners.rules.evidence import OwnSceneJudged, SceneJudged
from kb.core.scenes import Scene
from kb.core.text import counted
from kb.rules.clauses import OneOf
from kb.rules.concepts import Concept
from kb.rules.forms import Rule
from sessions.protocol.events import Event, Learned, Note, Shown
from sessions.protocol.lesson import Taught

TRUSTED = 0.5  # below this, the examples are kept and the rule is not
EXAMPLES = 2


def verdict(
    word: str, known: Concept | None, belief: Belief, rivals: Rivals, stopped: bool, numbers: list[str]
) -> tuple[Taught, list[Event]]:
    """`stopped` is true when the teacher ended it. `numbers` says how each piece of evidence came to be heard."""
    confidence = round(min(rivals.confidence, 0.99), 3)
    rule = rivals.rule(rivals.favourite) if rivals.favourite >= 0 else None
    scenes = [each for each in belief.evidence if isinstance(each, SceneJudged | OwnSceneJudged)]
    accepted = tuple(dict.fromkeys(each.scene for each in scenes if each.yes))
    if known and not accepted and confidence < TRUSTED:
        return Taught(()), [Learned(word, f"I could not confirm it, so it still means that {known.text}", confidence)]
    if (
        rule is None
        or (confidence < TRUSTED and (accepted or not stopped))
        or (stopped and isinstance(rule, OneOf) and accepted)
    ):
        is_list = min(float(rivals.weights[rivals.rows < 0].sum()), 0.99)
        return _just_examples(word, known, accepted, stopped, round(is_list, 3) if stopped else confidence)
    doubted = belief.doubted(rivals)
    instances = tuple(dict.fromkeys(each.scene for each in scenes if each.yes and not any(each is d for d in doubted)))
    events: list[Event] = [Learned(word, rule.english(), confidence)]
    for at, each in enumerate(belief.evidence):
        if any(each is other for other in doubted):
            events.append(
                Note(f"I doubt {numbers[at]}: you said {'yes' if each.yes else 'no'}, and the rest disagree.")
            )
    as_before = known is not None and _agrees(belief, rivals, known)
    if isinstance(rule, OneOf):
        by_state = {scene.state: scene for scene in (*reversed(belief.space.pool.scenes), *accepted)}
        listed = tuple(by_state[frozenset(state)] for state in rule.states)
        return Taught(listed, None, confidence, True, as_before), events
    return Taught(instances, rule, confidence, True, as_before), events + _illustrations(
        belief, rule, {s.scene for s in scenes}
    )


def _just_examples(
    word: str, known: Concept | None, accepted: tuple[Scene, ...], stopped: bool, confidence: float
) -> tuple[Taught, list[Event]]:
    examples = counted(len(accepted), "example")
    if stopped and accepted:
        text = f"just the {examples} that you accepted"
    else:
        text, confidence = (
            f"no rule that I can state fits your answers, so I keep only the {examples}",
            min(confidence, 0.3),
        )
    # More examples of a word that is only examples add to it.
    return Taught(accepted, None, confidence, whole=known is None or known.rule is not None), [
        Learned(word, text, confidence)
    ]


def _agrees(belief: Belief, rivals: Rivals, known: Concept) -> bool:
    """A rule agrees with a word that was only examples if it accepts them all."""
    space, rule = belief.space, rivals.rule(rivals.favourite)
    if known.rule is None:
        return all(space.pool.judge_of(scene).holds(rule)[0] for scene in known.instances)
    return bool(alike(rivals.bits[[rivals.favourite]], space.bits_of(known.rule), space.scenes)[0])


def _illustrations(belief: Belief, rule: Rule, seen: set[Scene]) -> list[Event]:
    """Fresh examples of a middling size, each with the scene most like it that is not one."""
    space = belief.space
    scenes, holds = space.pool.scenes, unpacked(space.bits_of(rule), space.scenes)
    order = np.argsort(abs(space.sizes_shown - np.quantile(space.sizes_shown, 0.25)), kind="stable")
    members, others = ([scenes[at] for at in order if holds[at] == side and scenes[at] not in seen] for side in (1, 0))
    events: list[Event] = []
    others = others[:600]
    for example in members[:EXAMPLES]:
        events.append(Shown("This is one", example))
        if others:
            miss = min(others, key=lambda other: len(other.fixed ^ example.fixed) + len(other.state ^ example.state))
            others.remove(miss)
            events.append(Shown("This is not", miss))
    return events
