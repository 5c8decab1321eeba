"""The focus is never lost, and a notice never hides what is needed."""

from tests.web.console.driving import PHONE, STORY, expect

FOCUS_AFTER_EACH_RENDER = """async () => {
  const { h, render } = await import("/console/js/core/dom.js");
  const root = document.body.appendChild(document.createElement("div"));
  const button = (id, props) => h("button", { id, key: id, ...props }, id);
  const show = (...buttons) => {
    const row = buttons.length > 0 && h("p", { id: "row" }, buttons);
    render(root, h("div", { id: "card" }, "A card", row));
    return document.activeElement.id;
  };
  show(button("a"), button("b"));
  document.getElementById("b").focus();
  return {
    moved: show(button("b"), button("a")),
    disabled: show(button("b", { disabled: true }), button("a")),
    enabled: show(button("b"), button("a")),
    madeAnew: show(button("b", { key: "other" }), button("a")),
    removed: show(button("a")),
    backAgain: show(button("b"), button("a")),
    rowRemoved: show(),
  };
}"""
IS_ON_TOP = """(node) => {
  const { left, top, width, height } = node.getBoundingClientRect();
  const at = (y) => document.elementFromPoint(left + width / 2, top + height * y);
  return [0.2, 0.8].every((y) => node.contains(at(y)));
}"""


def press(console, control):
    control.focus()
    console.page.keyboard.press("Enter")
    expect(control).to_have_count(0)


def test_the_renderer_keeps_the_focus_and_never_hands_it_to_another_button(studio):
    assert studio.page.evaluate(FOCUS_AFTER_EACH_RENDER) == {
        "moved": "b",
        "madeAnew": "b",
        "disabled": "row",
        "enabled": "b",
        "removed": "row",
        "backAgain": "row",
        "rowRemoved": "card",
    }


def test_the_focus_stays_near_a_button_that_goes_away(open_console, service, robot_id):
    command_id = service.submit(robot_id, text="wave")
    console = open_console(service.url, robot_id, path="/#robots")
    row = console(f"[data-command={command_id}]")
    press(console, console.button("Cancel"))
    expect(row.locator(":scope:focus-within")).to_be_visible()
    expect(console.button("Replay")).not_to_be_focused()

    console("#stop").click()
    press(console, console("#resume"))
    console.page.keyboard.press("Tab")
    expect(console("#stop")).to_be_focused()

    console.button("Replay").focus()
    console.page.keyboard.press("Enter")
    press(console, console(".notice button"))
    expect(row.locator(":scope:focus-within")).to_be_visible()

    console.go_to("studio")
    press(console, console.button("Use this page as the robot"))
    expect(console("#watch:focus-within")).to_be_visible()


def test_a_notice_covers_neither_send_nor_the_focus_on_a_phone(open_console, service, robot_id):
    console = open_console(service.url, robot_id, **PHONE)
    console.plan(STORY)
    console("#send").evaluate("(node) => node.scrollIntoView(false)")
    console.page.evaluate(
        """import("/console/js/core/notices.js").then(({ attempt, InputError }) =>
          attempt(() => Promise.reject(new InputError("offline"))))"""
    )
    expect(console(".notice .note")).to_be_visible()
    console.page.wait_for_function(IS_ON_TOP, arg=console("#send").element_handle())

    console("#text").focus()
    while not console(".notice :focus").count():
        focused = console(":focus")
        assert focused.evaluate(IS_ON_TOP), focused.evaluate("(node) => node.outerHTML")
        console.page.keyboard.press("Tab")
