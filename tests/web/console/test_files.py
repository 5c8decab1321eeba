import json
import re
import subprocess
from unittest.mock import ANY

from tests.support.processes import STORYMOTION
from tests.web.console.driving import STORY, expect, names_in
from tests.web.console.listening import lines_of
from tests.web.test_documents import word_file

TRADITIONAL = "小明走進教室，老師表揚了他"
IDLE_LOOP = {"op": "repeat", "times": 10**15, "body": []}
DROP = """(bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "story.txt"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_text_files_are_read_as_people_save_them(studio):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk"):
        mark = "\ufeff" if encoding == "utf-16-be" else ""
        content = f"{mark}{STORY}\r\n{encoding}".encode(encoding)
        studio.choose_file("Open text", "story.txt", content)
        expect(studio("#text")).to_have_value(f"{STORY}\n{encoding}")
        expect(studio("#encoding")).to_have_count(int(encoding == "gbk"))
    studio.page.evaluate(DROP, list(TRADITIONAL.encode("big5")))
    expect(studio("#text")).to_have_value(TRADITIONAL)
    studio(".notice").get_by_role("button", name="Undo").click()
    expect(studio("#text")).to_have_value(f"{STORY}\ngbk")


def test_documents_give_their_clean_text(studio):
    for name, content, text in [
        ("story.md", b"Tom did **not** dance.", "Tom did not dance."),
        ("story.HTML", b"<style>p {}</style><p>He <b>waved</b>.</p>", "He waved."),
        ("故事 #1.docx", word_file(STORY), STORY),
        ("film.srt", b"1\r\n00:00:01,000 --> 00:00:03,000\r\n<i>She sat.</i>\r\n", "She sat."),
    ]:
        studio.choose_file("Open text", name, content)
        expect(studio("#text")).to_have_value(re.compile(rf"^{text}\s*$"))
    studio.choose_file("Open text", "story.md", f"**{TRADITIONAL}**".encode("big5"))
    expect(studio("#text")).to_have_value(TRADITIONAL)


def test_a_wrong_text_file_is_named_and_loses_nothing(studio):
    studio.tolerate("422", "413")
    studio("#text").fill(STORY)
    for name, content, cause in [
        ("story.docx", b"PK\x03\x04\x14\x00\x06\x00", "This file cannot be read"),
        ("photo.png", b"\x89PNG\x00\x01", "photo.png is not text"),
        ("blank.html", b"<html><body><p></p></body></html>", "blank.html is empty"),
        ("blank.txt", b" \r\n", "blank.txt is empty"),
        ("book.txt", b"word " * 30_000, "book.txt is too long"),
    ]:
        studio.choose_file("Open text", name, content)
        expect(studio(".notice")).to_contain_text(cause)
    expect(studio("#text")).to_have_value(STORY)


def test_a_saved_plan_and_the_command_lines_both_load(studio):
    made = studio.plan(STORY)
    with studio.page.expect_download() as download:
        studio.button("Save plan").click()
    saved = download.value.path().read_bytes()
    assert json.loads(saved) == made | {"made_from": ANY}

    command = [*STORYMOTION, "plan", "--json", "--text", "wave, then squat"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    as_powershell_saves_it = printed.decode().encode("utf-16")
    studio.choose_file("Load plan", "plan.json", as_powershell_saves_it)
    studio.shows_actions("wave", "squat")
    studio.choose_file("Load plan", "plan.json", saved)
    studio.shows_actions(*names_in(made))
    expect(studio(".lines > div")).to_have_count(len(lines_of(made)))


def test_a_plan_that_was_saved_without_a_performance_is_rehearsed(studio):
    plan = studio.plan("wave, then squat")
    del plan["performance"]
    studio.plan("dance")
    studio.load_plan(plan)
    expect(studio(".beats > div")).to_have_text(["wave", "squat"])


def test_a_wrong_plan_file_is_named_and_loses_nothing(studio):
    studio.tolerate("400", "422")
    plan = studio.plan("wave")
    segment = plan["segments"][0]
    for wrong, cause in [
        ([1, 0], "is not a saved plan"),
        (plan | {"format_version": 3}, "format version 3"),
        (plan | {"segments": [segment | {"actions": [99]}]}, "99"),
        (plan | {"action_sequence": [2, 0]}, "action_sequence"),
        (plan | {"segments": [segment | {"text": {"tag": "img"}}]}, "segments"),
        (plan | {"routine": {"version": 1, "body": [{"op": "jump"}]}}, "jump"),
        (plan | {"profile": "crane"}, "robot model crane"),
        (plan | {"routine": {"version": 1, "body": [IDLE_LOOP]}}, "plan.json is damaged"),
    ]:
        studio.load_plan(wrong)
        expect(studio(".notice")).to_contain_text(cause)
    studio.choose_file("Load plan", "story.json", STORY.encode())
    expect(studio(".notice")).to_contain_text("story.json is not a saved plan")
    studio.shows_actions("wave")
