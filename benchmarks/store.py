"""The knowledge base under strain: python -m benchmarks.store [kills|scale]."""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from kb.rules.clauses import Count
from kb.rules.concepts import Concept
from kb.rules.names import Feature, Kind
from kb.rules.thing_tests import Amount
from kb.store.database import Database
from kb.store.store import Store
from tests.processes import JsonChat, kill_and_resume


def kills(folder):
    lost = kill_and_resume(folder / "kills.db", 200, random.Random(0))
    print(f"200 kills: {lost} acknowledged answers lost")


def fill(path, words, acts):
    store = Store(Database(path), "me")
    height = Feature("height", "has # block(s)")
    with store.database.transaction():
        for number in range(words):
            rule = Count(Kind("tower", "tower", "towers"), (Amount(height, ">=", 2 + number % 5),), ">=", 1)
            store.words.save(Concept("blocks", f"word {number}", rule=rule, confidence=0.97))
            dialogue = store.log.open("blocks", f"word {number}", 1, "rules")
            store.log.set_finished(dialogue.id, True)
            for _ in range(acts // words):
                store.log.append(dialogue.id, "yes", True, {"padding": "x" * 300}, [], {})
    store.database.close()


def scale(folder):
    sizes = {(1000, 100_000): ([], []), (10_000, 1_000_000): ([], [])}
    for words, acts in sizes:
        fill(folder / f"{words}.db", words, acts)
    for run in range(6):
        for (words, _), (starts, replies) in sizes.items():
            began = time.perf_counter()
            with JsonChat(folder / f"{words}.db", "--user", "me", "--word", f"new {run}", "--seed", str(run)) as chat:
                chat.next_question()
                starts.append(time.perf_counter() - began)
                for answer in ("yes", "no", "no", "yes", "no"):
                    began = time.perf_counter()
                    chat.tell(answer)
                    chat.next_question()
                    replies.append(time.perf_counter() - began)
    (start, reply), (big_start, big_reply) = ([statistics.median(each) for each in times] for times in sizes.values())
    print(f"start-up: {start:.2f} s, and {big_start / start:.2f} times that with ten times the data")
    print(f"a reply: {1000 * reply:.0f} ms, and {big_reply / reply:.2f} times that with ten times the data")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("kills", "scale"):
        with tempfile.TemporaryDirectory() as folder:
            {"kills": kills, "scale": scale}[part](Path(folder))
