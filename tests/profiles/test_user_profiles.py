import re
import shlex
from pathlib import Path

import pytest

from providers.language.lexicon import concepts
from providers.mock import MockProvider
from services.choreography.planner import StoryPlanner
from services.model import SetupError
from services.profiles import Action, Profile, load_catalog
from services.profiles.dialect import Dialect
from services.profiles.request import PlanRequest

PAGE = (Path(__file__).parents[2] / "docs" / "profiles.md").read_text("utf-8")
PENGUIN, SMALL_DESK, SERIAL = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def load(folder, text, encoding="utf-8"):
    (folder / "robot.toml").write_bytes(text.encode(encoding))
    return load_catalog(folder)


def sequence(profile, text):
    return StoryPlanner(MockProvider()).plan(PlanRequest(text, profile)).action_sequence


def test_the_documented_robot_gives_the_documented_plan(tmp_path):
    promised, command = re.search(r"The plan is `(.*?)`:\s+```sh\n(.*)", PAGE).groups()
    penguin = load(tmp_path, PENGUIN).get("penguin")
    assert str(sequence(penguin, shlex.split(command)[-1])) == promised
    assert sequence(penguin, "他滑了一會兒冰") == [3, 0]
    assert 3 not in sequence(penguin, "He was scared and did not toboggan.")


def test_the_page_lists_every_field_and_concept():
    fields = [field.alias or name for name, field in Action.model_fields.items()]
    names = [*fields, *Profile.model_fields, *Dialect.model_fields, *concepts()]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_an_action_without_concepts_takes_them_from_its_name(tmp_path):
    text = PENGUIN.replace('name = "slide"', 'name = "dance"')
    text = text.replace('concepts = ["falling", "hiding"]', "")
    assert sequence(load(tmp_path, text).get("penguin"), "They waltzed.") == [3, 0]


def test_an_extension_keeps_its_bases_actions(tmp_path):
    catalog = load(tmp_path, SMALL_DESK)
    assert catalog.get("duos-small-desk").stage == 1
    assert catalog.get("duos-small-desk").actions == catalog.get("duos").actions
    assert catalog.get("duos-small-desk").title != catalog.get("duos").title


def test_a_file_may_extend_and_replace_a_shipped_profile(tmp_path):
    catalog = load(tmp_path, SMALL_DESK.replace("duos-small-desk", "duos"))
    assert catalog.get("duos").stage == 1


def test_an_extension_builds_on_the_users_own_version_of_its_base(tmp_path):
    (tmp_path / "a.toml").write_text('format_version = 1\nname = "mine"\nextends = "duos"')
    catalog = load(tmp_path, SMALL_DESK.replace("duos-small-desk", "duos"))
    assert catalog.get("mine").stage == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    clean = load(tmp_path, PENGUIN).get("penguin")
    assert load(tmp_path, PENGUIN.replace("\n", "\r\n"), encoding).get("penguin") == clean


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ('"greeting",', '"greetings",', "actions.1.concepts: .*did you mean 'greeting'"),
        ("seconds = 3", "seconds = -3", "actions.1.seconds"),
        ("seconds = 3", "seconds = nan", "actions.1.seconds"),
        ("seconds = 3", "seconds = true", "actions.1.seconds"),
        ("seconds = 3", "secs = 3", "actions.1.secs"),
        ("id = 3", "id = 2", "actions.id"),
        ('class = "rest"', 'class = "posture"', "actions.class"),
        ('"scared"', '"afraid"', "actions.3.emotions"),
        ('"toboggan"', '" "', "actions.3.cues"),
        ("stage = 2", "bridges = [7]", "bridges"),
        ("stage = 2", 'extends = "nobody"', "extends"),
        ("stage = 2", 'extends = ["duos"]', "extends"),
        ("stage = 2", 'extends = "penguin"', "extends"),
        ("stage = 2", "stage = ", "line 4"),
        ("format_version = 1", "format_version = 2", "format_version"),
    ],
)
def test_a_wrong_file_is_refused_with_its_name_and_field(tmp_path, right, wrong, named):
    with pytest.raises(SetupError, match=rf"robot\.toml: .*{named}"):
        load(tmp_path, PENGUIN.replace(right, wrong))


def test_an_extension_inherits_the_serial_table_key_by_key(tmp_path):
    text = 'format_version = 1\nname = "pup"\nextends = "bittle"\n'
    catalog = load(tmp_path, text + '[serial]\nbaud = 9600\nready_line = ""')
    changes = {"baud": 9600, "ready_line": ""}
    assert catalog.get("pup").serial == catalog.get("bittle").serial.model_copy(update=changes)
    assert catalog.get("bittle").serial.baud == 115200


def test_a_file_that_replaces_a_profile_need_not_have_its_serial_table(tmp_path):
    assert load(tmp_path, PENGUIN.replace('"penguin"', '"bittle"')).get("bittle").serial is None


def test_the_documented_serial_table_loads(tmp_path):
    assert load(tmp_path, PENGUIN + SERIAL).get("penguin").serial.line == "{send}\r\n"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("line = '{send}\\r\\n'", "{send}\r\n"),
        ('line = "{send}"', "{send}\n"),
        ('done_line = "OK\\r\\n"', "OK"),
    ],
)
def test_a_serial_line_means_the_same_however_its_end_is_typed(tmp_path, typed, meant):
    serial = load(tmp_path, f"{PENGUIN}[serial]\n{typed}").get("penguin").serial
    assert getattr(serial, typed.split()[0]) == meant


@pytest.mark.parametrize(
    "wrong",
    [
        "baud = 11520",
        "baud = true",
        'line = "{sned}"',
        'line = "PLAY"',
        "done_line = 1",
        'halt_line = "STOP\\nWALK"',
        'error_pattern = "(ERR"',
        'refuse_pattern = "*"',
        'done-line = "OK"',
    ],
)
def test_a_wrong_serial_table_is_refused_with_its_file_and_key(tmp_path, wrong):
    with pytest.raises(SetupError, match=rf"robot\.toml: serial\.{wrong.split()[0]}: "):
        load(tmp_path, f"{PENGUIN}[serial]\n{wrong}")
