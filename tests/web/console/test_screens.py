"""Every screen passes axe-core and shows its labels whole, in both languages and at both sizes."""

import pytest

from tests.support.goals import GOAL, answer, steps
from tests.support.model_standin import ModelStandin
from tests.support.reporting import HandAgent, readings, setting
from tests.support.school import TEACHERS_KEY, Pupil, save
from tests.support.service import Service
from tests.support.shed import HEAT, profiles_in
from tests.support.troupe import Puppet
from tests.web.console.casting import begin_casting, cast
from tests.web.console.driving import STORY, expect
from tests.web.console.inspecting import clipped_text, faults_of, serious_findings
from tests.web.console.listening import BROWSER_VOICE

LOG_IN = f"if (location.host) localStorage['storymotion.v1.key'] ??= '\"{TEACHERS_KEY}\"';"
ROUTINE = "every 3 seconds, read the voltage, if above 1 V, turn on the light, otherwise exit"
USUAL_ROBOT = "milk_duos_001"


@pytest.fixture(scope="module")
def model():
    with ModelStandin() as running:
        yield running


@pytest.fixture(scope="module")
def school(tmp_path_factory, redis_server, model):
    folder = profiles_in(tmp_path_factory.mktemp("school"))
    settings = {"API_AUTH_KEY": TEACHERS_KEY, "REDIS_PREFIX": "screens", "PROFILES_DIR": folder}
    goals = model.env() | {"GOAL_PROVIDER": "llama", "EMOTION_PROVIDER": "mock"}
    with Service(folder, redis_server.url, **settings | goals) as service:
        yield service


@pytest.fixture
def open_teacher(open_console, school):
    return lambda robot_id=USUAL_ROBOT, **options: open_console(
        school.url, robot_id, script=LOG_IN + BROWSER_VOICE, **options
    )


@pytest.fixture
def inspect():
    """A test goes on past a fault, so that one run lists them all."""
    faults = []
    yield lambda console, screen: faults.extend(faults_of(console, screen))
    assert not faults, "\n".join(faults)


def test_the_checks_find_what_they_are_for(studio):
    expect(studio("#text")).to_be_visible()
    studio.page.evaluate(
        """() => {
          const style = (id, rules) => Object.assign(document.getElementById(id).style, rules);
          style("make-plan", { width: "3rem", whiteSpace: "nowrap" });
          style("model", { width: "3rem" });
          style("language", { color: "#ddd", marginLeft: "200vw" });
          document.getElementById("text").removeAttribute("aria-label");
          document.getElementById("text").removeAttribute("placeholder");
        }"""
    )
    clipped = " ".join(clipped_text(studio.page))
    for fault in ("scrolls sideways", '"Make the plan" is cut', "the choice"):
        assert fault in clipped
    assert "label at #text" in " ".join(serious_findings(studio.page))


def test_the_studio(open_teacher, school, inspect):
    console = open_teacher()
    console.tolerate("422")
    expect(console("#send")).to_be_visible()
    inspect(console, "studio-empty")

    console.plan(STORY)
    console("#add-0").click()
    console("#save-open").click()
    console("#seek").fill("3")
    inspect(console, "studio-story")
    console.button("Big stage").click()
    inspect(console, "big-stage")
    console.page.keyboard.press("Escape")

    console("#model").select_option("demo-board")
    console.plan(ROUTINE)
    console.plan("Turn on the kettle")
    expect(console("#as-story")).to_be_visible()
    inspect(console, "studio-routine")


def test_a_cast_and_its_show(open_teacher, school, inspect):
    members = [Puppet(school, name) for name in ("fox", "crow")]
    console = open_teacher(members[0].id)
    begin_casting(console)
    cast(console, *(one.id for one in members))
    console("#correct-0").click()
    inspect(console, "cast")
    for one in members:
        one.poll()  # Else a slow run would find them away.
    console("#run-show").click()
    expect(console("#show .members li")).to_have_count(2)
    inspect(console, "show")
    console("#stop").click()
    expect(console("#resume")).to_be_visible()
    inspect(console, "show-stopped")


def test_a_robot_with_devices_history_and_settings(open_teacher, school, inspect):
    robot = HandAgent(school, "the-garden-shed", "shed")
    robot.take(text=HEAT)
    robot.ack(progress=1, devices=setting("lamp", "confirmed", 1, on=True), readings=readings([3]))
    robot.ack(progress=2, devices=setting("brightness", "unknown", 2, level=40))
    robot.ack("failed", devices=setting("heater", "unsafe", 3, on=False), detail="No answer.")
    robot.take(text=HEAT)
    robot.ack(progress=1, readings=readings([1, 2, 3]))
    school.submit(robot.robot_id, text="turn on the lamp")
    console = open_teacher(robot.robot_id, path="/#robots")
    console(".command .title").last.click()
    console.button("Table of readings (1)").click()
    console("#settings > summary").click()
    console.button("Issue a token").click()
    inspect(console, "robots")
    console.go_to("studio")
    expect(console(".tag.live")).to_be_visible()
    inspect(console, "studio-live")


def test_a_goal(open_teacher, school, model, inspect):
    console = open_teacher("nobody").become_robot()
    school.configure(console.robot_id, profile="shed")
    expect(console("#model")).to_have_value("shed")
    model.script(steps("set the brightness to 170"), steps("turn on the lamp"), answer("Lit."))
    console("#mode").select_option("goal")
    console("#text").fill(GOAL["text"])
    console("#start-goal").click()
    expect(console("#goal-state .badge")).to_have_attribute("data-state", "done")
    inspect(console, "goal")
    console.go_to("robots")
    expect(console(".details [data-event=refused]")).to_be_visible()
    inspect(console, "robots-goal")


def test_the_library_and_schedules(open_teacher, school, inspect):
    save(Pupil(school), title="Mia waves", author="Duoduo")
    console = open_teacher(path="/#library")
    console(".story .title").first.click()
    console("#key-name").fill("Class 3B")
    console("#make-key").click()
    expect(console("#new-key .qr")).to_be_visible()
    inspect(console, "library")

    console.go_to("schedules")
    console("#new-schedule .pill").nth(1).click()
    console("#schedule").click()
    expect(console(".schedule")).to_have_count(1)
    inspect(console, "schedules")


def test_the_key_prompt_and_a_pupils_page(open_console, school, inspect):
    # Else the page picks any robot that is online, and an earlier test's shed performs no story.
    console = open_console(school.url, USUAL_ROBOT)
    console.tolerate("401")
    console("[name=key]").fill("wrong")
    console.button("Continue").click()
    expect(console(".key-form [role=alert]")).to_be_visible()
    inspect(console, "key")

    console.page.goto(f"{school.url}/#key={Pupil(school).key['key']}")
    console.plan(STORY)
    console("#story-title").fill("表扬")
    console("#save").click()
    expect(console("#saved")).to_have_attribute("data-saved", "")
    inspect(console, "pupil")
    console.go_to("library")
    expect(console(".story").first).to_be_visible()
    inspect(console, "pupil-stories")


def test_the_api_docs(open_console, preview, inspect):
    console = open_console(preview.url, path="/docs#create_plan")
    expect(console("#create_plan pre")).to_be_visible()
    inspect(console, "docs")
