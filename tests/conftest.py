import os
import signal
import uuid
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from services.settings import Settings
from tests.support import fast
from tests.support.service import RedisServer, Service

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A developer's own key or Redis must never be reached by a test.
for name in (*Settings.model_fields, "robot_behavior_provider"):
    os.environ.pop(name.upper(), None)


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="start no process; try fewer examples")


def pytest_configure(config):
    if config.getoption("--fast"):
        config.pluginmanager.register(fast.SkipProcesses())


@pytest.fixture(autouse=True)
def _away_from_the_developers_env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def service(tmp_path_factory, redis_server):
    with Service(tmp_path_factory.mktemp("service"), redis_server.url) as running:
        yield running


@pytest.fixture
def start_service(tmp_path, redis_server):
    """Services with settings of their own. Those of one test are replicas of each other."""
    prefix = uuid.uuid4().hex
    with ExitStack() as stack:

        def start(**settings):
            folder = tmp_path / f"service-{uuid.uuid4().hex[:6]}"
            started = Service(folder, redis_server.url, **{"REDIS_PREFIX": prefix} | settings)
            return stack.enter_context(started)

        yield start


@pytest.fixture
def robot_id():
    return f"robot-{uuid.uuid4().hex[:8]}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))


def _fail_a_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") and fast.REASON not in report.longrepr[2]:
        report.outcome = "failed"
        report.longrepr = f"CI must run every test. {report.longrepr[2]}"
    return report
