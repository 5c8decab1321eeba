import re

import pytest

from services.model import Refusal
from services.settings import Settings
from services.web.access import Access

KEYED = ["/emotion", "/action/r1", "/v1/plans", "//v1/plans", "/v1/robots/r1/stop", "/metrics"]


@pytest.mark.parametrize(
    ("address", "settings", "needed"),
    [
        ("127.0.0.1", {}, False),
        ("::1", {}, False),
        ("0.0.0.0", {}, True),
        ("::", {}, True),
        ("192.168.1.20", {}, True),
        ("0.0.0.0", {"enable_api_key_auth": False}, False),
        ("127.0.0.1", {"enable_api_key_auth": True}, True),
        ("127.0.0.1", {"api_auth_key": "k"}, True),
        ("127.0.0.1", {"trusted_proxies": 1}, True),
    ],
)
def test_a_key_is_needed_beyond_loopback(address, settings, needed):
    assert Access(Settings(**settings), None).needs_key(address) is needed


def test_the_key_guards_senders_but_not_robots(start_service):
    service = start_service(API_AUTH_KEY="open-sesame")
    for path in KEYED:
        for key in ("", "wrong", "é"):
            reply = service.post(path, {}, headers={"X-API-Key": key})
            assert (reply.status_code, reply.json()["code"]) == (401, "api_key_required")
    assert "ENABLE_API_KEY_AUTH" in reply.json()["error"]
    assert service.get("/metrics").ok
    for path in ("/poll/r1", "/health", "/agent.pyz", "/openapi.json"):
        assert service.get(path, headers={"X-API-Key": None, "Host": "robots.example"}).ok


def test_on_a_public_address_one_key_is_made_and_shown_once(start_service):
    service = start_service(WEBHOOK_HOST="0.0.0.0", WEB_CONCURRENCY=2)
    assert service.get("/v1/robots").status_code == 401
    service.kill()
    service.start()
    [key] = re.findall(r"API key: (\S+)", service.stderr)
    assert service.get("/v1/robots", headers={"X-API-Key": key}).ok


def test_a_token_opens_only_its_own_robot_and_is_stored_hashed(service, redis_server, robot_id):
    other = f"{robot_id}-2"
    old, token, _ = (
        service.post(f"/v1/robots/{name}/token").json()["token"]
        for name in (robot_id, robot_id, other)
    )

    def statuses(name, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return {
            service.get(f"/poll/{name}", headers=headers).status_code,
            service.get(f"/poll/{name}?v=2&agent=a", headers=headers).status_code,
            service.post(f"/ack/{name}", {"command_id": "c"}, headers=headers).status_code,
        }

    assert statuses(robot_id, token) == {200}
    assert statuses(robot_id, None) == statuses(robot_id, old) == statuses(other, token) == {401}
    on_disk = b"".join(file.read_bytes() for file in redis_server.folder.rglob("*.aof"))
    assert robot_id.encode() in on_disk
    assert token.encode() not in on_disk
    assert token not in service.stderr
    service.request("DELETE", f"/v1/robots/{robot_id}/token")
    assert statuses(robot_id, None) == {200}


def test_robots_without_a_token_can_be_shut_out(start_service):
    service = start_service(REQUIRE_ROBOT_TOKENS="true")
    assert "REQUIRE_ROBOT_TOKENS" in service.get("/poll/r1").json()["error"]
    assert service.get("/v1/robots").json()["robots"] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Referer": "https://elsewhere.example/page"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_sites_page_can_neither_send_nor_take_a_command(service, robot_id, headers):
    for reply in (
        service.post(f"/action/{robot_id}", {"action_sequence": [1]}, headers=headers),
        service.get(f"/poll/{robot_id}", headers=headers),
    ):
        assert (reply.status_code, "CORS_ORIGINS" in reply.json()["error"]) == (403, True)


def test_our_own_pages_and_links_to_them_pass(service):
    assert service.post("/v1/plans", {"text": ""}, headers={"Origin": service.url}).ok
    assert service.get("/openapi.json", headers={"Referer": "https://wiki.example/"}).ok


def test_a_listed_origin_passes_its_preflight_and_can_read_errors(start_service):
    service = start_service(
        CORS_ORIGINS="https://Class.example/, http://b.example", API_AUTH_KEY="k"
    )
    origin = {"Origin": "https://class.example", "X-API-Key": None}
    preflight = service.request("OPTIONS", "/emotion", headers=origin)
    assert "X-API-Key" in preflight.headers["Access-Control-Allow-Headers"]
    refused = service.post("/emotion", headers=origin)
    assert refused.status_code == 401
    assert refused.headers["Access-Control-Allow-Origin"] == "https://class.example"


def test_without_a_key_only_expected_host_names_pass():
    access = Access(Settings(allowed_hosts="Robots.local:8765"), None)

    def check(host):
        access.check({"SERVER_NAME": "127.0.0.1", "PATH_INFO": "/poll/r1", "HTTP_HOST": host})

    for host in ("localhost:8765", "192.168.1.20", "[::1]:8765", "robots.local."):
        check(host)
    with pytest.raises(Refusal, match="ALLOWED_HOSTS"):
        check("localhost.elsewhere.example:8765")


def test_submissions_are_rate_limited_but_stops_and_acks_never(start_service):
    service = start_service(RATE_LIMIT_PER_MINUTE=2)
    replies = [service.post("/action/r1", {"action_sequence": [1]}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 1 <= int(replies[2].headers["Retry-After"]) <= 60
    disguised = service.post("/v1/plans", {"text": ""}, headers={"X-Forwarded-For": "127.0.0.9"})
    assert disguised.status_code == 429
    assert service.post("/v1/robots/r1/commands", {"text": "Stop!"}).status_code == 202
    assert service.post("/emotion", {"content": "停"}).ok
    assert service.post("/v1/robots/r1/stop").ok
    assert service.post("/ack/r1", {"command_id": "c"}).ok
