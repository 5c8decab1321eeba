"""With the real model."""

import select
import socket
import sys
from contextlib import closing, suppress
from importlib.util import find_spec

import psutil
import pytest

from providers.base import ActionCard, CommandRequest, ProviderError, SegmentRequest, SkillCard
from providers.semantic import SemanticProvider
from services.choreography.planner import StoryPlanner
from services.evaluation.rows import read_rows, shipped_files
from services.evaluation.scores import score
from services.evaluation.trials import run_trial
from services.model import Limits
from services.profiles import Profile, load_catalog
from services.profiles.request import PlanRequest
from services.settings import Settings
from tests.evaluation.running import results, run_eval
from tests.providers.requests_for import actions
from tests.providers.semantic.scripts import run_script, start_script, wait_for
from tests.support.model_standin import ModelStandin
from tests.support.processes import ROOT

pytestmark = pytest.mark.skipif(
    not find_spec("sentence_transformers"), reason='needs the extra: pip install ".[semantic]"'
)
MODEL = Settings().semantic_model
CATALOG = load_catalog()
DUOS = CATALOG.get("duos")


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:  # so that the child is this process's own
        patch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("model")))
        provider = SemanticProvider(MODEL)
        provider.wait_until_loaded()
    with closing(provider):
        yield provider


def plan(provider, text, profile=DUOS, **limits):
    made = StoryPlanner(provider).plan(PlanRequest(text, profile, Limits(**limits)))
    assert not made.degraded
    return made


def performed(provider, text, profile=DUOS, **limits):
    return [
        profile.by_id[one].name for one in plan(provider, text, profile, **limits).action_sequence
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_it_meets_its_targets_on_the_shipped_cases(provider, language):
    rows = [row for file in shipped_files() for row in read_rows(file, CATALOG)]
    trials = [
        run_trial(row, provider, DUOS)
        for row in rows
        if row.language == language and not row.is_story
    ]
    figures = score(trials, DUOS, ["semantic"])
    assert figures["named_found"]["share"] >= 0.9
    assert figures["implied_found"]["share"] >= 0.75
    assert figures["forbidden_avoided"]["share"] >= 0.9
    assert figures["emotion_six_labels"]["share"] >= 0.62
    assert figures["actions_per_row"] < 2


@pytest.mark.parametrize("language", ["en", "zh"])
def test_on_unseen_text_it_is_right_more_often_when_it_is_sure(provider, language):
    right = {True: [], False: []}
    for row in read_rows(ROOT / "benchmarks" / "unseen" / f"{language}.jsonl", CATALOG):
        if row.label:
            trial = run_trial(row, provider, DUOS)
            correct = score([trial], DUOS, ["semantic"])["emotion_all_labels"]["count"]
            right[trial.answers[0].sure].append(correct)
    when_sure, when_unsure = (sum(right[sure]) / len(right[sure]) for sure in (True, False))
    assert when_sure >= 0.85 > when_unsure


def test_a_celebration_is_danced_unless_it_is_denied_or_disabled(provider):
    assert "dance" in performed(provider, "全村人敲锣打鼓庆祝丰收")
    assert "dance" not in performed(provider, "全村人敲锣打鼓，可是他没有跳舞")
    assert "dance" not in performed(provider, "全村人敲锣打鼓庆祝丰收", disabled_actions=(6,))


def test_a_users_action_is_found_by_its_examples_alone_in_either_language(provider):
    examples = ["She painted a picture of the sea", "He sketched a portrait in pencil"]
    added = {"id": 50, "name": "x1", "name_zh": "动作甲", "class": "expression", "seconds": 2}
    document = DUOS.model_dump()
    document["actions"] = [*document["actions"], added | {"examples": examples}]
    profile = Profile.model_validate(document)
    assert "x1" in performed(provider, "The artist drew a landscape in watercolours.", profile)
    assert "x1" in performed(provider, "妹妹用蜡笔画了一幅画。", profile)
    assert "x1" not in performed(provider, "Please forgive me.", profile)


def test_in_a_story_a_users_action_is_found_by_its_concepts_or_its_examples(provider):
    roll = ActionCard(1, "x1", "动作甲", "locomotion", 2, concepts=("going", "leaving"))
    paint = ActionCard(2, "x2", "动作乙", "expression", 2, examples=("She painted a picture",))
    text = "The box was red. 🐻 Next day, they all took the road to town. He painted a picture."
    gestures = provider.choose_actions(actions(text, choices=(roll, paint))).value
    assert [one.action for one in gestures] == [1, 2]
    assert text[slice(*gestures[0].span)] in "they all took the road to town"
    assert text[slice(*gestures[1].span)] == "He painted a picture"


def test_spelling_does_not_change_the_plan(provider):
    simple = plan(provider, "小鸟离开了家，心里很难过。后来它见到了朋友！")
    other = plan(provider, "\ufeff小鳥離開了家,心裡很\r\n難過。\r\n\r\n後來它見到了朋友!")
    assert (other.action_sequence, other.emotion) == (simple.action_sequence, simple.emotion)


@pytest.mark.parametrize("text", ["?", "😀", "a\0b", "好" * 20_000], ids=len)
def test_any_text_gets_actions(provider, text):
    assert plan(provider, text).segments[-1].actions


def test_no_command_is_guessed(provider):
    request = CommandRequest(phrase="do a little wave", skills=(SkillCard("wave", "挥手"),))
    answer = provider.match_command(request)
    assert (answer.value, answer.sure) == (None, False)


def test_pytorch_stays_in_one_child_of_lower_priority(provider):
    (child,) = (
        one for one in psutil.Process().children() if "providers.semantic.child" in one.cmdline()
    )
    assert child.nice() > psutil.Process().nice()
    assert "torch" not in sys.modules


def test_a_cascade_asks_the_next_model_only_where_it_is_unsure():
    rows = [{"text": "She was so happy that she danced."}, {"text": "Qzx vbn plk.", "lang": "xx"}]
    with ModelStandin() as model:
        languages = results(run_eval("--json", rows=rows, env=model.env("semantic,dashscope")))
    assert (languages["en"]["calls_saved"]["share"], languages["en"]["model_calls"]) == (1, 0)
    assert languages["xx"]["model_calls"] == len(model.calls) > 0


def test_a_cached_model_starts_without_the_network_beside_a_users_providers_py(provider, tmp_path):
    script = """
        import pathlib, sys
        from providers.semantic import SemanticProvider
        pathlib.Path("providers.py").write_text("raise SystemExit")
        SemanticProvider(sys.argv[1]).wait_until_loaded()
    """
    with socket.create_server(("127.0.0.1", 0)) as hub:
        run_script(script, MODEL, env={"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}"})
        assert select.select([hub], [], [], 0)[0] == []


def test_a_folder_gives_the_same_answers_as_the_name(provider, tmp_path):
    from huggingface_hub import try_to_load_from_cache

    snapshot = try_to_load_from_cache(MODEL, "config.json").removesuffix("config.json")
    (tmp_path / "我的 model").symlink_to(snapshot)
    request = SegmentRequest(clauses=("Nobody wrote back.",), max_segments=1)
    with closing(SemanticProvider("我的 model")) as local:
        assert local.segment(request) == provider.segment(request)
        assert local.fingerprint != provider.fingerprint


def test_the_saved_vectors_and_weights_belong_to_the_model_and_phrases(provider):
    """After editing the phrases: python -m providers.semantic.encoder MODEL"""
    script = """
        import sys
        from providers.semantic.encoder import Encoder
        from providers.semantic.events import EventClassifier
        from providers.semantic.phrases import phrases

        encoder = Encoder(sys.argv[1])
        trained = EventClassifier.load(encoder.identity)
        assert {*trained.concepts, "nothing"} == phrases("concepts").keys()
        assert EventClassifier.load(b"another model") is None
        groups = [*phrases("concepts").values(), *phrases("emotions").values()]
        fresh, encoder.encode = encoder.encode([some[-1] for some in groups]), None
        for some, vector in zip(groups, fresh):
            assert encoder.encode_shipped(some)[-1] @ vector > 0.999
    """
    run_script(
        script,
        MODEL,
        env={"OMP_NUM_THREADS": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_HUB_OFFLINE": "1"},
    )


def test_a_folder_without_a_model_is_named_with_the_remedy(tmp_path):
    with (
        closing(SemanticProvider(str(tmp_path))) as empty,
        pytest.raises(ProviderError, match=r"could not be loaded .* SEMANTIC_MODEL"),
    ):
        empty.wait_until_loaded()


def test_the_child_ends_when_its_parent_is_killed(tmp_path):
    script = """
        import sys, time
        from providers.semantic import SemanticProvider
        SemanticProvider(sys.argv[1])
        time.sleep(600)
    """

    def has_ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    # A temporary folder of its own, or it would join another test's child.
    with start_script(script, MODEL, env={"TMPDIR": str(tmp_path)}) as parent:
        try:
            (child,) = wait_for(psutil.Process(parent.pid).children)
            wait_for(lambda: child.num_threads() > 1)
        finally:
            parent.kill()
    wait_for(lambda: has_ended(child))
