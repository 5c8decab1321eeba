"""Wrong keys, lost connections and a crowded browser."""

from tests.support.processes import wait_until
from tests.web.console.driving import LAN_NAME, expect

KEY = "sm_classroom"


def is_stopped(service, robot_id):
    return service.get(f"/v1/robots/{robot_id}").json()["stopped"]


def test_a_key_and_a_token_over_plain_http_and_then_stop_all(start_service, open_console):
    service = start_service(API_AUTH_KEY=KEY, REQUIRE_ROBOT_TOKENS="true")
    console = open_console(f"http://{LAN_NAME}:{service.port}")
    console.tolerate("401")
    assert console.page.evaluate("isSecureContext") is False
    for wrong in ("wrong", "密钥"):
        console("[name=key]").fill(wrong)
        console("[name=key]").press("Enter")
        expect(console("[role=alert]")).to_contain_text("That key is wrong")
    console("[name=key]").fill(f" {KEY} ")
    console.button("Continue").click()

    console.button("Use this page as the robot").click()
    expect(console("#robot")).to_contain_text("Page robot · online")
    console("#model").select_option("demo-board")
    wait_until(lambda: service.get("/v1/robots").json()["robots"][0]["profile"] == "demo-board")
    console.plan("nod")
    console.send()
    console.shows_state("done")
    console.go_to("robots")
    expect(console("#connect-command")).to_contain_text(f"--url {console.url} ")
    console.button("Copy").click()
    expect(console(".notice")).to_have_text("Copied.")
    assert not any(KEY in url for url in [*console.requested, console.page.url])

    beyond_one_page = [f"robot-{number}" for number in range(52)]
    for robot_id in beyond_one_page:
        service.configure(robot_id, stage=1)

    def stopped():
        return sum(one["stopped"] for one in service.get("/v1/robots?limit=99").json()["robots"])

    console("#stop-all").click()
    wait_until(lambda: stopped() == 53)
    console("#resume-all").click()
    wait_until(lambda: stopped() == 0)


def test_a_send_whose_replies_are_lost_is_performed_once(
    open_console, service, robot_id, start_agent
):
    robot = start_agent("--speed", "100")
    console = open_console(service.url, robot_id)
    console.tolerate("ERR_FAILED")
    console.plan("wave")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    console.page.route("**/commands", lose_the_reply)
    console("#send").click()
    expect(console(".send [role=alert]")).to_contain_text("will not be performed twice")
    console.page.unroute("**/commands")
    console.send()
    console.shows_state("done")
    assert len(service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]) == 1
    assert robot.stdout.count("wave") == 1


def test_a_stop_during_an_outage_says_so_and_arrives_afterwards(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    console.tolerate("ERR_")
    console.plan("wave, squat")
    console.context.set_offline(True)
    console.button("Remove squat").click()
    expect(console("#review [role=alert]")).to_be_visible()
    console("#stop").click()
    expect(console("#outage")).to_contain_text("reconnects by itself")
    expect(console("#stop-undelivered")).to_contain_text("power switch")
    assert not is_stopped(service, robot_id)
    console.context.set_offline(False)
    expect(console("#resume")).to_be_visible()
    assert is_stopped(service, robot_id)
    expect(console("#outage, #stop-undelivered, [role=alert]")).to_have_count(0)
    console.shows_actions("wave")


def test_stop_gets_through_by_keyboard_with_seven_tabs_open(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    for _ in range(6):
        expect(console("#send")).to_be_visible()
        console.page = console.context.new_page()
        with console.page.expect_response("**/events"):
            console.page.goto(service.url)
    console.page.keyboard.press("Tab")
    expect(console("#stop")).to_be_focused()
    console.page.keyboard.press("Enter")
    console("#resume").click()
    expect(console("#resume")).to_have_count(0)
    console("#text").press("Alt+s")
    wait_until(lambda: is_stopped(service, robot_id))
