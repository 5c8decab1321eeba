import pytest

from services.delivery import scripts
from tests.delivery.bench import CLOCK_KEY, Bench
from tests.support.service import RedisServer


@pytest.fixture(scope="package")
def redis_server(tmp_path_factory):
    """One that no service shares, since a test counts its writes."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def new_bench(redis_server, monkeypatch):
    """The real scripts on a real Redis, reading a clock that the test moves."""
    source = scripts._source
    clock = f"call('HMGET', policy.prefix .. '{CLOCK_KEY}', 'seconds', 'micros')"
    monkeypatch.setattr(
        scripts, "_source", lambda name: source(name).replace("call('TIME')", clock)
    )
    benches = []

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
