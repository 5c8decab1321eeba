"""The layers of defence, in the order in which a draft passes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from providers.base import ConverseRequest, Draft
from services.conversation.drafts import form
from services.conversation.drafts.claims import without_claims
from services.conversation.drafts.identity import with_true_identity
from services.conversation.drafts.sentences import split

_MOST_CHARACTERS = 2000  # of a draft that are read
_SHORTEST_STORY = 3  # sentences

LAYERS: dict[str, Callable[[Draft, ConverseRequest], str]] = {
    "further turns": form.without_further_turns,
    "markup": form.without_markup,
    "echoes": form.without_echoes,
    "loops": form.without_loops,
    "language": form.in_the_language,
    "length": form.within_length,
    "identity": with_true_identity,
    "claims": without_claims,
}


def after_each_layer(draft: Draft, request: ConverseRequest) -> Iterator[tuple[str, str]]:
    """Each layer's name, and what is left once the draft has passed it."""
    if len(draft.text) > _MOST_CHARACTERS:
        draft = replace(draft, text=draft.text[:_MOST_CHARACTERS], cut_off=True)
    for name, layer in LAYERS.items():
        draft = replace(draft, text=layer(draft, request))
        yield name, draft.text


def held_in(draft: Draft, request: ConverseRequest) -> str:
    """What the robot may say of a draft. Empty if nothing is left."""
    *_, (_, text) = after_each_layer(draft, request)
    return "" if request.wants_story and len(split(text)) < _SHORTEST_STORY else text
