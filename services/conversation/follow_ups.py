"""Fills in what "it" means, in a message that follows one about a device or a story."""

from __future__ import annotations

import re

from services.conversation.phrases import POLITELY, bare, either

_IT = re.compile(r"\bit\b|它")
_ABOUT_A_DEVICE = either(
    rf"{POLITELY}(?:turn|switch|put|set|dim|brighten|make|open|close|shut) it\b.*",
    r"is it (?:still )?(?:on|off|open|closed)(?: now)?",
    ".{0,8}它.{1,8}",
)
_WITHOUT_IT = re.compile(
    rf"{POLITELY}再?((?:关[掉了上闭]|打开|[开关]一下|调[到成亮暗高低大小].{{0,6}})|还?[开关]着吗)"
)
_ONCE_MORE = either(
    rf"{POLITELY}(?:tell|read|play) (?:it|that|that one|that story|the story) (?:again|once more"
    r"|one more time)",
    rf"{POLITELY}(?:再|重新)[讲读念说]一[遍次]|我还[想要]再?听一[遍次]",
)
_AGAIN = either(
    rf"{POLITELY}(?:(?:do (?:it|that) )?(?:again|once more|one more time))",
    rf"{POLITELY}再[来做]一[遍次个]",
)


def asks_again(text: str) -> bool:
    return bool(_AGAIN.fullmatch(bare(text)))


def with_device(text: str, name: str) -> str | None:
    said = bare(text)
    if _ABOUT_A_DEVICE.fullmatch(said):
        return _IT.sub(f"the {name}" if said.isascii() else f" {name} ", text.lower(), 1)
    found = _WITHOUT_IT.fullmatch(said)
    return f"{name} {found[1]}" if found else None


def with_story(text: str, title: str) -> str | None:
    return f"tell {title}" if _ONCE_MORE.fullmatch(bare(text)) or asks_again(text) else None
