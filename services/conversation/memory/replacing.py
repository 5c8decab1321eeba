"""What a newer fact does to the older ones."""

from __future__ import annotations

from services.conversation.memory.statements import NOT, thing
from services.conversation.memory.wording import is_chinese, pattern
from services.model.memories import Fact, Memory

_LISTS = ("likes", "allergy", "fear", "skill")
_BETWEEN_ITEMS = r", and |, ?| and | or |和|跟|还有|以及"
_OPPOSITES = [
    {"trait:left hand", "trait:right hand"},
    {"trait:boy", "trait:girl"},
]


def subject(topic: str) -> str:
    return topic.removeprefix(NOT)


def after(new: Fact, old: Memory) -> Memory | None:
    """What is left of a memory once the new fact is known."""
    kind, old_kind = (subject(one.topic).partition(":")[0] for one in (new, old))
    denies = new.topic.startswith(NOT)
    if kind == old_kind and kind.endswith(_LISTS):
        return without(old, set(_items(new.value)))
    if subject(new.topic) == subject(old.topic):
        # "I do not live in Paris" says nothing against living in Rome.
        is_about_another = denies != old.topic.startswith(NOT) and not kind.endswith("has")
        return old if is_about_another and thing(new.value) != thing(old.value) else None
    liking = {kind.replace("favourite", "likes"), old_kind.replace("favourite", "likes")}
    if len(liking) == 1 and kind != old_kind and denies != old.topic.startswith(NOT):
        dislike, favourite = (new, old) if denies else (old, new)
        if "likes" in dislike.topic and _bare(favourite.value) in map(_bare, _items(dislike.value)):
            return None if denies else without(old, {thing(new.value)})
    if denies and kind == "has" and old.topic.startswith(f"{new.topic.rpartition(':')[2]}/"):
        return None
    return None if {new.topic, old.topic} in _OPPOSITES else old


def without(old: Memory, things: set[str]) -> Memory | None:
    """Takes some items out of a list such as "I like cats and dogs"."""
    items = _items(old.value)
    left = [words for name, words in items.items() if name not in things]
    if len(left) == len(items):
        return old
    if not left:
        return None
    value = ("和" if is_chinese(old.text) else " and ").join(left)
    topic = f"{old.topic.rpartition(':')[0]}:{thing(value)}"
    text = old.text.replace(old.value, value)
    return old.model_copy(update={"text": text, "topic": topic, "value": value})


def _items(value: str) -> dict[str, str]:
    return {thing(one): one for one in pattern(_BETWEEN_ITEMS).split(value) if one}


def _bare(value: str) -> str:
    """So that "the fox story" is the story "The Fox"."""
    return " ".join(one for one in thing(value).split() if one not in thing("story colour").split())
