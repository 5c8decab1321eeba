"""A stop always stops, and the page says no more than it knows."""

import pytest

from tests.support.processes import wait_until
from tests.web.console.driving import JOURNAL, expect, reports

KEY = "sm_classroom"
UNSTORED = {"error": "Redis is full.", "code": "store_unavailable"}


def robot(service, robot_id):
    return service.get(f"/v1/robots/{robot_id}").json()


def answer_polls(console, status, body):
    """The held poll would hide the change for seconds, so the page is made to ask again."""
    console.tolerate(str(status))
    console.page.route("**/poll/*", lambda route: route.fulfill(status=status, json=body))
    with console.page.expect_response(lambda reply: reply.status == status):
        console("#model").dispatch_event("change")


def test_the_pages_robot_starts_nothing_while_its_stop_is_on_the_way(page_robot, service):
    first, second = (service.submit(page_robot.robot_id, action_sequence=[1] * 50) for _ in "12")
    expect(page_robot(".scene")).to_have_attribute("data-action", "wave")
    slow = []
    page_robot.page.route("**/stop", lambda route: slow.append(route), times=1)
    page_robot("#stop").click()
    page_robot.page.wait_for_timeout(1000)
    assert page_robot.page.evaluate(JOURNAL)["current"] is None
    slow[0].continue_()
    expect(page_robot("#halt")).to_have_attribute("data-halt", "confirmed")
    assert reports(service.read(page_robot.robot_id, first))[-1][1] == "stopped"
    assert reports(service.read(page_robot.robot_id, second)) == []

    page_robot("#resume").click()
    expect(page_robot("#halt")).to_have_count(0)
    service.wait_for(page_robot.robot_id, service.submit(page_robot.robot_id, text="nod"), "done")


@pytest.mark.parametrize("text", ["nod, wave, nod", "nod, wait 0.1 seconds, wave, nod"])
def test_the_pages_robot_starts_no_step_while_a_stop_could_not_be_stored(page_robot, service, text):
    def reported():
        return page_robot.page.evaluate("acks.length")

    page_robot.page.evaluate(
        """() => {
          const real = fetch;
          window.acks = [];
          fetch = (path, how) => (path.startsWith("ack/") && acks.push(path), real(path, how));
        }"""
    )
    command_id = service.submit(page_robot.robot_id, text=text)
    wait_until(reported)
    answer_polls(page_robot, 503, UNSTORED)
    page_robot.page.wait_for_timeout(2200)
    before = reported()
    page_robot.page.wait_for_timeout(2200)
    assert reported() == before
    assert service.read(page_robot.robot_id, command_id)["state"] == "running"
    page_robot.page.unroute("**/poll/*")
    service.wait_for(page_robot.robot_id, command_id, "done")


def test_the_pages_robot_halts_at_a_refusal_and_says_why(page_robot, service):
    command_id = service.submit(page_robot.robot_id, action_sequence=[1] * 50)
    expect(page_robot(".scene")).to_have_attribute("data-action", "wave")
    answer_polls(page_robot, 422, {"error": "No such profile.", "code": "unknown_profile"})
    assert page_robot.page.wait_for_function(f"() => !{JOURNAL}.current", timeout=5000)
    command = service.wait_for(page_robot.robot_id, command_id, "cancelled")
    assert "No such profile." in command["detail"]


def test_a_stop_with_an_old_key_is_loud_and_is_sent_once_the_key_is_right(
    start_service, open_console, robot_id
):
    service = start_service(API_AUTH_KEY=KEY)
    console = open_console(service.url, robot_id)
    console.tolerate("401")
    console("[name=key]").fill(KEY)
    console.button("Continue").click()
    expect(console("#send")).to_be_visible()
    console.page.evaluate("import('/console/js/core/api.js').then((m) => m.setKey('sm_old'))")
    console("#stop").click()
    expect(console("#stop-undelivered")).to_contain_text(f"{robot_id} has NOT been stopped")
    console.page.reload()
    expect(console("#stop-undelivered")).to_contain_text("Enter the key")
    assert not robot(service, robot_id)["stopped"]
    console("[name=key]").fill(KEY)
    console.button("Continue").click()
    expect(console("#resume")).to_be_visible()
    expect(console("#stop-undelivered")).to_have_count(0)
    assert robot(service, robot_id)["stopped"]


def test_a_stop_that_is_lost_refused_or_not_stored_says_which(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    console.tolerate("503", "403", "ERR_")
    replies = [None]  # None: the request hangs.
    console.page.route("**/stop", lambda route: replies[-1] and route.fulfill(**replies[-1]))
    console("#stop").click()
    banner = console("#stop-undelivered")
    expect(banner).to_contain_text("has not reached the service")
    for status, body, words in [
        (503, UNSTORED | {"stop_pending": True}, "start no further step"),
        (503, UNSTORED, "cannot store"),
        (403, {"error": "Not from there.", "code": "origin_refused"}, "CORS_ORIGINS"),
    ]:
        replies.append({"status": status, "json": body})
        expect(banner).to_contain_text(words)
        expect(banner).to_contain_text("NOT been stopped")
    console.page.unroute("**/stop")
    expect(banner).to_have_count(0)
    assert robot(service, robot_id)["stopped"]


def test_a_stop_is_only_sent_until_the_robot_confirms_it(open_console, service, robot_id):
    command_id = service.submit(robot_id, text="dance")
    service.get(f"/poll/{robot_id}?v=2&agent=a")
    console = open_console(service.url, robot_id)
    console("#stop").click()
    expect(console("#halt")).to_contain_text("has not confirmed")
    expect(console("#robot option:checked")).to_contain_text("stop sent")
    ack = {"command_id": command_id, "agent": "a", "step": 1, "result": "stopped"}
    service.post(f"/ack/{robot_id}", ack)
    expect(console("#halt")).to_contain_text("has confirmed")
    expect(console("#robot option:checked")).to_contain_text("stopped")
