import re

import pytest
from click.testing import CliRunner

from services.cli import SUBCOMMANDS, storymotion
from services.cli._progress import EXIT_CODES
from tests.support.processes import ROOT

PAGE = (ROOT / "docs/cli.md").read_text("utf-8")


def flags(text):
    return set(re.findall(r"--[a-z][a-z-]*", text)) - {"--help"}


def test_the_table_has_every_subcommand_with_its_summary():
    assert dict(re.findall(r"^\| \[`(\w+)`\]\S+ \| (.*) \|$", PAGE, re.M)) == SUBCOMMANDS


@pytest.mark.parametrize("name", re.findall(r"\[`(\w+)`\]\(#", PAGE))
def test_a_synopsis_has_the_options_of_its_help(name):
    synopsis = re.search(rf"^## {name}\n\n```\n(storymotion {name}[^`]*)```", PAGE, re.M)[1]
    options = CliRunner().invoke(storymotion, [name, "--help"]).output.split("Options:")[1]
    assert flags(synopsis) == flags(" ".join(re.findall(r"^  (-\S+)", options, re.M)))


def test_the_exit_statuses_are_the_real_ones():
    listed = re.findall(r"^\| (\d) \| `(\w+)`", PAGE, re.M)
    assert {state: int(status) for status, state in listed} == EXIT_CODES


def test_the_mcp_page_has_each_tool_with_its_arguments():
    pytest.importorskip("mcp", reason="needs the mcp extra")
    import anyio

    from services.cli._connection import configured_client
    from services.client.mcp_server import build_server

    tools = anyio.run(build_server(configured_client()).list_tools)
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \|", (ROOT / "docs/mcp.md").read_text("utf-8"), re.M)
    assert {name: re.findall(r"\w+", arguments) for name, arguments in rows} == {
        tool.name: list(tool.input_schema["properties"]) for tool in tools
    }
