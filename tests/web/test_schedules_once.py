"""Each time fires once, whatever happens to the service."""

from contextlib import ExitStack, closing

import pytest

from services.delivery import backups
from services.delivery.policy import Policy
from services.delivery.store import Store
from services.usecases.restore import restore
from tests.support.redis_groups import RedisCluster
from tests.support.schedules import (
    add,
    come_online,
    commands,
    make_due,
    outcome,
    read,
    stored_schedules,
)
from tests.support.service import Service


@pytest.mark.parametrize("kind", ["single", "cluster"])
def test_replicas_fire_each_once(kind, redis_server, tmp_path, robot_id):
    with ExitStack() as stack:
        redis = redis_server if kind == "single" else stack.enter_context(RedisCluster(tmp_path))
        web, other = (
            stack.enter_context(Service(tmp_path / name, redis.url, REDIS_PREFIX=robot_id))
            for name in "ab"
        )
        stored = stack.enter_context(stored_schedules(redis.url, robot_id))
        ids = [add(web, robot_id, f"in 1 hour wave {n} times") for n in range(2, 14)]
        come_online(web, robot_id)
        for one in ids:
            make_due(stored, one)
        sent = [outcome(other, one)["command_id"] for one in ids]
        assert sorted(sent) == sorted(one["command_id"] for one in commands(web, robot_id))


def test_a_worker_that_dies_while_firing_is_taken_over(start_service, redis_server, robot_id):
    web = start_service(REDIS_PREFIX=robot_id)
    early, late, missed = (
        add(web, robot_id, f"in 1 hour {what}") for what in ("wave", "dance", "squat")
    )
    with stored_schedules(redis_server.url, robot_id) as stored:
        # What two workers leave behind: one died before it queued its command, and one after.
        long_ago = stored.now() - 600_000
        once = {"Idempotency-Key": f"{late} {long_ago}"}
        path = f"/v1/robots/{robot_id}/commands"
        queued = web.post(path, {"text": "dance"}, headers=once).json()["command_id"]
        come_online(web, robot_id)
        web.kill()
        stored.change(late, lambda one: one.model_copy(update={"due": long_ago}))
        make_due(stored, early)
        assert len(stored.claim(10).schedules) == 2
        assert stored.claim(10).schedules == []
        make_due(stored, missed, 600)
        web.start()
    assert outcome(web, late)["command_id"] == queued
    assert outcome(web, early)["result"] == "sent"
    assert outcome(web, missed)["result"] == "missed"
    assert sorted(one["title"] for one in commands(web, robot_id)) == ["dance", "wave"]


def test_a_restore_pauses_them(start_service, redis_server, robot_id):
    web = start_service(REDIS_PREFIX=robot_id)
    schedule_id = add(web, robot_id, "every day at nine wave")
    with closing(Store(redis_server.url, Policy(namespace=robot_id))) as store:
        backup = backups.take_backup(store)
        web.request("DELETE", f"/v1/schedules/{schedule_id}")
        restore(store, redis_server.url, backup)
    held = read(web, schedule_id)
    assert (held["state"], held["restored"], held["next_at"]) == ("paused", True, None)
    resumed = web.post(f"/v1/schedules/{schedule_id}/resume").json()
    assert (resumed["state"], resumed["restored"]) == ("active", False)
