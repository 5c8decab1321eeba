"""The numbered list of what a robot can do."""

from __future__ import annotations

from collections.abc import Sequence

from providers.base import ActionCard, SkillCard
from providers.chat.prompts.fitting import estimate_tokens, safe_to_quote, shorten_together
from providers.chat.prompts.wording import Wording

_MENU_TOKENS = 900


def name_of(card: ActionCard | SkillCard, wording: Wording) -> str:
    return safe_to_quote(card.name_zh if wording.chinese else card.name)


def menu(labels: Sequence[str], cards: Sequence[ActionCard | SkillCard], wording: Wording) -> str:
    """In a large profile the meanings give way: no choice is ever left out."""
    meanings = [
        safe_to_quote(
            (card.meaning_zh if wording.chinese else "") or card.meaning or card.meaning_zh
        )
        for card in cards
    ]
    left = _MENU_TOKENS - sum(estimate_tokens(f"{label}: \n") for label in labels)
    lines = zip(labels, shorten_together(meanings, left), strict=True)
    return "\n".join(f"{label}: {meaning}" if meaning else label for label, meaning in lines)
