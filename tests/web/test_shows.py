"""Shows on a real service, with robots that the tests play by hand."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import wait_until
from tests.support.troupe import (
    DIALOGUE,
    FABLE,
    Puppet,
    await_end,
    await_show,
    new_id,
    read_show,
    start_show,
)

SPEAKER = {"kinds": "move,say,wait", "speaker": 1}


@pytest.fixture
def pair(service):
    return Puppet(service, "mia"), Puppet(service, "tom")


def cast_of(mia, tom):
    return {"mia": mia.id, "TOM": tom.id}


def under_way(service, mia, tom, **options):
    """Mia holds her first move, and Tom waits."""
    show_id = start_show(service, cast_of(mia, tom), **options)
    tom.poll()
    return show_id, mia.await_steps(1)


def history(service, robot):
    return service.get(f"/v1/robots/{robot.id}/commands").json()["commands"]


def test_nobody_moves_until_all_are_ready_and_each_waits_for_the_one_before(service, pair):
    mia, tom = pair
    show_id = start_show(service, cast_of(mia, tom))
    mia.poll()
    show = await_show(service, show_id, lambda show: show["members"][0]["ready"])
    assert (show["state"], show["progress"]["cued"], mia.poll()["steps"]) == ("queued", 0, [])

    tom.poll()
    first = mia.await_steps(1)
    await_show(service, show_id, lambda show: show["state"] == "running")
    assert tom.poll()["steps"] == []
    assert tom.ack(tom.poll(), step=1) == "not_found"
    mia.ack(first, step=1)

    assert len(tom.await_steps(1)["steps"]) == 1
    show = read_show(service, show_id)
    assert show["cast"] == {"Mia": mia.id, "Tom": tom.id}
    assert [(one["done"], one["current"]) for one in show["members"]] == [(1, None), (0, 1)]
    assert history(service, mia)[0]["show_id"] == show_id


def test_a_refusal_names_everyone_who_is_missing_and_takes_nobody(service, pair):
    mia, tom = pair
    ann, away = Puppet(service, "ann"), new_id("away")
    service.submit(tom.id, text="wave")
    service.post(f"/v1/robots/{ann.id}/stop")
    cast = cast_of(mia, tom) | {"Ann": ann.id, "narrator": away}

    reply = service.post("/v1/shows", {"text": FABLE + " Ann bowed.", "cast": cast})

    assert reply.status_code == 409
    assert reply.json()["robots"] == {tom.id: "busy", ann.id: "stopped", away: "away"}
    assert f"{tom.id} is busy" in reply.text
    assert history(service, mia) == []


def test_of_rival_shows_exactly_one_gets_the_robots(service):
    for _ in range(4):
        mia, tom = Puppet(service, "mia"), Puppet(service, "tom")
        bodies = [{"text": FABLE, "cast": cast_of(*two)} for two in [(mia, tom), (tom, mia)] * 3]
        with ThreadPoolExecutor(6) as pool:
            replies = list(pool.map(lambda body: service.post("/v1/shows", body), bodies))

        assert sorted(one.status_code for one in replies) == [202] + [409] * 5
        [winner] = [one.json()["show_id"] for one in replies if one.ok]
        assert [history(service, one)[0]["show_id"] for one in (mia, tom)] == [winner] * 2
        service.request("DELETE", f"/v1/shows/{winner}")


def test_one_key_makes_one_show_even_when_sent_at_once(service, pair):
    headers = {"Idempotency-Key": uuid.uuid4().hex}
    with ThreadPoolExecutor(4) as pool:
        sent = [pool.submit(start_show, service, cast_of(*pair), headers=headers) for _ in "abcd"]
    [show_id] = {one.result() for one in sent}
    service.request("DELETE", f"/v1/shows/{show_id}")

    assert start_show(service, cast_of(*pair), headers=headers) == show_id
    assert [len(history(service, one)) for one in pair] == [1, 1]


@pytest.mark.parametrize(
    ("mishap", "state", "why"),
    [
        (lambda web, tom: web.post(f"/v1/robots/{tom.id}/stop"), "cancelled", "was stopped"),
        (lambda web, tom: web.submit(tom.id, text="停"), "cancelled", "was stopped"),
        (lambda web, tom: web.submit(tom.id, text="bow", queue="replace"), "cancelled", "Replaced"),
        (lambda web, tom: tom.ack(tom.poll(), "failed", step=1, detail="jam"), "failed", "jam"),
        (lambda web, tom: web.request("DELETE", f"/v1/robots/{tom.id}"), "failed", "deleted"),
    ],
)
def test_a_waiting_members_mishap_ends_the_show_for_all(service, pair, mishap, state, why):
    mia, tom = pair
    show_id, _ = under_way(service, mia, tom)

    mishap(service, tom)

    show = await_end(service, show_id)
    assert (show["state"], show["ended_by"]) == (state, tom.id)
    assert show["detail"].startswith(f"{tom.id} (Tom): ")
    assert why in show["detail"]
    assert mia.poll() is None
    assert show["detail"] in history(service, mia)[0]["detail"]
    assert not service.get(f"/v1/robots/{mia.id}").json()["stopped"]


def test_a_member_that_vanishes_or_never_answers_ends_its_show(start_service):
    service = start_service(ACK_GRACE_SECONDS=2)
    mia, tom, ann, bob = (Puppet(service, name) for name in ("mia", "tom", "ann", "bob"))
    begun, _ = under_way(service, tom, mia)
    unbegun = start_show(service, cast_of(ann, bob))
    tom.ack(tom.poll(), step=1)

    wait_until(lambda: [tom.poll(), ann.poll()] == [None, None])

    shows = [await_end(service, one) for one in (begun, unbegun)]
    assert [(one["state"], one["ended_by"]) for one in shows] == [
        ("unconfirmed", mia.id),
        ("expired", bob.id),
    ]


def test_a_cancel_frees_every_robot_before_it_answers(service, pair):
    show_id, _ = under_way(service, *pair)

    show = service.request("DELETE", f"/v1/shows/{show_id}").json()

    assert [one["state"] for one in (show, *show["members"])] == ["cancelled"] * 3
    assert show["ended_by"] is None
    assert [one.poll() for one in pair] == [None, None]
    assert service.get("/v1/shows?limit=1").json()["shows"] == [show]


def test_a_cry_to_stop_stops_the_cast(service, pair):
    show_id, _ = under_way(service, *pair)

    reply = service.post("/v1/shows", {"text": "Stop!", "cast": cast_of(*pair)})

    assert reply.status_code == 409
    assert await_end(service, show_id)["state"] == "cancelled"


def test_a_robot_with_a_speaker_gets_its_own_lines_and_the_show_waits_for_their_end(service):
    mia, tom = Puppet(service, "mia", **SPEAKER), Puppet(service, "tom", **SPEAKER)
    text = "Mia: Hello there, how do you do today?\nTom: Very well.\nMia: Good.\nTom: Bye."
    show_id = start_show(service, cast_of(mia, tom), text, narrate=True)
    tom.poll()
    command = mia.await_steps(1, "performance")
    assert command["performance"][0]["text"].startswith("Hello")
    assert read_show(service, show_id)["progress"]["cues"] == []

    mia.ack(command, "started", index=0, aloud=True)

    show = await_show(service, show_id, lambda show: show["progress"]["cues"])
    assert show["progress"]["cues"][0]["aloud"] is True
    assert tom.poll()["performance"] == []
    assert tom.ack(tom.poll(), "started", index=0) == "not_found"
    service.request("DELETE", f"/v1/shows/{show_id}")


def test_an_edited_plan_is_performed_as_edited(service, pair):
    mia, tom = pair
    plan = service.post("/v1/plans", {"text": FABLE, "mode": "story"}).json()
    plan["performance"]["steps"][0]["character"] = "Tom"
    show_id = start_show(service, cast_of(mia, tom), None, plan=plan)
    mia.poll()

    assert tom.await_steps(1)["steps"][0]["action"] == plan["action_sequence"][0]
    service.request("DELETE", f"/v1/shows/{show_id}")


def test_a_saved_story_is_performed_by_its_cast(service, pair):
    story = {"title": new_id("fable"), "text": FABLE, "cast": cast_of(*pair)}
    story_id = service.post("/v1/stories", story).json()["story_id"]

    show_id = service.post(f"/v1/stories/{story_id}/perform").json()["show_id"]

    assert [one.poll()["command_id"] for one in pair] == [
        one["command_id"] for one in read_show(service, show_id)["members"]
    ]
    service.request("DELETE", f"/v1/shows/{show_id}")


def test_a_rehearsal_needs_no_robots(service):
    body = {"text": DIALOGUE, "cast": {"Mia": "a", "Tom": "b"}, "narrate": True}

    plan = service.post("/v1/show-plans", body | {"profiles": {"a": "duos", "b": "bittle"}}).json()

    assert [one["plan"]["profile"] for one in plan["parts"]] == ["duos", "bittle"]
    assert not service.get("/v1/robots/a").json()["known"]


@pytest.mark.parametrize(
    ("body", "status"),
    [({"cast": {}}, 400), ({"cast": {"Mia": "a b"}}, 400), ({"text": " "}, 400), ({}, 422)],
)
def test_bad_input_takes_no_robot(service, pair, body, status):
    reply = service.post("/v1/shows", {"text": FABLE, "cast": {"Zed": pair[0].id}} | body)

    assert reply.status_code == status
    assert history(service, pair[0]) == []


@pytest.mark.parametrize("show_id", ["show_0123456789abcdef", "x}{y"])
def test_an_unknown_show_is_not_found(service, show_id):
    path = f"/v1/shows/{show_id}"
    replies = [service.get(path), service.request("DELETE", path), service.get(path + "/events")]
    assert [one.status_code for one in replies] == [404] * 3
