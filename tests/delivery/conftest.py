import os

import pytest

from services.delivery import clocks, scripts
from tests.delivery.bench import Bench
from tests.support.redis_groups import start_redis


@pytest.fixture(scope="package")
def redis_server(tmp_path_factory):
    """One that no service shares, since a test counts its writes.

    TEST_REDIS_KIND=sentinel or cluster runs the tests on one of those.
    """
    kind = os.environ.get("TEST_REDIS_KIND", "single")
    with start_redis(kind, tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def new_bench(redis_server, monkeypatch):
    """The real scripts on a real Redis, reading a clock that the test moves."""
    source, encode, benches = scripts.script_source, scripts._encode, []
    clock = "{args.clock, 0}"
    monkeypatch.setattr(
        scripts, "script_source", lambda name: source(name).replace("call('TIME')", clock)
    )
    monkeypatch.setattr(scripts, "_encode", lambda given: encode(given | {"clock": benches[0].now}))
    monkeypatch.setattr(clocks, "steady_time", lambda: benches[0].elapsed * 1000)

    def new(**policy):
        if benches:
            benches.pop().close()
        benches.append(Bench(redis_server, **policy))
        return benches[0]

    yield new
    for bench in benches:
        bench.close()


@pytest.fixture
def bench(new_bench):
    return new_bench()
