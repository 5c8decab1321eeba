"""The real service, while its Redis is emptied, its clock jumps and its profiles are edited."""

import re
from pathlib import Path

import pytest

from tests.robot_agent.stage import started
from tests.support.processes import wait_until
from tests.support.service import RedisServer, Service, agent

WAVE, DANCE = 1, 6
FAKETIME = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
PROFILE = """format_version = 1
name = "pet"
actions = [
  {{ id = 0, name = "stand", name_zh = "站立", class = "rest", seconds = 0.0 }},
  {{ id = 1, name = "wave", name_zh = "挥手", class = "interaction", seconds = 1.0, send = "{}" }},
]
"""


def test_workers_agree_on_the_key_after_redis_is_emptied(tmp_path):
    def statuses(web, key):
        return {web.get("/v1/robots", headers={"X-API-Key": key}).status_code for _ in range(6)}

    def keys_shown(*replicas):
        return [key for web in replicas for key in re.findall(r"API key: (\S+)", web.stderr)]

    with RedisServer(tmp_path / "redis") as redis, redis.client() as client:
        first, late = (
            Service(tmp_path / name, redis.url, ENABLE_API_KEY_AUTH="true", WEB_CONCURRENCY=2)
            for name in ("first", "late")
        )
        with first:
            wait_until(lambda: keys_shown(first))
            client.flushall()
            with late:
                for web in (first, late):
                    assert statuses(web, "") == statuses(web, "sm_wrong") == {401}

                def agreed():
                    answers = [
                        statuses(first, key) | statuses(late, key)
                        for key in keys_shown(first, late)
                    ]
                    return answers.count({200}) == 1 and {200, 401} not in answers

                wait_until(agreed, "all workers to take one key")


@pytest.mark.skipif(not FAKETIME, reason="needs libfaketime")
def test_a_robot_goes_on_and_history_stays_when_the_clock_jumps_a_year(tmp_path):
    offset = tmp_path / "offset"
    offset.write_text("-400d")
    redis = RedisServer(tmp_path / "redis")
    redis.env = {
        # With libc before it, jemalloc does not start, which would deadlock with libfaketime.
        "LD_PRELOAD": f"{FAKETIME} libc.so.6",
        "FAKETIME_TIMESTAMP_FILE": str(offset),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    with (
        redis,
        Service(tmp_path / "web", redis.url) as web,
        Service(tmp_path / "replica", redis.url) as replica,
        agent(tmp_path / "robot", replica.url, "r1") as robot,
    ):
        old = web.wait_for("r1", web.submit("r1", action_sequence=[0]), "done")
        running = web.submit("r1", action_sequence=[DANCE] * 5)
        waiting = web.submit("r1", action_sequence=[0])
        wait_until(lambda: (running, 1) in started(robot))
        (tmp_path / "new").write_text("+0")
        (tmp_path / "new").replace(offset)
        wait_until(lambda: "clock jumped forward" in web.stderr)
        # Only a sweep ends this one, so its log line shows that one has run since.
        web.submit("absent", action_sequence=[WAVE], ttl_seconds=2)
        wait_until(lambda: '"expired", "robot_id": "absent"' in web.stderr + replica.stderr)
        assert web.read("r1", running)["state"] == "running"
        assert web.read("r1", old["command_id"]) == old
        web.request("DELETE", f"/v1/robots/r1/commands/{running}")
        web.wait_for("r1", waiting, "done")


def test_a_command_queued_before_its_profile_was_edited_fails_with_the_reason(
    start_service, tmp_path
):
    profile = tmp_path / "profiles" / "pet.toml"
    profile.parent.mkdir()
    profile.write_text(PROFILE.format("OLD"), "utf-8")
    web = start_service(PROFILES_DIR=profile.parent)
    stale = web.submit("r1", action_sequence=[WAVE], profile="pet")
    other = web.submit("r2", action_sequence=[WAVE])
    web.kill()
    profile.write_text(PROFILE.format("NEW"), "utf-8")
    web.start()
    web.submit("r1", action_sequence=[WAVE], profile="pet")
    assert web.get("/poll/r1?v=2&agent=a").json()["command"]["steps"][0]["send"] == "NEW"
    assert "pet was edited" in web.wait_for("r1", stale, "failed")["detail"]
    assert web.get("/poll/r2").json()["command_id"] == other
