import json
import subprocess

import pytest
from click.testing import CliRunner

from services.cli import storymotion
from services.profiles import load_catalog
from services.profiles.faults import find_faults
from services.profiles.timed_copy import timed_copy
from tests.runtime.serving import run
from tests.support.processes import STORYMOTION

MINE = """format_version = 1
name = "mine"
extends = "duos"
bridges = [
    1,
]

[[actions]]
id = 50
name = "spin"
name_zh = "转圈"
class = "posture"
seconds = 3
"""


def cli(*arguments):
    return CliRunner().invoke(storymotion, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("right", "wrong", "line", "word"),
    [
        ("seconds = 3", "seconds = ", 13, "Invalid"),
        ("seconds = 3", "seconds = -3", 13, "actions.0.seconds"),
        ("seconds = 3", "", 8, "required"),
        ("id = 50", "id = 1", 9, "twice"),
        ("    1,", "    77,", 4, "77"),
        ('"duos"', '"dous"', 3, "dous"),
        ('"duos"', "[]", 3, "extends"),
    ],
)
def test_a_fault_has_its_line(tmp_path, right, wrong, line, word):
    (file := tmp_path / "mine.toml").write_text(
        MINE.replace(right, wrong), "utf-8-sig", newline="\r\n"
    )
    (fault,) = find_faults(file)
    assert fault.line == line
    assert word in fault.message


def test_check_prints_every_fault_and_finds_a_base_in_the_same_folder(tmp_path):
    (tmp_path / "mine.toml").write_text(MINE, "utf-8")
    (tmp_path / "unrelated.toml").write_text("[")
    (file := tmp_path / "b.toml").write_text('format_version = 1\nname = "b"\nextends = "mine"\n')
    assert cli("profiles", "check", file).exit_code == 0
    file.write_text(file.read_text() + "title = 1\ncolour = 2\n")
    checked = cli("profiles", "check", file)
    assert checked.exit_code == 1
    assert f"{file}:4: title" in checked.output
    assert f"{file}:5: colour" in checked.output


def test_profiles_are_listed_without_a_service():
    assert "bittle-nyboard" in cli("profiles", "list", "--local").output
    assert "about 4" in cli("profiles", "show", "bittle", "--local").output
    assert "duos-15" in cli("profiles", "show", "dous", "--local").output
    shown = json.loads(cli("profiles", "show", "duos", "--local", "--json").output)
    assert len(shown["actions"]) == 11


@pytest.mark.parametrize("profile", list(load_catalog()), ids=lambda one: one.name)
def test_a_timed_copy_differs_in_nothing_else(profile, tmp_path):
    (tmp_path / "copy.toml").write_text(timed_copy(profile, {}), "utf-8")
    assert load_catalog(tmp_path).get(profile.name).model_dump() == profile.model_dump()


def test_bash_completes_a_command(tmp_path):
    (program := tmp_path / "storymotion").write_text(f"#!/bin/sh\nexec {' '.join(STORYMOTION)}\n")
    program.chmod(0o755)
    script = run("completion", "bash").stdout
    script += f"COMP_WORDS=(storymotion cali); COMP_CWORD=1; _storymotion_completion {program}\n"
    done = subprocess.run(["bash", "-c", script + "echo $COMPREPLY"], capture_output=True)
    assert done.stdout == b"calibrate\n"
