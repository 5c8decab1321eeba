import json
import socket
from concurrent.futures import ThreadPoolExecutor

from tests.support.processes import wait_until


def test_a_stop_latches_until_resume(service, robot_id):
    service.submit(robot_id, action_sequence=[1])
    stop = service.post(f"/v1/robots/{robot_id}/stop").json()
    assert stop["cancelled"] == 1
    for path, body in [
        (f"/action/{robot_id}", {"action_sequence": [1]}),
        ("/emotion", {"content": "A cat came.", "client_id": robot_id}),
        (f"/v1/robots/{robot_id}/commands", {"text": "wave"}),
    ]:
        reply = service.post(path, body)
        assert (reply.status_code, reply.json()["code"]) == (409, "robot_stopped")
    assert service.post(f"/v1/robots/{robot_id}/resume", {"stop_id": "old"}).status_code == 409
    assert service.post(f"/v1/robots/{robot_id}/resume", {"stop_id": stop["stop_id"]}).ok
    assert service.post(f"/action/{robot_id}", {"action_sequence": [1]}).ok


def test_settings_change_only_where_given_and_go_with_the_robot(service, robot_id):
    service.configure(robot_id, profile="duos-15", disabled_actions=[13, 6], stage=None)
    robot = service.configure(robot_id, max_seconds=30)
    assert (robot["profile"], robot["disabled_actions"]) == ("duos-15", [6, 13])
    assert (robot["stage"], robot["max_seconds"]) == (None, 30)
    assert service.configure(robot_id, profile=None)["profile"] == "duos"
    assert service.request("DELETE", f"/v1/robots/{robot_id}").ok
    assert service.get(f"/v1/robots/{robot_id}").json()["disabled_actions"] == []
    assert service.request("DELETE", f"/v1/robots/{robot_id}").status_code == 404


def test_the_rest_action_cannot_be_disabled(service, robot_id):
    reply = service.request("PATCH", f"/v1/robots/{robot_id}", json={"disabled_actions": [0]})
    assert reply.json()["code"] == "unknown_action"


def test_the_fleet_is_paged_by_id(start_service):
    service = start_service()
    for name in "cab":
        service.get(f"/poll/{name}")
    first = service.get("/v1/robots?limit=2").json()
    second = service.get(f"/v1/robots?limit=2&after={first['next']}").json()
    found = [(robot["id"], robot["online"]) for robot in first["robots"] + second["robots"]]
    assert (found, second["next"]) == ([("a", True), ("b", True), ("c", True)], None)


def test_events_follow_a_command_from_a_snapshot_on(service, robot_id):
    with service.get(f"/v1/robots/{robot_id}/events", stream=True) as stream:
        lines = stream.iter_lines()
        assert next(lines) == b"event: snapshot"
        events = (json.loads(line[6:]) for line in lines if line.startswith(b"data: "))
        assert next(events)["id"] == robot_id
        command_id = service.submit(robot_id, action_sequence=[1])
        service.get(f"/poll/{robot_id}")
        service.post(f"/ack/{robot_id}", {"command_id": command_id})
        seen = [next(events)["type"] for _ in range(4)]
    assert seen == ["queued", "presence", "running", "done"]


def hold_a_poll(service, robot_id, send):
    """Returns what `send(path)` does, once the service holds that poll."""
    idle = service.get("/poll/idle?v=2&agent=a").json()["version"]
    held = send(f"/poll/{robot_id}?v=2&agent=a&wait=30&seen={idle}")
    wait_until(lambda: service.get(f"/v1/robots/{robot_id}").json()["online"])
    return held


def test_a_held_poll_is_answered_by_a_stop(service, robot_id):
    with ThreadPoolExecutor() as pool:
        held = hold_a_poll(service, robot_id, lambda path: pool.submit(service.get, path))
        assert not held.done()
        service.post(f"/v1/robots/{robot_id}/stop")
        assert held.result().json()["stopped"] is True


def test_a_poll_whose_agent_has_left_takes_no_command(service, robot_id):
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        hold_a_poll(
            service, robot_id, lambda path: connection.send(f"GET {path} HTTP/1.1\r\n\r\n".encode())
        )
        connection.shutdown(socket.SHUT_WR)
        command_id = service.submit(robot_id, action_sequence=[1])
        assert connection.recv(12) == b"HTTP/1.1 200"
    orders = service.get(f"/poll/{robot_id}?v=2&agent=successor").json()
    assert orders["command"]["command_id"] == command_id


def test_over_the_cap_a_poll_is_answered_at_once(start_service):
    service = start_service(MAX_HELD_POLLS=1)
    with ThreadPoolExecutor() as pool:
        held = hold_a_poll(service, "first", lambda path: pool.submit(service.get, path))
        turned_away = hold_a_poll(service, "second", service.get)
        assert (turned_away.json()["command"], turned_away.headers["Retry-After"]) == (None, "2")
        assert service.get("/v1/robots/second/events").status_code == 503
        assert not held.done()
        service.post("/v1/robots/first/stop")


def test_a_requests_id_is_echoed_so_that_a_repeated_reply_can_be_told(service):
    for reply in (
        service.get("/poll/r1?v=2&agent=a", headers={"X-Request-ID": "abc"}),
        service.post("/ack/r1", {"command_id": "c"}, headers={"X-Request-ID": "abc"}),
    ):
        assert reply.headers["X-Request-ID"] == "abc"
