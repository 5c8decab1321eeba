import json
import re

import pytest

from tests.support.school import TEACHERS_KEY, Pupil, path_of, save
from tests.support.service import Service, agent
from tests.web.console.driving import LAN_NAME, PHONE, STORY, expect

ENGLISH = "Mia walked home. She waved to her mother, and then she danced."
LOG_IN = f"""if (location.host && !localStorage["storymotion.v1.keyForgotten"])
  localStorage["storymotion.v1.key"] ??= '"{TEACHERS_KEY}"'"""


@pytest.fixture(scope="module")
def running(tmp_path_factory, redis_server):
    settings = {"API_AUTH_KEY": TEACHERS_KEY, "REDIS_PREFIX": "classroom"}
    with Service(tmp_path_factory.mktemp("school"), redis_server.url, **settings) as service:
        yield service


@pytest.fixture
def school(running):
    for story in saved(running):
        running.request("DELETE", path_of(story))
    for key in running.get("/v1/keys").json()["keys"]:
        running.request("DELETE", f"/v1/keys/{key['key_id']}")
    return running


@pytest.fixture
def open_teacher(open_console, school, robot_id):
    url = school.url.replace("127.0.0.1", LAN_NAME)
    return lambda path="/#library", **options: open_console(
        url, robot_id, path=path, script=LOG_IN, **options
    )


def saved(school):
    stories = school.get("/v1/stories").json()["stories"]
    return [one for one in stories if one["origin"] != "shipped"]


def press(console, name, story):
    console(f"#{name}-{story['story_id']}").click()


def english_in(part):
    shown = part.inner_text()
    return set(re.findall(r"[A-Za-z]{3,}", re.sub(r"robot-\w+|http\S+|VOICE_PROVIDER", "", shown)))


def test_a_story_goes_from_a_pupils_phone_to_the_robot(
    open_console, open_teacher, school, robot_id, tmp_path
):
    teacher = open_teacher(locale="zh-CN")
    teacher("#key-name").fill("三年级二班")
    teacher("#make-key").dblclick()
    link = teacher("#key-link").inner_text()
    teacher.page.reload()
    expect(teacher("#new-key .qr")).to_be_visible()
    expect(teacher("#keys li")).to_have_count(1)

    url, _, fragment = link.partition("/#")
    pupil = open_console(url, robot_id, path=f"/#{fragment}", locale="zh-CN", **PHONE)
    plan = pupil.plan(STORY)
    assert "key" not in pupil.page.url
    expect(pupil("nav a")).to_have_text(["创作", "我的故事", "对话"])
    expect(pupil("#send")).to_have_count(0)
    pupil("#story-title").fill("表扬")
    pupil("#story-author").fill("朵朵")
    pupil("#save").dblclick()
    expect(pupil("#saved")).to_have_text("《表扬》已经交给老师了。")
    assert pupil.fits_its_screen()
    [story] = saved(school)

    with agent(tmp_path / "robot", school.url, robot_id, "--speed", "100"):
        teacher("#news").click()
        expect(teacher(".story").first).to_contain_text("朵朵")
        teacher(f"#perform-{story['story_id']}").dblclick()
        expect(teacher(".story [data-state=done]")).to_be_visible()
    [command] = school.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
    assert command["action_sequence"] == plan["action_sequence"]
    assert english_in(teacher("main")) == english_in(pupil("#hand-in")) == set()
    key = fragment.removeprefix("key=")
    assert [one for one in pupil.requested if key in one] == []
    assert key not in school.stderr

    pupil("#text").fill(f"{STORY}。他笑了。")
    pupil("#save").click()
    teacher("#news").click()
    expect(teacher(".story").first).to_contain_text("他笑了")
    expect(teacher(".story [data-state=done]")).to_have_count(0)


def test_a_pupil_stops_a_robot_and_loses_nothing_when_the_key_is_revoked(
    open_console, open_teacher, school, robot_id
):
    key = Pupil(school).key
    pupil = open_console(school.url, robot_id, path=f"/#key={key['key']}", **PHONE)
    pupil.tolerate("401")
    pupil("#text").fill(ENGLISH)
    pupil("#stop").click()
    expect(pupil("#halt")).to_contain_text("Only the teacher can resume it.")
    expect(pupil("#resume")).to_have_count(0)
    assert school.get(f"/v1/robots/{robot_id}").json()["stopped"]

    teacher = open_teacher()
    teacher(f"#revoke-{key['key_id']}").dblclick()
    teacher(f"#revoke-{key['key_id']}-yes").click()
    expect(pupil("main h2")).to_have_text("This link no longer works")
    pupil.page.goto(f"{school.url}/#key={Pupil(school).key['key']}")
    expect(pupil("#text")).to_have_value(ENGLISH)


def test_a_teacher_who_tries_the_link_keeps_their_own_key(open_teacher, school):
    teacher = open_teacher()
    teacher.tolerate("401")
    expect(teacher("#make-key")).to_be_visible()
    trial = teacher.context.new_page()
    trial.goto(f"{teacher.url}/#key={Pupil(school).key['key']}")
    expect(trial.locator("#hand-in")).to_be_visible()
    another = teacher.context.new_page()
    another.goto(f"{teacher.url}/#library")
    another.get_by_role("button", name="Forget the key").click()
    expect(teacher(".key-form")).to_be_visible()
    expect(trial.locator("#hand-in")).to_be_visible()


def test_a_story_opens_as_it_was_saved_with_the_keyboard(open_teacher, school):
    teacher = open_teacher("/")
    teacher("#limit").select_option("120")
    teacher.plan(ENGLISH)
    with teacher.page.expect_response("**/v1/plans"):
        teacher(".chip").first.get_by_role("button").last.click()
    actions = teacher(".chip b").all_inner_texts()
    teacher("#save-open").press("Enter")
    teacher.page.keyboard.type("Home\n")
    expect(teacher("#saved")).to_have_text("Saved as “Home”.")
    expect(teacher("#save-open")).to_be_focused()
    [story] = saved(school)
    assert story["edited"]

    other = open_teacher()
    other(f"#open-{story['story_id']}").press("Enter")
    other.shows_actions(*actions)
    other.page.reload()
    other.shows_actions(*actions)
    expect(other("#limit")).to_have_value("120")
    expect(other("#saved")).to_have_text("Saved as “Home”.")
    other("#text").fill(f"{ENGLISH} The end.")
    expect(other("#saved")).to_contain_text("not saved")
    other.button("First flight").click()
    expect(other("#saved")).to_be_empty()


def test_a_save_over_a_newer_story_is_refused_and_both_are_kept(open_teacher, school):
    story = save(school, ENGLISH, title="Home")
    teacher = open_teacher()
    teacher.tolerate("409")
    press(teacher, "open", story)
    teacher("#text").fill("My version.")
    school.request("PUT", path_of(story), json={"text": "Their version.", "version": 1})
    teacher("#save-open").click()
    teacher("#save").click()
    expect(teacher(".saving [role=alert]")).to_contain_text("someone else has changed")
    teacher("#save-new").click()
    expect(teacher("#saved")).to_have_text("Saved as “Home”.")
    assert [one["excerpt"] for one in saved(school)] == ["My version.", "Their version."]


def test_opening_asks_before_it_replaces_unsaved_work(open_teacher):
    teacher = open_teacher("/", **PHONE)
    teacher("#text").fill("Not saved anywhere.")
    teacher.go_to("library")
    teacher("#open-story_bridge_en").dblclick()
    expect(teacher("#open-story_bridge_en-no")).to_be_visible()
    assert teacher.fits_its_screen()
    teacher("#open-story_bridge_en-no").press("Escape")
    expect(teacher("#open-story_bridge_en")).to_be_focused()
    teacher("#open-story_bridge_en").click()
    teacher("#open-story_bridge_en-yes").click()
    expect(teacher(".chip").first).to_be_visible()
    teacher("#undo").click()
    expect(teacher("#text")).to_have_value("Not saved anywhere.")
    expect(teacher("#saved")).to_be_empty()


def test_a_hand_in_whose_answer_was_lost_arrives_once(open_console, school):
    pupil = open_console(school.url, path=f"/#key={Pupil(school).key['key']}", **PHONE)
    pupil.tolerate("ERR_FAILED")
    pupil.page.route("**/v1/stories", lambda route: (route.fetch(), route.abort()), times=1)
    pupil("#text").fill(ENGLISH)
    pupil("#save").click()
    expect(pupil("#hand-in [role=alert]")).to_contain_text("did not answer")
    pupil("#save").click()
    expect(pupil("#saved")).to_contain_text("is handed in")
    assert len(saved(school)) == 1


def test_search_copy_export_delete_and_import(open_teacher, school):
    story = save(school, "A <b>zebra</b> ran.", title="<img src=x>")
    teacher = open_teacher()
    teacher.tolerate("400")
    teacher("#search").fill("ZEBRA")
    expect(teacher(".story b")).to_have_text(["<img src=x>"])
    teacher(f"#copy-{story['story_id']}").dblclick()
    expect(teacher(".story b")).to_have_text(["<img src=x> (2)", "<img src=x>"])
    with teacher.page.expect_download() as download:
        teacher("#export").click()
    exported = download.value.path().read_bytes()
    press(teacher, "delete", story)
    teacher(f"#delete-{story['story_id']}-yes").dblclick()
    expect(teacher(".story b")).to_have_text(["<img src=x> (2)"])
    teacher.choose_file("Import", "plan.json", json.dumps({"format_version": 1}).encode())
    expect(teacher("#stories [role=alert]")).to_contain_text("plan.json is not a library's file")
    teacher.choose_file("Import", "library.json", exported)
    expect(teacher(".notice")).to_contain_text("New: 1. Already here: 1.")
    assert len(saved(school)) == 2
