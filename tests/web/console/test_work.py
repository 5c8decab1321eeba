"""Nothing that a person makes in the studio is lost."""

import json

from tests.web.console.driving import PHONE, STORY, expect, names_in

ORDERS = "wave, then squat, then dance"
SHORT_FILES = {
    "gbk": ["你好", "挥手", "小猫", "小明走进教室", "從前有座山", "机器人wave两次"],
    "big5": ["你好", "揮手", "跳舞", "小明走進教室", "狐狸和烏鴉", "今天天氣很好。"],
    "cp1252": ["café", "It’s Mia’s", "Zoë waved", "Äpfel", "“Hi”", "señor, £5"],
}
DECODE = """async (files) => {
  const { decode } = await import("/console/js/studio/encodings.js");
  return files.map((bytes) => decode(new Uint8Array(bytes), "story.txt").text);
}"""
# As the first release left them.
RELEASED = """if (location.host && !sessionStorage.length) {{
  localStorage["storymotion.v1.text"] = JSON.stringify({text});
  sessionStorage["storymotion.v1.plan"] = JSON.stringify({kept});
}}"""


def shows_work(console, text, *actions):
    expect(console("#text")).to_have_value(text)
    console.shows_actions(*actions)
    expect(console("#review .info")).to_have_count(0)  # the note that the text has changed


def test_undo_brings_back_what_a_plan_a_sample_or_a_file_replaced(studio, preview):
    studio.plan(ORDERS)
    studio.button("Remove wave").dblclick()
    edited = (studio, ORDERS, "squat", "dance")
    shows_work(*edited)

    studio("#make-plan").click()
    studio.shows_actions("wave", "squat", "dance")
    studio(".notice").get_by_role("button", name="Undo").click()
    shows_work(*edited)
    studio("#redo").click()
    studio.shows_actions("wave", "squat", "dance")
    studio.page.keyboard.press("Control+z")
    shows_work(*edited)

    studio("#limit").select_option("120")
    studio.button("Plan again").click()
    studio.shows_actions("wave", "squat", "dance")
    studio("#undo").dblclick()
    expect(studio("#limit")).to_have_value("")
    shows_work(*edited)

    studio.button("A command").click()
    studio.shows_actions("wave", "wave", "shake head")
    studio.page.reload()
    studio("#text").press("Control+z")
    shows_work(*edited)
    studio("#text").press("Control+Shift+z")
    studio.shows_actions("wave", "wave", "shake head")
    studio("#write-undo").click()

    studio.choose_file("Open text", "story.txt", STORY.encode())
    expect(studio("#text")).to_have_value(STORY)
    studio("#text").press("Control+Home")
    studio.page.keyboard.insert_text("x")
    studio.page.keyboard.press("Control+z")
    studio.page.keyboard.insert_text("!")
    expect(studio("#text")).to_have_value(f"!{STORY}")
    studio.load_plan(preview.plan("sit", profile="bittle"))
    shows_work(studio, "sit", "sit")
    expect(studio("#model")).to_have_value("bittle")
    for _ in range(3):
        studio.page.keyboard.press("Control+z")
    shows_work(*edited)
    expect(studio("#model")).to_have_value("duos")


def test_settings_outlast_a_reload_and_come_back_with_a_saved_plan(open_console, service, robot_id):
    service.configure(robot_id, profile="duos")
    console = open_console(service.url, robot_id)
    expect(console("#send")).to_be_visible()
    chosen = {"#model": "duos-15", "#limit": "45", "#mode": "story"}
    for box, value in chosen.items():
        console(box).select_option(value)
    console("#walk-back").check()
    actions = names_in(console.plan(STORY))

    def is_as_it_was():
        expect(console("#send")).to_have_text(f"Send to {robot_id}")
        shows_work(console, STORY, *actions)
        assert {box: console(box).input_value() for box in chosen} == chosen
        expect(console("#walk-back")).to_be_checked()

    console.page.reload()
    is_as_it_was()
    with console.page.expect_download() as download:
        console("#save-plan").click()
    console("#walk-back").uncheck()
    console("#limit").select_option("")
    console("#model").select_option("demo-board")
    console.button("A routine").click()
    expect(console(".outline")).to_be_visible()
    console.choose_file("Load plan", "plan.json", download.value.path().read_bytes())
    is_as_it_was()


def test_two_tabs_keep_their_own_work_also_once_they_are_closed(studio):
    first = studio.page
    studio.plan(ORDERS)
    studio.button("Remove wave").click()
    shows_work(studio, ORDERS, "squat", "dance")
    second = studio.page = studio.context.new_page()
    second.goto(studio.url)
    expect(studio("#text")).to_have_value(ORDERS)
    studio.plan(STORY)
    for page, text in [(first, ORDERS), (second, STORY)]:
        page.reload()
        expect(page.locator("#text")).to_have_value(text)
    studio.button("First flight").click()
    expect(studio("#drafts li")).to_have_count(2)

    first.close()
    second.close()
    studio.page = studio.context.new_page()
    studio.page.goto(studio.url)
    studio("#drafts summary").click()
    studio.button(STORY).click()
    expect(studio("#text")).to_have_value(STORY)
    studio.button(ORDERS).click()
    shows_work(studio, ORDERS, "squat", "dance")
    studio("#drafts").get_by_role("button", name="Delete").click()
    studio("#drafts [role=alert]").get_by_role("button", name="Delete").click()
    expect(studio("#drafts")).to_have_count(0)


def test_what_the_first_release_kept_is_taken_up(open_console, preview):
    plan = preview.plan(ORDERS)
    del plan["performance"]
    kept = {"plan": plan, "plannedFrom": json.dumps([ORDERS, "command", "90", False, "duos"])}
    script = RELEASED.format(text=json.dumps(ORDERS), kept=json.dumps(kept))
    console = open_console(preview.url, script=script)
    shows_work(console, ORDERS, "wave", "squat", "dance")
    expect(console("#limit")).to_have_value("90")
    expect(console("#play")).to_be_enabled()


def test_short_files_that_are_valid_in_several_encodings_are_read_right(studio):
    for encoding, texts in SHORT_FILES.items():
        assert studio.page.evaluate(DECODE, [list(one.encode(encoding)) for one in texts]) == texts
    unicode = ["é", "да", "Привет", "你好", "café"]
    assert studio.page.evaluate(DECODE, [list(one.encode()) for one in unicode]) == unicode

    studio.choose_file("Open text", "story.md", "**跳舞**".encode("big5"))
    expect(studio("#text")).to_have_value("跳舞")
    other = "跳舞".encode("big5").decode("gbk")
    studio("#encoding label").filter(has_text=other).click()
    expect(studio("#text")).to_have_value(other)


def test_send_acts_once_and_its_result_stays_with_its_plan(
    open_console, service, robot_id, start_agent
):
    start_agent("--speed", "100")
    console = open_console(service.url, robot_id, **PHONE)
    console.plan("wave, then squat")
    console.send()
    console.shows_state("done")
    console.button("Remove wave").click()
    expect(console("#sent")).to_be_empty()
    console.send()
    console.shows_state("done")
    console.plan("wait 10 minutes")
    expect(console("#sent")).to_be_empty()

    # The further clicks come when the first has been answered, on whatever is there by then.
    for count, name in enumerate(["Send to", "Replace and play now", "Add to the queue"], 1):
        console(".send").get_by_role("button", name=name).hover()
        console.page.mouse.down(click_count=count)
        console.page.mouse.up(click_count=count)
    console.plan("wait 9 minutes")
    expect(console("#sent")).to_be_empty()
    commands = service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
    assert [one["state"] in ("queued", "running") for one in commands] == [True, False, False]

    console.go_to("robots")
    console(".command:has([data-state=done]) button.title").last.click()
    console.button("Open in the studio").click()
    shows_work(console, "wave\nsquat", "wave", "squat")
    console("#undo").click()
    expect(console("#text")).to_have_value("wait 9 minutes")
