"""Replicas, outages, metrics and logs, with every part a process of its own."""

import json
import re
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.model_standin import API_KEY, ModelStandin
from tests.support.processes import wait_until
from tests.support.service import RedisServer, Service, agent

STORY = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"


def test_a_robot_polls_one_replica_while_stories_go_to_another(start_service, tmp_path):
    sender, polled = start_service(), start_service(PLANNER_SLOTS=0)
    with agent(tmp_path / "robot", polled.url, "r1", "--speed", "200") as robot:
        for command_id in [sender.submit("r1", text=STORY) for _ in range(2)]:
            sender.wait_for("r1", command_id, "done")
        assert re.findall(r"action=(\d+)", robot.stdout) == list("93910") * 2


def test_without_redis_requests_get_503_and_the_service_recovers(tmp_path):
    with RedisServer(tmp_path / "redis") as redis, Service(tmp_path / "web", redis.url) as service:
        accepted = service.submit("r1", action_sequence=[1])
        redis.kill()
        for reply in (
            service.get("/health"),
            service.get("/poll/r1"),
            service.get("/poll/r1?v=2&agent=a&wait=30"),
            service.get("/v1/robots/r1/events"),
            service.post("/emotion", {"content": STORY}),
            service.post("/v1/robots/r1/stop"),
        ):
            assert (reply.status_code, reply.json()["code"]) == (503, "store_unavailable")
        service.kill()
        assert service.start().get("/health").status_code == 503
        redis.start()
        assert service.get("/poll/r1").json()["command_id"] == accepted

        idle = service.get("/poll/r2?v=2&agent=a").json()["version"]
        with ThreadPoolExecutor() as pool:
            held = pool.submit(service.get, f"/poll/r3?v=2&agent=a&wait=30&seen={idle}")
            wait_until(lambda: service.get("/v1/robots/r3").json()["online"])
            with redis.client() as client:
                wait_until(lambda: client.client_kill_filter(_type="pubsub"))
            story = service.submit("r3", text=STORY)
            assert held.result().json()["command"]["command_id"] == story

        redis.signal(signal.SIGSTOP)
        assert service.get("/health").status_code == 503
        redis.signal(signal.SIGCONT)
        assert service.get("/health").ok


def test_metrics_add_up_over_workers(start_service):
    service = start_service(WEB_CONCURRENCY=2)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: service.submit(f"r{n}", action_sequence=[1]), range(40)))
    service.post("/v1/robots/r0/stop")
    for _ in range(5):
        lines = service.get("/metrics").text.splitlines()
        assert 'storymotion_http_requests_total{route="submit_command",status="202"} 40.0' in lines
        assert 'storymotion_commands_ended_total{state="cancelled"} 1.0' in lines
        assert "storymotion_robots_busy 39.0" in lines


def test_logs_are_json_with_the_commands_id_and_no_key_or_story(start_service):
    with ModelStandin() as model:
        service = start_service(LOG_LEVEL="DEBUG", API_AUTH_KEY="sesame", **model.env("dashscope"))
        model.script("Zanzibar is no JSON", "Zanzibar", "Zanzibar")
        sent = service.post("/emotion", {"content": "Zanzibar the cat came.", "client_id": "r1"})
    command_id = sent.json()["command_id"]
    service.get("/poll/r1?v=2&agent=a")
    report = {"agent": "a", "step": 1, "result": "failed", "detail": "Zanzibar\nfell"}
    service.post("/ack/r1", {"command_id": command_id} | report)
    entries = [json.loads(line) for line in service.stderr.splitlines()]
    events = {entry["event"] for entry in entries if entry.get("command_id") == command_id}
    assert events >= {"queued", "story planned", "running", "failed"}
    assert not re.search(f"Zanzibar|sesame|{API_KEY}", service.stderr)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"EMOTION_PROVIDER": "dashscope"}, "DASHSCOPE_API_KEY"),
        ({"EMOTION_PROVIDER": "qwen"}, "EMOTION_PROVIDER"),
        ({"REDIS_URL": ""}, "REDIS_URL"),
    ],
)
def test_a_wrong_setting_stops_the_start(start_service, settings, named):
    with pytest.raises(AssertionError, match=f"(?s)ended:.*{named}"):
        start_service(**settings)
