"""Reads a chat model's replies: tolerant of their form, strict about their meaning.

Each reader raises ValueError with a reason that holds none of the reply.
"""

from __future__ import annotations

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import get_args

import json_repair

from providers.base import (
    EMOTIONS,
    MAX_INTENSITY,
    ActionCard,
    Emotion,
    Gesture,
    GestureReason,
    Match,
    Proposal,
    ProposedSegment,
    SkillCard,
    Slot,
    SlotValue,
)
from providers.chat.prompts.commands import NO_SKILL
from providers.chat.prompts.goals import MAX_ANSWER_CHARACTERS, MAX_STEP_CHARACTERS, MAX_STEPS
from providers.chat.quotations import QuotationFinder

# Far beyond any proper reply. Repairing long JSON is slow, and blocks every other request.
_MAX_CHARACTERS = 4000
_MAX_BRACKETS = 100
_CHINESE_EMOTIONS = ("开心", "难过", "紧张", "害怕", "生气", "感激", "平静", "惊讶")
_EMOTION_NAMES: dict[str, Emotion] = dict(
    zip(EMOTIONS + _CHINESE_EMOTIONS, EMOTIONS * 2, strict=True)
)
# "3 happy2", and what models make of it: "1-3: Happy (2)".
_SEGMENT = re.compile(r"\W*(?:\d+\W+)*(\d{1,6})(?!\d)\W*([^\W\d_]*)\D*(\d)?")
_NEXT_SEGMENT = re.compile(r"[,;，；](?= ?\d+ [^\W\d])")  # several in one string
_REASONS: dict[str, GestureReason] = {one: one for one in get_args(GestureReason)}
_REASON = "|".join(_REASONS)
# "waved|1 named", and what models make of it: "waved | 1 wave (Named)", "1 named: waved".
_GESTURE_FORMS = (
    re.compile(rf"(?i)(?P<id>\d+) ?(?P<why>{_REASON})(?P<words>.*)"),
    re.compile(rf"(?i)(?P<words>.*)[|｜](?P<id>.+?)(?:[ ,(]{{0,3}}(?P<why>{_REASON}).*)?"),
)


def read_segments(reply: str, line_ends: Sequence[int]) -> tuple[ProposedSegment, ...]:
    """`line_ends` holds the last clause of each line that the model saw."""
    value = _field(reply, "segments")
    items = map(list, value.items()) if isinstance(value, dict) else _as_list(value)
    proposed: dict[int, ProposedSegment] = {}
    for text in (part for item in items for part in _NEXT_SEGMENT.split(_segment_text(item))):
        found = _SEGMENT.match(text)
        if found and (line := min(int(found[1]), len(line_ends))):
            emotion = _EMOTION_NAMES.get(found[2].lower(), "calm")
            intensity = min(max(int(found[3] or 1), 1), MAX_INTENSITY)
            proposed.setdefault(line, ProposedSegment(line_ends[line - 1], emotion, intensity))
    if not proposed:
        raise ValueError("it names no segment")
    *earlier, last = (proposed[line] for line in sorted(proposed))
    return (*earlier, ProposedSegment(line_ends[-1], last.emotion, last.intensity))


def _segment_text(item: object) -> str:
    if isinstance(item, dict):
        ends = [value for key, value in item.items() if re.search("last|end", key)]
        item = [*ends[:1], item.get("emotion"), item.get("intensity")]
    return " ".join(map(str, _as_list(item)))


def read_actions(reply: str, choices: Sequence[ActionCard], text: str) -> tuple[object, ...]:
    """Gestures in the order of `text`, or none if the model chose stillness.

    An action whose words are not in the text is a bare id, and stays behind the one before it.
    Unknown actions stay in, beside known ones, so that the director reports them.
    """
    items = [_gesture_fields(item) for item in _as_list(_field(reply, "actions"))]
    ids = [_action_id(action, choices) for action, _, _ in items]
    if items and all(one is None for one in ids):
        raise ValueError("it names none of the robot's actions")
    finder = QuotationFinder(text)
    placed: list[tuple[int, object]] = []
    start = 0
    for (action, words, why), known in zip(items, ids, strict=True):
        proposed = action if known is None else known
        if isinstance(words, str) and (span := finder.find(words)):
            reason = _REASONS.get(str(why).lower(), "implied")
            start, proposed = span[0], Gesture(proposed, span, reason)
            if (start, proposed) in placed:
                continue  # small models repeat themselves
        placed.append((start, proposed))
    return tuple(proposed for _, proposed in sorted(placed, key=lambda pair: pair[0]))


def _gesture_fields(item: object) -> tuple[object, object, object]:
    """The action, the quoted words and the reason; None for those that the model left out."""
    if isinstance(item, str):
        for form in _GESTURE_FORMS:
            if found := form.fullmatch(" ".join(item.split())):
                return found["id"].strip(), found["words"], found["why"]
    if isinstance(item, dict):
        action, words, why = (
            next((item[key] for key in keys if key in item), None)
            for keys in (("id", "action", "name"), ("words", "quote", "text"), ("why", "reason"))
        )
        return action, words, why
    return item, None, None


def _action_id(value: object, choices: Sequence[ActionCard]) -> int | None:
    return next((card.id for card in choices if _is_named(value, card.id, card)), None)


def _is_named(value: object, number: int, card: ActionCard | SkillCard) -> bool:
    names = (card.name.lower(), card.name_zh.lower())
    forms = (str(number), *names, *(f"{number} {name}" for name in names))
    return isinstance(value, int | str) and str(value).strip().lower() in forms


def read_characters(reply: str, count: int) -> tuple[object, ...]:
    """A name for each of these many pieces, or None where the model gave none."""
    items = (
        item.partition("|") for item in _as_list(_field(reply, "who")) if isinstance(item, str)
    )
    names = {number.strip(): name.strip() for number, _, name in items}
    return tuple(names.get(str(number)) for number in range(1, count + 1))


def read_skill(reply: str, skills: Sequence[SkillCard]) -> SkillCard | None:
    value = _field(reply, "skill")
    if value is None or str(value).lower() == NO_SKILL:
        return None
    for number, skill in enumerate(skills, 1):
        if _is_named(value, number, skill):
            return skill
    raise ValueError("it names none of the robot's skills")


def read_match(reply: str, skill: SkillCard) -> Match | None:
    """None if the order leaves a value out, or asks for one beyond the skill."""
    values = _field(reply, "arguments")
    if not isinstance(values, dict):
        raise ValueError("it names no arguments")
    arguments = {}
    for slot in skill.slots:
        value = _slot_value(values.get(slot.name), slot)
        if value is None:
            return None
        arguments[slot.name] = value
    return Match(skill.name, arguments)


def _slot_value(value: object, slot: Slot) -> SlotValue | None:
    if value is None:
        return None
    if slot.type == "string":
        return str(value).strip()
    text = str(value).strip().lower()
    if slot.type == "choice":
        return next((choice for choice in slot.choices if choice.lower() == text), None)
    if slot.type == "boolean" and text in ("true", "false"):
        return text == "true"
    if slot.type == "boolean" or not re.fullmatch(r"-?\d{1,15}(\.\d+)?(e-\d+)?", text):
        raise ValueError(f"its {slot.name} is no {slot.type}")
    number = float(text)
    lowest = -math.inf if slot.minimum is None else slot.minimum
    highest = math.inf if slot.maximum is None else slot.maximum
    if not lowest <= number <= highest:
        return None
    if slot.type == "integer":
        return int(number) if number.is_integer() else None
    return number


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def read_proposal(reply: str) -> Proposal:
    """A step is never cut short, since half an order may be another order."""
    steps, answer = _field(reply, "steps"), _field(reply, "answer")
    orders = [] if steps is None or isinstance(steps, dict) else _as_list(steps)
    if not all(isinstance(one, str) and len(one) <= MAX_STEP_CHARACTERS for one in orders):
        raise ValueError(f"each step must be a text of at most {MAX_STEP_CHARACTERS} characters")
    if tidied := tuple(filter(None, (_one_line(str(one)) for one in orders))):
        return Proposal(tidied[:MAX_STEPS])
    achieved = _field(reply, "achieved")
    if not (isinstance(answer, str) and isinstance(achieved, bool) and _one_line(answer)):
        raise ValueError("it has neither steps, nor an answer with `achieved`")
    return Proposal((), _one_line(answer)[:MAX_ANSWER_CHARACTERS], achieved)


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _field(reply: str, key: str) -> object:
    """The value under `key`, or the whole reply if the model left the object out."""
    answer = reply.rpartition("</think>")[2].strip()
    if "<think>" in answer:
        raise ValueError("it never stopped thinking")
    if len(answer) > _MAX_CHARACTERS or answer.count("[") + answer.count("{") > _MAX_BRACKETS:
        raise ValueError("it is far too long")
    value = _parse(answer, key)
    if isinstance(value, str) and value.startswith(("{", "[")):
        value = _parse(value, key)
    holders = [item for item in _as_list(value) if isinstance(item, dict) and key in item]
    return holders[0][key] if holders else value


def _parse(text: str, key: str) -> object:
    # Repair would turn full-width colons and commas silently into wrong values.
    plain = unicodedata.normalize("NFKC", text)
    if len(re.findall(rf"[{{,]\s*\W?{key}\W?\s*:", plain)) > 1:
        raise ValueError("it gives two answers")
    try:
        return json.loads(text)
    except ValueError:
        pass
    opened = plain.count("[") + plain.count("{")
    if opened > plain.count("]") + plain.count("}"):
        raise ValueError("it was cut off")
    if plain.lower() == NO_SKILL:
        return None
    if not opened:
        raise ValueError("it is not JSON")
    try:
        return json_repair.loads(plain)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
