"""Driving the real command in a child process."""

import contextlib
import json
import subprocess
import sys
import threading
from pathlib import Path

COMMAND = [sys.executable, "-m", "chatbot"]
ROOT = Path(__file__).parent.parent


class JsonChat:
    def __init__(self, kb, *flags):
        command = [*COMMAND, "--json", "--kb", str(kb), *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT)
        self.events = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        self.process.stdout.read()
        self.process.stdout.close()
        self.process.wait()

    def tell(self, answer):
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps({"tell": answer}), file=self.process.stdin, flush=True)

    def next_question(self):
        """The next `ask` or `learned`, or None if the output ends first."""
        while (line := self.process.stdout.readline()).endswith("\n"):
            self.events.append(json.loads(line))
            if {"ask", "learned"} & self.events[-1].keys():
                return self.events[-1]
        return None


def kill_and_resume(kb, kills, rng):
    """Kills lessons at random moments. An answer counts as acknowledged once any later line has been read."""
    lost, word, acknowledged = 0, 0, 0
    for _ in range(kills + 1):
        learner = "rules" if word % 2 == 0 else "sarsa"
        with JsonChat(kb, "--word", f"word {word}", "--learner", learner) as chat:
            question = chat.next_question()
            stored = chat.events[0]["answers"]
            assert question, "the lesson did not resume"
            lost += max(0, acknowledged - stored)
            acknowledged = stored
            killer = threading.Timer(rng.uniform(0, 0.12), chat.process.kill)
            killer.start()
            # Six answers never finish a lesson, so each restart must find it unfinished.
            while question and acknowledged < 6:
                seen = len(chat.events)
                chat.tell(rng.choice(["no", "dontKnow"]))
                question = chat.next_question()
                acknowledged += len(chat.events) > seen
            killer.join()
        if stored >= 6:
            word, acknowledged = word + 1, 0
    return lost
