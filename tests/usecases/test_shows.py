"""Whole shows with real robots of every kind, and with workers that die."""

import json
import re
import sys
import time
from contextlib import ExitStack

import pytest

from services.delivery.content import content_of
from services.delivery.policy import Policy
from services.delivery.show_records import ShowMember
from services.delivery.shows import Shows, new_show_id
from services.delivery.store import Store
from services.model.show import ShowPlan
from services.profiles import load_catalog
from services.usecases.hold_old_work import hold_old_work
from tests.release.saved import released_agent
from tests.support.processes import Process, wait_until
from tests.support.redis_groups import RedisCluster
from tests.support.service import Service, agent
from tests.support.troupe import (
    FABLE,
    Puppet,
    await_end,
    await_online,
    events,
    new_id,
    start_show,
)

FAST = ("--speed", "100")


def performed(robot):
    return [int(action) for action in re.findall(r"action=(\d+)", robot.stdout)]


@pytest.fixture(params=["single", "cluster"])
def any_service(request, tmp_path):
    if request.param == "single":
        yield request.getfixturevalue("service")
        return
    with RedisCluster(tmp_path / "redis") as redis, Service(tmp_path / "web", redis.url) as web:
        yield web


def test_todays_agent_the_released_one_and_classic_firmware_play_together(any_service, tmp_path):
    web, cast = any_service, {name: new_id(name) for name in ("Mia", "Tom", "Ann")}
    firmware = [sys.executable, "-m", "benchmarks.faults.classic_firmware", web.url, cast["Ann"]]
    robots = [
        agent(tmp_path / "mia", web.url, cast["Mia"], *FAST),
        released_agent(tmp_path / "tom", web.url, cast["Tom"], *FAST),
        Process(firmware, tmp_path / "ann"),
    ]
    with ExitStack() as stack:
        for robot in robots:
            stack.enter_context(robot)
        await_online(web, *cast.values())

        show = await_end(web, start_show(web, cast, FABLE + " Ann bowed. Mia bowed. Ann waved."))

    assert [one["state"] for one in (show, *show["members"])] == ["done"] * 4
    parts = [part["plan"]["action_sequence"] for part in show["plan"]["parts"]]
    assert [performed(robot) for robot in robots] == parts
    assert min(map(len, parts)) >= 3


def test_each_line_is_said_once_by_its_robot_or_else_left_to_followers(service, tmp_path):
    mia, tom = new_id("mia"), new_id("tom")
    speaking = agent(tmp_path / "mia", service.url, mia, *FAST, "--player", "true")
    text = "Mia: Hello. (waves)\nTom: Hi. (bows)\nMia: Bye."
    with speaking, agent(tmp_path / "tom", service.url, tom, *FAST) as silent:
        await_online(service, mia, tom)
        show_id = start_show(service, {"Mia": mia, "Tom": tom}, text, narrate=True)
        heard = list(events(service.get(f"/v1/shows/{show_id}/events", stream=True)))

    assert heard[-1][1]["state"] == "done"
    assert re.findall("text=(.*)", speaking.stdout) == ["Hello.", "Bye."]
    assert "text=" not in silent.stdout
    cues = [data["index"] for name, data in heard if name == "cue"]
    assert cues == list(range(cues[0], heard[-1][1]["progress"]["steps"]))


def test_a_robot_without_actions_is_a_member_only_if_it_speaks(start_service, tmp_path):
    skill = '[[skills]]\nname = "blink"\nname_zh = "闪烁"\nsend = "BLINK"'
    (tmp_path / "lamp.toml").write_text(f'format_version = 1\nname = "lamp"\n{skill}', "utf-8")
    service = start_service(PROFILES_DIR=tmp_path)
    mia, mute, tom = new_id("mia"), Puppet(service, "mute").id, new_id("tom")
    for lamp in (mute, tom):
        service.configure(lamp, profile="lamp")
    text = "Mia: Hello. (waves)\nTom: Hi. (bows)"
    speaking = agent(tmp_path / "tom", service.url, tom, *FAST, "--player", "true")
    with speaking, agent(tmp_path / "mia", service.url, mia, *FAST):
        await_online(service, mia, tom)
        for lamp, narrate in ((mute, True), (tom, False)):
            body = {"text": text, "cast": {"Mia": mia, "Tom": lamp}, "narrate": narrate}
            reply = service.post("/v1/shows", body)
            assert reply.status_code == 422
            assert f"{lamp} cannot play Tom" in reply.text

        show_id = start_show(service, {"Mia": mia, "Tom": tom}, text, narrate=True)
        assert await_end(service, show_id)["state"] == "done"
    assert re.findall("text=(.*)", speaking.stdout) == ["Hi."]


def test_another_worker_goes_on_where_a_dead_one_was(start_service):
    first, second = start_service(), start_service()
    mia, tom = Puppet(second, "mia"), Puppet(second, "tom")
    show_id = start_show(first, {"Mia": mia.id, "Tom": tom.id})
    tom.poll()
    mia.ack(mia.await_steps(1), step=1)
    held = tom.await_steps(1)

    first.kill()
    tom.ack(held, step=1)

    for robot in (mia, tom):
        command = robot.await_steps(2)
        assert len(command["steps"]) == 2
        robot.ack(command, step=2)
    for robot in (mia, tom):
        robot.ack(robot.await_steps(3), step=3)
    assert await_end(second, show_id)["state"] == "done"


@pytest.mark.parametrize("unlisted", [False, True])
def test_a_stop_ends_the_show_although_its_leader_is_dead(start_service, redis_server, unlisted):
    first, second = start_service(), start_service()
    mia, tom = Puppet(second, "mia"), Puppet(second, "tom")
    show_id = start_show(first, {"Mia": mia.id, "Tom": tom.id})
    tom.poll()
    mia.await_steps(1)

    first.kill()
    if unlisted:  # as after a failover
        Shows(Store(redis_server.url, Policy(namespace=second.env["REDIS_PREFIX"]))).retire(show_id)
    second.post(f"/v1/robots/{tom.id}/stop")

    assert await_end(second, show_id)["ended_by"] == tom.id
    assert mia.poll() is None


def test_an_outage_is_no_robots_fault(start_service, redis_server):
    first = start_service()
    mia, tom, ann, bob = (Puppet(first, name) for name in ("mia", "tom", "ann", "bob"))
    shows = [start_show(first, {"Mia": a.id, "Tom": b.id}) for a, b in ((mia, tom), (ann, bob))]
    tom.poll()
    mia.await_steps(1)

    first.kill()
    with redis_server.client() as redis:  # as if 45 s had passed
        for key in redis.keys(f"*{first.env['REDIS_PREFIX']}*commands:*"):
            for field, stored in redis.hgetall(key).items():
                if ":" not in str(field):
                    command = json.loads(stored)
                    past = {k: v - 45_000 for k, v in command.items() if k.endswith("_at") and v}
                    redis.hset(key, field, json.dumps(command | past))
    second = start_service()

    ends = [await_end(second, one) for one in shows]
    assert [(one["state"], one["ended_by"], one["code"]) for one in ends] == [
        ("unconfirmed", None, "ends.outage"),
        ("expired", None, "ends.outage"),
    ]


def test_a_restore_ends_a_running_show(start_service, redis_server):
    service = start_service()
    mia, tom = Puppet(service, "mia"), Puppet(service, "tom")
    show_id = start_show(service, {"Mia": mia.id, "Tom": tom.id})

    hold_old_work(Store(redis_server.url, Policy(namespace=service.env["REDIS_PREFIX"])))

    show = await_end(service, show_id)
    assert (show["state"], show["ended_by"]) == ("cancelled", None)
    assert "restored" in show["detail"]


def test_robots_are_let_go_when_redis_loses_their_show(service, redis_server):
    mia, tom = Puppet(service, "mia"), Puppet(service, "tom")
    show_id = start_show(service, {"Mia": mia.id, "Tom": tom.id})
    tom.poll()
    command_id = mia.await_steps(1)["command_id"]

    with redis_server.client() as redis:
        redis.delete(*redis.keys(f"*{show_id}*"))

    assert "lost its show" in service.wait_for(mia.id, command_id, "cancelled")["detail"]


def test_a_request_whose_worker_died_among_the_robots_can_be_sent_again(service, redis_server):
    mia, tom, key = Puppet(service, "mia"), Puppet(service, "tom"), new_id("key")
    body = {"text": FABLE, "cast": {"Mia": mia.id, "Tom": tom.id}}
    plan = ShowPlan(**service.post("/v1/show-plans", body).json())
    shows, show_id = Shows(Store(redis_server.url, Policy())), new_show_id(key)
    member = ShowMember(robot_id=mia.id, roles=["Mia"], command_id="cmd_0", steps=3)
    shows.create(show_id, "dead", "", plan, [], [member])
    shows.enlist(show_id)
    content = content_of(plan.parts[0].plan, load_catalog().get("duos"))
    assert shows.members.take(show_id, member, content, "", time.monotonic())

    wait_until(lambda: service.post("/v1/shows", body, headers={"Idempotency-Key": key}).ok)

    assert service.read(mia.id, "cmd_0")["state"] == "cancelled"
    tom.poll()
    assert mia.await_steps(1)["command_id"] != "cmd_0"
    service.request("DELETE", f"/v1/shows/{show_id}")
