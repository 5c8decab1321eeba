import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from services.cli import storymotion
from services.cli._plan_table import print_plan
from services.documents.textfiles import read_text
from services.model import OutlineLine, Plan, Segment, SetupError

SCHOOL = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"
TRADITIONAL = "小明走進教室，老師表揚了他，他激動地跑去告訴朋友"


def run(*arguments, **options):
    return CliRunner().invoke(storymotion, ["plan", *arguments], **options)


def planned(*arguments, **options):
    result = run("--json", *arguments, **options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout_bytes)


def text_of(plan):
    return "".join(segment["text"] for segment in plan["segments"])


def test_the_table_shows_each_segments_text_actions_and_time():
    lines = run("--text", "小明走进教室").stdout.splitlines()
    assert " ".join(lines[2].split()) == "1 小明走进教室 calm 1 9 forward 10.5 mock"
    assert "Sequence: [9, 0]" in lines


@pytest.mark.parametrize(
    ("text", "encoding", "note"),
    [
        (SCHOOL, "utf-8", ""),
        (SCHOOL, "utf-8-sig", ""),
        (SCHOOL, "utf-16", ""),
        (SCHOOL, "gbk", "gb18030"),
        (TRADITIONAL, "big5", "cp950"),
        ("小明走进教室", "gbk", "gb18030"),
        ("小明走進教室", "big5", "cp950"),
    ],
)
def test_a_file_is_read_as_it_was_saved(text, encoding, note):
    Path("story.txt").write_bytes(f"{text}\r\n".encode(encoding))
    result = run("story.txt", "--json")
    assert text_of(json.loads(result.stdout_bytes)) == text
    assert result.stderr.startswith(f"Read as {note}.") if note else not result.stderr


def test_the_encoding_option_settles_a_doubt():
    assert text_of(planned("-", "--encoding", "gbk", input="下雨".encode("gbk"))) == "下雨"


def test_an_empty_file_gives_the_rest_alone():
    assert planned("-", input=b"")["action_sequence"] == [0]


def test_limits_reach_the_plan():
    assert planned("--text", SCHOOL, "--max-seconds", "20")["seconds"] <= 20
    assert 9 not in planned("--text", SCHOOL, "--stage", "0")["action_sequence"]
    assert 9 in planned("--text", SCHOOL, "--stage", "none")["action_sequence"]
    assert planned("--text", SCHOOL, "--return-to-start")["segments"][-1]["actions"] == [10, 10]


def test_the_mode_overrules_the_router():
    assert planned("--text", "stop")["kind"] == "stop"
    assert planned("--text", "stop", "--mode", "story")["kind"] == "story"


def test_repairs_are_listed():
    assert "Dropped forward" in run("--text", SCHOOL, "--stage", "0").stdout


@pytest.mark.parametrize(
    ("arguments", "data", "cause"),
    [
        (["missing.txt"], b"", "no file 'missing.txt'"),
        (["Mia ran home"], b"", "use --text"),
        (["."], b"", "cannot be read"),
        (["-"], bytes(range(256)) * 4, "known encoding"),
        (["-"], b"a " * 10_001, "20,000"),
        (["-"], b"a " * 100_000, "20,000"),
        (["-", "--encoding", "klingon"], b"a", "no encoding 'klingon'"),
        (["-", "--encoding", "utf-8"], SCHOOL.encode("gbk"), "not utf-8"),
        (["a.txt", "--text", "b"], b"", "not both"),
        (["--text", "a\udcff"], b"", "not valid Unicode"),
        (["--text", "a", "--profile", "wall-e"], b"", "duos"),
        (["--text", "a", "--max-seconds", "nan"], b"", "--max-seconds"),
        (["--text", "a", "--max-seconds", "0"], b"", "--max-seconds"),
        (["--text", "a", "--stage", "-1"], b"", "--stage"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_a_message_that_names_the_cause(arguments, data, cause):
    result = run(*arguments, input=data)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert cause in result.stderr.splitlines()[-1]


def test_an_unreadable_file_is_a_setup_error():
    with pytest.raises(SetupError, match=r"gone\.toml"):
        read_text(Path("gone.toml"))


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_story_is_never_markup_and_never_steers_the_terminal(flags):
    output = run("--text", "[/bold] \x1b[2J\x07\x9b ran", *flags).stdout
    assert "[/bold]" in output
    assert not set(output) & set("\x1b\x07\x9b")


def test_a_routine_is_shown_as_a_tree(capsys):
    lines = [(0, "every 3 s"), (1, "if [hot]"), (2, "exit"), (0, "wave")]
    outline = [OutlineLine(node="", depth=depth, text=text, text_zh="") for depth, text in lines]
    routine = {"kind": "routine", "outline": outline, "classic_refusal": "it reads a sensor"}
    print_plan(Plan(profile="p", provider="rules", action_sequence=[], seconds=9, **routine), None)
    output = capsys.readouterr().out
    assert "├── every 3 s\n│   └── if [hot]\n│       └── exit\n└── wave\n" in output
    assert "it reads a sensor" in output


def test_a_degraded_plan_says_why_and_needs_no_profile(capsys):
    facts = {"degraded": True, "degraded_cause": "HTTP 401", "segments": [Segment(actions=[77])]}
    print_plan(Plan(profile="p", provider="llama", action_sequence=[], seconds=1, **facts), None)
    output = capsys.readouterr().out
    assert "Degraded: HTTP 401" in output
    assert " 77 " in output


@pytest.mark.parametrize(("flags", "expected"), [([], "9 forward"), (["--json"], "小明走进教室")])
def test_the_real_command_works_on_a_console_that_lacks_chinese(flags, expected):
    result = subprocess.run(
        [sys.executable, "-m", "services.cli", "plan", "-", *flags],
        input=SCHOOL.encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        check=True,
    )
    assert expected.encode() in result.stdout


def test_a_short_story_that_may_be_orders_points_to_command_mode():
    assert "--mode command" in run("--text", "the sky is blue").stdout
    assert "--mode command" not in run("--text", "wave three times").stdout
