"""A rehearsal with words."""

import pytest

from tests.support.voices import espeak_settings
from tests.web.console.driving import Preview, expect
from tests.web.console.listening import BROWSER_VOICE, EARS, heard, lines_of, steps_of

TALE = "The old house stood on a hill. Mia waved to her friend. The sky was grey."


@pytest.fixture(scope="module")
def voiced(tmp_path_factory):
    with Preview(tmp_path_factory.mktemp("voiced"), **espeak_settings()) as running:
        yield running


def seek(console, seconds):
    console("#seek").fill(f"{round(seconds, 1):g}")


def test_real_sounds_play_in_order_with_their_words_marked(open_console, voiced):
    console = open_console(voiced.url, script=EARS)
    console("#model").select_option("demo-board")
    plan = console.plan(TALE)
    says = steps_of(plan, "say")
    console.button("Play").click()
    for say in says:
        expect(console("#caption mark")).to_have_text(say["text"].strip())
    expect(console.button("Play")).to_be_visible()
    assert heard(console, "seconds") == pytest.approx([say["seconds"] for say in says], abs=0.05)
    assert max(heard(console, "from")) < 0.3


def test_pause_seek_and_the_sound_button_silence_it_at_once(open_console, voiced):
    console = open_console(voiced.url, script=EARS)
    long = "The old house stood on a hill above the quiet little town by the wide grey sea."
    say = steps_of(console.plan(long), "say")[0]
    silent_after = "(id) => (document.querySelector(id).click(), player.paused)"
    console.button("Play").click()
    heard(console, "from", 1)
    assert console.page.evaluate(silent_after, "#play")
    seek(console, say["at"] + 1)
    console.button("Play").click()
    assert heard(console, "from", 2)[1] == pytest.approx(1, abs=0.3)
    seek(console, 0)
    assert heard(console, "from", 3)[2] < 0.3
    assert console.page.evaluate(silent_after, "[aria-label=Sound]")
    console.page.reload()
    expect(console.button("Sound")).to_have_attribute("aria-pressed", "false")


def test_the_browsers_voice_stands_in_for_a_sound_that_is_lost(open_console, voiced):
    console = open_console(voiced.url, script=BROWSER_VOICE)
    console.tolerate("ERR_FAILED")
    console.page.route("**/*.wav", lambda route: route.abort())
    plan = console.plan("Mia waved.")
    console.button("Play").click()
    assert heard(console, "text", 1) == lines_of(plan)


def test_sound_that_the_browser_blocks_can_be_turned_on(open_console, voiced):
    # A test's own scripts count as a click, so the browser would never refuse by itself.
    refuse = "Audio.prototype.play = () => Promise.reject(new DOMException('', 'NotAllowedError'))"
    console = open_console(voiced.url, script=EARS)
    console.page.evaluate(f"void ({refuse})")
    console.plan(f"{TALE} {TALE}")
    console.button("Play").click()
    expect(console("#voice-note")).to_contain_text("only after you press")
    console.page.evaluate("delete Audio.prototype.play")
    console.button("Turn the sound on").click()
    heard(console, "seconds", 1)
    expect(console("#voice-note")).to_have_count(0)


def test_the_figure_waits_for_a_slow_voice_which_speaks_each_lines_language(open_console, preview):
    console = open_console(preview.url, script=BROWSER_VOICE)
    plan = console.plan("山上有一座房子。Mia waved.")
    console.page.evaluate("pace = 60")
    console("#speed").select_option("2")
    console.button("Play").click()
    console.page.wait_for_timeout(500 * steps_of(plan, "say")[1]["at"] + 700)
    assert heard(console, "lang", 1) == ["zh-CN"]
    expect(console("#caption mark")).to_have_text("山上有一座房子。")
    console.page.evaluate("finish()")
    expect(console(".scene")).to_have_attribute("data-action", "wave")
    assert heard(console, "lang", 2) == ["zh-CN", "en-GB"]
    console.button("Pause").click()
    assert not console.page.evaluate("sounding()")


def test_with_no_voice_it_keeps_time_and_shows_a_passage_without_action(studio):
    plan = studio.plan(TALE)
    studio.button("Play").click()
    expect(studio("#voice-note")).to_contain_text("only shown")
    expect(studio(".segment mark")).to_contain_text("The old house")
    expect(studio(".scene")).to_have_attribute("data-action", "wave")
    studio.button("Pause").click()
    seek(studio, steps_of(plan, "say")[0]["at"] + 0.5)
    expect(studio("#caption mark")).to_contain_text("The old house")
    expect(studio(".scene")).to_have_attribute("aria-label", "The robot stands still")


def test_each_gesture_shows_its_words_and_reason_past_emoji_and_markup(studio):
    text = "# 🎈🎈 A **fine** day\n\nThe _sun_ 🌞 was up and Mia **waved** to us."
    plan = studio.plan(text)
    [wave] = [move for move in steps_of(plan, "move") if move["name"] == "wave"]
    words = text[slice(*wave["span"])]
    why = studio(".chip:has(b:text-is('wave')) .why")
    assert "waved" in words
    expect(why).to_contain_text("waved")
    expect(why).to_contain_text("named in the text")
    expect(studio("#review")).not_to_contain_text("**")

    plain = "🎈🎈 Mia waved to us."
    plan = studio.plan(plain)
    words = plain[slice(*steps_of(plan, "move")[0]["span"])]
    studio.load_plan(plan)
    expect(studio(".notice")).to_contain_text("Loaded")
    studio("#language").click()
    expect(studio(".why").first).to_have_text(f"“{words}” · 文中写到")


def test_the_switch_is_kept_and_a_story_without_words_still_shows_them_all(studio):
    studio("#narrate").uncheck()
    studio.page.reload()
    expect(studio("#narrate")).not_to_be_checked()
    assert steps_of(studio.plan(TALE), "say") == []
    seek(studio, 1)
    expect(studio("#caption")).to_have_text(TALE)


def test_an_edit_is_timed_again_and_is_kept_while_that_fails(studio):
    studio.tolerate("ERR_FAILED")
    plan = studio.plan("Mia waved.")
    studio.page.route("**/v1/plans", lambda route: route.abort())
    studio("#add-0").click()
    studio.button("squat").click()
    expect(studio("#untimed")).to_contain_text("Your edit is kept")
    expect(studio.button("Play")).to_be_disabled()
    studio.page.unroute("**/v1/plans")
    studio.page.reload()
    studio.shows_actions("wave", "squat")
    expect(studio(".beats > div")).to_have_text(["wave", "squat"])
    expect(studio(".why").last).to_have_text("added by hand")
    expect(studio(".lines > div")).to_have_count(len(lines_of(plan)))
