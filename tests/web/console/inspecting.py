"""What is wrong with a screen: axe-core's findings, and text that cannot be read whole."""

import os
from pathlib import Path

import pytest

from tests.support.processes import TOOLS

PHONE_SIZE = {"width": 360, "height": 700}
PROJECTOR_SIZE = {"width": 1280, "height": 720}
_AXE = TOOLS / "axe/node_modules/axe-core/axe.min.js"
_CLIPPED = Path(__file__).with_name("clipped.js").read_text("utf-8")
_SERIOUS = """async () => {
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  const why = (node) => node.failureSummary;
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((one) => `${id} at ${one.target}: ${why(one)}`));
}"""


def serious_findings(page):
    if not _AXE.exists():
        pytest.skip("needs .ci/install-browser-tools")
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text("utf-8"))
    return page.evaluate(_SERIOUS)


def clipped_text(page):
    return page.evaluate(_CLIPPED)


def faults_of(console, screen):
    """In both languages and at both sizes. TEST_SCREENSHOTS names a folder for pictures."""
    page, faults = console.page, []
    # axe-core is slow, so it sees each language and each size once.
    for audited in (PROJECTOR_SIZE, PHONE_SIZE):
        for size in (PHONE_SIZE, PROJECTOR_SIZE):
            page.set_viewport_size(size)
            name = f"{screen}-{console('html').get_attribute('lang')}-{size['width']}"
            found = clipped_text(page) + (serious_findings(page) if size == audited else [])
            faults += [f"{name}: {one}" for one in found]
            if folder := os.environ.get("TEST_SCREENSHOTS"):
                page.evaluate("scrollTo(0, 0)")
                page.screenshot(path=Path(folder, f"{name}.png"), full_page=size == PHONE_SIZE)
        console("#language").dispatch_event("click")
    return faults
