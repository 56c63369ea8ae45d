"""The belief over whole words, which suits a word of a few clauses.

The model. A *hypothesis* is one clause, several joined by "and" or by "or", or a list of arrangements. It is held as
the set of the pool's scenes that it is true in.

- The prior (prior.py, grammar/) is a grammar's chance of the clauses. Known words, sentences and hints add to it.
- The likelihood (likelihood.py) has the teacher answer by the hypothesis, with slips. How often they slip is unknown,
  so it is summed over a few kinds of teacher, one of whom means something that no rule quite says.
- The posterior (posterior.py) is far too large to list. A search (search.py) keeps its heaviest hypotheses and a
  weighted sample of the rest.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from chatbot.learners.rules import remarks
from chatbot.learners.rules.belief import GUESSES, MOST_SURE, Belief, Statement
from chatbot.learners.rules.profile import RULE, WORD
from chatbot.learners.rules.whole_words.bits import packed
from chatbot.learners.rules.whole_words.borrowing import borrow
from chatbot.learners.rules.whole_words.calibration import confidence_of
from chatbot.learners.rules.whole_words.conflicts import contradicted_by, doubted
from chatbot.learners.rules.whole_words.hints import hint_bias
from chatbot.learners.rules.whole_words.likelihood import chances, log_likelihoods
from chatbot.learners.rules.whole_words.queries import QueryScorer, Sayable
from chatbot.learners.rules.whole_words.search import Search
from chatbot.learners.rules.whole_words.sentences import add_sentences
from chatbot.learners.rules.whole_words.verdict import ILLUSTRATION_SIZE, contrasts, verdict
from kb.core.scenes import Scene
from kb.domains.domain import Domain
from kb.language.reading import Purpose, Reading, as_one
from kb.learning.evidence import LONGEST_QUESTION, Evidence, Judgement, Query, Subject
from kb.rules.concepts import Concept
from kb.rules.forms import Known, parts_of
from kb.rules.rule import Rule
from sessions.language.statements import read_statement
from sessions.protocol.acts import Act, Borrowed, Hinted, Proposed, Question, Rejected
from sessions.protocol.events import Event, Guess
from sessions.protocol.lesson import Taught

_RELISTED = 8  # examples of a word that was only examples, which count as answers when it is taught again
_READINGS_TRIED = 8  # among which one that can both hold and fail is shown
_MOST_ASKINGS = 3  # of one question: two answers that agree could still be two slips
_REMARKS = 8  # the latest reasons and conditions, which are those that count
_WORTHLESS = 1e-3  # bits
_FEW_WORDS = 3  # someone with only this many words expects them to be thought of first
_TOO_EARLY = 0.9  # the chance of none of the leading guesses


def _percent(chance: float) -> str:
    return f"{min(chance, MOST_SURE):.0%}" if chance >= 0.005 else "<1%"


class WholeWordBelief(Belief):
    has_whole_rivals = True

    def __init__(self, domain: Domain, search: Search, words: Sequence[Concept]) -> None:
        self._domain, self._search = domain, search
        self._settings, self._pool, self._prior = search.settings, search.pool, search.prior
        self.evidence = Evidence(search.answers)
        self._known, self._sayable = [concept.as_known() for concept in words], Sayable(search)
        brief = [concept for concept in words if len(concept.word) < LONGEST_QUESTION // 2]
        self._familiar = {scene: concept.word for concept in brief for scene in concept.instances}
        self._is_final = False

    def update(self) -> None:
        self._is_final = False
        self._search.changed()

    def think_ahead(self, subject: Subject) -> None:
        self._search.think_ahead()

    def start_from(self, known: Concept) -> list[Judgement]:
        self._expect(known.meaning, self._settings.retaught_odds if known.rule else self._settings.relisted_odds)
        examples = [] if known.rule else known.instances[:_RELISTED]
        return [Judgement(scene, True, origin=remarks.OLD_EXAMPLE) for scene in examples]

    def _expect(self, rule: Rule, odds: float) -> None:
        if self._pool.vocabulary.covers(rule):
            self._prior.expect(rule, odds)

    def take(self, statement: Statement) -> None:
        match statement:
            case Borrowed(_, meanings):
                borrow(self._prior, list(filter(self._pool.vocabulary.covers, meanings)), self._settings)
            case Hinted():
                self._prior.biases.append(hint_bias(self._pool.vocabulary, statement, self._settings))
            case Proposed(rule, instead_of):
                parts, rejected = set(parts_of(rule, "and")), self._prior.rejected
                rejected[:] = [each for each in (*rejected, instead_of) if each and set(parts_of(each, "and")) != parts]
                self._expect(rule, self._settings.stated_odds)
            case Rejected(rule):
                self._prior.rejected.append(rule)

    def restate(self, texts: Sequence[tuple[Sequence[Reading], Purpose]]) -> None:
        """The texts that state the meaning state it together."""
        super().restate(texts)
        self._prior.withdraw_suggestions()
        stating = [reading for readings, purpose in texts if purpose == "meaning" for reading in readings]
        add_sentences(self._prior, stating, "meaning", self._settings)
        for readings, purpose in (each for each in texts[-_REMARKS:] if each[1] != "meaning"):
            add_sentences(self._prior, readings, purpose, self._settings)

    def retract(self, statement: Proposed) -> None:
        self._prior.retract(statement.rule)

    def understand(self, text: str, conclusion: Rule | None) -> Act | None:
        def same(rule: Rule, other: Rule) -> bool:
            return bool(self._pool.alike(self._pool.bits(rule), self._pool.bits(other)))

        return read_statement(text, self._domain, self._known, conclusion, self.favourite, same)

    def is_settled(self) -> bool:
        return self._is_sure() and bool(self._search.settle()) and self._is_sure()

    def _is_sure(self) -> bool:
        posterior, settings, answers = self._search.posterior, self._settings, len(self.evidence.answers)
        if not posterior:
            return False
        if not (codes := posterior.hypotheses[0].codes):
            return posterior.confidence >= settings.sure_of_a_list
        if self._prior.share_of_readings(codes) >= settings.likely_reading:
            is_sure = all(reading.is_sure for reading, purpose in self.evidence.sentences if purpose == "meaning")
            return posterior.confidence >= (settings.sure_of_a_reading if is_sure else settings.sure_of_a_doubtful_one)
        # What the teacher has stated or taught before is evidence beyond the answers.
        vouched = self._prior.biases or self._prior.is_own(np.array(codes)).any()
        is_early = answers < settings.sure_after[0][-1]
        return bool(
            posterior.confidence
            >= (settings.sure if vouched and is_early else np.interp(answers, *settings.sure_after))
        )

    def last_check(self, rng: np.random.Generator) -> Scene | None:
        """A scene on which the favourite differs from wider or narrower rules that no answer speaks against."""
        posterior, pool = self._search.posterior, self._pool
        # A sentence has already weighed its reading against that reading's relatives.
        share = self._prior.share_of_readings(posterior.hypotheses[0].codes)
        if (favourite := posterior.rule()) in self._prior.expected or share:
            return None
        truths = np.array([pool.holds(rule) for rule in (favourite, *favourite.relatives())])
        fits = log_likelihoods(pool, self.evidence.answers, packed(truths), self._settings)[0]
        untried = truths[fits > fits[0] + np.log(self._settings.refuted_below)]
        best = QueryScorer(self._search, self.evidence.asked, rng).best_scene((untried != truths[0]).sum(axis=0))
        return None if best is None else pool.scenes[best]

    def second_opinion(self) -> Subject | None:
        """An answer against the favourite is a slip or a sign that no rule fits. Only asking again tells which."""
        posterior, pool, asked = self._search.posterior, self._pool, self.evidence.asked
        if posterior.support < self._settings.recheck_from or posterior.no_rule < 1 - self._settings.sure:
            return None
        for subject in sorted((each.subject for each in self.doubted(is_over=True)), key=asked.__getitem__):
            if asked[subject] < _MOST_ASKINGS and (
                not isinstance(subject, Scene) or pool.showable[pool.columns[subject]].any()
            ):
                return subject
        return None

    def queries(self, must_check: bool, rng: np.random.Generator) -> dict[str, Query[Subject]]:
        if not self._search.posterior:
            return {}
        scorer, sayable = QueryScorer(self._search, self.evidence.asked, rng), self._sayable.now()
        word = scorer.word(list(filter(sayable, self._known)))
        if word and not self.evidence.asked and not must_check and len(self._known) <= _FEW_WORDS:
            return {WORD: word}
        scale = max(1, self._pool.sizes_shown.min() / self._settings.most_things)  # where even the smallest is a lot
        scenes = {kind: Query(scene, gain / scale) for kind, (scene, gain) in scorer.scenes(self._familiar).items()}
        best = {**scenes, RULE: scorer.rule(sayable), WORD: word}
        return {kind: query for kind, query in best.items() if query and query.gain > _WORTHLESS}

    def spot_check(self, must_check: bool, rng: np.random.Generator) -> Scene | None:
        """No rival is left, but the meaning may be none of the hypotheses. Members and others are tried by turns."""
        if (favourite := self.favourite) is None:
            return None
        side, sizes = self._pool.holds(favourite) == (len(self.evidence.asked) % 2 == 0), self._pool.sizes_shown
        # Small scenes have been well covered by now, and an odd exception is likelier in a big one.
        best = QueryScorer(self._search, self.evidence.asked, rng).best_scene(
            (1 + side) * (1 + (sizes >= np.median(sizes)))
        )
        return None if best is None else self._pool.scenes[best]

    def random_subject(self, rng: np.random.Generator) -> Scene | None:
        plain = compress(self._pool.scenes, self._pool.plain) if self._search.posterior else ()
        fresh = [scene for scene in plain if scene not in self.evidence.asked]
        return fresh[rng.integers(len(fresh))] if fresh else None

    def out_of_patience(self, asked: int) -> bool:
        posterior, settings = self._search.posterior, self._settings
        parts = np.dot([len(each.codes) for each in posterior.hypotheses], posterior.weights)
        patience = settings.patience + settings.patience_a_part * max(parts - settings.usual_parts, 0)
        return bool(asked >= patience or (asked >= settings.hopeless_after and posterior.no_rule > settings.hopeless))

    @property
    def favourite(self) -> Rule | None:
        return self._search.posterior.favourite

    def leading(self) -> list[Event]:
        return [Guess(self.favourite.english() if self.favourite else "", confidence_of(self._search, self._is_final))]

    def guesses(self) -> list[str]:
        rivals, confidence = self.rivals(), confidence_of(self._search, self._is_final)
        scale = min(confidence / rivals[0][1], 1) if rivals else 0
        lines = [f"{_percent(chance * scale)}: {rule.english()}" for rule, chance in rivals]
        rest = 1 - scale * sum(chance for _, chance in rivals)
        early = ["It is too early to say."] if rest > _TOO_EARLY else []
        return [*early, *lines, f"{_percent(rest)}: any of the many other rules, or something that I have no rule for"]

    def worded(self, subject: Subject, name: str) -> tuple[Question, list[Event]]:
        if not isinstance(subject, Scene):
            return Question("akinTo" if isinstance(subject, Known) else "applies", subject.question(), rule=subject), []
        word = self._familiar.get(subject)
        return Question(
            "instance", f'You called this "{word}". Is it also {name}?' if word else f"Is this {name}?", subject
        ), []

    def rivals(self) -> list[tuple[Rule, float]]:
        posterior, found = self._search.posterior, list[tuple[Rule, float]]()
        left = np.array([bool(each.codes) for each in posterior.hypotheses])
        while left.any() and len(found) < GUESSES:
            twins = left & self._pool.alike(posterior.bits, posterior.bits[first := int(left.argmax())])
            found.append((posterior.rule(first).plainer(), float(posterior.weights[twins].sum())))
            left &= ~twins
            left[first] = False
        return found

    def telling_scene(self, rule: Rule, others: Sequence[Rule]) -> Scene | None:
        pool = self._pool
        shared = np.sum([pool.holds(each) for each in others], axis=0)
        faults = shared + abs(pool.sizes_shown - np.quantile(pool.sizes_shown, ILLUSTRATION_SIZE)) / (
            pool.sizes_shown.max() + 1
        )
        members = np.flatnonzero(pool.holds(rule) & pool.showable)
        return pool.scenes[members[faults[members].argmin()]] if len(members) else None

    def reasons(self, subject: Subject) -> list[str]:
        if isinstance(subject, Scene) and subject not in self._pool.columns:
            self._pool.add([subject])
            self.update()
        if not (posterior := self._search.posterior):
            return ["I have no guess left to test."]
        says = chances(self._pool, subject, posterior.bits, self._settings)
        lines = [f"I make it {says @ posterior.weights / posterior.weights.sum():.0%} likely that you say yes."]
        for answer, supporters in (("A yes", np.flatnonzero(says > 0.5)), ("A no", np.flatnonzero(says < 0.5))):
            lines += [f"{answer} would point to: {posterior.rule(at).english()}." for at in supporters[:1].tolist()]
        return lines

    def contrast(self, rule: Rule) -> tuple[Scene | None, Scene | None]:
        return next(contrasts(self._search, rule, 1), (None, None))

    def likeliest(self, reading: Reading) -> Rule | None:
        def appeal(option: tuple[Rule, float]) -> float:
            return option[1] * (1 if 0 < self._pool.holds(option[0]).mean() < 1 else self._settings.unseen_test)

        return max(reading.options[:_READINGS_TRIED], key=appeal)[0].plainer() if reading.options else None

    def contradicted_by(self, answer: Judgement, earlier: Sequence[Judgement]) -> list[Judgement]:
        _ = self._search.posterior  # which takes the answers' scenes into the pool
        return contradicted_by(answer, earlier, self._pool, self._settings)

    def doubted(self, is_over: bool) -> list[Judgement]:
        posterior = self._search.posterior
        is_trusted = is_over or posterior.support >= self._settings.trusted
        return doubted(self.evidence.answers, posterior, self._pool, self._settings) if is_trusted else []

    def verdict(self, word: str, stopped: bool) -> tuple[Taught, list[Event]]:
        self._is_final = not stopped
        taught, events = verdict(self._domain, word, self.evidence.earlier, self._search, stopped)
        said = as_one([reading for reading, purpose in self.evidence.sentences if purpose == "meaning"])
        if (stated := said.rule) and not (
            taught.rule and self._pool.alike(self._pool.bits(stated), self._pool.bits(taught.rule))
        ):
            events.insert(0, remarks.left_out([stated.plainer()]))
        return taught, events
