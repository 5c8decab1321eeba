"""What is no longer true leaves the page."""

import re

from tests.support.service import agent
from tests.web.console.driving import JOURNAL, expect

KEY = "sm_classroom"


def test_stops_outages_and_departures_leave_nothing_untrue(
    start_service, open_console, robot_id, tmp_path
):
    service = start_service(STORYMOTION_COMMAND="./run")
    service.configure("shelf", stage=1)
    console = open_console(service.url, robot_id)
    console.tolerate("409", "ERR_")
    alert = console("main [role=alert]")
    board = ("--profile", "demo-board", "--readings", "voltage=1.2")
    with agent(tmp_path / "agent", service.url, robot_id, *board):
        expect(console("#model")).to_have_value("demo-board")
        console.plan("read the voltage, wait 200 seconds")
        expect(console("#stop-all")).to_have_text("Stop all 2 robots")
        console("#stop-all").click()
        expect(console("#halt")).to_contain_text(f"“Resume all” frees {robot_id} and shelf.")
        expect(console("#resume")).to_have_text(f"Resume {robot_id}")
        console.send()
        expect(alert).to_contain_text("Press Resume")
        service.post(f"/v1/robots/{robot_id}/resume", {})
        expect(alert).to_have_count(0)

        console.send()
        expect(console(".tag.live")).to_be_visible()
        console.context.set_offline(True)
        console("#make-plan").click()
        console("#send").click()
        expect(alert).to_have_count(2)
        expect(console(".tags")).to_contain_text("No news from")
        expect(console(".tag.live")).to_have_count(0)
        expect(console("#sent .badge")).to_have_text("Running, when last heard")
        expect(console("#robot option:checked")).to_contain_text("unknown")
        console.context.set_offline(False)
        expect(console(".notice")).to_contain_text("The connection is back")
        expect(alert).to_have_count(0)
        expect(console(".tag.live")).to_be_visible()

        console.go_to("robots")
        expect(console("#fleet")).to_contain_text("“Resume all” frees shelf.")
        console("#resume-others").click()
        expect(console("[data-robot=shelf] .presence")).to_have_text("not connected")
        expect(console("#connect")).to_contain_text("./run serve --host 0.0.0.0")
        expect(console("[data-device=voltage]")).not_to_contain_text("out of date")
    expect(console("#now .presence")).to_have_text("offline")
    expect(console("[data-device=voltage]")).to_contain_text("out of date")

    service.post("/v1/schedules", {"text": "in ten minutes wave", "robot_id": "shelf"})
    service.request("DELETE", "/v1/robots/shelf")
    console.go_to("schedules")
    expect(console(".schedule")).to_contain_text("shelf is away")
    console("#schedule-text").fill("at noon")
    console.page.reload()
    expect(console("#schedule-text")).to_have_value("at noon")


def test_a_forgotten_or_revoked_key_is_gone_from_every_tab(start_service, open_console):
    service = start_service(API_AUTH_KEY=KEY, STORYMOTION_COMMAND="./run")
    console = open_console(service.url, path="/#library")
    console.tolerate("401", "ERR_ABORTED")
    first, away = console.page, console.context.new_page()
    away.goto(f"{service.url}/#library")
    for tab in (first, away):
        tab.locator("[name=key]").fill(KEY)
        tab.keyboard.press("Enter")
        tab.locator("#make-key").click()
        expect(tab.locator("#new-key")).to_contain_text("./run serve")
    away.goto(f"{service.url}/favicon.ico")
    revoked = first.evaluate("JSON.parse(sessionStorage['storymotion.v1.newKey']).key_id")
    service.request("DELETE", f"/v1/keys/{revoked}")
    expect(console("#new-key")).to_have_count(0)
    console("#make-key").click()
    expect(console("#new-key")).to_be_visible()

    console.button("Forget the key").click()
    expect(console(".key-form")).to_be_visible()
    away.go_back()
    for tab in (first, away):
        tab.wait_for_function("() => !/sm_|pupil_/.test(JSON.stringify(sessionStorage))")
        expect(tab.locator(".key-form")).to_be_visible()
        expect(tab.locator("#stop")).to_have_count(0)


def test_a_second_tab_leaves_the_pages_robot_at_work(page_robot, service):
    command_id = service.submit(page_robot.robot_id, text="wait 200 seconds, then nod")
    page_robot.page.wait_for_function(f"() => {JOURNAL}.current")
    # As a duplicated tab does, it inherits what this one keeps.
    with page_robot.context.expect_page() as opened:
        page_robot.page.evaluate("void open('/#robots')")
    other = opened.value
    other.wait_for_function("() => !sessionStorage['storymotion.v1.pageRobot']")
    other.get_by_role("button", name="Use this page as the robot").click()
    expect(other.locator(".notice")).to_contain_text("Another tab is the robot, and it is")
    expect(other.locator("#connect-command")).not_to_contain_text(re.compile("browser-"))
    assert service.read(page_robot.robot_id, command_id)["state"] == "running"
    expect(page_robot("#robot option:checked")).to_have_text("Page robot · performing")
