import pytest
from gymnasium import make
from gymnasium.utils.env_checker import check_env

from chatbot.api import IrrlError, KnowledgeBase
from chatbot.gym import TeachingEnv


def test_teaching_with_a_function_that_only_judges_scenes(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db", user="me") as kb:
        pair = kb.teach("Pair", lambda ask: len(ask.scene["towers"]) == 2 if ask.scene else None)
    with KnowledgeBase(tmp_path / "kb.db", user="me") as kb:
        assert kb.words() == [pair]
        assert pair.text == "there are exactly 2 towers"
        assert kb.classify_all("pair", [{"towers": [["x"], ["y"]]}, {"towers": [["x"]]}]) == [True, False]
        with pytest.raises(IrrlError, match="appears twice"):
            kb.classify("pair", {"towers": [["x", "x"]]})


@pytest.mark.parametrize(
    ("teacher", "domain"), [("low", "blocks"), ("complex-towers", "blocks"), ("demo", "rota"), ("demo", "seating")]
)
def test_gymnasium_accepts_the_environment(teacher, domain):
    check_env(make("IrrlChat-v0", teacher=teacher, domain=domain).unwrapped)


def test_an_episode_in_the_environment():
    env = TeachingEnv("low", blocks=5)
    _, info = env.reset(seed=0)
    assert not info["action_mask"][env.actions.index("ensure(lower)")]
    assert env.step(env.actions.index("ensure(lower)"))[1] == -0.1
    observation, reward, *_ = env.step(env.actions.index("ask(applies(lower))"))
    assert reward == pytest.approx(0.2)
    assert observation[env.atoms.index("heard(applies(lower),yes)")]
    over = False
    while not over:
        _, reward, over, cut_off, _ = env.step(env.action_masks().argmax())
        assert not cut_off
    assert reward == pytest.approx(1)


def test_one_file_or_one_string_stands_for_a_list(tmp_path):
    (rules := tmp_path / "extra.lp").write_text("oops(")
    with pytest.raises(IrrlError, match=r"extra\.lp:\d"):
        KnowledgeBase(rules=str(rules), colours="red,blue")
    with pytest.raises(IrrlError, match="paths of files"):
        KnowledgeBase(domain="rota", things={"person": ["Ann"]})
