import pytest
import segno

from tests.support.processes import wait_until
from tests.support.school import TEACHERS_KEY, Pupil, path_of, refusal, save
from tests.support.service import RedisServer, Service

FORBIDDEN = (403, "teachers_only")
PREVIEW = ("/v1/plans", {"text": "wave"})


@pytest.fixture(scope="module")
def school(tmp_path_factory, redis_server):
    settings = {"API_AUTH_KEY": TEACHERS_KEY, "REDIS_PREFIX": "pupils", "LOG_LEVEL": "debug"}
    with Service(tmp_path_factory.mktemp("school"), redis_server.url, **settings) as service:
        yield service


def test_a_key_is_shown_once_and_reaches_neither_the_disk_nor_the_log(school, redis_server):
    pupil = Pupil(school, " 三年级  二班 ")
    assert pupil.get("/v1/service").json()["role"] == "pupil"
    save(pupil)
    listed = school.get("/v1/keys")
    assert listed.json()["keys"][0]["name"] == "三年级 二班"
    on_disk = b"".join(file.read_bytes() for file in redis_server.folder.rglob("*.aof"))
    assert pupil.key["key_id"].encode() in on_disk
    for place in (listed.text, on_disk.decode("latin-1"), school.stderr, school.stdout):
        assert pupil.key["key"] not in place


def test_the_link_has_the_key_where_no_request_carries_it(school):
    body = {"role": "pupil", "url": "https://school.example/robots/"}
    made = school.post("/v1/keys", body).json()
    assert made["link"] == f"https://school.example/robots/#key={made['key']}"
    assert made["warnings"] == []
    drawn = [bytearray(map(int, row)) for row in made["qr"]]
    assert drawn == list(segno.make_qr(made["link"], error="m").matrix)
    assert Pupil(school).key["warnings"] == ["loopback"]


@pytest.mark.parametrize(
    "body", [{}, {"role": "teacher"}, {"role": "pupil", "url": "javascript:alert(1)"}]
)
def test_only_a_pupils_key_with_a_web_address_is_made(school, body):
    assert refusal(school.post("/v1/keys", body)) == (400, "invalid_request")


def test_a_revoked_key_fails_on_every_replica_and_its_stories_stay(start_service):
    one, other = (start_service(API_AUTH_KEY=TEACHERS_KEY) for _ in range(2))
    pupil = Pupil(other, key=Pupil(one).key)
    story = save(pupil)
    assert one.request("DELETE", f"/v1/keys/{pupil.key['key_id']}").ok
    assert refusal(pupil.post("/v1/robots/r1/stop")) == (401, "api_key_required")
    assert one.get(path_of(story)).json()["author"] == "Class 3B"
    assert one.get("/v1/keys").json() == {"keys": []}


def test_without_an_api_key_the_teacher_is_warned_and_a_pupil_stays_a_pupil(service, robot_id):
    pupil, move = Pupil(service), (f"/action/{robot_id}", {"action_sequence": [1]})
    assert "no_api_key" in pupil.key["warnings"]
    assert refusal(pupil.post(*move)) == FORBIDDEN
    service.request("DELETE", f"/v1/keys/{pupil.key['key_id']}")
    assert pupil.post(*move).status_code == 401


def test_thirty_pupils_behind_one_address_each_have_their_own_limit(start_service):
    service = start_service(API_AUTH_KEY=TEACHERS_KEY, RATE_LIMIT_PER_MINUTE=2)
    shared = Pupil(service)
    sharing = [shared.classmate(f"phone-{n}") for n in range(30)]
    for pupil in (*sharing, *(Pupil(service, f"Pupil {n}") for n in range(3))):
        assert [pupil.post(*PREVIEW).status_code for _ in range(3)] == [200, 200, 429]
    assert [service.post(*PREVIEW).status_code for _ in range(3)] == [200, 200, 429]
    assert sharing[0].post("/v1/robots/r1/stop").ok
    invented = [shared.classmate(f"made-up-{n}").post(*PREVIEW).status_code for n in range(61)]
    assert invented == [200] * 60 + [429]


def test_a_pupil_has_their_own_stories_and_nobody_elses(school):
    shared = Pupil(school)
    mia, classmate, stranger = shared.classmate("a"), shared.classmate("b"), Pupil(school)
    hers, teachers = save(mia, title="My zebra", author="Mia"), save(school, title="Zebra test")
    assert (hers["origin"], teachers["origin"]) == ("pupil", "teacher")
    change = {"text": "Changed.", "version": 1}
    for pupil, story in ((classmate, hers), (stranger, hers), (shared, hers), (mia, teachers)):
        for method, rest in (("GET", ""), ("PUT", ""), ("DELETE", ""), ("POST", "/copy")):
            assert refusal(pupil.request(method, path_of(story, rest), change)) == FORBIDDEN
    assert classmate.get("/v1/stories?q=zebra").json()["stories"] == []
    assert classmate.get("/v1/stories/find?title=zebra").status_code == 404
    assert mia.get("/v1/stories/find?title=zebra").json() == hers
    assert mia.request("PUT", path_of(hers), change).json()["author"] == "Mia"
    assert mia.request("DELETE", path_of(hers)).ok


def test_a_pupil_neither_casts_nor_lifts_the_stage_and_keeps_the_teachers_cast(school):
    pupil = Pupil(school)
    for extra in ({"cast": {"Mia": "r1"}}, {"stage": None}):
        assert refusal(pupil.post("/v1/stories", {"text": "Mia ran.", **extra})) == FORBIDDEN
    path = path_of(save(pupil))
    school.request("PUT", path, json={"text": "Mia ran.", "cast": {"Mia": "r1"}, "version": 1})
    again = pupil.request("PUT", path, {"text": "Mia ran home.", "version": 2}).json()
    assert (again["cast"], again["origin"]) == ({"Mia": "r1"}, "pupil")


def test_a_pupil_may_hand_in_twenty_stories(school):
    pupil = Pupil(school)
    stories = [save(pupil) for _ in range(20)]
    assert refusal(pupil.post("/v1/stories", {"text": "One more."})) == (409, "library_full")
    save(pupil.classmate("another"))
    assert school.request("DELETE", path_of(stories[0])).ok
    save(pupil)


def test_what_a_pupil_hands_in_cannot_walk_a_robot_off_its_desk(school, robot_id):
    pupil, body = Pupil(school), {"robot_id": robot_id}
    far = "walk forward 12 times"
    plan = pupil.post("/v1/plans", {"text": far}).json()
    for story in (save(pupil, far), save(pupil, far, plan=plan)):
        assert refusal(school.post(path_of(story, "/perform"), body)) == (422, "limit_exceeded")
    assert school.post(path_of(save(school, far), "/perform"), body).status_code == 202


def test_a_story_that_changed_after_the_teacher_read_it_is_not_performed(school, robot_id):
    pupil = Pupil(school)
    story = save(pupil)
    pupil.request("PUT", path_of(story), {"text": "Something else.", "version": 1})
    reply = school.post(path_of(story, "/perform"), {"robot_id": robot_id, "version": 1})
    assert refusal(reply) == (409, "story_changed")


def test_a_pupils_stop_is_kept_while_redis_is_down(tmp_path):
    with (
        RedisServer(tmp_path / "redis") as redis,
        Service(tmp_path / "web", redis.url, API_AUTH_KEY=TEACHERS_KEY) as service,
    ):
        pupil = Pupil(service)
        assert pupil.get("/v1/robots").ok
        redis.kill()
        assert pupil.post("/v1/robots/r1/stop").json()["stop_pending"] is True
        redis.start()
        wait_until(lambda: service.get("/v1/robots/r1").json().get("stopped"), "the stop")
