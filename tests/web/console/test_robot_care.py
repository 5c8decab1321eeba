"""Settings, tokens and the fleet: what is saved, and what is shown of it."""

from tests.web.console.driving import expect


def robot(service, robot_id):
    return service.get(f"/v1/robots/{robot_id}").json()


def save(console):
    with console.page.expect_response(lambda reply: reply.request.method == "PATCH"):
        console.button("Save settings").click()
    expect(console("#unsaved")).to_be_empty()


def confirm(console, name):
    console.button(name).click()
    console.button("Yes, do it").click()


def test_disabled_actions_are_kept_for_each_model_and_only_save_saves(
    open_console, service, robot_id
):
    service.configure(robot_id, disabled_actions=[1])
    console = open_console(service.url, robot_id, path="/#robots")
    model, ticked = console("[name=profile]"), console("[name=disabled]:checked")
    console("#settings summary").click()
    console.page.get_by_label("squat", exact=True).check()
    model.select_option("bittle")
    expect(ticked).to_have_count(0)
    expect(console("#unsaved")).to_contain_text("changes this robot's model")
    model.select_option("")
    expect(ticked).to_have_count(2)
    assert robot(service, robot_id)["disabled_actions"] == [1]

    model.select_option("bittle")
    console("#settings summary").click()
    expect(model).to_have_value("")
    console("#settings summary").click()
    service.configure(robot_id, max_seconds=99)
    save(console)
    saved = robot(service, robot_id)
    assert (saved["profile_source"], saved["max_seconds"]) == ("default", 99)
    assert saved["disabled_actions"] == [1, 8]

    model.select_option("bittle")
    sit = console.page.get_by_label("sit", exact=True)
    sit.check()
    save(console)
    assert robot(service, robot_id)["disabled_actions"] == [int(sit.get_attribute("value"))]
    console.page.reload()
    console("#settings summary").click()
    model.select_option("duos")
    save(console)
    assert robot(service, robot_id)["disabled_actions"] == [1, 8]


def test_a_long_queue_shows_what_runs_and_what_new_settings_did_to_it(
    open_console, service, robot_id
):
    service.submit(robot_id, text="dance")
    service.get(f"/poll/{robot_id}?v=2&agent=a")
    queued = [service.submit(robot_id, action_sequence=[1, 1, 8]) for _ in range(30)]
    for command_id in queued[-6:]:
        service.request("DELETE", f"/v1/robots/{robot_id}/commands/{command_id}")
    service.submit(robot_id, text="wave")
    console = open_console(service.url, robot_id, path="/#robots")
    expect(console(".command .badge").first).to_have_text("Running")
    expect(console(".command [data-state=queued]")).to_have_count(25)
    expect(console(".command .title b").nth(1)).to_have_text("wave ×2 → squat")

    console("#settings summary").click()
    console.page.get_by_label("squat", exact=True).check()
    console("[name=max_seconds]").fill("1")
    save(console)
    expect(console("#after-save")).to_contain_text("no longer fit, and were ended: 24.")
    expect(console("#after-save")).to_contain_text("keep the old ones: 2.")
    expect(console("#history")).to_contain_text("“squat” is disabled for this robot.")
    console.button("Cancel those").click()
    expect(console.button("Cancel")).to_have_count(0)
    expect(console("#after-save")).not_to_contain_text("keep the old ones")


def test_a_token_shows_only_for_its_own_robot_and_while_it_works(open_console, service, robot_id):
    other = f"a-{robot_id}"
    service.configure(other, profile="bittle")
    console = open_console(service.url, robot_id, path="/#robots")
    command = console("#connect-command")
    console("#settings summary").click()
    confirm(console, "Issue a token")
    token = console("#token").inner_text()
    expect(command).to_contain_text(f"ROBOT_TOKEN={token} ")
    console("#board-id").fill("typed-here")
    expect(command).not_to_contain_text(token)

    console(f"[data-robot={other}]").click()
    expect(command).to_contain_text(f"--id {other} --profile bittle")
    console("#board-id").fill(robot_id)
    expect(console("#connect")).to_contain_text(f"There is a robot called {robot_id} already")
    expect(console("main")).not_to_contain_text(token)
    console.button(f"Select {robot_id}").click()
    expect(command).to_contain_text(token)
    service.post(f"/v1/robots/{robot_id}/token")
    expect(console("main")).not_to_contain_text(token)

    console("#settings summary").click()
    confirm(console, "Forget this robot")
    expect(console(".notice")).to_have_text("The robot was forgotten.")
    expect(console("#stop")).not_to_contain_text(f" {robot_id}")
    expect(console(f"[data-robot={robot_id}]")).to_have_count(0)
    console(f"[data-robot={other}]").click()
    expect(console("#now h2")).to_have_text(other)
    service.request("DELETE", f"/v1/robots/{other}")
    expect(console("#stop")).not_to_contain_text(other)
    expect(console(f"[data-robot={other}]")).to_have_count(0)


def test_the_history_names_a_plan_by_what_it_does(open_console, service, robot_id):
    service.configure(robot_id, profile="demo-board")
    story = "The sun rose. Mia waved. Then she nodded."
    for text in (story, "read the voltage, wait 2 seconds", "wave twice, then nod"):
        plan = service.post("/v1/plans", {"text": text, "robot_id": robot_id}).json()
        service.submit(robot_id, plan=plan)
    edited = {"segments": [plan["segments"][0] | {"actions": [2], "source": "operator"}]}
    service.submit(robot_id, plan=plan | edited | {"action_sequence": [2]})
    console = open_console(service.url, robot_id, path="/#robots")
    titles = console(".command .title b")
    expect(titles).to_have_text([story, "read voltage, wait 2 s", "wave twice, nod", "nod"])
    console("#language").click()
    expect(titles).to_have_text([story, "读取电压，等待 2 秒", "wave twice, nod", "点头"])
