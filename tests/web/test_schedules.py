from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from services.model.schedules import MAX_ENDED_SCHEDULES, MAX_SCHEDULES
from tests.support.processes import wait_until
from tests.support.schedules import (
    add,
    come_online,
    commands,
    make_due,
    outcome,
    read,
    stored_schedules,
)
from tests.support.school import TEACHERS_KEY, Pupil, path_of, refusal, save
from tests.support.service import Service, agent

PREFIX = "schedules"


@pytest.fixture(scope="module")
def web(tmp_path_factory, redis_server):
    settings = {"REDIS_PREFIX": PREFIX, "TIME_ZONE": "Asia/Shanghai", "API_AUTH_KEY": TEACHERS_KEY}
    with Service(tmp_path_factory.mktemp("web"), redis_server.url, **settings) as running:
        yield running


@pytest.fixture
def stored(redis_server):
    with stored_schedules(redis_server.url, PREFIX) as schedules:
        yield schedules


def send(web, robot_id, text, **fields):
    return web.post(f"/v1/robots/{robot_id}/commands", {"text": text, **fields})


def listed(web, robot_id):
    return web.get(f"/v1/schedules?robot_id={robot_id}").json()["schedules"]


def test_a_timer_sent_as_an_order_is_performed_once_at_its_time(web, stored, robot_id, tmp_path):
    with agent(tmp_path / "robot", web.url, robot_id, "--speed", "100"):
        wait_until(lambda: web.get(f"/v1/robots/{robot_id}").json()["online"])
        receipt = send(web, robot_id, "in ten minutes wave twice").json()
        assert (receipt["state"], receipt["robot_ready"]) == ("scheduled", True)
        assert receipt["reply"].startswith('Scheduled "wave twice" for to')
        ahead = datetime.fromisoformat(receipt["next_at"]) - datetime.now(timezone.utc)
        assert timedelta(minutes=8) < ahead <= timedelta(minutes=10)
        assert commands(web, robot_id) == []
        make_due(stored, receipt["schedule_id"])
        command_id = outcome(web, receipt["schedule_id"])["command_id"]
        assert web.wait_for(robot_id, command_id, "done")["action_sequence"] == [1, 1, 0]
    [ended] = listed(web, robot_id)
    assert (ended["state"], ended["next_at"], ended["last"]["state"]) == ("ended", None, "done")


def test_a_daily_time_is_in_the_zone_given_or_else_the_services(web, robot_id):
    web.configure(robot_id, profile="demo-board")
    reply = send(web, robot_id, "每天早上七点开灯").json()["reply"]
    assert reply.startswith("已安排“开灯”：每天 07:00（Asia/Shanghai）。下一次是")
    add(web, robot_id, "light on", at="07:00", days=["fri", "mon"], timezone="Europe/London")
    found = {one["timezone"]: one for one in listed(web, robot_id)}
    assert found["Europe/London"]["when"] == "every Monday and Friday at 07:00"
    assert found.keys() == {"Asia/Shanghai", "Europe/London"}
    for zone, one in found.items():
        assert datetime.fromisoformat(one["next_at"]).astimezone(ZoneInfo(zone)).hour == 7


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("At seven o'clock the old badger woke up and waved to the sun.", "story"),
        ("Every morning at six, Mia walked to the well.", "story"),
        ("Ten minutes later, the kettle sang.", "story"),
        ("The mill wheels all stop at midnight.", "story"),
        ("The owl came home at midnight.", "story"),
        ("每天早上七点，小獾都去河边洗脸。", "story"),
        ("半小时后，雨停了。", "story"),
        ("The Narrow Bridge", "story"),
        ("wait two minutes, then wave", "routine"),
        ("in 5 seconds wave", "routine"),
        ("in two minutes wave", "routine"),
        ("五分钟后挥手", "routine"),
        ("at nine, stop", "stop"),
        ("Stop! In ten minutes wave", "stop"),
    ],
)
def test_what_is_not_for_later_is_done_now(web, robot_id, text, kind):
    assert web.read(robot_id, web.submit(robot_id, text=text))["kind"] == kind
    assert listed(web, robot_id) == []


def test_a_timed_stop_stops_at_its_time_even_a_robot_that_is_away(web, stored, robot_id):
    queued = web.submit(robot_id, text="wave")
    schedule_id = send(web, robot_id, "stop in ten minutes").json()["schedule_id"]
    assert web.read(robot_id, queued)["state"] == "queued"
    make_due(stored, schedule_id)
    web.wait_for(robot_id, queued, "cancelled")
    assert outcome(web, schedule_id)["result"] == "sent"


@pytest.mark.parametrize(
    "text", ["in ten minutes stop the light", "stop the light in ten minutes", "十分钟后停止灯"]
)
def test_a_timed_stop_of_a_device_is_refused_since_it_would_stay_on(web, robot_id, text):
    web.configure(robot_id, profile="demo-board")
    for reply in (
        send(web, robot_id, text),
        web.post("/v1/schedules", {"robot_id": robot_id, "text": text}),
    ):
        assert refusal(reply) == (400, "invalid_request")
        assert "turn off" in reply.json()["error"]
    assert listed(web, robot_id) == commands(web, robot_id) == []
    assert send(web, robot_id, "stop in ten minutes").json()["state"] == "scheduled"


def test_a_story_with_a_cast_is_not_scheduled_on_the_default_robot_unasked(web, robot_id):
    story_id = save(web, cast={"Mia": "another"})["story_id"]
    reply = web.post("/v1/schedules", {"story": story_id, "in_seconds": 600})
    assert refusal(reply) == (400, "invalid_request")
    assert "cast" in reply.json()["error"]
    assert read(web, add(web, robot_id, story=story_id, in_seconds=600))["robot_id"] == robot_id


def test_a_preview_does_not_act_an_order_for_later_as_a_story(web):
    reply = web.post("/v1/plans", {"text": "at 7:30 pm wave"})
    assert (reply.status_code, reply.json()["for_later"]) == (422, True)
    assert web.post("/v1/plans", {"text": "at 7:30 pm wave", "mode": "story"}).ok


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"text": "wave"}, "invalid_request"),
        ({"text": "at nine"}, "invalid_request"),
        ({"text": " ", "in_seconds": 60}, "invalid_request"),
        ({"text": "at nine wave", "in_seconds": 60}, "invalid_request"),
        ({"text": "wave", "at": "2001-01-01T07:00"}, "invalid_request"),
        ({"text": "wave", "at": "24:30"}, "invalid_request"),
        ({"text": "wave", "at": "07:00", "timezone": "Shanghai"}, "invalid_request"),
        ({"text": "wave", "at": "07:00", "cron": "0 7 * * *"}, "invalid_request"),
        ({"text": "wave", "at": "9999-12-31T23:00"}, "limit_exceeded"),
        ({"text": "at nine wave 30 times", "max_seconds": 10}, "limit_exceeded"),
        ({"text": "at nine turn on the light"}, "unsupported_command"),
        ({"text": "at nine tell The Unwritten Tale"}, "not_found"),
        ({"story": "The Unwritten Tale", "at": "09:00"}, "not_found"),
        ({"text": "Mia ran. " * 300, "at": "09:00"}, "text_too_long"),
    ],
)
def test_what_could_not_be_done_is_refused_when_it_is_made(web, robot_id, body, code):
    assert refusal(web.post("/v1/schedules", body | {"robot_id": robot_id}))[1] == code
    assert listed(web, robot_id) == []


def test_days_without_an_hour_are_refused_for_that(web, robot_id):
    web.configure(robot_id, profile="demo-board")
    assert "at what time" in send(web, robot_id, "每天早上开灯").json()["error"]


def test_sent_again_with_its_key_it_is_made_once(web, robot_id):
    path, once = f"/v1/robots/{robot_id}/commands", {"Idempotency-Key": "k"}
    first, again = (web.post(path, {"text": "in 2 hours wave"}, headers=once) for _ in range(2))
    assert first.json() == again.json()
    assert len(listed(web, robot_id)) == 1


@pytest.mark.parametrize("result", ["missed", "robot_stopped", "robot_away", "refused"])
def test_one_that_cannot_run_is_reported_and_not_run_late(web, stored, robot_id, result):
    schedule_id = add(web, robot_id, "wave", cron="0 0 29 2 *")
    if result != "robot_away":
        come_online(web, robot_id)
    if result == "robot_stopped":
        web.post(f"/v1/robots/{robot_id}/stop")
    if result == "refused":
        web.configure(robot_id, disabled_actions=[1])
    make_due(stored, schedule_id, 3 * 86_400 if result == "missed" else 0)
    assert outcome(web, schedule_id)["result"] == result
    after = read(web, schedule_id)
    assert datetime.fromisoformat(after["next_at"]) > datetime.now(timezone.utc)
    assert commands(web, robot_id) == []


def test_a_stop_since_its_time_cancels_it(web, stored, robot_id):
    come_online(web, robot_id)
    schedule_id = add(web, robot_id, "at nine wave")
    web.submit(robot_id, text="stop")
    make_due(stored, schedule_id, 20)
    assert outcome(web, schedule_id)["result"] == "robot_stopped"


def test_a_paused_schedule_does_not_fire_nor_make_up_for_it(web, stored, robot_id):
    come_online(web, robot_id)
    timer, yearly = (
        add(web, robot_id, "in 1 hour wave"),
        add(web, robot_id, "wave", cron="0 0 1 1 *"),
    )
    for one in (timer, yearly):
        paused = web.post(f"/v1/schedules/{one}/pause").json()
        assert (paused["state"], paused["next_at"]) == ("paused", None)
        make_due(stored, one, 1)
    make_due(stored, witness := add(web, robot_id, "in 1 hour dance"))
    outcome(web, witness)
    ended, resumed = (web.post(f"/v1/schedules/{one}/resume").json() for one in (timer, yearly))
    assert (ended["state"], ended["last"]["result"]) == ("ended", "missed")
    assert (resumed["state"], resumed["last"]) == ("active", None)
    assert [one["title"] for one in commands(web, robot_id)] == ["dance"]
    assert web.request("DELETE", f"/v1/schedules/{yearly}").ok
    assert refusal(web.get(f"/v1/schedules/{yearly}")) == (404, "not_found")


def test_a_scene_starts_by_its_name_in_an_order_or_a_schedule(web, stored, robot_id):
    come_online(web, robot_id)
    web.submit(robot_id, text="dance")  # The titles have been read before it is saved.
    scene = save(web, "wave twice", title="Grand Welcome")
    save(web, "wave twice", title="迎宾")
    save(web, "wave twice", title="Dance")
    for text in ("grand welcome", "Please start the Grand Welcome scene.", "迎宾", "启动迎宾模式"):
        command = web.read(robot_id, web.submit(robot_id, text=text))
        assert (text, command["action_sequence"]) == (text, [1, 1, 0])
    assert web.read(robot_id, web.submit(robot_id, text="dance"))["title"] == "dance"
    assert web.post("/v1/plans", {"text": "迎宾"}).json()["action_sequence"] == [1, 1, 0]
    assert Pupil(web).post("/v1/plans", {"text": "迎宾"}).json()["kind"] == "story"
    first, second = (add(web, robot_id, "every day at 8 am grand welcome") for _ in range(2))
    make_due(stored, first)
    assert web.read(robot_id, outcome(web, first)["command_id"])["title"] == "wave twice"
    web.request("DELETE", path_of(scene))
    make_due(stored, second)
    assert outcome(web, second)["code"] == "not_found"


@pytest.mark.parametrize(
    "text", ["every weekday at nine tell the narrow bridge", "工作日上午九点讲独木桥的故事"]
)
def test_a_library_story_is_told_every_weekday(web, stored, robot_id, text):
    come_online(web, robot_id)
    schedule_id = send(web, robot_id, text).json()["schedule_id"]
    assert read(web, schedule_id)["when"] == "every weekday at 09:00"
    make_due(stored, schedule_id)
    assert web.read(robot_id, outcome(web, schedule_id)["command_id"])["kind"] == "story"


def test_a_pupil_schedules_nothing_and_cannot_change_what_is_scheduled(web, stored, robot_id):
    come_online(web, robot_id)
    pupil = Pupil(web)
    for text in ("in ten minutes wave", "stop in ten minutes", "tell The Narrow Bridge"):
        reply = pupil.post(f"/v1/robots/{robot_id}/commands", {"text": text})
        assert refusal(reply) == (403, "teachers_only")
    story = save(pupil, "wave twice", title="Secret Signal")
    assert refusal(send(web, robot_id, "at nine tell Secret Signal")) == (404, "not_found")
    schedule_id = add(web, robot_id, story=story["story_id"], at="09:00")
    assert pupil.request("PUT", path_of(story), {"text": "dance", "version": 1}).ok
    make_due(stored, schedule_id)
    assert outcome(web, schedule_id)["code"] == "story_changed"
    assert commands(web, robot_id) == []


def test_their_number_is_bounded(web, stored, redis_server, robot_id):
    model = stored.find(add(web, robot_id, "in 1 hour wave"))
    with stored_schedules(redis_server.url, robot_id) as own:
        for n in range(MAX_ENDED_SCHEDULES + 3):
            own.add(model.model_copy(update={"id": f"old{n:03}", "state": "ended"}))
        assert min(one.id for one in own.all()) == "old003"
        for n in range(MAX_SCHEDULES):
            own.add(model.model_copy(update={"id": f"new{n}"}))
        with pytest.raises(Exception, match="500 schedules already"):
            own.add(model)
