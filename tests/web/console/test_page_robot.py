from robot_agent import routine
from tests.support.processes import wait_until
from tests.web.console.driving import JOURNAL, expect, reports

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


def test_it_performs_while_the_tabs_own_timers_sleep(page_robot, service):
    page_robot.page.evaluate("void (setTimeout = requestAnimationFrame = () => 0)")
    command_id = service.submit(page_robot.robot_id, text="nod")
    command = service.wait_for(page_robot.robot_id, command_id, "done")
    assert reports(command) == [(1, "started"), (1, "done"), (2, "started"), (2, "done")]


def test_a_reload_fails_the_step_under_way_and_never_repeats_it(page_robot, service):
    page_robot.plan("wait 60 seconds, then nod")
    command_id = page_robot.send()
    expect(page_robot(".outline [aria-current]")).to_contain_text("wait 60 s")
    page_robot.page.reload()
    command = service.wait_for(page_robot.robot_id, command_id, "failed")
    assert reports(command) == [(1, "started"), (1, "failed")]
    assert "reloaded" in command["detail"]
    service.wait_for(page_robot.robot_id, service.submit(page_robot.robot_id, text="nod"), "done")


def test_it_halts_when_someone_else_stops_it(page_robot, service):
    command_id = service.submit(page_robot.robot_id, action_sequence=[1] * 50)
    expect(page_robot(".scene")).to_have_attribute("data-action", "wave")
    service.post(f"/v1/robots/{page_robot.robot_id}/stop")
    wait_until(lambda: reports(service.read(page_robot.robot_id, command_id))[-1][1] == "stopped")
    assert page_robot.page.evaluate(JOURNAL)["current"] is None
    expect(page_robot(".tag.live")).to_have_count(0)


def test_reports_that_are_lost_are_sent_again(page_robot, service):
    page_robot.tolerate("ERR_FAILED")
    page_robot.page.route("**/ack/*", lambda route: route.abort())
    command_id = service.submit(page_robot.robot_id, text="nod")
    wait_until(lambda: command_id in page_robot.page.evaluate(JOURNAL)["ended"])
    assert reports(service.read(page_robot.robot_id, command_id)) == []
    page_robot.page.unroute("**/ack/*")
    page_robot.page.reload()
    command = service.wait_for(page_robot.robot_id, command_id, "done")
    assert reports(command) == [(1, "started"), (1, "done"), (2, "started"), (2, "done")]


def test_a_routine_reads_the_pretended_sensor(page_robot):
    page_robot.plan("every 1 second, read the voltage, if it is above 3 V, exit")
    page_robot.send()
    expect(page_robot("[data-node='body.0.body.0'] samp")).to_have_text("voltage = 1 V")
    page_robot.page.get_by_label("Pretended voltage").fill("5")
    page_robot.page.keyboard.press("Enter")
    page_robot.shows_state("done")


def test_only_one_tab_is_the_robot(page_robot, service):
    other = page_robot.context.new_page()
    other.goto(service.url)
    expect(other.locator("#send")).to_be_visible()
    other.locator("#model").select_option("demo-board")
    other.get_by_role("button", name="Use this page as the robot").click()
    expect(page_robot(".notice")).to_have_text("Another tab is the robot now.")
    service.wait_for(page_robot.robot_id, service.submit(page_robot.robot_id, text="nod"), "done")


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
