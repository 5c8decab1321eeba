"""Correcting characters and rehearsing a cast, with no robot."""

from tests.web.console.casting import FABLE, FABLE_ZH, begin_casting, shows_figures, shows_owners
from tests.web.console.driving import PHONE, expect
from tests.web.console.listening import BROWSER_VOICE, heard


def correct(console, index, *, name=None, same_as=None):
    console(f"#correct-{index}").click()
    if name is not None:
        console("#character-name").fill(name)
    if same_as:
        console("#same-as").select_option(same_as)
    console("#character-save").dblclick()


def test_casting_appears_only_when_it_is_asked_for(studio):
    studio.plan(FABLE)
    expect(studio("#cast")).to_contain_text("Characters: Fox and Crow")
    expect(studio(".chip .owner")).to_have_text(["Fox", "Crow", "Fox"])
    expect(studio("#review select, .figure")).to_have_count(0)
    assert [url for url in studio.requested if "show" in url and "/v1/" in url] == []

    studio("#casting").dblclick()
    shows_figures(studio, "Fox", "Crow")
    studio("#casting").click()
    expect(studio("#review select, .figure")).to_have_count(0)


def test_each_correction_is_rehearsed_and_can_be_undone(studio):
    begin_casting(studio)
    studio("#player-1").select_option("model:bittle")
    studio("#add-character").click()
    studio.page.keyboard.type("<b>Owl")
    studio.page.keyboard.press("Enter")
    expect(studio("#correct-2")).to_be_focused()
    studio(".chip select").last.select_option("<b>Owl")
    studio("#speaker-1").select_option("")
    correct(studio, 1, name="Raven")
    shows_figures(studio, "Fox", "Raven", "<b>Owl")
    expect(studio(".figure").nth(1)).to_have_attribute("data-model", "bittle")
    expect(studio(".beats").nth(2)).to_contain_text("backward")

    correct(studio, 2, same_as="Raven")
    shows_figures(studio, "Fox", "Raven")
    shows_owners(studio, ".chip", "Fox", "Raven", "Raven")
    shows_owners(studio, ".spoken", "Fox", "Narrator")

    for _ in range(5):
        studio("#undo").click()
    shows_figures(studio, "Fox", "Crow")
    shows_owners(studio, ".chip", "Fox", "Crow", "Fox")
    shows_owners(studio, ".spoken", "Fox", "Crow")
    expect(studio("#player-1")).to_have_value("model:bittle")
    studio("#undo").click()
    expect(studio("#player-1")).to_have_value("model:duos")
    for _ in range(5):
        studio("#redo").click()
    shows_figures(studio, "Fox", "Raven", "<b>Owl")
    expect(studio("#player-1")).to_have_value("model:bittle")


def test_corrections_outlast_other_edits_a_reload_and_a_new_plan(studio):
    begin_casting(studio)
    correct(studio, 1, name="the FOX")
    expect(studio(".naming [role=alert]")).to_contain_text("already a name for Fox")
    studio("#character-name").fill("Raven")
    studio("#character-name").press("Enter")
    studio("#seek").fill("1")
    studio("#player-0").select_option("model:demo-board")
    studio.button("Move wave later").click()
    shows_figures(studio, "Fox", "Raven")
    expect(studio("#clock")).to_have_text("0:01")
    studio.page.reload()
    shows_owners(studio, ".chip", "Fox", "Raven", "Fox")
    expect(studio("#player-0")).to_have_value("model:demo-board")
    expect(studio("[data-role=Fox] .lost")).to_contain_text("Left out")  # It cannot step back.

    studio("#make-plan").click()
    shows_figures(studio, "Fox", "Crow")
    studio(".notice").get_by_role("button", name="Undo").click()
    shows_figures(studio, "Fox", "Raven")


def test_a_rehearsal_gives_each_character_a_figure_and_a_voice(open_console, preview):
    console = open_console(preview.url, script=BROWSER_VOICE, locale="zh-CN", **PHONE)
    begin_casting(console, FABLE_ZH)
    console("#seek").fill("3")
    expect(console(".figure[data-action]")).to_have_attribute("data-action", "thank_left")
    expect(console(".figure[data-action] .name")).to_have_text("狐狸")
    console("#seek").fill("0")
    console("#speed").select_option("2")
    console("#play").click()
    expect(console(".figure[data-action=wave] .name")).to_have_text("乌鸦")
    said = dict(zip(heard(console, "text", 6), heard(console, "pitch"), strict=False))
    assert said["狐狸鞠了一躬。"] == 1
    assert said["“你的歌声真好听。”"] > 1 > said["“谢谢你。”"]
    assert console.fits_its_screen()


def test_a_cast_that_cannot_be_rehearsed_says_so_and_is_kept(studio):
    begin_casting(studio)
    studio.tolerate("ERR_FAILED")
    studio.page.route("**/v1/show-plans", lambda route: route.abort())
    studio("#player-1").select_option("model:bittle")
    expect(studio("#cast [role=alert]")).to_be_visible()
    expect(studio(".figure")).to_have_count(0)
    studio.page.unroute("**/v1/show-plans")
    studio.button("Try again").click()
    expect(studio(".figure").last).to_have_attribute("data-model", "bittle")
