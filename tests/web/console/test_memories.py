import json

from tests.support.memories import PASSWORD, Owner
from tests.web.console.driving import expect
from tests.web.console.inspecting import faults_of


def test_memories_are_seen_edited_exported_and_deleted(open_console, service, robot_id):
    owner = Owner(service, robot_id)
    owner.say("My name is Ann, I like <b>cats</b> and I live in Leeds")
    console = open_console(service.url, robot_id, path="/#memories")
    console.tolerate("422", "403")
    keys, rows = console.page.keyboard, console("#open-memories .memory")
    expect(rows.nth(1)).to_contain_text("I like <b>cats</b>")

    rows.first.get_by_role("button", name="Edit").click()
    rows.first.get_by_role("textbox").fill("I live at 12 Elm Road")
    keys.press("Enter")
    expect(rows.first.get_by_role("alert")).to_contain_text("not encrypted")
    faults = faults_of(console, "memories")
    rows.first.get_by_role("textbox").fill("I live in York")
    keys.press("Enter")
    expect(rows.first.get_by_role("button", name="Edit")).to_be_focused()
    rows.nth(1).get_by_role("button", name="Delete").click()
    rows.nth(1).get_by_role("alert").get_by_role("button", name="Delete").dblclick()
    expect(rows).to_have_count(2)
    assert owner.texts() == ["I live in York", "My name is Ann"]

    for box in ("#new-password", "#password-again"):
        console(box).fill(PASSWORD)
    keys.press("Enter")
    expect(console("#memory-password")).to_be_visible()
    owner.say("my phone number is 555 0142 887")
    console("#language").click()
    console("#memory-password").fill("111222")
    keys.press("Enter")
    expect(console("#private-memories [role=alert]")).to_contain_text("还可以试 4 次")
    console("#memory-password").fill(PASSWORD)
    keys.press("Enter")
    private = console("#private-memories .memory")
    private.get_by_role("button", name="修改").click()
    private.get_by_role("textbox").fill("my phone number is 555 0199")
    keys.press("Enter")
    expect(private.locator("b")).to_have_text("my phone number is 555 0199")
    with console.page.expect_download() as download:
        console("#export-private").click()
    exported = json.loads(download.value.path().read_text())
    assert (len(exported["memories"]), len(exported["private"])) == (2, 1)
    assert faults + faults_of(console, "private-memories") == []
    stored = console.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert (PASSWORD in stored, "555 01" in stored) == (False, False)

    console.go_to("studio")
    console.go_to("memories")
    console("#erase").click()
    expect(private).to_have_count(0)
    console("#erase-yes").press("Enter")
    expect(console("#new-password")).to_be_visible()
    console("#delete-all").click()
    console("#delete-all-yes").press("Enter")
    expect(rows).to_have_count(0)
    assert owner.listed() == {"memories": [], "has_password": False, "private_count": 0}
