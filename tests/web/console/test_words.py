import re
from typing import get_args

from providers.base import Emotion
from services.delivery.records import StepResult
from services.model import CommandState, ErrorCode, Mode, PlanKind, Rule
from services.model.steps import Reason
from tests.support.processes import ROOT
from tests.web.console.driving import STORY, expect, names_in

WORDS = "import('/console/js/core/language.js').then((m) => Object.fromEntries(m.WORDS))"
GROUPS = {
    "error": ErrorCode,
    "rule": Rule,
    "state": CommandState,
    "kind": PlanKind,
    "mode": Mode,
    "emotion": Emotion,
    "reason": Reason,
    "result": StepResult,
}


def test_everything_has_its_words_in_both_languages(studio):
    words = studio.page.evaluate(WORDS)
    scripts = (ROOT / "services/web/console/static/js").rglob("*.js")
    code = "".join(path.read_text("utf-8") for path in scripts)
    wanted = {f"{group}.{value}" for group, kind in GROUPS.items() for value in get_args(kind)}
    wanted |= set(re.findall(r'\b(?:t|notify)\("([\w.]+)"', code))
    wanted |= {f"error.{name}" for name in re.findall(r'(?:Input|Api)Error\("(\w+)"', code)}
    assert wanted - words.keys() == set()
    for key, (english, chinese) in words.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", chinese)), key


def test_it_follows_the_browsers_language_and_remembers_a_switch(open_console, preview):
    console = open_console(preview.url, locale="zh-TW")
    plan = console.plan(STORY)
    console.shows_actions(*names_in(plan, "name_zh"))
    console("#language").click()
    console.page.reload()
    console.shows_actions(*names_in(plan))
    expect(console("html")).to_have_attribute("lang", "en")
    expect(console("#text")).to_have_value(STORY)


def test_each_sample_is_what_its_title_says(studio, preview):
    samples = studio.page.evaluate("import('/console/js/studio/samples.js').then((m) => m.SAMPLES)")
    for language in (0, 1):
        kinds = [
            preview.plan(one["text"][language], profile="demo-board" if "needs" in one else "duos")
            for one in samples
        ]
        assert [plan["kind"] for plan in kinds] == ["story", "story", "command", *["routine"] * 2]
    studio.button("First flight").click()
    expect(studio("#summary")).to_contain_text("Story")
