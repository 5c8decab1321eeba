import json

import pytest

from tests.evaluation.running import results, run_eval
from tests.support.model_standin import Failure, ModelStandin

ROWS = [{"text": "She waved.", "named": ["wave"]}, {"text": "他没有跳舞。", "forbidden": ["dance"]}]


def test_mock_meets_its_targets_on_the_shipped_cases():
    languages = results(run_eval("--json"))
    assert languages.keys() == {"en", "zh"}
    for figures in languages.values():
        assert figures["named_found"]["share"] >= 0.9
        assert figures["implied_found"]["share"] >= 0.55
        assert figures["forbidden_avoided"]["share"] >= 0.9
        assert figures["emotion_six_labels"]["share"] >= 0.45


def test_the_table_goes_to_stdout_and_the_progress_to_stderr():
    run = run_eval(rows=ROWS)
    assert "[b]rows.jsonl: mock on duos" in run.stdout
    assert "named action found" in run.stdout
    assert run.stdout.count("100% (1/1)") == 2
    assert "2/2" in run.stderr
    assert "Planning" not in run.stdout


def test_one_half_can_be_chosen():
    assert results(run_eval("--split", "report", "--json", rows=ROWS)).keys() == {"zh"}
    assert "No row is in the report half" in run_eval("--split", "report", rows=ROWS[:1]).stderr


def test_orders_are_counted_by_what_the_router_makes_of_them():
    rows = [{"text": text, "frames": []} for text in ("wave twice", "stop", "bring me the book")]
    figures = results(run_eval("--json", rows=rows))["en"]
    assert figures["routed_in_auto_mode"] == {"command": 1, "stop": 1, "unsupported_command": 1}
    assert figures["routed_in_command_mode"] == {"command": 1, "stop": 1, "unsupported_command": 1}


@pytest.mark.parametrize("provider", ["llama", "dashscope"])
def test_a_models_own_answers_calls_and_tokens_are_reported(provider):
    with ModelStandin(actions=[[8]]) as model:
        run = run_eval("--provider", provider, "--json", rows=ROWS[:1], env=model.env("mock"))
    figures = results(run)["en"]
    assert figures["named_found"]["count"] == figures["fallbacks"]["count"] == 0
    assert figures["model_calls"] == len(model.calls) > 0
    assert figures["input_tokens"] > figures["output_tokens"] > 0


def test_a_failing_model_does_not_pass_the_fallbacks_figures_off_as_its_own():
    with ModelStandin(answer=lambda call: Failure(401, "InvalidApiKey")) as model:
        run = run_eval("--json", rows=ROWS, env=model.env("llama"))
    assert run.returncode == 1
    assert "LLAMA_API_KEY" in run.stderr
    (languages,) = json.loads(run.stdout)["results"].values()
    assert languages["en"]["fallbacks"]["share"] == 1


def test_a_bad_row_stops_the_run_before_any_call():
    with ModelStandin() as model:
        run = run_eval(rows=[*ROWS, {"label": "sad"}], env=model.env("llama"))
    assert (run.returncode, model.calls) == (1, [])
    assert run.stderr == "Error: [b]rows.jsonl, line 3: text: Field required.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.jsonl"], "missing.jsonl cannot be read"),
        (["--profile", "nao"], "There is no profile 'nao'"),
        (["--provider", "gpt"], "semantic"),
        (["--provider", "dashscope"], "needs DASHSCOPE_API_KEY"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    run = run_eval(*arguments)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert cause in run.stderr


def test_stops_and_orders_are_scored_against_their_labels():
    rows = [
        {"text": "stop", "stop": True},
        {"text": "the rain", "stop": True},
        {"text": "halt", "stop": False},
        {"text": "wave twice", "outline": "wave | wave"},
        {"text": "wave", "outline": "squat"},
        {"text": "the sun", "outline": "refused"},
        {"text": "light on", "outline": "turn light on", "profile": "demo-board"},
        {"text": "turn on the light", "outline": "turn light on"},
    ]
    figures = results(run_eval("--json", rows=rows))["en"]
    names = ("stops_missed", "false_stops", "orders_misread", "orders_refused")
    counts = [(figures[name]["count"], figures[name]["of"]) for name in names]
    assert counts == [(1, 2), (1, 6), (2, 5), (1, 5)]
