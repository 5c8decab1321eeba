"""What the stage shows is true, and can be read from the back of the room."""

import random

from tests.web.console.driving import PHONE, STORY, expect

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
STILL = (
    "The valley was quiet in the early morning, and a thin mist lay over the river and the fields, "
    "where the barley stood as high as a child and the old mill had not turned for a hundred years."
)
LONG_STORY = f"Mia waved. {STILL} Then she bowed. " + "Tom walked in. He shook his head. " * 4
CAPTION = """() => {
  const caption = document.getElementById("caption");
  const { bottom } = caption.getBoundingClientRect();
  const isWhole = caption.scrollHeight <= caption.clientHeight && bottom <= innerHeight;
  return isWhole && Number.parseFloat(getComputedStyle(caption.firstChild).fontSize);
}"""
# For each tree: its length and its timed steps, as the rehearsal has them and as a robot runs them.
BOTH_WAYS = """async (trees) => {
  const { scheduleOf } = await import("/console/js/stage/routine.js");
  const { walkRoutine } = await import("/console/js/page-robot/routine.js");
  return trees.map((tree) => {
    const schedule = scheduleOf(tree);
    const [rehearsed, run] = [[], []];
    let clock = 0;
    for (const { path, seconds } of walkRoutine(tree, () => clock)) {
      if (seconds) run.push(path);
      if (seconds) rehearsed.push(schedule.stepsUpTo(clock + seconds / 2).at(-1).path);
      clock += seconds;
    }
    return [[schedule.seconds, rehearsed], [clock, run]];
  });
}"""


def random_block(chance, depth):
    def node():
        kind = chance.choice(["skill", "wait", "action", *["repeat", "every"] * (depth > 0)])
        seconds = 0 if kind == "skill" else chance.choice([0.25, 1, 3])
        if kind not in ("repeat", "every"):
            return {"op": kind if chance.random() > 0.03 else "exit", "seconds": seconds}
        body = random_block(chance, depth - 1)
        return {"op": kind, "seconds": seconds, "times": chance.randint(1, 4), "body": body}

    nodes = [node() for _ in range(chance.randint(1, 3))]
    return [{"op": "exit"} if one["op"] == "exit" else one for one in nodes]


def test_a_routine_rehearses_for_as_long_as_it_runs_and_shows_its_skills(studio):
    chance = random.Random(18)
    bodies = [random_block(chance, 3) for _ in range(100)]
    trees = [{"version": 1, "max_seconds": 10**6, "body": body} for body in bodies]
    for rehearsed, run in studio.page.evaluate(BOTH_WAYS, trees):
        assert rehearsed == run

    studio("#model").select_option("demo-board")
    blink = "turn the light on, wait 0.5 seconds, turn the light off, wait 0.5 seconds"
    for times, length in [(10, "0:10"), (500, "8:20")]:
        studio.plan(f"Repeat {times} times: {blink}")
        expect(studio(".time")).to_have_text(f"0:00 / {length}")
        for before_end, words in [(0.8, "turn light on"), (0.3, "turn light off")]:
            studio("#seek").fill(str(times - before_end))
            expect(studio(".scene .skill")).to_have_text(words)
            expect(studio(".scene[data-lit]")).to_have_count(int(words.endswith("on")))
    studio.plan("turn the light on")
    expect(studio(".scene .skill[data-on=true]")).to_have_text("turn light on")


def test_a_running_routine_shows_its_skills(page_robot):
    page_robot.plan("turn the light on, wait 10 minutes")
    page_robot.send()
    expect(page_robot(".tag.live")).to_be_visible()
    expect(page_robot(".scene .skill[data-on=true]")).to_have_text("turn light on")


def test_an_edit_over_a_time_limit_says_so(open_console, service, robot_id):
    service.configure(robot_id, max_seconds=60)
    console = open_console(service.url, robot_id, **PHONE)
    console("#limit").select_option("15")
    console.plan("wave")
    expect(console("#over-time")).to_be_empty()
    for action, words in [("squat", "over your limit of 15 s"), ("dance", "anything over 60 s")]:
        console("#add-0").click()
        console.button(action).click()
        expect(console("#over-time")).to_contain_text(words)
        expect(console("#over-time")).to_be_in_viewport()
    console.page.reload()
    expect(console("#over-time")).to_contain_text(robot_id)
    console("#undo").dblclick()
    expect(console("#over-time")).to_be_empty()


def test_big_stage_shows_whole_passages_and_obeys_its_keys(open_console, service, robot_id):
    console = open_console(service.url, robot_id, **PROJECTOR)
    page = console.page
    console("#narrate").uncheck()
    console.plan(LONG_STORY)
    still = console(".segment").filter(has_text="The valley")
    expect(still).to_contain_text("No gesture here")
    still.locator(".number").click()
    expect(console("#caption")).to_contain_text(STILL)
    assert page.wait_for_function(CAPTION).json_value() >= 16

    console("#big-stage").click()
    page.wait_for_function("() => document.fullscreenElement")
    page.wait_for_function(f"() => ({CAPTION})() >= 32")
    expect(console("#stop")).to_be_in_viewport(ratio=1)
    console("#send").focus()
    for label in ("Pause", "Play"):
        page.keyboard.press("Space")
        expect(console("#play")).to_have_attribute("aria-label", label)
    expect(console(".presenting #caption")).to_contain_text(STILL)
    assert service.get(f"/v1/robots/{robot_id}/commands").json()["commands"] == []
    console("#stop").press("Space")
    expect(console("#resume")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(console("#text")).to_be_visible()
    page.wait_for_function("() => !document.fullscreenElement")

    page.set_viewport_size(PHONE["viewport"])
    console("#caption").scroll_into_view_if_needed()
    page.wait_for_function(CAPTION)
    page.set_viewport_size(PROJECTOR["viewport"])
    console.plan(f"{STILL} " * 4 + "Mia waved.")
    console(".number").first.click()
    console("#seek").press("ArrowRight")
    expect(console("#caption")).to_contain_text(STILL)
    page.wait_for_function(CAPTION)
    expect(console("#caption")).to_be_in_viewport(ratio=0.99)
    console.plan("Mia waved.")
    console.button("Remove wave").click()
    expect(console("#caption")).to_have_text("Mia waved.")


def test_the_list_follows_playback_and_an_edit_does_not_rewind_it(open_console, preview):
    console = open_console(preview.url, **PROJECTOR)
    console("#narrate").uncheck()
    console.plan(STORY)
    console(".number").last.click()
    console("#seek").press("ArrowRight")
    expect(console("#clock")).to_have_text("0:20")
    console.button("Remove thank left").click()
    expect(console(".time")).to_have_text("0:13 / 0:30")
    console("#undo").click()
    expect(console(".time")).to_have_text("0:20 / 0:37")

    console.plan(LONG_STORY)
    expect(console("#clock")).to_have_text("0:00")
    expect(console(".segment").last).not_to_be_in_viewport()
    console("#play").click()
    console.button("Remove thank left").click()
    expect(console("#play")).to_have_attribute("aria-label", "Pause")
    console("#speed").select_option("8")
    expect(console(".segment").last).to_be_in_viewport()
    expect(console("#caption")).to_be_in_viewport(ratio=1)
