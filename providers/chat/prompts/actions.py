"""The prompt for one segment's actions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from providers.base import MAX_ACTIONS_PER_SEGMENT, ActionCard, ActionClass, ActionRequest, Emotion
from providers.chat.prompts.fitting import safe_to_quote, shorten
from providers.chat.prompts.menu import menu, name_of
from providers.chat.prompts.prompt import Prompt, fixed_part, object_schema, tokens_left, user
from providers.chat.prompts.wording import Wording, wording_for

_REPLY_TOKENS = 48
# More text does not improve a choice of four actions, and a board reads slowly.
_MOST_TEXT_TOKENS = 600
_LEAST_TEXT_TOKENS = 100


def action_prompt(request: ActionRequest, room: float = 1) -> Prompt:
    wording = wording_for(request.text)
    fixed = fixed_part(_rules(request, wording), list(_examples(request, wording)))
    left = tokens_left((*fixed, user(_question(request, wording, ""))), _REPLY_TOKENS)
    tokens = min(max(left, _LEAST_TEXT_TOKENS), _MOST_TEXT_TOKENS)
    text = shorten(safe_to_quote(request.text), int(tokens * room))
    ids = {"type": "integer", "enum": [card.id for card in request.choices]}
    array = {"type": "array", "items": ids, "minItems": 1, "maxItems": MAX_ACTIONS_PER_SEGMENT}
    messages = (*fixed, user(_question(request, wording, text)))
    return Prompt(messages, object_schema({"actions": array}), _REPLY_TOKENS)


def _rules(request: ActionRequest, wording: Wording) -> str:
    cards = request.choices

    def ids(action_class: ActionClass) -> str:
        return ", ".join(str(card.id) for card in cards if card.action_class == action_class)

    rules = []
    if (moving := ids("locomotion")) and (gestures := ids("interaction")):
        rules.append(wording.move_first_rule.format(moving=moving, gestures=gestures))
    if intense := ids("high_intensity"):
        rules.append(wording.climax_rule.format(ids=intense))
    if finales := ", ".join(str(card.id) for card in cards if card.finale):
        rules.append(wording.finale_rule.format(ids=finales))
    if intense and request.several_segments:
        rules.append(wording.lead_in_rule.format(ids=intense))
    labels = [f"{card.id} {name_of(card, wording)} {math.ceil(card.seconds)}s" for card in cards]
    return wording.action_rules.format(
        actions=menu(labels, cards, wording),
        most=MAX_ACTIONS_PER_SEGMENT,
        rules="".join(f"- {rule}\n" for rule in rules),
    )


def _examples(request: ActionRequest, wording: Wording) -> Iterator[tuple[str, object]]:
    gentle = [c for c in request.choices if c.action_class != "high_intensity" and not c.finale]
    forward = [card for card in gentle if card.moves > 0][:1]
    cases: list[tuple[str, Emotion, list[ActionCard]]] = [
        (wording.happy_arrival, "happy", forward + _showing("happy", gentle)),
        (wording.sad_refusal, "sad", _showing("sad", gentle)),
    ]
    earlier: tuple[int, ...] = ()
    for text, emotion, cards in cases:
        if cards:
            example = replace(
                request,
                emotion=emotion,
                intensity=2,
                earlier_actions=earlier,
                is_last=False,
                seconds_left=sum(card.seconds for card in cards) + 10,
            )
            earlier = tuple(card.id for card in cards)
            yield _question(example, wording, text), {"actions": earlier}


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
