"""From the console to a real agent."""

import re

from tests.support.processes import Process, wait_until
from tests.web.console.driving import PHONE, STORY, expect
from tests.web.console.listening import steps_of

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
ROUTINE = "先关灯，每隔3秒，读取电压，若大于1V，再开灯，否则，关灯，若小于0.5V，退出任务"


def history(service, robot_id):
    return service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]


def test_an_edited_story_is_performed_as_shown(open_console, service, robot_id, start_agent):
    robot = start_agent("--speed", "100")
    console = open_console(service.url, robot_id)
    console("#narrate").uncheck()
    console.plan(STORY)
    console.button("Remove thank left").click()
    console("#add-0").click()
    console.button("squat").click()
    console.button("Move wave earlier").click()
    console.shows_actions("forward", "squat", "wave", "forward")
    expect(console(".source").first).to_have_text("Chosen by you")
    command_id = console.send()
    console.shows_state("done")
    assert service.read(robot_id, command_id)["action_sequence"] == [9, 8, 1, 9, 0]
    names = ["forward", "squat", "wave", "forward", "stand"]
    assert re.findall("|".join(names), robot.stdout) == names

    console.go_to("robots")
    console("button.title").click()
    expect(console(".events")).to_contain_text("Step 2, squat: done")
    console.button("Replay").click()
    expect(console(".command [data-state=done]")).to_have_count(2)


def test_stop_and_resume_on_a_phone(open_console, service, robot_id, start_agent):
    start_agent()
    console = open_console(service.url, robot_id, **PHONE)
    console.tolerate("409")
    console.plan("dance")
    dance = console.send()
    expect(console(".tag.live")).to_contain_text(robot_id)
    expect(console(".scene")).to_have_attribute("data-action", "dance")
    expect(console(".chip[aria-current]")).to_contain_text("dance")
    for view in ("robots", "studio"):
        console.go_to(view)
        console("footer").scroll_into_view_if_needed()
        expect(console("#stop")).to_be_in_viewport(ratio=1)
        assert console.fits_its_screen()
    console("#stop").tap()
    console.shows_state("cancelled")
    service.wait_for(robot_id, dance, where=lambda c: c["timeline"][-1]["result"] == "stopped")

    assert console.send() is None
    expect(console(".send [role=alert]")).to_contain_text("Press Resume")
    console("#resume").tap()
    expect(console("#resume")).to_have_count(0)
    console.send()
    console.shows_state("running")


def test_a_routine_is_shown_as_a_tree_and_followed(open_console, service, robot_id, start_agent):
    start_agent("--profile", "demo-board", "--readings", "voltage=1.2,0.3")
    console = open_console(service.url, robot_id, locale="zh-CN")
    expect(console("#model")).to_have_value("demo-board")
    plan = console.plan(ROUTINE)
    expect(console(".outline li")).to_have_text([line["text_zh"] for line in plan["outline"]])
    console.plan("读取电压，等待60秒")
    console.send()
    expect(console(".outline [aria-current]")).to_have_attribute("data-node", "body.1")
    expect(console(".outline [aria-current] samp")).to_have_text("等待 60 秒")
    console.plan(ROUTINE)
    console.button("替换并立即表演").click()
    console.shows_state("done")
    assert [command["state"] for command in history(service, robot_id)] == ["done", "cancelled"]


def test_markup_in_a_story_or_a_report_stays_text(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    plan = service.post("/v1/plans", {"text": "He waved.", "narrate": True}).json()
    plan["segments"][0]["text"] = steps_of(plan, "say")[0]["text"] = MARKUP
    console.load_plan(plan)
    expect(console(".words").last).to_contain_text("</b>")
    command_id = console.send()
    service.get(f"/poll/{robot_id}?v=2&agent=a")
    ack = {"command_id": command_id, "agent": "a", "step": 1, "result": "failed", "detail": MARKUP}
    service.post(f"/ack/{robot_id}", ack)
    expect(console("#sent")).to_contain_text(MARKUP)
    console.go_to("robots")
    console("button.title").click()
    expect(console(".events")).to_contain_text(MARKUP)
    expect(console("button.title")).to_contain_text(MARKUP)
    expect(console("main img")).to_have_count(0)


def test_a_plan_for_another_model_is_refused(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    console.tolerate("422")
    console.load_plan(service.post("/v1/plans", {"text": "sit", "profile": "bittle"}).json())
    console.shows_actions("sit")
    assert console.send() is None
    expect(console(".send [role=alert]")).to_contain_text("does not fit this robot")
    assert history(service, robot_id) == []


def test_settings_shape_plans_and_a_queued_command_can_be_cancelled(
    open_console, service, robot_id
):
    command_id = service.submit(robot_id, text="squat")
    console = open_console(service.url, robot_id, path="/#robots")
    console.button("Cancel").click()
    service.wait_for(robot_id, command_id, "cancelled")
    console("#settings summary").click()
    console.page.get_by_label("wave", exact=True).check()
    console("[name=stage]").select_option("1")
    console("[name=max_seconds]").fill("45")
    console.button("Save settings").click()
    expect(console(".notice")).to_have_text("Settings saved.")
    robot = service.get(f"/v1/robots/{robot_id}").json()
    assert (robot["disabled_actions"], robot["stage"], robot["max_seconds"]) == ([1], 1, 45)
    console.go_to("studio")
    console("#limit").select_option("30")
    plan = console.plan(STORY)
    assert 1 not in plan["action_sequence"]
    assert 0 < plan["seconds"] <= 30


def test_the_shown_command_connects_a_board(open_console, service, robot_id, tmp_path):
    console = open_console(service.url, robot_id, path="/#robots")
    expect(console("#connect")).to_contain_text("--host 0.0.0.0")
    console("#settings summary").click()
    console.button("Issue a token").click()
    console.button("Yes, do it").click()
    expect(console("#connect-command")).to_contain_text(console("#token").inner_text())
    script = console("#connect-command").inner_text()
    with Process(["sh", "-ec", script], tmp_path / "board", {"XDG_STATE_HOME": tmp_path}):
        wait_until(lambda: service.get(f"/v1/robots/{robot_id}").json()["online"])
        expect(console("#now .presence")).to_have_text("online")


def test_a_classic_robot_is_followed_by_the_clock(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    console.plan("dance")
    command_id = console.send()
    assert service.get(f"/poll/{robot_id}").json()["action_sequence"] == [6, 0]
    expect(console("#sent")).to_contain_text("reports only at the end")
    expect(console(".scene")).to_have_attribute("data-action", "dance")
    expect(console("#clock")).not_to_have_text("0:00")
    service.post(f"/ack/{robot_id}", {"command_id": command_id})
    console.shows_state("done")
    command_id = console.send()
    service.get(f"/poll/{robot_id}")
    console("#stop").click()
    expect(console("#halt")).to_contain_text(re.compile(r"finishes the sequence .* up to \d+ s"))
    service.post(f"/ack/{robot_id}", {"command_id": command_id})
    expect(console("#halt")).to_have_attribute("data-halt", "confirmed")


def test_a_plan_for_an_earlier_text_is_not_sent_by_mistake(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    console.plan(STORY)
    console("#text").fill("wave twice")
    expect(console("#send")).to_have_text("Send the earlier plan")
    console(".send .go").click()
    console.shows_actions("wave", "wave")
    assert service.read(robot_id, console.send())["action_sequence"] == [1, 1, 0]


def test_orders_that_came_back_as_a_story_can_be_read_as_orders(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    console.tolerate("422")
    console.plan("The frog jumped three times")
    console.button("Read it as a command").click()
    expect(console("[role=alert]")).to_contain_text("cannot do")
