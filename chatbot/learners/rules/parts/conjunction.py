"""What every study of a long "and" does, whatever its parts are about."""

from collections import Counter
from collections.abc import Sequence

from chatbot.learners.rules import remarks
from chatbot.learners.rules.belief.conflicts import standing
from chatbot.learners.rules.belief.evidence import Answer, Subject
from chatbot.learners.rules.settings import Settings
from chatbot.learners.rules.study import Statement
from kb.core.scenes import Scene
from kb.core.text import counted
from kb.rules.concepts import MOST_IN_A_SENTENCE, Concept
from kb.rules.forms import Rule, joined, numbered, parts_of
from kb.rules.judge import Judge
from kb.world.domain import Domain
from sessions.language.statements import asks_again
from sessions.protocol.acts import Act, Borrowed, Described, Proposed, Rejected, Revisited
from sessions.protocol.events import Event, Learned, Note
from sessions.protocol.lesson import Taught


class Conjunction:
    """A yes to a scene speaks for all the parts, and a no for at least one."""

    def __init__(self, domain: Domain, settings: Settings) -> None:
        self._world, self._settings = domain, settings
        self.answers: list[Answer] = []
        self.asked = Counter[Subject]()
        self._described: list[Described] = []
        self._borrowed: list[Rule] = []
        self._asserted: list[Rule] = []
        self._dropped: list[Rule] = []
        self._rejections = 0

    def _changed(self) -> None:
        """Forgets what it last thought."""
        raise NotImplementedError

    def _parts(self) -> list[Rule]:
        raise NotImplementedError

    def _confidence(self) -> float:
        raise NotImplementedError

    def _misgivings(self) -> list[Event]:
        """What the teacher should know of a result."""
        raise NotImplementedError

    def _readings(self, act: Described) -> list[Event]:
        raise NotImplementedError

    def hear(self, answer: Answer) -> None:
        self.answers.append(answer)
        self.asked[answer.subject] += 1
        self._changed()

    def withdraw(self, subject: Subject) -> None:
        self.answers[:] = [answer for answer in self.answers if answer.subject != subject]
        self._changed()

    def heed(self, statement: Statement) -> None:
        self._changed()
        if isinstance(statement, Described):
            self._described.append(statement)
        elif isinstance(statement, Borrowed):
            self._borrowed += statement.meanings
        elif isinstance(statement, Rejected):
            self._rejections += 1
        elif isinstance(statement, Proposed):
            new = parts_of(statement.rule, "and")
            old = parts_of(statement.instead_of, "and") if statement.instead_of else []
            self._dropped = [rule for rule in (*self._dropped, *old) if rule not in new]
            self._asserted = [rule for rule in dict.fromkeys([*self._asserted, *new]) if rule not in self._dropped]

    def _scenes(self, yes: bool) -> list[Answer]:
        return [each for each in standing(self.answers) if each.yes == yes and isinstance(each.subject, Scene)]

    def _examples(self, chosen_only: bool = False) -> list[Scene]:
        accepted = (each.subject for each in self._scenes(True) if each.chosen or not chosen_only)
        return [scene for scene in accepted if isinstance(scene, Scene)]

    def _holds(self, rule: Rule, scene: Scene) -> bool:
        return bool(rule.holds(Judge.of(self._world, [scene], rule))[0])

    def acknowledgement(self, act: Act) -> list[Event]:
        if isinstance(act, Proposed):
            return [Note("I have changed the rules as you say.")]
        return self._readings(act) if isinstance(act, Described) else remarks.acknowledgement(act)

    def contradicted_by(self, answer: Answer, earlier: Sequence[Answer]) -> list[Answer]:
        """An old example that breaks a rule may be a slip, which is no contradiction."""

        def clashes(demand: Answer, other: Answer) -> bool:
            if isinstance(demand.subject, Scene) or not isinstance(other.subject, Scene):
                return False
            return demand.yes and other.yes and not other.chosen and not self._holds(demand.subject, other.subject)

        return [other for other in standing(earlier) if clashes(answer, other) or clashes(other, answer)]

    @property
    def favourite(self) -> Rule | None:
        return joined(rules, "and") if (rules := self._parts()) else None

    def verdict(self, word: str, known: Concept | None, stopped: bool) -> tuple[Taught, list[Event]]:
        rules, rule, examples = self._parts(), self.favourite, tuple(self._examples(chosen_only=True))
        confidence = round(min(self._confidence(), self._settings.most_sure), 3)
        if rule is None:
            text = f"I found no rule, so I keep only the {counted(len(examples), 'example')}"
            return Taught(examples, None, 0.0, known is None), [Learned(word, text, 0.0)]
        events: list[Event] = [Learned(word, rule.english(), confidence)]
        if len(rules) > MOST_IN_A_SENTENCE:
            events = [*map(Note, numbered(rules)), Learned(word, f"all of these {len(rules)} rules hold", confidence)]
        same = known is not None and known.rule is not None and set(parts_of(known.rule, "and")) == set(rules)
        return Taught(examples, rule, confidence, True, same), events + self._misgivings()

    def adopted(self, rule: Rule) -> dict[str, str]:
        return {}

    def understand(self, text: str, conclusion: Rule | None) -> Act | None:
        return Revisited() if asks_again(text) else None
