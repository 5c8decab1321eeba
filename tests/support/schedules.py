"""Schedules on a real service. Tests move their stored times instead of waiting for them."""

from contextlib import closing, contextmanager

from services.delivery.policy import Policy
from services.delivery.schedules import Schedules
from services.delivery.store import Store
from tests.support.processes import wait_until


@contextmanager
def stored_schedules(redis_url, prefix):
    with closing(Store(redis_url, Policy(namespace=prefix))) as store:
        yield Schedules(store)


def make_due(schedules, schedule_id, seconds_ago=0):
    """Returns the time that it is now for."""
    due = schedules.now() - seconds_ago * 1000
    schedules.change(schedule_id, lambda one: one.model_copy(update={"due": due}))
    return due


def add(service, robot_id, text=None, **fields):
    reply = service.post("/v1/schedules", {"robot_id": robot_id, "text": text, **fields})
    assert reply.status_code == 201, reply.text
    return reply.json()["schedule_id"]


def read(service, schedule_id):
    return service.get(f"/v1/schedules/{schedule_id}").json()


def outcome(service, schedule_id):
    return wait_until(lambda: read(service, schedule_id)["last"], "the schedule's outcome")


def come_online(service, robot_id):
    assert service.get(f"/poll/{robot_id}?v=2&agent=a").ok


def commands(service, robot_id):
    return service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
