"""Reading a ward's rules. The people, shifts and numbers in a sentence suggest rules, and the best worded wins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kb.core.text import fold
from kb.domains.rota import language
from kb.domains.rota.ward import Ward
from kb.rules.forms import RosterRule
from kb.rules.rosters.pieces import DAY_NAMES, EVERYONE, WEEKEND, WORKING_WEEK, Staff
from kb.world.domain import Domain
from sessions.language.sentences.placing import Placed, Sentence, with_converses
from sessions.language.sentences.scores import Scores
from sessions.language.sentences.tokens import Lexicon, Role, Token, stem, stems_of

_UNDERSTOOD = 0.6  # the share of a sentence that its rules must explain
_NEARLY_AS_GOOD = 3.0  # a second rule of one sentence scores within this of the first
_MOST_WORDS, _MOST_NUMBERS, _MOST_SHIFTS = 60, 3, 4  # of one sentence, that are tried
_EXCEPT = re.compile(r"\b(except|apart from|other than|but not)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Stated:
    text: str
    rules: Sequence[RosterRule]
    chance: float  # that they are what was meant
    unplaced: Sequence[str]


class RosterReader:
    def __init__(self, ward: Domain) -> None:
        assert isinstance(ward, Ward)
        self._staffing = ward.staffing(ward.fixed)
        # Order matters less here than among blocks, where it tells what is on what.
        self._scores = Scores(
            turned=0.5,
            turned_amount=1.2,
            gap_content=0.5,
            missing_content=2.5,
            missing_noun=1.0,
            noun=1.2,
            guessed_word=4,
        )
        self._names = {ward.say(person): person for person in self._staffing.roster.people}
        shifts = [duty.labels[0] for duty in self._staffing.duties]
        texts = [*shifts, *DAY_NAMES, *language.WORDS]
        self._lexicon = Lexicon(texts, language.NOUNS, language.SYNONYMS, self._scores)
        self.read = lru_cache(maxsize=16)(self._read)

    def _read(self, text: str) -> list[Stated]:
        sentences = (each.strip() for each in re.split(r"[;!?\n]|\.(?![0-9])", text))
        return [self._sentence(each) for each in sentences if re.search(r"[^\W\d_]", each)]

    def _mentioned(self, text: str) -> tuple[list[Staff], str]:
        """The groups and lists of people in the order of the sentence, and the sentence without them."""
        staffing, found = self._staffing, []
        firsts = [name.split()[0] for name in self._names]
        names = self._names | {
            name.split()[0]: who for name, who in self._names.items() if firsts.count(name.split()[0]) == 1
        }
        # Where a text has capitals they tell Max from max.
        flags = re.IGNORECASE if text[1:] == text[1:].lower() else re.NOFLAG
        wanted = [
            (re.escape(name), staffing.named([names[name]]), flags) for name in sorted(names, key=len, reverse=True)
        ]
        for staff in sorted(staffing.by_value, key=lambda each: -len(each.labels[0])):
            label = r"[\s-]+".join(map(re.escape, re.split(r"[\s-]+", staff.labels[0])))
            wanted.append((rf"{label}(?:r?s)?(?: {re.escape(staff.attribute or '')}s?)?", staff, re.IGNORECASE))
        for pattern, staff, how in wanted:
            for match in list(re.finditer(rf"(?<!\w){pattern}(?!\w)", text, how)):
                found.append((match.start(), match.end(), staff))
                text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
        lists: list[Staff] = []
        last = 0
        for start, end, staff in sorted(found, key=lambda each: each[0]):
            listed = re.fullmatch(r"[\s,]*(and|or|nor)?\s*(the )?", text[last:start])
            if lists and listed and lists[-1].attribute == staff.attribute:
                lists[-1] = staffing.united([lists[-1], staff])
            else:
                lists.append(staff)
            last = end
        if lists and _EXCEPT.search(text.partition("\0")[0]):
            lists[0] = staffing.staff(staffing.units(EVERYONE) - staffing.units(lists[0]))
        return lists, re.sub(r"\0(?:[\0\s,]|and\b|n?or\b)*", " staff ", _EXCEPT.sub("", text))

    def _offered(self, sentence: Sentence, lists: Sequence[Staff], text: str) -> Iterator[tuple[RosterRule, str]]:
        staffing, places = self._staffing, sentence.places
        shifts = [duty for duty in staffing.duties if all(key in places for key in stems_of(duty.labels[0]))][
            :_MOST_SHIFTS
        ]
        named = tuple(day for day, name in enumerate(DAY_NAMES) if stem(name.lower()) in places)
        days = [
            (),
            named,
            *(each for each, word in ((WEEKEND, "weekend"), (WORKING_WEEK, "weekday")) if word in places),
        ]
        keys = [token.key for token in sentence.tokens if re.fullmatch("[<>]?=[0-9]+", token.key)]
        numbers = list(dict.fromkeys(int(key.lstrip("<>=")) for key in keys))[:_MOST_NUMBERS]
        fractions = {
            int(whole): float(f"{whole}.{part}") for whole, part in re.findall(r"([0-9]{1,4})\.([0-9]+)", text)
        }
        mentions = language.Mentions(
            lists[0] if lists else EVERYONE,
            lists[1:],
            shifts,
            list(dict.fromkeys(days)),
            numbers,
            fractions,
            places.keys(),
            staffing.timed,
        )
        return language.offers(mentions)

    def _sentence(self, text: str) -> Stated:
        lists, rest = self._mentioned(text)
        tokens = self._lexicon.tokens(language.prepared(fold(rest)))[:_MOST_WORDS]
        sentence, found = Sentence(tokens, self._scores), []
        values = {key for duty in self._staffing.duties for key in stems_of(duty.labels[0])} | set(
            stems_of(" ".join(DAY_NAMES))
        )
        for rule, wording in self._offered(sentence, lists, rest):
            for pattern in with_converses(self._lexicon.pattern(wording)):
                essential = (values - self._lexicon.nouns) | {
                    token.key for token in pattern if token.role == Role.CONTENT
                }
                found += [(placed, rule) for placed in sentence.place(pattern, essential)[:1]]
        chosen: list[RosterRule] = []
        explained: set[int] = set()
        found.sort(key=lambda pair: -pair[0].score)
        for placed, rule in found:
            if (
                placed.score > found[0][0].score - _NEARLY_AS_GOOD
                and _adds_to(placed, explained, tokens)
                and rule not in chosen
            ):
                chosen.append(rule)
                explained |= placed.gains.keys()
        telling = [at for at, token in enumerate(tokens) if token.role in (Role.AMOUNT, Role.CONTENT, Role.UNKNOWN)]
        understood = sum(sentence.worth[at] for at in telling if at in explained) / (
            sum(sentence.worth[at] for at in telling) or 1
        )
        unplaced = [tokens[at].word for at in telling if at not in explained]
        return Stated(text, chosen if understood >= _UNDERSTOOD else [], understood**4, unplaced)


def _adds_to(placed: Placed, explained: set[int], tokens: Sequence[Token]) -> bool:
    return not explained or any(
        tokens[at].role in (Role.AMOUNT, Role.CONTENT) and tokens[at].key != "not"
        for at in placed.gains.keys() - explained
    )
