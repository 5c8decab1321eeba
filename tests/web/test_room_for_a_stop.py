"""Nothing slow, silent or refused keeps a stop out."""

import json
import socket
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest

from tests.support.service import Service

HEAD = b"POST /emotion HTTP/1.1\r\nHost: localhost\r\n"
HALF_SENT = {"nothing": b"", "head": HEAD, "body": HEAD + b'Content-Length: 99\r\n\r\n{"con'}


def connect(service, sent):
    connection = socket.create_connection(("127.0.0.1", service.port), timeout=40)
    connection.sendall(sent)
    return connection


@pytest.fixture(scope="module")
def cramped(tmp_path_factory, redis_server):
    service = Service(tmp_path_factory.mktemp("cramped"), redis_server.url, REDIS_PREFIX="cramped")
    service.command = ["sh", "-c", 'ulimit -n 128 && exec "$@"', "sh", *service.command]
    with service:
        yield service


@pytest.mark.parametrize("sent", HALF_SENT)
def test_with_a_low_file_limit_a_stop_gets_in_and_a_held_poll_hears_it(cramped, robot_id, sent):
    path = f"/poll/{robot_id}?v=2&agent=a"
    seen = cramped.get(path).json()["version"]
    poll = f"GET {path}&wait=30&seen={seen} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with ExitStack() as stack:
        held = stack.enter_context(connect(cramped, poll))
        crowd = [stack.enter_context(connect(cramped, HALF_SENT[sent])) for _ in range(200)]
        assert cramped.post(f"/v1/robots/{robot_id}/stop").status_code == 200
        with HTTPResponse(held) as reply:
            reply.begin()
            assert json.load(reply)["stopped"]
        crowd[-1].setblocking(False)
        with pytest.raises(BlockingIOError):  # The stop did not wait for these to time out.
            crowd[-1].recv(1)


def test_a_slow_head_is_closed_and_a_slow_body_is_refused(service):
    with connect(service, HALF_SENT["head"]) as head, connect(service, HALF_SENT["body"]) as body:
        reply = body.makefile("rb").read()
        assert reply.startswith(b"HTTP/1.1 408")
        assert b"request_timeout" in reply
        assert head.recv(1) == b""


def test_a_text_that_opens_with_a_stop_cancels_even_over_the_rate_limit(start_service):
    service = start_service(RATE_LIMIT_PER_MINUTE=2)
    first, second = (service.submit(robot, action_sequence=[1]) for robot in ("a", "b"))
    assert service.post("/v1/robots/a/commands", {"text": "Stop! Go back!"}).status_code == 429
    classic = service.post("/emotion", {"content": "Stop! Go back!", "client_id": "b"})
    assert classic.status_code == 429
    assert service.read("a", first)["state"] == service.read("b", second)["state"] == "cancelled"


def test_a_resent_text_that_opens_with_a_stop_does_not_cancel_its_own_command(service, robot_id):
    path, key = f"/v1/robots/{robot_id}/commands", {"Idempotency-Key": "once"}
    [own] = {
        service.post(path, {"text": "Stop! Go back!"}, headers=key).json()["command_id"]
        for _ in range(2)
    }
    assert service.read(robot_id, own)["state"] == "queued"


def test_a_resent_stop_does_not_cancel_a_later_command(service, robot_id):
    path, key = f"/v1/robots/{robot_id}/commands", {"Idempotency-Key": "once"}
    stop = service.post(path, {"text": "stop"}, headers=key).json()
    later = service.submit(robot_id, action_sequence=[1])
    assert service.post(path, {"text": "stop"}, headers=key).json() == stop
    assert service.read(robot_id, later)["state"] == "queued"


def test_unknown_fields_are_listed_but_never_on_a_classic_route(service, robot_id):
    body = {"action_sequence": [1], "start_at": "noon"}
    reply = service.post(f"/v1/robots/{robot_id}/commands", body)
    assert (reply.status_code, reply.json()["ignored_fields"]) == (202, ["start_at"])
    assert set(service.post(f"/action/{robot_id}", body).json()) == {"status", "command_id"}
