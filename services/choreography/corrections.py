"""Keeps what a person has corrected in a plan: who is in it, and who does and says what."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from providers.language.characters.reading import is_narrator
from services.choreography.character_names import Names, free_voice, name_key
from services.choreography.characters import speaker_of
from services.model import MAX_TEXT_CHARACTERS, Message, Plan, Refusal
from services.model.characters import Character, Line
from services.model.limits import MAX_CHARACTERS
from services.model.steps import Move, Say

_MOST_ALIASES = 50


def with_corrections(plan: Plan, sent: Plan) -> Plan:
    """`plan` is `sent`, rebuilt. Each of its steps and lines gets a listed character's name."""
    assert plan.performance
    moves = [one for one in plan.performance.before_rest if isinstance(one, Move)]
    listed = sent.characters
    if "characters" not in sent.model_fields_set:  # a client may drop a field it does not know
        named = [move.character for move in moves] + [line.character for line in sent.lines]
        used = dict.fromkeys(filter(None, named))
        listed = [Character(name=name[:100]) for name in list(used)[:MAX_CHARACTERS]]
    names = Names(_merged(listed))

    def known(name: str | None) -> str | None:
        return names.require(name).name if name and not is_narrator(name) else None

    lines = [
        one.model_copy(update={"character": known(one.character)}) for one in _checked(sent.lines)
    ]
    for move in moves:
        move.character = known(move.character)
    for move in moves:
        if move.reason == "operator" and not move.character:
            move.character = _neighbour(move, moves)
    for step in plan.performance.steps:
        if isinstance(step, Say) and step.span:
            step.character = speaker_of(step.span, lines)
    kept = {"characters_source": sent.characters_source, "lines": lines}
    return plan.model_copy(update=kept | {"characters": names.characters})


def _merged(characters: Sequence[Character]) -> list[Character]:
    """Those of one name are one character. Each has a voice."""
    by_key: dict[str, Character] = {}
    for one in characters:
        name = " ".join(one.name.split())
        if not name or is_narrator(name):
            raise Refusal(
                "invalid_plan",
                Message("plans.nameless_character"),
            )
        first = by_key.setdefault(name_key(name), one.model_copy(update={"name": name}))
        first.aliases = list(dict.fromkeys([*first.aliases, *one.aliases]))[:_MOST_ALIASES]
    merged = list(by_key.values())
    for one in merged:
        if one.voice is None:
            one.voice = free_voice(other.voice for other in merged)
    return merged


def _checked(lines: Sequence[Line]) -> list[Line]:
    if sum(len(one.text) or 1 for one in lines) > MAX_TEXT_CHARACTERS:
        raise Refusal("text_too_long", Message("plans.lines_too_long", limit=MAX_TEXT_CHARACTERS))
    ordered = sorted(lines, key=lambda one: one.span)
    if any(later < earlier for earlier, later in pairwise(n for one in ordered for n in one.span)):
        raise Refusal("invalid_plan", Message("plans.lines_overlap"))
    return ordered


def _neighbour(added: Move, moves: Sequence[Move]) -> str | None:
    """A move that a person added goes to whoever moves before it in its segment, or else after."""
    same = [one for one in moves if one.segment == added.segment]
    at = next(number for number, one in enumerate(same) if one is added)
    return next((one.character for one in (*same[at::-1], *same[at:]) if one.character), None)
