"""Finds the devices that some words of an order mean, or refuses them with the cause."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from services.model import Message, Refusal
from services.model.messages import Both
from services.orders.orders import Order
from services.orders.targets import Home, Target
from services.orders.tokens import literal

_MOST_NAMED = 8


@dataclass(frozen=True)
class Mention:
    """How an order names a device."""

    called: str  # folded; empty if it names none, as in "a bit brighter"
    room: str | None = None
    says_all: bool = False


def matching(mention: Mention, among: Iterable[Target]) -> list[Target]:
    """A device's own name counts before a shorter one, and that before a word for its kind."""
    word = mention.called
    here = [one for one in among if not mention.room or mention.room in one.rooms]
    if not word:
        return here
    named = [one for one in here if word in one.names]
    short = [one for one in here if word in one.names | one.short_names]
    general = [one for one in here if word in one.names | one.short_names | one.general_names]
    near = [one for one in here if word in one.near_names]
    if mention.says_all:
        return general or near
    if any(word in one.general_names for one in here):
        # One fan may be named `fan` by chance. With a room, it can be told from the others.
        return [one for one in named if word in one.aliases or not one.rooms] or general
    return named or short or near


def check_choice(order: Order, skill: str, arguments: Mapping[str, object], home: Home) -> None:
    """A model may not choose another room's device, nor among devices that the words fit alike."""
    said = f" {literal(order.phrase)} "
    rooms = {room for word, room in home.room_of.items() if f" {word} " in said}
    for chosen in home.targets:
        is_chosen = chosen.name == skill and chosen.fixed.items() <= arguments.items()
        if not is_chosen or chosen.role == "sensor":
            continue
        # "Water the garden" names no room, unless the profile has rooms or this is an appliance.
        if (home.rooms or chosen.kinds) and (elsewhere := rooms - chosen.rooms):
            raise not_found(order, Mention("", min(elsewhere)), home, [])
        alike = [
            one
            for one in home.targets
            if (one.role, one.quantity) == (chosen.role, chosen.quantity)
            and (one.kinds & chosen.kinds or one.name == skill)
            and rooms <= one.rooms
        ]
        others = {word for one in alike if one is not chosen for word in one.words}
        if others and not any(f" {word} " in said for word in chosen.words - others):
            raise ambiguous(order, alike, home)


def switches_in(text: str, home: Home) -> list[Target]:
    """The devices that can be switched off, and that some words of the text could mean."""
    said = f" {literal(text)} "
    switches = (one for one in home.targets if one.role == "switch")
    return [one for one in switches if any(f" {word} " in said for word in one.words)]


def is_plural(word: str, targets: Sequence[Target]) -> bool:
    singulars = {word.removesuffix("s"), word.removesuffix("es")} - {word}
    return any(singulars & one.words for one in targets)


def not_found(order: Order, mention: Mention, home: Home, among: Sequence[Target]) -> Refusal:
    room = mention.room or ""
    if room and room not in home.rooms:
        return order.unsupported(
            Message("orders.no_such_room", room=home.room_label(room), rooms=rooms_of(home))
        )
    word = mention.called if mention.called.isascii() else mention.called.replace(" ", "")
    cause = Message("orders.no_such_device", word=word) if word else Message("orders.no_device")
    if room:
        cause = Message("orders.missing_in_room", cause=cause, room=home.room_label(room))
    if room and (elsewhere := matching(Mention(mention.called), among)):
        cause = Message("orders.elsewhere", cause=cause, devices=devices(elsewhere, home))
    return order.unsupported(cause)


def ambiguous(order: Order, targets: Sequence[Target], home: Home) -> Refusal:
    return order.unsupported(Message("orders.ambiguous", devices=_listed(targets, home)))


def how_to_enable(names: Sequence[str], home: Home) -> Message:
    if len(names) == 1:
        return Message("orders.one_disabled", name=names[0], profile=home.profile.name)
    return Message("orders.several_disabled", names=list(names), profile=home.profile.name)


def rooms_of(home: Home) -> Message:
    if not home.rooms:
        return Message("orders.no_rooms")
    return Message("orders.rooms", rooms=[home.room_label(one) for one in home.rooms])


def devices(targets: Sequence[Target], home: Home) -> list[Both | Message]:
    """Each device once, by its first part."""
    first: dict[str, Target] = {}
    for one in targets:
        first.setdefault(one.device, one)
    return _listed(list(first.values()), home)


def _listed(targets: Sequence[Target], home: Home) -> list[Both | Message]:
    labels = [
        Message("orders.in_room", thing=one.label, room=home.room_label(min(one.rooms)))
        if one.rooms and not one.fixed
        else one.label
        for one in targets[:_MOST_NAMED]
    ]
    if len(targets) > _MOST_NAMED:
        labels.append(Message("orders.more_devices", count=len(targets) - _MOST_NAMED))
    return labels
