import json

import pytest

BIG = b'{"content": "' + b"a" * 300_000 + b'"}'
COMMANDS = "/v1/robots/r1/commands"


@pytest.mark.parametrize(
    ("path", "body", "status", "code", "named"),
    [
        ("/emotion", b'{"content": ', 400, "invalid_json", "line 1"),
        ("/emotion", b"[" * 100_000, 400, "invalid_json", "recursion"),
        ("/emotion", b'{"content": "\\ud83d"}', 400, "invalid_json", "surrogate"),
        ("/emotion", b'{"content": "\\udc00 a"}', 400, "invalid_json", "surrogate"),
        ("/emotion", '{"content": "小明"}'.encode("gbk"), 400, "invalid_json", "UTF-8"),
        ("/emotion", b"[]", 400, "invalid_request", "object"),
        ("/emotion", b"", 400, "invalid_request", "content"),
        ("/emotion", b'{"content": 5}', 400, "invalid_request", "content"),
        ("/emotion", b'{"content": "a", "client_id": "a\\n"}', 400, "invalid_robot_id", "64"),
        ("/emotion", BIG, 413, "body_too_large", "256 KB"),
        ("/emotion", b'{"content": "' + b"a" * 20_001 + b'"}', 413, "text_too_long", "20,000"),
        ("/action/r1", b'{"action_sequence": [true]}', 400, "invalid_request", "action_sequence.0"),
        ("/action/r1", b'{"action_sequence": [1.5]}', 400, "invalid_request", "action_sequence.0"),
        (
            "/action/r1",
            b'{"action_sequence": [%b1]}' % (b"1," * 200),
            400,
            "invalid_request",
            "200",
        ),
        ("/action/r1", b'{"action_sequence": [%b]}' % (b"9" * 400), 422, "unknown_action", "duos"),
        ("/action/" + "r" * 65, b'{"action_sequence": [1]}', 400, "invalid_robot_id", "64"),
        ("/action/%E6%9C%BA%FF", b'{"action_sequence": [1]}', 400, "invalid_robot_id", "64"),
        ("/ack/r1", b'{"command_id": "c", "agent": "a"}', 400, "invalid_request", "step"),
        ("/v1/plans", b'{"text": "a", "max_seconds": NaN}', 400, "invalid_json", "line 1"),
        (
            "/v1/plans",
            b'{"text": "a", "max_seconds": 1e999}',
            400,
            "invalid_request",
            "max_seconds",
        ),
        ("/v1/plans", b'{"text": "a", "profile": "x"}', 422, "unknown_profile", "duos"),
        (COMMANDS, b'{"text": "a", "action_sequence": [1]}', 400, "invalid_request", "exactly one"),
        (COMMANDS, b'{"text": "a", "queue": "now"}', 400, "invalid_request", "queue"),
        ("/nowhere", b"{}", 404, "not_found", "/docs"),
        ("/health", b"{}", 405, "method_not_allowed", "POST"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_gets_a_4xx_that_names_the_cause(service, path, body, status, code, named):
    reply = service.post(path, data=body)
    coded = {"message_code", "params"} if path.startswith("/v1/") else set()
    assert (reply.status_code, set(reply.json())) == (status, {"error", "code", *coded})
    assert reply.json().get("message_code") != "common.outside"
    assert reply.json()["code"] == code
    assert named in reply.json()["error"]


def test_a_chunked_body_has_the_same_limit(service):
    assert service.post("/emotion", data=iter([BIG])).json()["code"] == "body_too_large"


def test_what_gunicorn_itself_refuses_is_json_too(service):
    reply = service.get("/poll/" + "r" * 5000)
    assert (reply.status_code, reply.json()["code"]) == (400, "invalid_request")


@pytest.mark.parametrize("query", ["v=2", "agent=a", "v=2&agent=a&wait=soon", "v=2&agent=%00"])
def test_a_bad_version_2_poll_takes_no_command(service, robot_id, query):
    command_id = service.submit(robot_id, action_sequence=[1])
    assert service.get(f"/poll/{robot_id}?{query}").json()["code"] == "invalid_request"
    assert service.read(robot_id, command_id)["state"] == "queued"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_body_is_json_as_people_save_it_whatever_its_content_type(service, encoding):
    body = json.dumps({"text": "挥手", "extra": [1]}, ensure_ascii=False).encode(encoding)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert service.post("/v1/plans", data=body, headers=form).json()["action_sequence"] == [1, 0]


def test_bad_input_leaves_the_queue_as_it_was(service, robot_id):
    waiting = service.submit(robot_id, action_sequence=[1])
    service.post("/emotion", {"content": "a" * 20_001, "client_id": robot_id})
    service.post(f"/v1/robots/{robot_id}/commands", {"action_sequence": [99], "queue": "replace"})
    assert service.read(robot_id, waiting)["state"] == "queued"


def test_odd_characters_survive_the_store(service, robot_id):
    text = 'A "cat" \\ came\x00 home 🐱 </script>.'
    command_id = service.submit(robot_id, text=text)
    command = service.wait_for(robot_id, command_id, where=lambda found: found["complete"])
    assert command["title"] == text
    [segment] = command["plan"]["segments"]  # which holds the words, without markup
    assert "".join(segment["text"].split()) == 'A"cat"\\camehome🐱.'
