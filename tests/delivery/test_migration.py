"""From format 1, with the release's own data. tests/release holds what the result must read as."""

import itertools
import json
import shutil
import subprocess
from contextlib import closing

import gevent
import pytest

from services.delivery.connection import Link
from services.delivery.outage import Outage
from services.delivery.policy import Policy
from services.delivery.store import Store
from tests.release.saved import SAMPLES
from tests.support.redis_groups import RedisCluster
from tests.support.service import RedisServer


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "redis"
    shutil.copytree(SAMPLES / "data/redis", folder)
    with RedisServer(folder) as server, closing(Store(server.url, Policy())) as store:
        client = store.topology.client(store.topology.primary(0))
        dumps = {key: client.dump(key) for key in client.keys("storymotion:1:*")}
        yield server, dumps


def restored(url, dumps):
    """A store that holds format 1 data, and has not been used yet."""
    store = Store(url, Policy())
    for address in store.topology.primaries():
        store.topology.client(address).flushall()
    for key, dump in dumps.items():
        store.migration._call("RESTORE", key, 0, dump)
    return closing(store)


def parsed(value):
    """Each server orders JSON's fields in its own way."""
    return json.loads(value) if value.startswith(b"{") else value


def contents(store):
    """Without the times in `due`, which are those of the conversion."""
    found = {}
    for key in store.scan():
        kind = store.call("TYPE", key)
        if kind == b"hash":
            flat = store.call("HGETALL", key)
            found[key] = dict(zip(flat[::2], map(parsed, flat[1::2]), strict=True))
        elif kind == b"string":
            found[key] = store.call("GET", key)
        elif kind == b"list" or key.endswith(":due"):
            found[key] = store.call("LRANGE" if kind == b"list" else "ZRANGE", key, 0, -1)
        else:
            found[key] = store.call("ZRANGE", key, 0, -1, "WITHSCORES")
    return found


@pytest.fixture(scope="module")
def whole(saved):
    with restored(saved[0].url, saved[1]) as store:
        return contents(store)


def test_nothing_of_format_1_is_left(whole):
    assert whole
    assert [key for key in whole if not key.startswith("storymotion:2:")] == []


def test_a_conversion_that_is_cut_short_anywhere_goes_on(saved, whole, monkeypatch):
    server, dumps = saved
    call = Link.call
    for allowed in itertools.count(10, 13):
        with restored(server.url, dumps) as store, monkeypatch.context() as patch:
            calls = itertools.count()

            def dying(*given, calls=calls, allowed=allowed):
                if next(calls) >= allowed:
                    raise Outage("killed")
                return call(*given)

            patch.setattr(Link, "call", dying)
            try:
                store.migration.await_done()
                break
            except Outage:
                pass
        with closing(Store(server.url, Policy())) as store:
            assert contents(store) == whole
    assert allowed > 100


def test_several_replicas_convert_at_once(saved, whole):
    server, dumps = saved
    with restored(server.url, dumps) as store:
        others = [Store(server.url, Policy()) for _ in range(4)]
        gevent.joinall([gevent.spawn(one.migration.await_done) for one in others], raise_error=True)
        assert contents(store) == whole
    for one in others:
        one.close()


def test_it_waits_until_the_last_older_replica_has_stopped(saved, whole):
    server, dumps = saved
    with restored(server.url, dumps) as store, server.client() as client:
        with client.pubsub() as older:
            older.subscribe("storymotion:1:events:0")
            assert older.get_message(timeout=30)
            with pytest.raises(Outage, match="an older storymotion still uses it"):
                store.stops.check()
            assert store.has_api_key()
            assert client.dbsize() == len(dumps)
        assert contents(store) == whole


def test_format_1_keys_that_were_copied_to_a_cluster_convert_there(saved, whole, tmp_path):
    with RedisCluster(tmp_path) as cluster, restored(cluster.url, saved[1]) as store:
        assert contents(store) == whole


def test_redis_cli_moves_a_converted_store_to_a_cluster(saved, whole, tmp_path):
    server, dumps = saved
    with restored(server.url, dumps) as store:
        store.migration.await_done()
    with RedisCluster(tmp_path) as cluster, closing(Store(cluster.url, Policy())) as store:
        source, target = (f"127.0.0.1:{one.port}" for one in (server, cluster.servers[0]))
        move = ["redis-cli", "--cluster", "import", target, "--cluster-from", source]
        subprocess.run([*move, "--cluster-copy"], check=True, capture_output=True)
        assert contents(store) == whole
