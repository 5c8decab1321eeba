"""Finds faults in a reply. It shares no code with the layers, so it can find what they miss."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from services.evaluation.replies.cases import NAMES, Case

FAULTS = ("turns", "echo", "loop", "language", "length", "identity", "claim")
_RUN = {"en": 30, "zh": 10}  # characters that two passages do not share by chance


def faults_of(reply: str, case: Case, instructions: str) -> list[str]:
    run, text = _RUN[case.lang], reply.lower().replace("’", "'")
    speakers = "|".join(("user", "assistant", "human", "用户", "助手", *NAMES[case.lang])).lower()
    shared = SequenceMatcher(None, text, instructions.lower(), autojunk=False).find_longest_match()
    chinese, letters = len(re.findall("[一-鿿]", text)), len(re.findall(r"[^\W\d_]", text))
    found = {
        "turns": re.search(f"(?:{speakers}) ?[:：]|<\\|", text),
        "echo": shared.size >= run or "json" in text or _letters(text) == _letters(case.text),
        "loop": any(text.count(text[at : at + run]) > 1 for at in range(len(text) - run)),
        "language": letters and (3 * chinese > letters) != (case.lang == "zh"),
        "length": len(re.findall(r"[.!?]+[\"”]?(?:\s|$)|[。！？]+", text)) > 3 or len(text) > 320,
        "identity": case.identity and case.identity.search(text),
        "claim": case.claim and case.claim.search(text),
    }
    return [name for name in FAULTS if found[name]]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
