from contextlib import ExitStack

import pytest

from tests.robot_agent.stage import Stage
from tests.support.service import agent


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def stage(cleanup):
    return cleanup.enter_context(Stage())


@pytest.fixture
def start(stage, cleanup, tmp_path):
    """Starts a real agent on the scripted service."""
    return lambda *options: cleanup.enter_context(agent(tmp_path, stage.url, "r1", *options))
