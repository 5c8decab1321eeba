import json
import subprocess

from tests.support.processes import STORYMOTION
from tests.web.console.driving import STORY, expect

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
    expect(studio("#text")).not_to_have_value(f"{STORY}\ngbk")
    studio("#encoding").select_option("big5")
    expect(studio("#text")).to_have_value(TRADITIONAL)
    studio.button("Undo").click()
    expect(studio("#text")).to_have_value(f"{STORY}\ngbk")


def test_a_wrong_text_file_is_named_and_loses_nothing(studio):
    studio("#text").fill(STORY)
    for name, content, cause in [
        ("story.docx", b"PK\x03\x04\x14\x00\x06\x00", "story.docx is not plain text"),
        ("blank.txt", b" \r\n", "blank.txt is empty"),
        ("book.txt", b"a" * 1_100_000, "book.txt is too large"),
    ]:
        studio.choose_file("Open text", name, content)
        expect(studio(".notice")).to_contain_text(cause)
    expect(studio("#text")).to_have_value(STORY)


def test_a_saved_plan_and_the_command_lines_both_load(studio):
    made = studio.plan(STORY)
    with studio.page.expect_download() as download:
        studio.button("Save plan").click()
    saved = download.value.path().read_bytes()
    assert json.loads(saved) == made

    command = [*STORYMOTION, "plan", "--json", "--text", "wave, then squat"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    as_powershell_saves_it = printed.decode().encode("utf-16")
    studio.choose_file("Load plan", "plan.json", as_powershell_saves_it)
    studio.shows_actions("wave", "squat")
    studio.choose_file("Load plan", "plan.json", saved)
    studio.shows_actions("forward", "thank left", "forward", "wave")


def test_a_wrong_plan_file_is_named_and_loses_nothing(studio):
    plan = studio.plan("wave")
    segment = plan["segments"][0]
    for wrong, cause in [
        ([1, 0], "is not a saved plan"),
        (plan | {"format_version": 2}, "format version 2"),
        (plan | {"segments": [segment | {"actions": [99]}]}, "damaged (segments)"),
        (plan | {"action_sequence": [2, 0]}, "action_sequence ≠ segments"),
        (plan | {"segments": [segment | {"text": {"tag": "img"}}]}, "damaged (segments)"),
        (plan | {"routine": {"version": 1, "body": [{"op": "jump"}]}}, "damaged (routine)"),
        (plan | {"profile": "crane"}, "robot model crane"),
        (plan | {"routine": {"version": 1, "body": [IDLE_LOOP]}}, "damaged (routine)"),
    ]:
        studio.load_plan(wrong)
        expect(studio(".notice")).to_contain_text(cause)
    studio.choose_file("Load plan", "story.json", STORY.encode())
    expect(studio(".notice")).to_contain_text("story.json is not a saved plan")
    studio.shows_actions("wave")
