from tests.support.schedules import make_due, read, stored_schedules
from tests.web.console.driving import PHONE, expect


def test_an_order_for_later_is_scheduled_paused_and_removed(
    open_console, start_service, redis_server, robot_id
):
    web = start_service(REDIS_PREFIX=robot_id)
    console = open_console(web.url, robot_id, timezone_id="Pacific/Auckland", **PHONE)
    console.tolerate("422")
    console("#text").fill("every day at 7:30 pm wave")
    console("#make-plan").click()
    console.button("Schedule it").click()
    console("#schedule").click()
    row = console(".schedule")
    expect(console("#scheduled")).to_contain_text("19:30")
    expect(row).to_contain_text("every day at 19:30 · Pacific/Auckland")
    expect(row).to_contain_text("is away")
    assert console.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    schedule_id = row.get_attribute("data-schedule")
    with stored_schedules(redis_server.url, robot_id) as stored:
        make_due(stored, schedule_id)
    expect(row).to_contain_text("Not run: the robot was away")

    console("#language").click()
    console.button("暂停").click()
    expect(row).to_contain_text("已暂停")
    expect(row).not_to_contain_text("下一次")
    assert read(web, schedule_id)["state"] == "paused"
    console.button("继续").click()
    expect(row).to_contain_text("下一次")
    for example in console("#new-schedule .pill").all():
        example.click()
        console("#schedule").click()
        expect(console("#schedule-text")).to_have_value("")
        expect(console("#schedule")).to_have_attribute("aria-busy", "false")
    expect(row).to_have_count(4)
    row.last.get_by_role("button", name="删除").click()
    console.button("确认删除").click()
    expect(row).to_have_count(3)
    assert read(web, schedule_id)["code"] == "not_found"
