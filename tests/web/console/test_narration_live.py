"""Words while a robot performs."""

import pytest

from tests.support.processes import wait_until
from tests.support.service import agent
from tests.support.voices import espeak_settings
from tests.web.console.driving import expect, reports
from tests.web.console.listening import BROWSER_VOICE, EARS, METER, heard, lines_of, steps_of

TALE = "The sun rose. Mia nodded. A bird sang. She waved."
LONG = "The old house stood on a hill above the quiet little town by the wide grey sea. Mia waved."


@pytest.fixture
def following(open_console, service, robot_id, start_agent):
    start_agent("--profile", "demo-board")
    console = open_console(service.url, robot_id, script=BROWSER_VOICE)
    expect(console("#model")).to_have_value("demo-board")
    return console


def test_it_says_what_the_robot_does_not_once_across_a_reload_and_two_tabs(
    open_console, service, robot_id
):
    console = open_console(service.url, robot_id, script=BROWSER_VOICE)
    plan = console.plan(f"The sun rose. {LONG} The end.")
    steps = plan["performance"]["steps"]
    first, second, *_, last = [n for n, step in enumerate(steps) if step["kind"] == "say"]
    command_id = console.send()
    service.get(f"/poll/{robot_id}?v=2&agent=a&kinds=move,say,wait")
    expect(console(".tag.live")).to_be_visible()

    def start(index, aloud):
        ack = {"command_id": command_id, "agent": "a", "result": "started"}
        service.post(f"/ack/{robot_id}", ack | {"index": index, "aloud": aloud})

    start(first, aloud=True)
    start(second, aloud=False)
    heard(console, "text", 1)
    expect(console("#caption mark")).to_have_text(steps[second]["text"].strip())
    console.page.reload()
    expect(console(".tag.live")).to_be_visible()
    other = console.context.new_page()
    with other.expect_response("**/events"):
        other.goto(service.url)
    expect(other.locator(".tag.live")).to_be_visible()
    start(last, aloud=False)
    heard(console, "text", 2)
    # The first tab learns of the line at its next refresh.
    console.page.wait_for_event("response", lambda reply: "v1/robots?" in reply.url)
    assert heard(console, "text") == [steps[second]["text"], steps[last]["text"]]


def test_a_stop_that_never_arrives_still_silences_the_page(following):
    following.tolerate("ERR_FAILED")
    following.plan(TALE)
    following.page.evaluate("pace = 60")
    following.page.route("**/stop", lambda route: route.abort())
    following.send()
    heard(following, "text", 1)
    assert not following.page.evaluate("document.querySelector('#stop').click(), sounding()")
    said = heard(following, "text")
    following.shows_state("done")
    assert heard(following, "text") == said


def test_someone_elses_stop_silences_the_page(following, service, robot_id):
    following.plan(LONG)
    following.page.evaluate("pace = 60")
    following.send()
    heard(following, "text", 1)
    service.post(f"/v1/robots/{robot_id}/stop")
    following.shows_state("cancelled")
    assert not following.page.evaluate("sounding()")


def test_it_speaks_for_classic_firmware(open_console, service, robot_id):
    service.configure(robot_id, profile="demo-board")
    console = open_console(service.url, robot_id, script=BROWSER_VOICE)
    expect(console("#model")).to_have_value("demo-board")
    plan = console.plan("The sun rose. Mia waved.")
    command_id = console.send()
    passage = wait_until(lambda: service.get(f"/poll/{robot_id}").json().get("command_id"))
    expect(console(".scene")).to_have_attribute("data-action", "wave")

    def is_done(held):
        if held:
            service.post(f"/ack/{robot_id}", {"command_id": held})
        return service.read(robot_id, command_id)["state"] == "done"

    is_done(passage)
    wait_until(lambda: is_done(service.get(f"/poll/{robot_id}").json().get("command_id")))
    assert heard(console, "text") == lines_of(plan)


def test_the_pages_robot_plays_real_sounds_until_it_is_stopped(open_console, start_service):
    service = start_service(**espeak_settings())
    console = open_console(service.url, "nobody", script=EARS).become_robot()
    announced = service.get(f"/v1/robots/{console.robot_id}").json()["announced"]
    assert announced["speaker"]
    assert "say" in announced["kinds"]
    plan = console.plan("Mia nodded. She waved.")
    command = service.wait_for(console.robot_id, console.send(), "done")
    lengths = [say["seconds"] for say in steps_of(plan, "say")]
    assert heard(console, "seconds") == pytest.approx(lengths, abs=0.05)
    moves = range(1, len(plan["action_sequence"]) + 1)
    assert reports(command) == [(n, result) for n in moves for result in ("started", "done")]

    console.plan(LONG)
    console.send()
    heard(console, "seconds", len(lengths) + 1)
    assert console.page.evaluate("document.querySelector('#stop').click(), player.paused")
    expect(console("#halt")).to_have_attribute("data-halt", "confirmed")


def test_a_stop_that_hangs_cuts_real_sound_and_the_page_admits_that_the_robot_goes_on(
    open_console, start_service, robot_id, tmp_path
):
    service = start_service(**espeak_settings())
    with agent(tmp_path / "robot", service.url, robot_id, "--profile", "demo-board") as robot:
        console = open_console(service.url, robot_id, script=EARS)
        console.tolerate("ERR_")
        expect(console("#model")).to_have_value("demo-board")
        console.plan(" ".join([TALE] * 20))
        console.page.evaluate(METER)
        console.page.route("**/stop", lambda route: None)
        command_id = console.send()
        console.page.wait_for_function("() => loudness() > 0.05")

        console("#stop").click()
        console.page.wait_for_function("() => player.paused && loudness() === 0")
        said, steps = heard(console, "seconds"), robot.stdout.count("say=")
        expect(console("#stop-undelivered")).to_contain_text("NOT been stopped")
        wait_until(lambda: robot.stdout.count("say=") > steps + 1)
        assert heard(console, "seconds") == said
        expect(console("#halt")).to_have_count(0)

        console.page.unroute("**/stop")
        expect(console("#halt")).to_have_attribute("data-halt", "confirmed")
        assert service.read(robot_id, command_id)["state"] == "cancelled"


def test_the_pages_robot_goes_on_after_a_reload_without_repeating_a_line(open_console, service):
    console = open_console(service.url, "nobody", script=BROWSER_VOICE).become_robot()
    plan = console.plan(LONG)
    command_id = console.send()
    heard(console, "text", 1)
    console.page.reload()
    service.wait_for(console.robot_id, command_id, "done")
    assert heard(console, "text") == lines_of(plan)
