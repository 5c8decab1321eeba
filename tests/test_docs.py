import re

import pytest

from tests.support.processes import ROOT

READMES = [ROOT / "README.md", ROOT / "README.zh-CN.md"]
PAGES = sorted((ROOT / "docs").glob("*.md"))
TRANSLATED = [page for page in PAGES if ".zh-CN" in page.name]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*READMES, *PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


@pytest.mark.parametrize("chinese", TRANSLATED, ids=lambda page: page.name)
def test_a_translation_is_linked_both_ways(chinese):
    english = chinese.with_name(chinese.name.replace(".zh-CN", ""))
    assert f"[中文]({chinese.name})" in english.read_text("utf-8")
    assert f"[English]({english.name})" in chinese.read_text("utf-8")


@pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)
def test_a_readme_lists_every_page(readme):
    text = readme.read_text("utf-8")
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in text] == []
