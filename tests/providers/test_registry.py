"""A package of somebody else's, really built and installed, adds a provider."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "one-trick"
version = "1"

[project.entry-points."storymotion.providers"]
Trick = "one_trick:OneTrick"
broken = "one_trick_lost:build"
llama = "one_trick:OneTrick"
"""
MODULE = """
from providers.base import Answer, ProposedSegment, Provider


class OneTrick(Provider):
    name = "trick"

    def __init__(self, options):
        self.action = int(options["TRICK_ACTION"])

    def segment(self, request):
        return Answer((ProposedSegment(len(request.clauses), "calm", 1),), self.name)

    def choose_actions(self, request):
        return Answer((self.action,), self.name)

    def match_command(self, request):
        return Answer(None, self.name)
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs a Python that has the package."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    (source / "pyproject.toml").write_text(PROJECT)
    (source / "one_trick.py").write_text(MODULE)
    offline = ["--no-index", "--no-build-isolation", "--disable-pip-version-check", "--quiet"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", site, source], check=True
    )

    def run(*arguments):
        paths = os.pathsep.join(filter(None, [str(ROOT), str(site), os.getenv("PYTHONPATH")]))
        return subprocess.run(
            [sys.executable, *arguments],
            env=os.environ | {"PYTHONPATH": paths},
            capture_output=True,
            text=True,
        )

    return run


def plan(python, settings):
    Path(".env").write_text(settings)
    return python("-m", "services.cli", "plan", "--json", "--text", "It was a quiet day.")


def test_an_installed_provider_plans_with_a_setting_of_its_own(python):
    done = plan(python, "EMOTION_PROVIDER=trick\nTRICK_ACTION=3\n")
    planned = json.loads(done.stdout)
    assert (planned["provider"], planned["action_sequence"]) == ("trick", [3, 0])


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("qwen", "broken, dashscope, llama, mock, semantic, trick"),
        ("broken", "No module named 'one_trick_lost'"),
        ("trick", "TRICK_ACTION"),
        ("llama", "one-trick and storymotion each register"),
    ],
)
def test_a_provider_that_cannot_be_had_is_explained(python, name, said):
    done = plan(python, f"EMOTION_PROVIDER={name}\n")
    assert done.returncode != 0
    assert said in " ".join(done.stderr.split())
    assert "Traceback" not in done.stderr


def test_only_the_chosen_provider_is_imported(python):
    program = """
import sys
from services.settings import Settings
from services.wiring import build_planning
build_planning(Settings(emotion_provider="mock"))
print(*sys.modules)
"""
    imported = set(python("-c", program).stdout.split())
    assert "providers.mock" in imported
    assert not imported & {"one_trick", "dashscope", "providers.llama", "providers.semantic"}
