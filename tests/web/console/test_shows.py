"""Shows on real agents, run from the console."""

import re
from contextlib import ExitStack

import pytest

from tests.support.school import TEACHERS_KEY, Pupil, path_of
from tests.support.service import Service, agent
from tests.support.troupe import Puppet, await_end, await_online, new_id, read_show
from tests.web.console.casting import FABLE_ZH, begin_casting, cast, shows_figures, shows_owners
from tests.web.console.driving import PHONE, expect
from tests.web.console.listening import BROWSER_VOICE, heard, lines_of

LOG_IN = f"if (location.host) localStorage['storymotion.v1.key'] ??= '\"{TEACHERS_KEY}\"';"


@pytest.fixture(scope="module")
def school(tmp_path_factory, redis_server):
    settings = {"API_AUTH_KEY": TEACHERS_KEY, "REDIS_PREFIX": "casting"}
    with Service(tmp_path_factory.mktemp("school"), redis_server.url, **settings) as service:
        yield service


@pytest.fixture
def start_two(school, tmp_path):
    """Two agents of different models."""

    def start(speed):
        ids = [new_id("robot"), new_id("robot")]
        for one, profile in zip(ids, ("duos", "duos-15"), strict=True):
            options = ["--profile", profile, "--speed", speed]
            stack.enter_context(agent(tmp_path / one, school.url, one, *options))
        await_online(school, *ids)
        return ids

    with ExitStack() as stack:
        yield start


@pytest.fixture
def open_teacher(open_console, school, robot_id):
    """The selected robot is in no show."""
    school.configure(robot_id, profile="duos")
    return lambda **options: open_console(
        school.url, robot_id, script=LOG_IN + BROWSER_VOICE, **options
    )


def shows_of(school, robot_id):
    shows = school.get("/v1/shows").json()["shows"]
    return [one for one in shows if robot_id in one["cast"].values()]


def english_in(part):
    return re.findall(r"[A-Za-z]{3,}", re.sub(r"robot-\w+", "", part.inner_text()))


def test_a_story_goes_from_a_pupils_phone_to_two_robots(
    open_console, open_teacher, school, start_two, robot_id
):
    link = f"/#key={Pupil(school).key['key']}"
    pupil = open_console(school.url, robot_id, path=link, locale="zh-CN", **PHONE)
    begin_casting(pupil, FABLE_ZH)
    expect(pupil("#player-0 option[value^=robot], #run-show")).to_have_count(0)
    pupil(".chip select").last.select_option("乌鸦")
    shows_figures(pupil, "狐狸", "乌鸦")
    pupil("#story-title").fill("狐狸和乌鸦")
    pupil("#save").click()
    expect(pupil("#saved")).to_have_attribute("data-saved", "")
    assert pupil.fits_its_screen()
    [story] = school.get("/v1/stories?origin=pupil").json()["stories"]

    fox, crow = start_two("20")
    teacher = open_teacher(path="/#library", locale="zh-CN")
    teacher(f"#open-{story['story_id']}").click()
    teacher("#casting").click()
    shows_owners(teacher, ".chip", "狐狸", "乌鸦", "乌鸦")
    cast(teacher, fox, crow)
    expect(teacher(".figure").last).to_have_attribute("data-model", "duos-15")
    teacher("#save-open").click()
    teacher("#save").click()
    expect(teacher("#saved")).to_have_attribute("data-saved", "")
    assert school.get(path_of(story)).json()["cast"] == {"狐狸": fox, "乌鸦": crow}

    teacher.go_to("library")
    teacher(f"#perform-{story['story_id']}").dblclick()
    expect(teacher("#show .members [data-state=done]")).to_have_text(["已完成", "已完成"])
    assert english_in(teacher("#show")) == []
    [summary] = shows_of(school, fox)
    show = await_end(school, summary["show_id"])
    performed = [
        school.read(one["robot_id"], one["command_id"])["progress"]["done"]
        for one in show["members"]
    ]
    assert (show["state"], performed) == ("done", [one["steps"] for one in show["members"]])
    steps = show["plan"]["performance"]["steps"]
    roles = [one["role"] for one in steps if one["kind"] == "move" and one["reason"] == "named"]
    assert roles == ["狐狸", "乌鸦", "乌鸦"]
    lines = lines_of(show["plan"])
    assert heard(teacher, "text", len(lines)) == lines
    assert len(set(heard(teacher, "pitch"))) == 3


def test_stop_ends_the_show_after_a_reload_and_it_can_run_again(open_teacher, school, start_two):
    fox, crow = start_two("1")
    teacher = open_teacher()
    # The dance takes over a minute, and the crow's turn comes after it.
    begin_casting(teacher, "The fox danced. Then the fox waved. The crow bowed.")
    cast(teacher, fox, crow)
    teacher("#run-show").dblclick()
    expect(teacher(f"[data-member={fox}] .badge")).to_have_text("Moving: dance")
    first_line = heard(teacher, "text", 1)[0]
    teacher.page.reload()
    expect(teacher(".figure[data-action=dance] .name")).to_have_text("Fox")
    expect(teacher(f"[data-member={crow}] .badge")).to_have_text("Waiting for its cue")
    assert heard(teacher, "text").count(first_line) == 1

    teacher.page.keyboard.press("Alt+s")
    expect(teacher("#show-ending")).to_contain_text("That ended the show for all.")
    expect(teacher("#show .members .badge")).to_have_text(["Cancelled", "Cancelled"])
    expect(teacher(".tag.live")).to_have_count(0)
    assert [one["state"] for one in shows_of(school, fox)] == ["cancelled"]

    expect(teacher(".send .note")).to_contain_text(fox)
    expect(teacher(".send .note")).to_contain_text(crow)
    teacher("#resume-cast").click()
    expect(teacher("#run-show")).to_be_focused()
    teacher.page.keyboard.press("Enter")
    expect(teacher("#show")).to_have_attribute("data-show", "running")
    teacher("#show-cancel").dblclick()
    expect(teacher("#show-ending")).to_contain_text("The show was cancelled.")
    teacher.button("Remove dance").click()
    expect(teacher("#show")).to_have_count(0)


def test_it_names_who_is_missing_who_is_not_ready_and_who_failed(open_teacher, school):
    teacher = open_teacher(locale="zh-CN", **PHONE)
    teacher.tolerate("409")
    away = new_id("robot")
    school.configure(away, profile="duos")
    fox, crow = Puppet(school, "robot"), Puppet(school, "robot")
    begin_casting(teacher, FABLE_ZH)
    cast(teacher, fox.id, away)
    fox.poll()
    teacher("#run-show").click()
    expect(teacher(".send [role=alert] li")).to_have_text([f"{away} 没有连接。"])
    assert english_in(teacher(".send")) == []

    cast(teacher, fox.id, crow.id)
    expect(teacher(".send [role=alert]")).to_have_count(0)
    fox.poll(), crow.poll()
    teacher("#run-show").click()
    expect(teacher("#show .members .badge")).to_have_text(["尚未就绪", "尚未就绪"])
    fox.poll(), fox.poll()
    expect(teacher("#show .members .badge")).to_have_text(["已就绪", "尚未就绪"])
    crow.poll(), crow.poll()
    fox.ack(fox.await_steps(1), "failed", step=1, detail="the servo is stuck")
    expect(teacher("#show-ending")).to_contain_text(f"{fox.id}（狐狸）出了故障")
    expect(teacher("#show-ending .outside")).to_have_text("the servo is stuck")
    assert english_in(teacher("#show")) == ["the", "servo", "stuck"]
    assert teacher.fits_its_screen()
    [show] = shows_of(school, fox.id)
    assert read_show(school, show["show_id"])["ended_by"] == fox.id


def test_the_pages_robot_takes_a_part_and_two_tabs_say_each_line_once(
    open_teacher, school, start_two
):
    _, crow = start_two("20")
    teacher = open_teacher().become_robot()
    begin_casting(teacher, 'Mia waved. "Hello," said Mia. Tom waved. "Good day," said Tom.')
    cast(teacher, teacher.robot_id, crow)
    other = teacher.context.new_page()
    other.goto(school.url)
    expect(other.locator("#stop")).to_be_visible()
    teacher("#run-show").click()
    for page in (teacher.page, other):
        expect(page.locator("#show")).to_have_attribute("data-show", "done")
    [show] = shows_of(school, crow)
    lines = lines_of(read_show(school, show["show_id"])["plan"])
    assert heard(teacher, "text", len(lines)) == lines
