"""Real sockets under gevent. A deadline that did not hold would hang these for good."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support import long_stories

STORY = "Ann walked to school. Her teacher praised her. Then a dog scared her. She ran home."
each_provider = pytest.mark.parametrize("provider", ["llama", "dashscope"])


def plan(story, env):
    done = subprocess.run(
        [sys.executable, "-m", "tests.providers.patched_planning"],
        input=json.dumps(story),
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])} | env,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def assert_planned_by_mock(result, cause):
    assert result["degraded"]
    assert cause in result["degraded_cause"]
    assert {segment["source"] for segment in result["segments"]} == {"mock"}
    assert len(result["action_sequence"]) > 2


@each_provider
@pytest.mark.parametrize("trouble", ["hang", "drip"])
def test_a_stalling_model_gets_two_calls_and_mock_does_the_rest(model, provider, trouble):
    setattr(model, trouble, True)
    result = plan(STORY, model.env(provider) | {"MODEL_TIMEOUT_SECONDS": "1"})
    assert_planned_by_mock(result, f"{provider}: no answer within 1 s")
    assert len(model.calls) <= 2


@each_provider
def test_a_model_that_is_down_is_named(model, provider, dead_url):
    urls = {"LLAMA_BASE_URL": dead_url, "DASHSCOPE_HTTP_BASE_URL": dead_url}
    assert_planned_by_mock(plan(STORY, model.env(provider) | urls), f"cannot reach {dead_url}")


def test_the_plans_deadline_ends_every_dripping_window(model):
    model.drip = True
    limits = {"PLAN_TIMEOUT_SECONDS": "2", "MODEL_TIMEOUT_SECONDS": "3600"}
    result = plan(long_stories.CHINESE * 10, model.env() | limits)
    assert_planned_by_mock(result, "PLAN_TIMEOUT_SECONDS")


@each_provider
def test_a_long_storys_windows_are_asked_at_once(model, provider):
    all_four = threading.Barrier(4, timeout=60)

    def meet(call):
        if call.kind == "segments":
            all_four.wait()

    model.answer = meet
    result = plan(long_stories.CHINESE * 10, model.env(provider))
    assert (result["degraded"], len(result["segments"])) == (False, 24)
    assert {segment["source"] for segment in result["segments"]} == {provider}
