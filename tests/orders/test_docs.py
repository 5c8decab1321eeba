import re
from pathlib import Path

import pytest

from services.profiles import load_catalog
from tests.orders.routing import BOARD, refused, routed

PAGE = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
ROWS = [
    [cell.strip(" `") for cell in row.split("|")[1:3]]
    for table in re.findall(r"^\| Text \| Gives.*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    for row in table.splitlines()
]
ROUTINES = [
    (profile, text, re.sub(r"(?m)^> .*\n", "", block))
    for profile, block in re.findall(r"```routine ?(\w*)\n(.*?)```", PAGE, re.DOTALL)
    for text in re.findall(r"(?m)^> (.*)", block)
]


def test_no_example_is_missed():
    assert len(ROWS) >= 20
    assert len(ROUTINES) == PAGE.count("\n> ")


@pytest.mark.parametrize(("text", "gives"), ROWS)
def test_a_table_row_gives_what_it_says(text, gives):
    if gives == "story":
        assert routed(text) is None
    elif gives == "stop":
        assert routed(text).kind == "stop"
    elif gives.startswith("["):
        assert str(routed(text).action_sequence) == gives
    else:
        assert refused(text).code == gives


@pytest.mark.parametrize(("name", "text", "shown"), ROUTINES)
def test_a_routine_gives_the_outline_or_refusal_shown(name, text, shown, tmp_path):
    (tmp_path / "own.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1], "utf-8")
    profile = load_catalog(tmp_path).get(name) if name else BOARD
    if shown.startswith("invalid_routine"):
        refusal = refused(text, profile)
        assert f"{refusal.code}: {refusal}\n" == shown
    else:
        lines = routed(text, profile).outline
        assert "".join(f"{'  ' * line.depth}{line.text}\n" for line in lines) == shown
