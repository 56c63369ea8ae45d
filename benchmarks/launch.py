"""Start-up, waits and memory of the real command: python -m benchmarks.launch."""

import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from kb.domains.setup import SHIPPED
from tests.processes import JsonChat

RUNS = 3
QUESTIONS = 50


def lesson(folder, domain, seed, questions):
    """Seconds to the first question, the later waits, and the peak memory in MB. Random answers keep a lesson going."""
    rng, waits, began = random.Random(seed), [], time.perf_counter()
    with JsonChat(folder / "kb.db", "--domain", domain, "--word", f"word {began}", "--seed", str(seed)) as chat:
        while "ask" in chat.next_question() and len(waits) <= questions:
            waits.append(time.perf_counter() - began)
            began = time.perf_counter()
            chat.tell(rng.choice(["yes", "no"]))
        status = Path(f"/proc/{chat.process.pid}/status").read_text()
    return waits[0], waits[1:], int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main():
    for name, domain in {
        "blocks": "blocks",
        "rota": "rota",
        "seating": "seating",
        "own": str(SHIPPED / "template"),
    }.items():
        runs = {"first": [], "later": []}
        for seed in range(RUNS):
            with tempfile.TemporaryDirectory() as folder:
                os.environ["IRRL_CACHE"] = f"{folder}/cache"
                for kind, found in runs.items():
                    (Path(folder) / kind).mkdir()
                    found.append(lesson(Path(folder) / kind, domain, seed, QUESTIONS))
        first, later = (statistics.median(start for start, _, _ in found) for found in runs.values())
        cold, warm = (1000 * np.percentile([w for _, waits, _ in found for w in waits], 95) for found in runs.values())
        memory = max(peak for found in runs.values() for _, _, peak in found)
        print(
            f"{name}: first launch {first:.2f} s, later {later:.2f} s ({first / later:.1f} times); "
            f"p95 wait {cold:.0f} ms in the first lesson, {warm:.0f} ms later; {memory:.0f} MB"
        )


if __name__ == "__main__":
    main()
