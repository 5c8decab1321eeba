import re
from datetime import datetime, timedelta

import pytest

STORY = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"
NO_ACTION = {"status": "no_action", "message": "No pending actions"}


def test_a_story_goes_from_emotion_through_poll_to_ack(service, robot_id):
    reply = service.post("/emotion", {"content": STORY, "client_id": robot_id, "session_id": 7})
    sent = reply.json()
    assert set(sent) == {"status", "emotion", "action_sequence", "command_id", "client_id"}
    assert (sent["status"], sent["client_id"]) == ("success", robot_id)
    assert sent["action_sequence"] == [9, 3, 9, 1, 0]
    assert re.fullmatch("cmd_[0-9a-f]{16}", sent["command_id"])
    assert (reply.headers["X-Provider"], reply.headers["X-Degraded"]) == ("mock", "false")

    polled = service.get(f"/poll/{robot_id}").json()
    assert datetime.fromisoformat(polled.pop("created_at")).utcoffset() == timedelta(0)
    same = {name: sent[name] for name in ("command_id", "action_sequence", "emotion")}
    assert polled == same | {"status": "pending"}
    assert service.get(f"/poll/{robot_id}").json() == NO_ACTION

    for _ in range(2):
        ack = service.post(f"/ack/{robot_id}", {"command_id": sent["command_id"], "result": 1})
        assert ack.json() == {"status": "success"}
    assert service.read(robot_id, sent["command_id"])["state"] == "done"


@pytest.mark.parametrize("content", ["", " \r\n"])
def test_empty_content_gives_rest_and_calm_to_the_default_robot(service, content):
    sent = service.post("/emotion", {"content": content}).json()
    assert (sent["action_sequence"], sent["emotion"]) == ([0], "calm")
    assert sent["client_id"] == "milk_duos_001"
    assert service.get("/poll/milk_duos_001").json()["action_sequence"] == [0]


def test_action_appends_and_emotion_replaces(service, robot_id):
    first = service.post(f"/action/{robot_id}", {"action_sequence": [1, "3"], "emotion": "joy"})
    assert set(first.json()) == {"status", "command_id"}
    second = service.post(f"/action/{robot_id}", {"action_sequence": [2, 0]}).json()["command_id"]
    polled = service.get(f"/poll/{robot_id}?t=123&wait=x").json()
    assert (polled["action_sequence"], polled["emotion"]) == ([1, 3, 0], "joy")
    story = service.post("/emotion", {"content": STORY, "client_id": robot_id}).json()
    assert service.read(robot_id, second)["state"] == "cancelled"
    assert service.get(f"/poll/{robot_id}").json()["command_id"] == story["command_id"]


def test_an_unknown_action_is_refused_with_a_profile_that_has_it(service, robot_id):
    reply = service.post(f"/action/{robot_id}", {"action_sequence": [1, 13]})
    assert (reply.status_code, reply.json()["code"]) == (422, "unknown_action")
    assert "duos-15" in reply.json()["error"]
    assert service.get(f"/poll/{robot_id}").json() == NO_ACTION


def test_an_ack_for_another_robots_command_is_not_found(service, robot_id):
    command_id = service.submit(robot_id, action_sequence=[1])
    service.get(f"/poll/{robot_id}")
    assert service.post("/ack/another", {"command_id": command_id}).json() == {
        "status": "not_found"
    }
    assert service.read(robot_id, command_id)["state"] == "running"


def test_a_head_request_takes_no_command(service, robot_id):
    command_id = service.submit(robot_id, action_sequence=[1])
    assert service.request("HEAD", f"/poll/{robot_id}").status_code == 405
    assert service.read(robot_id, command_id)["state"] == "queued"


def test_redeliver_repeats_a_command_until_its_ack(service, robot_id):
    service.configure(robot_id, redeliver=True)
    command_id = service.submit(robot_id, action_sequence=[1])
    assert [service.get(f"/poll/{robot_id}").json()["command_id"] for _ in "12"] == [command_id] * 2
    service.post(f"/ack/{robot_id}", {"command_id": command_id})
    assert service.get(f"/poll/{robot_id}").json() == NO_ACTION


def test_health_and_cleanup_have_their_keys(service):
    health, cleanup = service.get("/health").json(), service.get("/cleanup").json()
    assert (set(health), health["status"]) == ({"status", "timestamp", "service"}, "ok")
    assert (set(cleanup), cleanup["status"]) == ({"status", "message", "cleanup_policy"}, "success")
    assert set(cleanup["cleanup_policy"]) == {"interval_hours", "max_age_hours"}


def test_emotion_takes_an_endless_routine_only_for_a_known_agent(service, robot_id):
    routine = {"content": "每隔5秒挥手", "client_id": robot_id}
    assert service.post("/emotion", routine).json()["code"] == "needs_agent"
    service.get(f"/poll/{robot_id}?v=2&agent=a")
    assert service.post("/emotion", routine).ok


def test_a_question_for_a_classic_robot_is_acted_and_not_refused(service, robot_id):
    service.configure(robot_id, profile="demo-board")
    asked = service.post("/emotion", {"content": "What is the temperature?", "client_id": robot_id})
    assert (asked.status_code, asked.json()["action_sequence"][-1]) == (200, 0)
    ordered = service.post("/emotion", {"content": "read the temperature", "client_id": robot_id})
    assert ordered.json()["code"] == "needs_agent"
