"""Every route with every role. A new route is the teacher's alone, until it is named in OPEN."""

import re

import pytest
from flask import Flask

from services.model import Refusal
from services.settings import Settings
from services.web.access import Access
from services.web.routing import Routes, guard, mount
from services.web.schemas.robots import Success
from tests.support.school import TEACHERS_KEY, Pupil, refusal
from tests.support.service import Service

OPEN = {
    "anyone": {
        "health",
        "cleanup",
        "get_audio",
        "get_serial_table",
        "get_topics",
        "download_agent",
    },
    "robot": {"poll", "ack"},
    "pupil": {
        *("create_plan", "create_show_plan", "read_document", "list_profiles", "describe_service"),
        *("list_robots", "get_robot", "stop_robot", "transcribe", "send_message"),
        *("list_stories", "find_story", "get_story", "save_story", "replace_story"),
        *("copy_story", "delete_story"),
    },
}
NO_KEY, FORBIDDEN = (401, "api_key_required"), (403, "teachers_only")
# What each caller gets from a route that is for the teacher, a pupil, a robot, and anyone.
EXPECTED = {
    "teacher": (None, None, None, None),
    "pupil": (FORBIDDEN, None, FORBIDDEN, None),
    "revoked pupil": (NO_KEY, NO_KEY, NO_KEY, None),
    "robot": (NO_KEY, NO_KEY, None, None),
    "robot's token as a key": (NO_KEY, NO_KEY, None, None),
    "stranger": (NO_KEY, NO_KEY, None, None),
}


@pytest.fixture(scope="module")
def school(tmp_path_factory, redis_server):
    settings = {"API_AUTH_KEY": TEACHERS_KEY, "REDIS_PREFIX": "roles", "MAX_HELD_POLLS": 0}
    with Service(tmp_path_factory.mktemp("school"), redis_server.url, **settings) as service:
        yield service


def headers_of(caller, school):
    if caller.endswith("pupil"):
        pupil = Pupil(school)
        if caller == "revoked pupil":
            assert school.request("DELETE", f"/v1/keys/{pupil.key['key_id']}").ok
        return pupil.headers
    token = school.post("/v1/robots/with-token/token").json()["token"]
    return {
        "teacher": {},
        "robot": {"X-API-Key": None, "Authorization": f"Bearer {token}"},
        "robot's token as a key": {"X-API-Key": token},
        "stranger": {"X-API-Key": None},
    }[caller]


def operations(school):
    paths = school.get("/openapi.json").json()["paths"]
    return [(method, path, one) for path in paths for method, one in paths[path].items()]


def whose(operation):
    return next((who for who in OPEN if operation["operationId"] in OPEN[who]), "teacher")


@pytest.mark.parametrize("caller", EXPECTED)
def test_each_route_lets_in_only_those_whom_it_is_for(school, caller):
    headers = headers_of(caller, school)
    expected = dict(zip(("teacher", "pupil", "robot", "anyone"), EXPECTED[caller], strict=True))
    got, wanted = {}, {}
    for method, path, operation in operations(school):
        address = re.sub(r"{\w+}", "walked", path)
        with school.request(method, address, headers=headers, stream=True) as reply:
            got[method, path] = refusal(reply) if reply.status_code in (401, 403) else None
        wanted[method, path] = expected[whose(operation)]
    assert got == wanted


def test_the_document_says_whom_each_route_is_for(school):
    found = [operation for _, _, operation in operations(school)]
    assert [one["operationId"] for one in found if one["x-who"] != whose(one)] == []
    assert set().union(*OPEN.values()) <= {one["operationId"] for one in found}


def test_a_route_that_says_nothing_needs_the_teachers_key_wherever_it_is():
    app, routes = Flask(__name__), Routes("New")

    @routes.add("GET", "/elsewhere")
    def declared() -> Success:
        return Success()

    mount(app, routes.endpoints[0])
    app.add_url_rule("/undeclared", "undeclared", lambda: "ok")
    app.register_error_handler(Refusal, lambda error: (error.code, 401))
    guard(app, Access(Settings(api_auth_key="k"), None), routes.endpoints, pages=[])
    for path in ("/elsewhere", "/undeclared"):
        assert app.test_client().get(path).text == "api_key_required"
        assert app.test_client().get(path, headers={"X-API-Key": "k"}).status_code == 200


def both_ways(pupil, robot_id, text):
    yield pupil.post(f"/v1/robots/{robot_id}/commands", {"text": text})
    yield pupil.post("/emotion", {"content": text, "client_id": robot_id})


@pytest.mark.parametrize("text", ["Stop!", "停"])
def test_a_pupils_cry_to_stop_stops(school, robot_id, text):
    queued = school.submit(robot_id, text="wave")
    for reply in both_ways(Pupil(school), robot_id, text):
        assert reply.ok
        assert school.read(robot_id, queued)["state"] == "cancelled"
        assert school.get(f"/poll/{robot_id}").json().get("action_sequence") is None
        queued = school.submit(robot_id, text="wave")


@pytest.mark.parametrize("text", ["Stop! Then walk forward twice.", "停下，然后前进两步"])
def test_a_text_that_opens_with_a_stop_stops_and_moves_nothing(school, robot_id, text):
    sent = [school.submit(robot_id, text="wave")]
    for reply in both_ways(Pupil(school), robot_id, text):
        assert refusal(reply) == FORBIDDEN
        assert school.read(robot_id, sent[-1])["state"] == "cancelled"
        sent.append(school.submit(robot_id, text="wave"))
    history = school.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
    assert [one["command_id"] for one in history] == sent[::-1]


def test_no_other_body_gets_a_pupil_into_a_queue(school, robot_id):
    pupil, queued = Pupil(school), school.submit(robot_id, text="wave")
    plan = pupil.post("/v1/plans", {"text": "walk forward"}).json()
    for body in (
        {"text": "wave", "queue": "replace"},
        {"text": "Stop!", "mode": "story"},
        {"text": "Stop!", "action_sequence": [9]},
        {"action_sequence": [9]},
        {"plan": plan},
    ):
        assert refusal(pupil.post(f"/v1/robots/{robot_id}/commands", body)) == FORBIDDEN
    assert refusal(pupil.post(f"/action/{robot_id}", {"action_sequence": [9]})) == FORBIDDEN
    [only] = school.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
    assert (only["command_id"], only["state"]) == (queued, "queued")
    # A plan that calls itself a stop is a stop, whatever steps it holds.
    assert pupil.post(f"/v1/robots/{robot_id}/commands", {"plan": plan | {"kind": "stop"}}).ok
    commands = school.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
    assert [one["command_id"] for one in commands if one["state"] != "done"] == [queued]
    assert school.read(robot_id, queued)["state"] == "cancelled"


def test_a_pupil_cannot_lift_a_stop_in_any_way(school, robot_id):
    pupil, robot = Pupil(school), f"/v1/robots/{robot_id}"
    stop_id = pupil.post(f"{robot}/stop").json()["stop_id"]
    assert refusal(pupil.post(f"{robot}/resume", {"stop_id": stop_id})) == FORBIDDEN
    assert refusal(pupil.request("DELETE", robot)) == FORBIDDEN
    assert pupil.post(f"{robot}/commands", {"text": "stop", "queue": "replace"}).ok
    assert pupil.get(robot).json()["stopped"] is True
