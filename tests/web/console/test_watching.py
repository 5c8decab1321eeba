import re

from tests.support.model_standin import ModelStandin
from tests.web.console.driving import STORY, Preview, expect

POSES = """async (name) => {
  const { poseAt, hasMotion } = await import("/console/js/stage/poses.js");
  const { profiles } = await (await fetch("/v1/profiles")).json();
  const poses = (action) => [0.1, 0.5].map((at) => poseAt(action, at * action.seconds));
  const { actions } = profiles.find((one) => one.name === name);
  return actions.map((action) => hasMotion(action) && JSON.stringify(poses(action)));
}"""


def test_the_stage_follows_seek_and_play(studio):
    studio("#narrate").uncheck()
    plan = studio.plan(STORY)
    expect(studio("#stop")).to_have_count(0)
    widths = [beat.bounding_box()["width"] for beat in studio(".beats > div").all()]
    assert [round(37 * width / sum(widths), 1) for width in widths] == [10.5, 7.5, 10.5, 8.5]

    studio("#seek").fill("12")
    expect(studio(".scene")).to_have_attribute("data-action", "thank_left")
    expect(studio(".segment[aria-current] .words")).to_contain_text("表扬")
    expect(studio("#caption")).to_contain_text("表扬")
    one_move_on = studio(".mark:has-text('+1')").get_attribute("transform")
    assert numbers(studio(".performer").get_attribute("transform")) == numbers(one_move_on)

    studio("#speed").select_option("8")
    studio("#seek").fill("27")
    studio.button("Play").click()
    expect(studio("#clock")).to_have_text(f"0:{plan['seconds']:.0f}")
    expect(studio.button("Play")).to_be_visible()


def numbers(text):
    return [round(float(number)) for number in re.findall(r"[\d.]+", text)]


def test_a_new_plan_plays_by_itself_unless_motion_is_reduced(studio):
    studio.plan("wave")
    expect(studio.button("Play")).to_be_enabled()
    studio.page.emulate_media(reduced_motion="no-preference")
    studio.plan("dance")
    studio.button("Pause").click()
    expect(studio.button("Play")).to_be_enabled()


def test_each_duos_action_has_its_own_motion_and_other_robots_a_label(studio):
    poses = studio.page.evaluate(POSES, "duos-15")
    assert all(poses)
    assert len(set(poses)) == 15
    studio("#model").select_option("bittle")
    studio.plan("sit")
    studio("#seek").fill("0.5")
    expect(studio(".generic text")).to_have_text("sit")
    expect(studio(".tags")).to_contain_text("Generic figure")


def test_it_says_who_chose_what_was_repaired_and_why_a_plan_is_degraded(open_console, tmp_path):
    with (
        ModelStandin(actions=[[9, 10]]) as model,
        Preview(tmp_path / "preview", **model.env("llama"), PLAN_TIMEOUT_SECONDS=3) as preview,
    ):
        console = open_console(preview.url, locale="zh-CN")
        console("#narrate").uncheck()
        console.plan("他犹豫了很久。")
        expect(console(".source")).to_have_text("动作来源：llama 模型")
        expect(console(".repairs")).to_contain_text("前后动作要衔接顺畅")
        model.answer = lambda call: "I would rather not."
        plan = console.plan(STORY)
        expect(console(".degraded")).to_contain_text("llama：它的回答无法使用：不是 JSON。")
        console("#language").click()
        expect(console(".degraded")).to_contain_text(plan["degraded_cause"])


def test_a_refusal_is_worded_with_the_services_specifics(studio):
    studio.tolerate("422")
    studio("#make-plan").click()
    expect(studio("#write [role=alert]")).to_contain_text("Write something first")
    studio("#mode").select_option("command")
    refusal = studio.plan("make me a sandwich")
    expect(studio("#write [role=alert] strong")).to_contain_text("cannot do")
    expect(studio("#write [role=alert] .specifics")).to_have_text(refusal["error"])


def test_a_refused_order_can_be_performed_as_a_story_with_one_press(studio):
    studio.tolerate("422")
    assert studio.plan("Turn on the kettle")["code"] == "unsupported_command"
    studio.button("Perform it as a story").click()
    expect(studio("#summary")).to_contain_text("Story")
    expect(studio("#write [role=alert]")).to_have_count(0)
    assert studio.plan("wave twice")["kind"] == "command"


def test_edits_cross_segments_by_keyboard_and_can_be_undone(studio):
    studio.plan("step forward, then wave, then step backward")
    studio.button("Move wave later").focus()
    studio.page.keyboard.press("Enter")
    studio.page.keyboard.press("Enter")
    studio.shows_actions("forward", "backward", "wave")
    expect(studio("#review .warn")).to_contain_text("“backward” straight after “forward”")
    studio("#undo").click()
    studio.shows_actions("forward", "wave", "backward")
    expect(studio("#review .warn")).to_have_count(0)
