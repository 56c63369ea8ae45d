"""One user's Q-values and episodes."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from kb.core.terms import Term
from kb.store.database import Database

MAX_LOADED = 20_000
_KEY = "user = ? AND domain = ? AND agent = ?"
_PAIR = f"{_KEY} AND profile = ? AND state = ? AND action = ?"


class QValue(NamedTuple):
    profile: frozenset[Term]
    state: frozenset[Term]
    action: Term
    value: float


class Score(NamedTuple):
    steps: int
    reward: float
    success: bool


class Policies:
    """`agent` names whose values they are: the paper's agent's, or the rule learner's for choosing a question."""

    def __init__(self, database: Database, user: str) -> None:
        self._db, self._user = database, user

    def load(self, domain: str, agent: str) -> list[QValue]:
        """The most recently written, oldest first."""
        query = f"SELECT profile, state, action, value FROM q_values WHERE {_KEY} ORDER BY rowid DESC LIMIT ?"
        rows = self._db.run(query, self._user, domain, agent, MAX_LOADED)
        with self._db.reading():
            return [QValue(frozenset(json.loads(p)), frozenset(json.loads(s)), a, v) for p, s, a, v in reversed(rows)]

    def save(self, domain: str, agent: str, values: Iterable[QValue], scores: Iterable[Score] = ()) -> dict[str, Any]:
        """Returns what `revert` needs."""
        owner, replaced = (self._user, domain, agent), []
        with self._db.transaction():
            for profile, state, action, value in values:
                key = (*owner, json.dumps(sorted(profile)), json.dumps(sorted(state)), action)
                old = self._db.run(f"SELECT value FROM q_values WHERE {_PAIR}", *key)
                replaced.append([*key[1:], old[0][0] if old else None])
                self._db.run("INSERT OR REPLACE INTO q_values VALUES (?, ?, ?, ?, ?, ?, ?)", *key, value)
            insert = "INSERT INTO episodes VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id"
            episodes = [self._db.run(insert, *owner, *score)[0][0] for score in scores]
        return {"values": replaced, "episodes": episodes}

    def revert(self, saved: dict[str, Any]) -> None:
        for *key, old in reversed(saved["values"]):
            # A value that is gone was reset since, and stays so.
            was_there = self._db.run(f"DELETE FROM q_values WHERE {_PAIR} RETURNING 1", self._user, *key)
            if was_there and old is not None:
                self._db.run("INSERT INTO q_values VALUES (?, ?, ?, ?, ?, ?, ?)", self._user, *key, old)
        for episode in saved["episodes"]:
            self._db.run("DELETE FROM episodes WHERE id = ?", episode)

    def reset(self, domain: str, agent: str) -> None:
        with self._db.transaction():
            self._db.run(f"DELETE FROM q_values WHERE {_KEY}", self._user, domain, agent)

    def scores(self, domain: str, agent: str, limit: int = 2000) -> list[Score]:
        query = f"SELECT steps, reward, success FROM episodes WHERE {_KEY} ORDER BY id DESC LIMIT ?"
        rows = self._db.run(query, self._user, domain, agent, limit)
        return [Score(steps, reward, bool(success)) for steps, reward, success in reversed(rows)]
