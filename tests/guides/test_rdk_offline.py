"""The guide's settings, against a stand-in with one slot that writes 8 tokens a second."""

import json
import shutil
from itertools import islice
from pathlib import Path

import pytest
from dotenv import dotenv_values

from services.model import Limits
from services.profiles.request import PlanRequest
from services.settings import Settings, load_settings
from services.wiring import build_catalog, build_text_planner
from tests.support import long_stories
from tests.support.model_replies import count_tokens, default_reply
from tests.support.model_standin import ModelStandin

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "deploy/examples/rdk-offline.env"
TOKENS_PER_SECOND = 8


@pytest.fixture
def board(monkeypatch):
    with ModelStandin(
        tokens_per_second=TOKENS_PER_SECOND, serial=True, context_tokens=2048
    ) as standin:
        shutil.copy(EXAMPLE, ".env")
        monkeypatch.setenv("LLAMA_BASE_URL", standin.llama_url)
        yield standin


def composer_and_request(story):
    settings = load_settings()
    profile = next(one for one in build_catalog(settings) if one.name == settings.default_profile)
    return build_text_planner(settings), PlanRequest(story, profile, Limits(max_seconds=400))


def test_the_example_sets_real_settings_that_the_guide_explains():
    guide = (ROOT / "docs/rdk-offline.md").read_text("utf-8")
    for name, value in dotenv_values(EXAMPLE).items():
        assert name.lower() in Settings.model_fields
        assert f"`{name}={value}`" in guide


def test_a_caller_who_waits_gets_the_models_whole_plan(board):
    text_planner, request = composer_and_request("小明走进教室。老师表扬了他。他跑去告诉朋友。")
    plan = text_planner.plan(request)
    assert plan.degraded_cause is None
    assert [segment.source for segment in plan.segments] == ["llama"] * 3


def test_a_story_of_24_segments_starts_after_one_short_segmentation(board):
    text_planner, request = composer_and_request(long_stories.CHINESE)
    releases = list(islice(text_planner.stories.releases(request), 2))
    outcomes = [(one.directed.segments[0].source, one.degraded_cause) for one in releases]
    assert outcomes == [("llama", None)] * 2

    [call] = [call for call in board.calls if call.kind == "segments"]
    reply = default_reply(call)
    assert len(reply["segments"]) == 24
    # The guide's figure, which is also within the default time-out.
    assert count_tokens(json.dumps(reply, separators=(",", ":"))) <= 15 * TOKENS_PER_SECOND
