"""The two prompts for an order that the rules do not know: which skill, then its arguments."""

from __future__ import annotations

from providers.base import CommandRequest, SkillCard, Slot
from providers.chat.prompts.fitting import safe_to_quote, shorten
from providers.chat.prompts.menu import menu, name_of
from providers.chat.prompts.prompt import Message, Prompt, Schema, fixed_part, object_schema, user
from providers.chat.prompts.wording import wording_for

NO_SKILL = "none"
_ORDER_TOKENS = 300


def skill_prompt(request: CommandRequest, room: float = 1) -> Prompt:
    wording = wording_for(request.phrase)
    names = [name_of(skill, wording) for skill in request.skills]
    labels = [f"{number} {name}" for number, name in enumerate(names, 1)]
    possible_order = wording.polite_order.format(name=names[0].replace("_", " "))
    fixed = fixed_part(
        wording.skill_rules.format(skills=menu(labels, request.skills, wording)),
        [
            (f"order: {possible_order}", {"skill": 1}),
            (f"order: {wording.impossible_order}", {"skill": NO_SKILL}),
        ],
    )
    schema = object_schema({"skill": {"enum": [*range(1, len(names) + 1), NO_SKILL]}})
    return Prompt((*fixed, _order(request, room)), schema, max_tokens=24)


def slot_prompt(request: CommandRequest, skill: SkillCard, room: float = 1) -> Prompt:
    wording = wording_for(request.phrase)
    rules = wording.slot_rules.format(
        skill=menu([f'"{name_of(skill, wording)}"'], [skill], wording),
        slots="\n".join(map(_describe, skill.slots)),
    )
    arguments = object_schema({slot.name: _slot_schema(slot) for slot in skill.slots})
    return Prompt(
        (*fixed_part(rules), _order(request, room)),
        object_schema({"arguments": arguments}),
        max_tokens=24 + 24 * len(skill.slots),
    )


def _order(request: CommandRequest, room: float) -> Message:
    return user(f"order: {shorten(safe_to_quote(request.phrase), int(_ORDER_TOKENS * room))}")


def _describe(slot: Slot) -> str:
    kind = {"boolean": "true | false", "choice": " | ".join(slot.choices)}.get(slot.type, slot.type)
    return safe_to_quote(f"- {slot.name}: {kind} {slot.unit}")


def _slot_schema(slot: Slot) -> Schema:
    # The model is not told a number's range, or it would bend "500" into one that fits.
    value = {"enum": list(slot.choices)} if slot.type == "choice" else {"type": slot.type}
    return {"anyOf": [value, {"type": "null"}]}
