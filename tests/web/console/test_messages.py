"""Whatever the service says, the Chinese page shows in Chinese."""

import re

from services.model import Message, both
from services.model.messages import PLACEHOLDER, all_templates, restored
from tests.support.english import english_in
from tests.support.model_standin import ModelStandin
from tests.support.processes import ROOT
from tests.support.school import TEACHERS_KEY
from tests.support.shed import profiles_in
from tests.web.console.driving import expect
from tests.web.console.provoking import PROVOCATIONS, Witness

# Shows each message as the views do, and returns its words, and those that are not quotations.
SHOW = """async (messages) => {
  const names = ["api", "dom", "messages", "notices"];
  const modules = names.map((name) => import(`/console/js/core/${name}.js`));
  const { ApiError, problem, render, worded } = Object.assign({}, ...(await Promise.all(modules)));
  return messages.map(([text, message_code, params, error]) => {
    const box = document.createElement("div");
    const refusal = new ApiError(error, text, 400, { message_code, params });
    render(box, error ? problem(refusal) : worded(text, message_code, params));
    const whole = box.textContent;
    for (const quotation of box.querySelectorAll(".outside")) quotation.remove();
    return [whole, box.textContent];
  });
}"""
# What the provoking requests name: profiles, fields, files and values.
NAMED = """
duos bittle nyboard demo board flat shed mode stage narrate profile provider limit seconds cast
auto command goal action wait read if repeat every exit skill then routine on value ascii
oven voltage Plan bin sh
"""
TYPED_IN_ENGLISH = ("wvae", "wave", "turn [a-zA-Z ]+")
LEAST_PROVOKED = 270


def codes_in(found):
    if isinstance(found, dict):
        return {found.get("code"), *codes_in(list(found.values()))} - {None}
    return {code for one in found for code in codes_in(one)} if isinstance(found, list) else set()


def test_what_the_service_is_provoked_to_say_has_no_english(start_service, open_console, tmp_path):
    profiles = profiles_in(tmp_path)
    (profiles / "flat.toml").write_bytes((ROOT / "tests/orders/flat.toml").read_bytes())
    with ModelStandin() as model:
        service = start_service(PROFILES_DIR=profiles, API_AUTH_KEY=TEACHERS_KEY, **model.env())
        witness = Witness(service)
        for provoke in PROVOCATIONS:
            provoke(service, model)
    sign_in = f"if (location.host) sessionStorage['storymotion.v1.key'] = '\"{TEACHERS_KEY}\"'"
    console = open_console(service.url, locale="zh-CN", script=sign_in)
    expect(console("#model")).to_be_visible()
    said = [[text, *rest] for text, rest in witness.said.items()]
    shown = console.page.evaluate(SHOW, said)
    typed = re.compile("|".join(f"“{words}”" for words in TYPED_IN_ENGLISH))
    assert [own for _, own in shown if english_in(typed.sub("", own), NAMED.split())] == []
    # The page names a routine's step itself, and a model's answer is its own.
    assert {text for text, code, *_ in said if code == "common.outside"} <= {"light", "做不到。"}
    provoked = codes_in([{"code": code, "params": params} for _, code, params, _ in said])
    assert len(provoked) >= LEAST_PROVOKED


def test_the_page_words_every_code_as_the_service_does(open_console, preview):
    values = [both("wave", "挥手"), 2.5, 1200, ["r1", "甲"], Message("ends.silent"), "<b>1</b>"]
    messages = []
    for number, (code, entry) in enumerate(all_templates().items()):
        names = [match[2] for match in PLACEHOLDER.finditer(entry["zh"])]
        given = Message("common.outside", text=values, more=[Message("ends.expired")]).params
        params = {name: given["text"][(number + at) % 6] for at, name in enumerate(names)}
        messages.append(restored("English", code, params | {"more": given["more"]}))
    console = open_console(preview.url, locale="zh-CN")
    sent = [[one, one.code, one.params, None] for one in messages]
    shown = console.page.evaluate(SHOW, [*sent, ["From later.", "later.code", {}, None]])
    assert [whole for whole, _ in shown] == [*(one.zh for one in messages), "From later."]
    assert [own for _, own in shown[:-1] if english_in(own)] == []
    assert preview.get("/console/messages.json").json() == all_templates()


def test_switching_the_language_rewords_what_is_shown(open_console, service, robot_id, start_agent):
    service.configure(robot_id, profile="demo-board")
    replaced = service.submit(robot_id, text="挥手")
    failed = service.submit(robot_id, text="读取电压", queue="replace")
    start_agent("--profile", "demo-board")
    details = [service.read(robot_id, replaced)["detail"]]
    details.append(service.wait_for(robot_id, failed, "failed")["detail"])
    console = open_console(service.url, robot_id, locale="zh-CN")
    console.tolerate("422")
    refusal = console.plan("把数值设为200")
    specifics = console("#write [role=alert] .specifics")
    expect(specifics).to_contain_text("须为 0 到 100 之间的数，不能是 200")
    console("#language").click()
    expect(specifics).to_have_text(refusal["error"])
    console.go_to("robots")
    for detail in details:
        expect(console("main")).to_contain_text(detail)
    console("#language").click()
    expect(console("main")).to_contain_text(f"被新命令 {failed} 取代。")
    expect(console("main")).to_contain_text("读取电压失败：没有预设读数")
