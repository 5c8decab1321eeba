"""The service on real Sentinel and Cluster processes, while primaries die and slots move."""

import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from services.delivery.keys import Keys
from services.model import SetupError
from services.runtime.checks import checks_for
from services.runtime.redis_probe import inspect_redis
from services.settings import Settings
from tests.support.processes import wait_until
from tests.support.redis_groups import RedisCluster, RedisSentinel, start_redis
from tests.support.service import RedisServer, Service, agent

KEYS = Keys("storymotion")
PASSWORD = "p@ss/w:rd"


def well(service):
    return wait_until(lambda: service.get("/health").ok, "the service to be well")


def answer(service, path):
    return wait_until(lambda: (reply := service.get(path)).status_code != 503 and [reply])[0]


def robots_beside(name, count):
    """Robots of the same shard, and so of the same primary."""
    names = (f"{name}-{number}" for number in range(10_000))
    return [one for one in names if KEYS.shard(one) == KEYS.shard(name)][:count]


def poll(service, robot, seen="0", wait=0):
    return service.get(f"/poll/{robot}", params={"v": 2, "agent": "a", "seen": seen, "wait": wait})


def subscribers(server, robot):
    sharded = server.send("CONFIG", "GET", "cluster-enabled")[1] == "yes" and (
        "redis_version:6" not in server.send("INFO", "server")
    )
    return server.send("PUBSUB", "SHARDNUMSUB" if sharded else "NUMSUB", KEYS.robot_channel(robot))[
        1
    ]


def held_poll_hears_a_stop(service, group, robot, meanwhile):
    seen = poll(service, robot).json()["version"]
    with ThreadPoolExecutor() as pool:
        held = pool.submit(poll, service, robot, seen, 30)
        wait_until(lambda: subscribers(group.primary_of(KEYS.shard(robot).slot), robot))
        meanwhile()
        assert service.post(f"/v1/robots/{robot}/stop").ok
        return held.result().json()["stopped"]


@pytest.fixture(scope="module", params=["sentinel", "cluster"])
def group(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with start_redis(request.param, folder, replicas=1, password=PASSWORD) as started:
        yield started


@pytest.fixture(scope="module")
def replicas(group, tmp_path_factory):
    """Two replicas of the service, which share no folder."""
    folder = tmp_path_factory.mktemp("services")
    with Service(folder / "near", group.url) as near, Service(folder / "far", group.url) as far:
        yield near, far


def test_lost_writes_repeat_no_step_and_lift_no_stop(group, replicas):
    near, far = replicas
    stopped, hushed, cancelled, acked, holding, waiting = names = robots_beside(uuid.uuid4().hex, 6)
    ids = {name: near.submit(name, action_sequence=[1]) for name in names}
    primary = group.primary_of(KEYS.shard(stopped).slot)
    group.cut_off_replicas(primary)
    stop_id = near.post(f"/v1/robots/{stopped}/stop").json()["stop_id"]
    near.submit(hushed, text="stop")
    assert near.request("DELETE", f"/v1/robots/{cancelled}/commands/{ids[cancelled]}").ok
    for name in (acked, holding):
        assert near.get(f"/poll/{name}").json()["command_id"] == ids[name]
    assert near.post(f"/ack/{acked}", {"command_id": ids[acked]}).ok
    lost = near.submit(waiting, action_sequence=[2])

    group.fail_over(primary)
    # Through the replica that saw none of it.
    given = {name: answer(far, f"/poll/{name}").json().get("command_id") for name in names}
    assert given == dict.fromkeys(names) | {waiting: ids[waiting]}
    assert far.get(f"/v1/robots/{waiting}/commands/{lost}").status_code == 404
    assert far.get(f"/v1/robots/{stopped}").json()["stop_id"] == stop_id
    assert far.post(f"/ack/{holding}", {"command_id": ids[holding]}).ok
    states = [far.read(name, ids[name])["state"] for name in names]
    assert states == ["cancelled"] * 3 + ["done", "done", "running"]
    group.rejoin(primary)


def test_an_agent_goes_on_after_a_failover_and_an_old_stop_stays_lifted(group, replicas, tmp_path):
    near, far = replicas
    robot = uuid.uuid4().hex
    assert well(near) and well(far)
    assert near.post(f"/v1/robots/{robot}/stop").ok
    assert far.post(f"/v1/robots/{robot}/resume").ok
    with agent(tmp_path, near.url, robot, "--speed", "40") as performer:
        command = far.submit(robot, action_sequence=[1] * 20)
        wait_until(lambda: " step=2 " in performer.stdout)
        group.await_replicas()
        dead = group.fail_over(group.primary_of(KEYS.shard(robot).slot))
        wait_until(lambda: " step=21 " in performer.stdout)
    assert performer.stdout.count(" step=") == 21
    assert command in performer.stdout
    assert well(near)
    assert held_poll_hears_a_stop(near, group, uuid.uuid4().hex, lambda: group.rejoin(dead))


def test_with_wait_replicas_no_write_counts_until_a_replica_has_it(group, tmp_path):
    robot = uuid.uuid4().hex
    with Service(tmp_path, f"{group.url}?wait_replicas=1") as service:
        assert well(service)
        service.submit(robot, action_sequence=[1])
        primary = group.primary_of(KEYS.shard(robot).slot)
        group.cut_off_replicas(primary)
        refused = service.post(f"/v1/robots/{robot}/commands", {"action_sequence": [1]})
        assert (refused.status_code, "wait_replicas" in refused.text) == (503, True)
        assert service.post(f"/v1/robots/{robot}/stop").json()["stop_pending"]
        group.mend(primary)
        assert well(service)
        assert service.get(f"/v1/robots/{robot}").json()["stopped"]


def test_a_wrong_password_is_named_and_never_shown(group):
    with pytest.raises(SetupError, match="password") as refused:
        inspect_redis(group.url.replace("p%40ss", "wrong"))
    assert "wrong" not in str(refused.value)


def test_a_primary_that_turns_replica_is_left_for_its_own_primary(tmp_path):
    with (
        RedisServer(tmp_path / "old") as old,
        RedisServer(tmp_path / "new") as new,
        Service(tmp_path / "web", old.url) as service,
        old.client() as was,
        new.client() as becomes,
    ):
        command = service.submit("r1", action_sequence=[1])
        for client in (was, becomes):
            client.config_set("repl-diskless-sync-delay", 0)
        becomes.replicaof("127.0.0.1", old.port)
        wait_until(lambda: becomes.info()["master_link_status"] == "up")
        was.replicaof("127.0.0.1", new.port)
        health = service.get("/health")
        assert (health.status_code, "read-only replica" in health.text) == (503, True)
        becomes.replicaof("NO", "ONE")
        assert well(service)
        assert service.get("/poll/r1").json()["command_id"] == command


def test_a_planned_switch_by_the_sentinels_is_followed(tmp_path):
    with (
        RedisSentinel(tmp_path / "redis") as group,
        Service(tmp_path / "web", group.url) as service,
    ):
        old, new = group.servers
        assert well(service)
        group.sentinels[0].send("SENTINEL", "FAILOVER", "robots")
        wait_until(lambda: new.role()["role"] == "master")
        service.post("/v1/robots/r1/stop")  # The old primary still takes it, and will drop it.
        wait_until(lambda: new.send("HGET", KEYS.of_robot("r1")[0], "stopped") == "1")
        for process in (old, *group.sentinels):
            process.kill()
        assert well(service)


@pytest.fixture(scope="module")
def on_cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    with RedisCluster(folder / "redis") as cluster, Service(folder / "web", cluster.url) as service:
        yield cluster, service


def test_a_held_poll_follows_its_slot(on_cluster):
    cluster, service = on_cluster
    robot = uuid.uuid4().hex

    def move():
        with cluster.moving(KEYS.shard(robot).slot):
            time.sleep(0.2)

    assert held_poll_hears_a_stop(service, cluster, robot, move)


def test_a_slot_that_is_stuck_holds_up_only_its_own_robots(on_cluster):
    cluster, service = on_cluster
    command = service.submit("stuck", action_sequence=[1])
    with cluster.moving(KEYS.shard("stuck").slot):
        assert "slot is being moved" in service.get("/poll/stuck").json()["error"]
        story = service.submit("free", text="A fox came. The hen hid.")
        service.wait_for("free", story, where=lambda found: found["complete"])
        assert service.get("/health").ok
    assert service.get("/poll/stuck").json()["command_id"] == command


def test_a_worker_hears_a_robot_only_while_it_has_a_watcher(on_cluster):
    cluster, service = on_cluster
    robot = uuid.uuid4().hex
    service.submit(robot, action_sequence=[1])
    assert not any(subscribers(server, robot) for server in cluster.servers)
    assert held_poll_hears_a_stop(service, cluster, robot, lambda: None)
    wait_until(lambda: not any(subscribers(server, robot) for server in cluster.servers))


@pytest.mark.parametrize(
    ("query", "words"), [("", "has no replica"), ("?wait_replicas=1", "every write is refused")]
)
def test_doctor_misses_the_replicas(on_cluster, query, words):
    checks = dict(checks_for(Settings(redis_url=on_cluster[0].url + query)))
    [fine, missed] = checks["redis"]()
    assert (fine[0], words in missed[1]) == ("ok", True)


def test_a_url_of_the_wrong_kind_gets_the_right_one(on_cluster):
    with pytest.raises(SetupError, match=r"redis\+cluster://"):
        inspect_redis(on_cluster[0].servers[0].url)


@pytest.mark.parametrize(
    ("kind", "options"), [("sentinel", {"sentinel_password": "an+other"}), ("cluster", {})]
)
def test_tls_with_passwords(tmp_path, kind, options):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=t"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    with (
        start_redis(kind, tmp_path / "redis", password=PASSWORD, tls=tmp_path, **options) as group,
        Service(tmp_path / "web", group.url) as service,
    ):
        assert group.url.startswith(f"rediss+{kind}://")
        assert inspect_redis(group.url)["role"] == "master"
        assert held_poll_hears_a_stop(service, group, "r1", lambda: None)
