import pytest

from robot_agent import routine
from tests.support.processes import wait_until
from tests.web.console.driving import expect

JOURNAL = "JSON.parse(localStorage['storymotion.v1.journal'])"
WALK = """async ([tree, readings]) => {
  const { walkRoutine } = await import("/console/js/page-robot/routine.js");
  let clock = 0;
  const reports = [];
  const walk = walkRoutine(tree, () => clock, () => readings.shift() ?? NaN);
  for (let step = walk.next(); ; step = walk.next()) {
    if (step.done) return [reports, step.value.result];
    if (step.value.detail) reports.push([clock, step.value.path, step.value.detail]);
    clock += step.value.seconds;
  }
}"""


@pytest.fixture
def console(open_console, service, robot_id):
    """A page that is a demo board. Its id is `console.robot_id`."""
    opened = open_console(service.url, robot_id)
    expect(opened("#send")).to_be_visible()
    opened("#model").select_option("demo-board")
    opened.button("Use this page as the robot").click()
    expect(opened("#robot option:checked")).to_have_text("Page robot · online")
    opened.robot_id = opened("#robot").input_value()
    return opened


def reports(command):
    return [(event["step"], event["result"]) for event in command["timeline"] if event["step"]]


def test_it_performs_while_the_tabs_own_timers_sleep(console, service):
    console.page.evaluate("void (setTimeout = requestAnimationFrame = () => 0)")
    command_id = service.submit(console.robot_id, text="nod")
    command = service.wait_for(console.robot_id, command_id, "done")
    assert reports(command) == [(1, "started"), (1, "done"), (2, "started"), (2, "done")]


def test_a_reload_fails_the_step_under_way_and_never_repeats_it(console, service):
    console.plan("wait 60 seconds, then nod")
    command_id = console.send()
    expect(console(".outline [aria-current]")).to_contain_text("wait 60 s")
    console.page.reload()
    command = service.wait_for(console.robot_id, command_id, "failed")
    assert reports(command) == [(1, "started"), (1, "failed")]
    assert "reloaded" in command["detail"]
    service.wait_for(console.robot_id, service.submit(console.robot_id, text="nod"), "done")


def test_it_halts_when_someone_else_stops_it(console, service):
    command_id = service.submit(console.robot_id, action_sequence=[1] * 50)
    expect(console(".scene")).to_have_attribute("data-action", "wave")
    service.post(f"/v1/robots/{console.robot_id}/stop")
    wait_until(lambda: reports(service.read(console.robot_id, command_id))[-1][1] == "stopped")
    assert console.page.evaluate(JOURNAL)["current"] is None
    expect(console(".tag.live")).to_have_count(0)


def test_reports_that_are_lost_are_sent_again(console, service):
    console.tolerate("ERR_FAILED")
    console.page.route("**/ack/*", lambda route: route.abort())
    command_id = service.submit(console.robot_id, text="nod")
    wait_until(lambda: command_id in console.page.evaluate(JOURNAL)["ended"])
    assert reports(service.read(console.robot_id, command_id)) == []
    console.page.unroute("**/ack/*")
    console.page.reload()
    command = service.wait_for(console.robot_id, command_id, "done")
    assert reports(command) == [(1, "started"), (1, "done"), (2, "started"), (2, "done")]


def test_a_routine_reads_the_pretended_sensor(console):
    console.plan("every 1 second, read the voltage, if it is above 3 V, exit")
    console.send()
    expect(console("[data-node='body.0.body.0'] samp")).to_have_text("voltage = 1 V")
    console.page.get_by_label("Pretended voltage").fill("5")
    console.page.keyboard.press("Enter")
    console.shows_state("done")


def test_only_one_tab_is_the_robot(console, service):
    other = console.context.new_page()
    other.goto(service.url)
    expect(other.locator("#send")).to_be_visible()
    other.locator("#model").select_option("demo-board")
    other.get_by_role("button", name="Use this page as the robot").click()
    expect(console(".notice")).to_have_text("Another tab is the robot now.")
    service.wait_for(console.robot_id, service.submit(console.robot_id, text="nod"), "done")


class ScriptedHost:
    def __init__(self, readings):
        self.clock, self.reports, self.readings = 0, [], list(readings)

    def now(self):
        return self.clock

    def halted(self):
        return False

    def sleep(self, seconds):
        self.clock += seconds

    def perform(self, node):
        self.clock += node["seconds"]

    def read(self, node):
        return self.readings.pop(0) if self.readings else None

    def report(self, path, detail):
        self.reports.append([self.clock, path, detail])


def test_it_runs_routines_as_the_agent_does(studio, preview):
    for text in [
        "先关灯，每隔3秒，读取电压，若大于1V，再开灯，否则，关灯，若小于0.5V，退出任务",
        "repeat 3 times: wave, wait 2 seconds",
        "every 1 second, wave",
        "every 4 seconds, nod",
    ]:
        planned = preview.plan(text, profile="demo-board")["routine"]
        for cap, readings in [(30, [1.2, 1, 0.5, 0.4]), (7, [2] * 9), (30, [2])]:
            tree, host = planned | {"max_seconds": cap}, ScriptedHost(readings)
            result = routine.run(tree, host).result
            assert studio.page.evaluate(WALK, [tree, readings]) == [host.reports, result], text
