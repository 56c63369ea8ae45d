"""The numbers that the belief over whole words runs on. How readily people use a feature is in its domain."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kb.rules.arithmetic import Comparison


class Quantifier(NamedTuple):
    name: str  # by which a domain can reweigh it
    op: Literal["=", ">=", "<=", "even", "odd", "multiple", "every", "not every"]
    number: int
    weight: float
    upper: int = 0  # for a range, of which `number` is the lower end


class TeacherKind(NamedTuple):
    share: float  # of all teachers
    slips: float  # the share of answers that are mistakes, which asking again would not repeat
    strays: float  # the share of questions on which their real meaning parts from the nearest rule


def _numbered(name: str, op: Literal["=", ">=", "<="], first: int, *weights: float) -> list[Quantifier]:
    return [Quantifier(name, op, number, weight) for number, weight in enumerate(weights, first)]


@dataclass(frozen=True)
class Settings:
    # The prior over tests. A feature's weight is split between the styles in which it can be used.

    styles: dict[str, float] = field(
        default_factory=lambda: {
            # People mostly say what a thing has,
            "has": 0.93,
            "lacks": 0.07,
            # and give an exact amount or a floor.
            "=": 0.5,
            ">=": 0.37,
            "<=": 0.09,
            "!=": 0.005,
            "versus": 0.04,
            # Likeness is noticed more than difference,
            "shares": 0.55,
            "unique": 0.1,
            "shares only": 0.15,
            # and the greatest more than the least.
            "greatest": 0.7,
            "least": 0.3,
            "not greatest": 0.02,
            "not least": 0.01,
            # These are counted once for each pairing, so each is small.
            "matches": 0.2,
            "crosses": 0.03,
            "against": 0.6,
            "against some": 0.5,
            "beside": 0.4,
        }
    )
    # Plain comparisons are commoner than arithmetic. Each also stands for its mirror image.
    comparisons: tuple[tuple[Comparison, float], ...] = (
        (Comparison(">"), 40),
        (Comparison("="), 22),
        (Comparison(">="), 12),
        (Comparison("=", 1), 7),
        (Comparison("=", 2, times=True), 6),
        (Comparison("within", 1), 3),
        (Comparison("=", 2), 2),
        (Comparison(">=", 2), 2),
        (Comparison(">=", 2, times=True), 2),
        (Comparison("<=", 2, times=True), 1),
        (Comparison(">", 2, times=True), 0.5),
        (Comparison("<", 2, times=True), 0.5),
        (Comparison("=", 3, times=True), 0.5),
        (Comparison(">=", 3), 0.5),
    )
    usual_pairing: float = 10  # a pairing of this weight has the shares that `styles` gives
    any_other_pairing: float = 2  # "another one" is mostly said with "shares", so little is left for it
    partnerless: float = 0.2  # if more things than this have no partner, "its partner" is said only after "every"
    partner_tests: int = 20  # a partner is described simply, by one of the likeliest tests
    evenness: float = 0.4  # how strongly a test is preferred for splitting things evenly
    unseen_test: float = 0.3  # a test that no thing in the first scenes passes, or fails, may be impossible
    round_number: int = 5  # amounts up to about this are named freely, and larger ones much less
    large_number_decay: int = 4  # the power at which that falls off
    amounts: int = 12  # the commonest values of a number, which are those that tests can name
    rarest_test: float = 8e-6  # one with a smaller share could not be picked out in a lesson of any usual length
    most_tests: int = 1500  # for one kind of thing, which bounds the work on each new scene

    # The prior over clauses.

    # Small numbers are likelier, and "at least" or "exactly" likelier than "at most".
    quantifiers: tuple[Quantifier, ...] = (
        Quantifier("some", ">=", 1, 22),
        Quantifier("none", "=", 0, 22),
        Quantifier("every", "every", 0, 22),
        Quantifier("every", "not every", 0, 0.4),
        Quantifier("even", "even", 0, 0.8),
        Quantifier("odd", "odd", 0, 0.5),
        Quantifier("multiple", "multiple", 3, 0.1),
        Quantifier("multiple", "multiple", 4, 0.02),
        *_numbered("exactly", "=", 1, 12, 11, 2.5, 1.2, 0.5, 0.2, 0.1, 0.05, 0.03, 0.03),
        *_numbered("atLeast", ">=", 2, 7, 2, 1.2, 0.5, 0.3, 0.1, 0.1, 0.03, 0.05),
        *_numbered("atMost", "<=", 1, 1.8, 1.5, 0.9, 0.5, 0.3, 0.2, 0.1, 0.05, 0.03, 0.03),
        *(Quantifier("between", ">=", low, 0.3 / low / span, low + span) for low in (1, 2, 3, 4) for span in (1, 2, 3)),
    )
    lengths: tuple[float, ...] = (0.04, 0.45, 0.41, 0.1)  # the chance of 0 to 3 tests in a clause that stands alone
    part_lengths: tuple[float, ...] = (0.2, 0.6, 0.19, 0.01)  # the clauses that people join are shorter
    part_flattening: float = 0.4  # and they vary more in kind and quantifier: those weights are raised to this power
    restricted: float = 0.55  # "every ... that ...", for each plain "every"
    either_with_every: float = 0.1  # "or" between tests, for each plain "every"
    either_with_counts: float = 0.03  # and for each count, where "or" is mostly said between clauses
    either_of_a_family: float = 0.5  # the share of those that offer two values of one feature, such as two colours
    coincidence: float = 3  # two tests are taken to exclude or imply each other if this many exceptions are missing
    alike: float = 0.014  # the chance of "all the same", or within a margin
    alike_margins: tuple[float, ...] = (1, 0.5, 0.25, 0.1)  # by margin
    far_apart: float = 0.05  # people ask for things to be within a margin, and seldom for the opposite
    alike_among: float = 0.2  # for only the things that pass a test
    alike_tests: int = 6  # the likeliest tests, which are those used there
    balanced: float = 0.03  # the chance of one quantity against another
    quantities: int = 40  # for each kind of thing, the likeliest tests, whose counts can be compared
    whole_count: float = 0.12  # the weight of the number of all things, beside tests that sum to 1
    extremum: float = 0.08  # and that of a greatest or least value
    unlike_quantities: float = 0.12  # two counts of one shape, such as two colours, are compared more readily
    quantity_pairs: int = 500  # the likeliest pairs, which are those listed
    implies: float = 0.012  # the chance of if-then
    together: float = 0.003  # of "if and only if", and again of "but not both"
    inner_or: float = 0.03  # that a part of an "and" is itself an "or"
    simple_clauses: int = 90  # the likeliest clauses, from which those three are made
    listed_floor: float = 1.2e-7  # counts with a smaller prior are only reached by editing a favourite
    most_listed: int = 150_000  # for one kind of thing, which bounds the work on each answer
    pair_tests: int = 500  # the likeliest tests, which are those listed in pairs or tried in an edit
    triple_tests: int = 80  # and those listed in threes

    # The prior over words.

    several_rules: float = 0.09  # the chance of an "and" of clauses, unless the domain says otherwise
    one_more_rule: float = 0.55  # each further part is this likely, so that no length is ruled out
    alternatives: float = 0.02  # the chance of an "or" of clauses
    one_more_alternative: float = 0.3  # lists of alternatives are short
    rare_below: float = 0.03  # people seldom coin a word for what hardly ever holds
    common_above: float = 0.92  # or for what nearly always does
    minority: float = 0.45  # a word mostly names the smaller side: the prior goes as this power of the larger
    rarity_power: float = 0.7  # how fast the prior falls beyond those
    unseen_member: float = 0.05  # a rule that holds in no scene so far counts as holding in this many
    none_of_these: float = 0.03  # the chance that the meaning is nothing like any rule
    known_word: float = 0.03  # that it is just a word already known
    known_opposite: float = 0.02  # or the opposite of one
    known_as_part: float = 2.0  # people build on their words: as parts these outweigh all other clauses together
    opposite_as_part: float = 0.15  # though seldom on their opposites
    only_known_words: float = 10  # the factor on a join that has no other part: the words were taught to be joined
    known_words: int = 24  # the most recent, which are those built on
    retaught_odds: float = 0.7  # a word that is taught again often still means the same
    relisted_odds: float = 0.1  # less so if it was only examples
    stated_odds: float = 100  # a rule that is stated in the agent's own words stands unless answers refute it
    expected_as_part: float = 0.05  # either may also be just a part of what is meant
    rejected: float = 1e-9  # a rule that the teacher turned down can only come back if nothing else fits
    hint_for: float = 25  # for each word of a hint that a clause uses
    hint_against: float = 0.02  # and for each word of a hint that says what does not matter
    hint_words: int = 2  # at most this many count, so that a long hint cannot decide alone

    # What others mean by the same word.

    borrowed_odds: float = 5.0  # that it is the same as one of theirs
    borrowed_nearly: float = 5.0  # and that it is a step from one
    borrowed_as_part: float = 2.0  # their clauses together, against the grammar's
    borrowed_with_more: float = 4.0  # and their whole meanings, as what a clause is added to

    # Sentences.

    read_surely: float = 0.9  # the chance that the meaning is a sure reading, or near it
    read_rightly: float = 0.8  # that it is one of the readings, where the reader is not sure
    unplaced_word: float = 0.8  # and the factor on that for each word that the likeliest leaves out
    remark_as_whole: float = 0.3  # a reason or a condition is more often just a part of the meaning
    reading_as_part: float = 1.0  # all of a sentence's readings together, against the grammar's clauses
    readings_as_parts: int = 25  # of each sentence, which are proposed as parts
    looseness: float = 0.25  # the chance that a reading passes to its relatives
    loose_steps: int = 2
    loosened_readings: int = 20  # the likeliest, which are those that pass any on
    suggestions: int = 220  # readings and their relatives together

    # Words that are only lists of arrangements.

    small_world: int = 200  # arrangements, up to which a person could know each one
    lists_in_small_world: float = 0.25  # the chance of a list there
    lists_elsewhere: float = 0.008
    list_habit: float = 2.5  # that chance counts as this many of the person's own words, which then outweigh it
    list_growth: float = 0.7  # each further arrangement is this likely
    list_unseen: int = 5  # the most arrangements that a list may have beyond those accepted
    list_samples: int = 800  # of each size, as there are too many to try
    list_threshold: float = 1e-3  # they are not tried while they could have only this share of the weight

    # How answers count.

    # Most teachers hardly ever slip, some often do, and a few mean something that no rule quite says.
    teachers: tuple[TeacherKind, ...] = (
        TeacherKind(0.70, slips=0.004, strays=0),
        TeacherKind(0.27, slips=0.1, strays=0),
        TeacherKind(0.03, slips=0.004, strays=0.12),
    )
    # By kind of turn, how often this person has slipped in earlier lessons. Every kind of teacher does at least so.
    own_slips: dict[str, float] = field(default_factory=dict)
    # "Must it always ...?" gets a yes despite exceptions if they are few, or a small share of the members.
    exception_noticed: float = 0.7
    exception_share_noticed: float = 60
    overlooked: float = 0.03  # and now and then despite more, as people think of the usual cases
    usual_share: float = 0.12  # of the members, as exceptions, by which that chance has fallen to a third
    members_to_trust: float = 4  # with about this few members in sight, a lack of exceptions proves little
    same_meaning: float = 0.985  # the balanced accuracy at which two rules are one meaning
    stray_members: float = 0.125  # accuracy alone would overlook a few stray members of a very small set

    # The search. Each budget is in steps, so that one seed gives one dialogue on any machine.

    first_scenes: int = 128  # the first question waits for these
    first_facts: int = 7000  # or for fewer, where scenes are big
    fewest_scenes: int = 24  # but never fewer than this at a time
    features_a_turn: int = 23_000  # each answer brings in more scenes, with about this many true features in all
    sketches: int = 2000  # until there are this many
    screening: int = 256  # every listed clause is tried on this many scenes, and only the promising on all
    examples_in_search: int = 24  # they steer the search; the others still count in the weights
    rough_slip: float = 0.03  # what an answer against a candidate costs it, until it is weighed exactly
    rough_gap: float = 0.35  # what an answer costs that a further part could still explain
    shortlist: int = 1200  # clauses that are weighed exactly as whole meanings
    and_parts: int = 550  # and as parts of an "and"
    or_parts: int = 250  # and of an "or"
    completions: int = 20  # the best clauses to put in the place of a leader's part, or to add
    leaders: int = 3  # whose edits and completions are tried
    edited_parts: int = 5  # at most this many parts are edited in a turn
    beam: int = 70  # unfinished joins that are extended by one more part
    joins_a_length: int = 400  # that are weighed exactly
    negligible: float = 1e-3  # longer joins are not tried once they could have only this share of the weight
    particles: int = 100  # unfinished "and"s, drawn by their promise, that are extended too
    drawn: int = 250  # and those of each length that are weighed exactly
    longest_drawn: int = 8  # parts
    most_parts: int = 60  # more than anyone can be asked about
    truncated_from: float = 0.95  # the quantile of a sample's weights that none passes by standing for others
    sample_size: int = 700  # hypotheses, which stand for the posterior when a question is chosen
    favourites: int = 6  # the heaviest hypotheses, of which the one with the most near twins leads

    # Scenes made to order.

    made_a_turn: float = 0.3  # as a share of the scenes that an answer brings in
    conflicts: int = 200  # after which the solver gives up on an order
    ground_rules: int = 200_000  # a user's rules may never stop grounding once the scene is left open
    focus_from: float = 0.12  # the confidence from which the favourite's borders are filled in
    members_wanted: int = 50  # enough to show a rival that differs on a few in a hundred
    near_misses_wanted: int = 6  # for each part, scenes that break it alone
    exceptions_wanted: int = 3  # to a rule that the teacher says need not hold
    starved_below: int = 4  # members, under which a rival cannot be told from others
    starved_share: float = 0.1  # the weight that such rivals must have for scenes to be made for them
    starved_a_turn: int = 4
    examine_from: float = 0.6  # the confidence from which the solver looks for what parts it from its relatives

    # Asking and stopping.

    per_thing: float = 0.012  # what each further thing in a scene costs, as a share of the question's worth
    most_things: int = 40  # past this, one more makes no difference, unless no scene has fewer
    per_character: float = 0.0006  # and each character of a rule
    familiar: float = 1.03  # an example of a known word is easier to judge
    variety: float = 0.004  # breaks ties between scenes differently for each seed
    simple_questions: int = 120  # the likeliest clauses are always considered as questions
    leading_questions: int = 50  # and the parts of this many rivals
    worded_questions: int = 40  # the most telling, whose length is then looked at
    recheck_from: float = 0.8  # the favourite's weight from which an answer against it is asked again
    refuted_below: float = 0.3  # a relative that explains the answers this much worse has been tried
    sure: float = 0.94  # the confidence at which to stop, which leaves a margin over the 0.9 that is promised
    # By the number of answers, the confidence at which to stop if nothing else vouches for the favourite. A short
    # lesson can afford another check. A long one means an unusual rule or a slip, where a near miss is likelier.
    sure_after: tuple[tuple[int, ...], tuple[float, ...]] = ((10, 14, 16), (0.98, 0.94, 0.97))
    sure_of_a_reading: float = 0.92  # a sentence and the answers bear each other out
    sure_of_a_doubtful_one: float = 0.96  # where the reader was not sure, a near relative is meant more often
    likely_reading: float = 0.04  # its share of the readings; a lesser one may have got ahead by a slip
    sure_of_a_list: float = 0.96  # a list has no near misses to reveal a fault
    patience: int = 58  # questions before giving up, counted afresh after a rejection
    patience_a_part: int = 15  # more for each part that the word is expected to have beyond
    usual_parts: int = 3  # this many
    hopeless: float = 0.9  # the weight on "no rule fits" at which to give up sooner
    hopeless_after: int = 35
    trusted: float = 0.5  # below this confidence, the examples are kept and the rule is not
    untrusted: float = 0.3  # and the confidence that is reported is at most this
    settling_passes: int = 3  # a search starts from the last one's leaders, so a resumed lesson needs a few
