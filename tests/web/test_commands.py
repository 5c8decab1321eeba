import pytest

from tests.support.processes import wait_until


def post(service, robot_id, body, **options):
    return service.post(f"/v1/robots/{robot_id}/commands", body, **options)


def test_a_replayed_key_gets_the_first_answer_even_from_a_stopped_robot(service, robot_id):
    key = {"Idempotency-Key": "tab 1: try é"}
    first = post(service, robot_id, {"action_sequence": [1], "queue": "replace"}, headers=key)
    service.post(f"/v1/robots/{robot_id}/stop")
    again = post(service, robot_id, {"action_sequence": [1], "queue": "replace"}, headers=key)
    assert (again.status_code, again.json()) == (202, first.json())
    assert len(service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]) == 1


def test_a_full_queue_refuses_but_replace_gets_in(service, robot_id):
    for _ in range(50):
        service.submit(robot_id, action_sequence=[1])
    full = post(service, robot_id, {"action_sequence": [1]})
    assert (full.status_code, full.json()["code"]) == (429, "queue_full")
    service.submit(robot_id, action_sequence=[1], queue="replace")
    assert service.get(f"/v1/robots/{robot_id}").json()["queued"] == 1


def test_history_is_paged_newest_first(service, robot_id):
    sent = [service.submit(robot_id, action_sequence=[1]) for _ in range(4)]
    path = f"/v1/robots/{robot_id}/commands"
    first = service.get(path, params={"limit": 2}).json()
    second = service.get(path, params={"limit": 2, "before": first["next"]}).json()
    assert [one["command_id"] for one in first["commands"] + second["commands"]] == sent[::-1]
    assert second["next"] is None


def test_cancel_ends_one_command_and_shows_in_its_timeline(service, robot_id):
    first, second = (service.submit(robot_id, action_sequence=[1]) for _ in range(2))
    reply = service.request("DELETE", f"/v1/robots/{robot_id}/commands/{first}")
    assert reply.json() == {"command_id": first, "state": "cancelled"}
    timeline = service.read(robot_id, first)["timeline"]
    assert [event["type"] for event in timeline] == ["queued", "cancelled"]
    assert service.get(f"/poll/{robot_id}").json()["command_id"] == second


def test_a_command_ends_though_nobody_polls_or_asks(service, robot_id):
    command_id = service.submit(robot_id, action_sequence=[1], ttl_seconds=0.1)
    expired = f'"event": "expired", "robot_id": "{robot_id}", "command_id": "{command_id}"'
    assert wait_until(lambda: expired in service.stderr)


def test_an_edited_plan_is_sent_exactly(service, robot_id):
    plan = service.post("/v1/plans", {"text": "Mia came home and thanked her aunt."}).json()
    plan["segments"] = [plan["segments"][0] | {"actions": [9, 10, 6]}]
    plan["action_sequence"] = [9, 10, 6, 0]
    service.submit(robot_id, plan=plan)
    assert service.get(f"/poll/{robot_id}").json()["action_sequence"] == [9, 10, 6, 0]


@pytest.mark.parametrize("asked", [{}, {"stage": None}, {"stage": 5}])
def test_a_request_cannot_loosen_a_robots_stage(service, robot_id, asked):
    service.configure(robot_id, stage=1)
    assert post(service, robot_id, {"action_sequence": [9, 9]} | asked).status_code == 422
    assert post(service, robot_id, {"action_sequence": [9]} | asked).status_code == 202


def test_a_story_keeps_to_the_robots_settings(service, robot_id):
    service.configure(robot_id, disabled_actions=[9, 1], max_seconds=20)
    text = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"
    command_id = service.submit(robot_id, text=text)
    plan = service.wait_for(robot_id, command_id, where=lambda found: found["complete"])["plan"]
    assert 0 < plan["seconds"] <= 20
    assert not {9, 1} & set(plan["action_sequence"])
    assert service.post("/v1/plans", {"text": text, "robot_id": robot_id}).json() == plan


def test_a_profile_other_than_the_robots_is_refused(service, robot_id):
    service.get(f"/poll/{robot_id}?v=2&agent=a&profile=bittle")
    reply = post(service, robot_id, {"text": "wave", "profile": "duos"})
    assert (reply.status_code, "bittle" in reply.json()["error"]) == (422, True)


def test_the_word_stop_cancels_without_latching(service, robot_id):
    waiting = service.submit(robot_id, action_sequence=[1])
    stop = service.read(robot_id, service.submit(robot_id, text="停下"))
    assert (stop["kind"], stop["state"]) == ("stop", "done")
    assert service.read(robot_id, waiting)["state"] == "cancelled"
    assert post(service, robot_id, {"text": "wave"}).status_code == 202


def test_a_stop_gets_through_whatever_profile_it_names(service, robot_id):
    service.get(f"/poll/{robot_id}?v=2&agent=a&profile=bittle")
    stop = service.submit(robot_id, text="stop digging", profile="duos")
    assert service.read(robot_id, stop)["kind"] == "stop"


def test_orders_that_open_with_a_stop_replace_the_queue(service, robot_id):
    dance = service.submit(robot_id, text="dance")
    wave = service.submit(robot_id, text="stop dancing and wave")
    assert [service.read(robot_id, one)["state"] for one in (dance, wave)] == [
        "cancelled",
        "queued",
    ]


def test_a_classic_robot_gets_a_finite_routine_unrolled_and_no_other(service, robot_id):
    early = service.submit(robot_id, text="every 3 seconds wave")
    service.submit(robot_id, text="repeat 2 times: wave, then squat")
    assert service.get(f"/poll/{robot_id}").json()["action_sequence"] == [1, 8, 1, 8, 0]
    assert service.read(robot_id, early)["state"] == "failed"
    late = post(service, robot_id, {"text": "every 3 seconds wave"}).json()
    ended = service.read(robot_id, early)
    said = {"error": ended["detail"], "message_code": ended["code"], "params": ended["params"]}
    assert late == {"code": "needs_agent", **said}


def test_a_routine_fails_on_an_agent_that_lacks_its_sensor(service, robot_id):
    service.configure(robot_id, profile="demo-board")
    command_id = service.submit(robot_id, text="读取电压，若大于1V，开灯")
    orders = service.get(f"/poll/{robot_id}?v=2&agent=a&skills=light&sensors=").json()
    assert orders["command"] is None
    assert "voltage" in service.read(robot_id, command_id)["detail"]


def test_a_previewed_stop_stops_when_it_is_sent_as_a_plan(service, robot_id):
    queued = service.submit(robot_id, text="wave")
    plan = service.post("/v1/plans", {"text": "快停下"}).json()
    service.submit(robot_id, plan=plan)
    assert service.read(robot_id, queued)["state"] == "cancelled"
