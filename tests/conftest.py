import io
import os
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

from chatbot.cli import main
from chatbot.learners.rules.agent import RuleAgent
from chatbot.wiring import agent_for, open_session
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.store.database import Database
from kb.store.store import Store
from sessions.teachers.meanings import experience_of
from tests.support import QUICK

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Parallel workers share one cache, as real processes do."""
    base = tmp_path_factory.getbasetemp()
    os.environ["IRRL_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
    os.environ["IRRL_KB"] = str(base / "default.db")
    os.environ.pop("NO_COLOR", None)


@pytest.fixture(autouse=True)
def narrow_search(request, monkeypatch):
    if not request.node.get_closest_marker("full_search"):
        monkeypatch.setattr("chatbot.learners.rules.agent.Settings", lambda: QUICK)


@pytest.fixture(scope="session")
def blocks(private_folders):
    return open_domain(Setup())


@pytest.fixture(scope="session")
def sample(blocks):
    return experience_of(blocks)


@pytest.fixture(scope="session")
def rule_agent(blocks):
    return RuleAgent(blocks, 0, settings=QUICK)


@pytest.fixture
def store(tmp_path):
    database = Database(tmp_path / "kb.db")
    yield Store(database, "tester")
    database.close()


@pytest.fixture
def chat(store, blocks, rule_agent):
    """Opens a session on the test's knowledge base. Calling it again is a restart."""

    def opened(learner="rules", seed=0, setup=None):
        domain = open_domain(setup) if setup else blocks
        if learner != "rules":
            agent = agent_for(learner, domain, seed)
        else:
            agent = RuleAgent(domain, seed, settings=QUICK) if setup else rule_agent
        rule_agent.seed = seed
        return open_session(store, domain, setup or Setup(), agent, seed)

    return opened


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, on the same knowledge base as `store`."""
    monkeypatch.setenv("IRRL_KB", str(tmp_path / "kb.db"))
    monkeypatch.setenv("LOGNAME", "tester")
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        raw = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
