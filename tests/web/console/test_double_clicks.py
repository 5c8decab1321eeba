"""A double click acts once, whatever comes under the pointer. Stop hears every press."""

from tests.support.processes import wait_until
from tests.web.console.driving import STORY, expect


def states(service, robot_id):
    commands = service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
    return [command["state"] for command in reversed(commands)]


def double_click(console, target, between):
    """The page has time to change between the two halves, as it has under a real hand."""
    target.hover()
    for count in (1, 2):
        console.page.mouse.down(click_count=count)
        console.page.mouse.up(click_count=count)
        between()


def test_remove_send_cancel_replay_and_try_again_act_once(open_console, service, robot_id):
    console = open_console(service.url, robot_id, has_touch=True)
    posts = []
    console.page.on("request", lambda one: one.method != "GET" and posts.append(one.url))

    def shows(selector, count):
        return lambda: expect(console(selector)).to_have_count(count)

    console.plan("wave, wave, wave, wave")
    remove = console.button("Remove wave").first
    double_click(console, remove, shows(".chip", 3))
    box = remove.bounding_box()
    for _ in range(2):
        console.page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    shows(".chip", 2)()
    console.plan(STORY)
    posts.clear()
    double_click(console, console("#send"), shows("#sent .badge", 1))
    service.submit(robot_id, text="wave")
    console.go_to("robots")
    queued = ".command [data-state=queued]"
    shows(queued, 2)()
    double_click(console, console.button("Cancel").first, shows(queued, 1))
    double_click(console, console.button("Replay"), shows(queued, 2))
    double_click(console, console.button("Try again"), shows(queued, 3))
    console.button("Replay").focus()
    for _ in range(2):
        console.page.keyboard.down("Enter")
        shows(queued, 4)()
    console.page.keyboard.up("Enter")
    assert states(service, robot_id) == ["cancelled", *["queued"] * 4]

    double_click(console, console("#stop"), shows("#resume", 1))
    wait_until(lambda: console.page.title() and sum(one.endswith("/stop") for one in posts) == 2)
    assert len(posts) == 7
