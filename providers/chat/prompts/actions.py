"""The prompt for one segment's actions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from providers.base import (
    MAX_ACTIONS_PER_SEGMENT,
    ActionCard,
    ActionRequest,
    Emotion,
    GestureReason,
)
from providers.chat.prompts.fitting import safe_to_quote, shorten
from providers.chat.prompts.menu import menu, name_of
from providers.chat.prompts.prompt import Prompt, fixed_part, object_schema, tokens_left, user
from providers.chat.prompts.wording import Example, Wording, wording_for

_REPLY_TOKENS = 160  # a limit only: a gesture usually takes under ten
# More text does not improve a choice of four actions, and a board reads slowly.
_MOST_TEXT_TOKENS = 600
_LEAST_TEXT_TOKENS = 100


def action_prompt(request: ActionRequest, room: float = 1) -> Prompt:
    wording = wording_for(request.text)
    fixed = fixed_part(_rules(request, wording), list(_examples(request, wording)))
    left = tokens_left((*fixed, user(_question(request, wording, ""))), _REPLY_TOKENS)
    tokens = min(max(left, _LEAST_TEXT_TOKENS), _MOST_TEXT_TOKENS)
    text = shorten(safe_to_quote(request.text), int(tokens * room))
    ids = "|".join(str(card.id) for card in request.choices)
    # One short string a gesture takes half the tokens that an object would. The words come first,
    # so that the model picks an action for them, and not an excuse for an action.
    words = rf'[^"|\\\n\r\t]{{1,{wording.longest_quotation}}}'
    pattern = f"^{words}[|]({ids}) ({'|'.join(get_args(GestureReason))})$"
    item = {"type": "string", "pattern": pattern}
    array = {"type": "array", "items": item, "maxItems": MAX_ACTIONS_PER_SEGMENT}
    messages = (*fixed, user(_question(request, wording, text)))
    return Prompt(messages, object_schema({"actions": array}), _REPLY_TOKENS)


def _rules(request: ActionRequest, wording: Wording) -> str:
    cards = request.choices
    rules = []
    if intense := ", ".join(str(one.id) for one in cards if one.action_class == "high_intensity"):
        rules.append(wording.climax_rule.format(ids=intense))
    if finales := ", ".join(str(card.id) for card in cards if card.finale):
        rules.append(wording.finale_rule.format(ids=finales))
    labels = [f"{card.id} {name_of(card, wording)} {math.ceil(card.seconds)}s" for card in cards]
    return wording.action_rules.format(
        actions=menu(labels, cards, wording),
        most=MAX_ACTIONS_PER_SEGMENT,
        rules="".join(f"- {rule}\n" for rule in rules),
    )


def _examples(request: ActionRequest, wording: Wording) -> Iterator[tuple[str, object]]:
    gentle = [c for c in request.choices if c.action_class != "high_intensity" and not c.finale]
    forward = [card for card in gentle if card.moves > 0][:1]
    cases: list[tuple[Example, Emotion]] = [
        (wording.happy_arrival, "happy"),
        (wording.only_talk, "calm"),
        (wording.sad_refusal, "sad"),
    ]
    earlier: tuple[int, ...] = ()
    for example, emotion in cases:
        gestures = [(example.going, card, "named") for card in forward if example.going]
        if example.feeling:
            gestures += [(example.feeling, card, "emotion") for card in _showing(emotion, gentle)]
        asked = replace(
            request,
            emotion=emotion,
            intensity=1 if emotion == "calm" else 2,
            earlier_actions=earlier,
            is_last=False,
            seconds_left=sum(card.seconds for _, card, _ in gestures) + 30,
        )
        earlier += tuple(card.id for _, card, _ in gestures)
        reply = [f"{words}|{card.id} {why}" for words, card, why in gestures]
        yield _question(asked, wording, example.text), {"actions": reply}


def _showing(emotion: Emotion, cards: Sequence[ActionCard]) -> list[ActionCard]:
    return [card for card in cards if emotion in card.emotions and not card.moves][:1]


def _question(request: ActionRequest, wording: Wording, text: str) -> str:
    names = {card.id: f"{card.id} {name_of(card, wording)}" for card in request.choices}
    last = request.last_action
    return (
        f"last_action: {'none' if last is None else names.get(last, last)}\n"
        f"last_segment: {'yes' if request.is_last else 'no'}\n"
        f"seconds_left: {max(0, request.seconds_left):.0f}\n"
        f"emotion: {request.emotion} {request.intensity}/3\n"
        f"text: {text}"
    )
