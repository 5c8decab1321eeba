"""Asks a model who does what in a story, and keeps the answers that the text bears out."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import gevent

from providers.base import CharacterRequest, Piece, Provider, ProviderError
from providers.language.characters.reading import is_narrator
from services.choreography.character_names import Names, name_key
from services.choreography.characters import StoryCharacters

_MOST_PIECES = 240  # ten calls; the rules keep the rest of a longer story
_LONGEST_NEW_NAME = 30
_NO_NAME = re.compile(
    r"\W*|s?he|it|they|we|you|him|her|them|no ?(?:one|body)|none|null|unknown"
    r"|[他她它你我]们?|无|没有"
)


def is_worth_asking(who: StoryCharacters) -> bool:
    """A script names its speakers, and with one character and no lines there is no choice."""
    return not who.story.script.speeches and (len(who.characters) > 1 or bool(who.lines))


def ask_who(provider: Provider, who: StoryCharacters, deadline: float) -> None:
    """Where the model fails or has no usable answer, the rules' answer stands."""
    if not is_worth_asking(who):
        return
    story, lines = who.story, set(who.line_bounds)
    inside = {at for start, end in lines for at in range(start + 1, end)}
    cuts = sorted({0, *story.clause_ends, *(bound for line in lines for bound in line)} - inside)
    bounds = [story.trimmed(*pair) for pair in pairwise(cuts)]
    bounds = [(start, end) for start, end in bounds if start < end][:_MOST_PIECES]
    request = CharacterRequest(
        characters=tuple(one.name for one in who.characters),
        pieces=tuple(Piece(story.text[slice(*one)], one in lines) for one in bounds),
        deadline=deadline,
        story_id=uuid.uuid4().hex,
    )
    try:
        answer = provider.assign_characters(request)
    except ProviderError:
        return
    known = {one: _name(one, who) for one in dict.fromkeys(map(_text, answer.value[: len(bounds)]))}
    for piece, value in zip(bounds, answer.value, strict=False):
        if name := known[_text(value)]:
            who.give(*piece, name)
            who.source = answer.source


@contextmanager
def asking_who(provider: Provider, who: StoryCharacters, deadline: float) -> Iterator[None]:
    """Asks while the block runs, and then waits for the answer. If the block fails, it gives up."""
    asking = gevent.spawn(ask_who, provider, who, deadline)
    try:
        yield
        asking.get()
    finally:
        asking.kill()


def _text(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _name(value: str, who: StoryCharacters) -> str | None:
    """A character's, or that of one whom the rules missed, if the story has those very words."""
    key = name_key(value)
    if len(value) > _LONGEST_NEW_NAME or is_narrator(value):
        return None
    character = Names(who.characters).find(value) if key else None
    if character is None and not _NO_NAME.fullmatch(key):
        edge = r"\b" if key.isascii() else ""
        found = re.search(f"{edge}{re.escape(key)}{edge}", who.story.text, re.IGNORECASE)
        character = who.add(found[0][0].upper() + found[0][1:]) if found else None
    return character.name if character else None
