import numpy as np
import pytest
from distributed import LocalCluster

from chatbot.paper import runs
from chatbot.paper.catalogue import FIGURES, Design, conditions
from chatbot.paper.claims import judge, margin
from chatbot.paper.reproduce import reproduce

TINY = Design(trials=2, episodes=12)


def test_every_figure_and_claim_is_written(tmp_path):
    verdicts = reproduce(Design(trials=2, episodes=2), tmp_path, jobs=1)
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert [figure.number for figure in FIGURES] == list(range(3, 22))
    assert all(f"({each.name})" in report for each in tmp_path.glob("*.png"))
    assert len(list(tmp_path.glob("*.png"))) == 19
    assert len(verdicts) == 7


def test_the_numbers_are_the_same_however_they_are_run(tmp_path):
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        reproduce(TINY, tmp_path / "dask", ["16"], scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    for jobs in (1, 2):
        reproduce(TINY, tmp_path / str(jobs), ["asking"], jobs=jobs)
    assert len({(tmp_path / name / "episodes.csv").read_text() for name in ("dask", "1", "2")}) == 1


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    def interrupt(task, share):
        if share >= 0.75:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reproduce(TINY, tmp_path, ["16"], jobs=1, progress=interrupt)
    rerun, original = [], runs.run_trial
    monkeypatch.setattr(runs, "run_trial", lambda *trial: rerun.append(trial) or original(*trial))
    reproduce(TINY, tmp_path, ["16"], jobs=1)
    assert len(rerun) == 1


@pytest.mark.parametrize(("last", "outcome"), [(0.0, "holds"), (0.9, "holds in part"), (4.0, "does not hold")])
def test_verdicts_follow_the_data(last, outcome):
    asks = np.concatenate([np.ones((5, 20)), np.full((5, 80), last)], axis=1)
    data = {"low-4": {"asks": asks, "moves": np.full((5, 100), 2), "steps": asks + 2}}
    assert {each.claim: each.outcome for each in judge(data)}["Asking dies out"] == outcome


def test_the_confidence_interval():
    assert margin(np.array([1.0, 2.0, 3.0])) == pytest.approx(4.3027 / 3**0.5, 1e-4)


def test_both_readings_have_the_same_conditions():
    ours, literal = conditions(Design()), conditions(Design("literal"))
    assert ours.keys() == literal.keys()
    assert all(literal[name].world.etiquette.pay_every_yes > ours[name].world.etiquette.pay_every_yes for name in ours)
