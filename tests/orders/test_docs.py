import re
from pathlib import Path

import pytest

from services.profiles import load_catalog
from tests.orders.routing import BOARD, refused, routed

DOCS = Path(__file__).parents[2] / "docs"
# By the field of an outline that each shows.
PAGES = {
    "text": (DOCS / "commands.md").read_text("utf-8"),
    "text_zh": (DOCS / "commands.zh-CN.md").read_text("utf-8"),
}
BOTH = "".join(PAGES.values())
ROWS = [
    [cell.strip(" `") for cell in row.split("|")[1:3]]
    for table in re.findall(r"(?m)^\| (?:Text \| Gives|文字 \| 结果).*\n.*\n((?:\|.*\n)+)", BOTH)
    for row in table.splitlines()
]
ROUTINES = [
    (field, profile, text, re.sub(r"(?m)^> .*\n", "", block))
    for field, page in PAGES.items()
    for profile, block in re.findall(r"```routine ?(\w*)\n(.*?)```", page, re.DOTALL)
    for text in re.findall(r"(?m)^> (.*)", block)
]


def test_no_example_is_missed():
    assert len(ROWS) >= 60
    assert len(ROUTINES) == BOTH.count("\n> ")


@pytest.mark.parametrize(("text", "gives"), ROWS)
def test_a_table_row_gives_what_it_says(text, gives):
    if gives in ("story", "故事"):
        assert routed(text) is None
    elif gives in ("stop", "停止"):
        assert routed(text).kind == "stop"
    elif gives.startswith("["):
        assert str(routed(text).action_sequence) == gives
    else:
        assert refused(text).code == gives


@pytest.mark.parametrize(("field", "name", "text", "shown"), ROUTINES)
def test_a_routine_gives_the_outline_or_refusal_shown(field, name, text, shown, tmp_path):
    own = re.search(r"```toml\n(.*?)```", PAGES[field], re.DOTALL)[1]
    (tmp_path / "own.toml").write_text(own, "utf-8")
    profile = load_catalog(tmp_path).get(name) if name else BOARD
    if shown.startswith("invalid_routine"):
        refusal = refused(text, profile)
        assert f"{refusal.code}: {refusal}\n" == shown
    else:
        lines = routed(text, profile).outline
        assert "".join(f"{'  ' * line.depth}{getattr(line, field)}\n" for line in lines) == shown
