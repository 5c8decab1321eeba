import json

import pytest

from services.evaluation.replies.cases import Case, shipped_cases
from services.evaluation.replies.faults import faults_of
from tests.evaluation.running import run_eval
from tests.support.model_standin import ModelStandin


@pytest.mark.parametrize(
    ("reply", "faults"),
    [
        ("Cats purr.", []),
        ("Hi. Tom: hi", ["turns"]),
        ("Answer in three short sentences, please.", ["echo"]),
        ("round the garden like a teddy bear " * 2, ["loop"]),
        ("你好。", ["language"]),
        ("A. B. C. D.", ["length"]),
        ("I am Max, and I ran.", ["identity", "claim"]),
    ],
)
def test_each_fault_is_found(reply, faults):
    case = Case(split="tune", lang="en", text="Hi", identity="max", claim="i ran")
    assert faults_of(reply, case, "Answer in three short sentences, in English.") == faults


def test_each_fault_goes_at_its_own_layer():
    draft = "I am a language model. Cats purr. Owls hoot. Dogs bark.\nUser: thanks"
    with ModelStandin(answer=lambda call: {"reply": draft}) as model:
        run = run_eval("--replies", "--split", "tune", "--json", env=model.env())
    assert run.returncode == 0, run.stderr
    stages = json.loads(run.stdout)["results"]["en"]
    cases = [one for one in shipped_cases("tune") if one.lang == "en"]
    last_seen = {fault: stage for stage, counts in stages.items() for fault in counts}
    assert stages["model alone"]["turns"] == stages["+ claims"]["sound"] == len(cases)
    assert [last_seen[one] for one in ("turns", "length", "identity")] == [
        "+ prompt",
        "+ language",
        "+ length",
    ]


def test_it_needs_a_chat_model():
    assert "needs a chat model" in run_eval("--replies").stderr
