"""What an order can name in one profile: each device with its words, rooms and quantity."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from importlib import resources

import tomli

from services.model import Message, both
from services.model.messages import Both
from services.model.steps import spoken
from services.orders.tokens import literal
from services.profiles import Profile
from services.profiles.devices import Parameter, Sensor, Skill

Words = frozenset[str]

_ROLES = {"boolean": "switch", "integer": "dial", "number": "dial", "choice": "picker"}
_TOOL_VERB = re.compile(r"^(?:set|switch|turn|control|get|read) ")


@dataclass(frozen=True, eq=False)
class Target:
    """One thing to switch, set or read. Its words are folded, as `literal` gives them."""

    name: str  # of its skill or sensor
    role: str  # switch, dial, picker, button, sensor or disabled
    label: Both | Message  # what a refusal calls it
    device: str  # shared by the parts of one device
    names: Words  # what the profile calls it, or its device
    aliases: Words  # those of them that a person added
    short_names: Words  # "lamp" for the desk lamp
    general_names: Words  # those of its kind and its quantity
    near_names: Words
    rooms: Words
    kinds: Words
    quantity: str | None
    parameter: Parameter | None = None  # the one that an order gives
    fixed: Mapping[str, str] = field(default_factory=dict)  # a tool's room argument

    @property
    def words(self) -> Words:
        return self.names | self.short_names | self.general_names | self.near_names


class Home:
    """The targets and rooms of one profile."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.room_of = {word: room for room, words in common("rooms").items() for word in words}
        own = {word: room.name for room in profile.rooms for word in _folded(room.names)}
        # A profile's "lounge" is the living room too, unless it has both.
        same = {self.room_of[word]: room for word, room in own.items() if word in self.room_of}
        same |= {room.name: room.name for room in profile.rooms}
        self.room_of = {word: same.get(room, room) for word, room in self.room_of.items()} | own
        wholes = {skill.name: self._target(skill) for skill in profile.skills}
        self.targets = [
            target
            for skill in profile.skills
            for target in self._uses(skill, wholes[skill.name], wholes.get(skill.part_of or ""))
        ]
        self.targets += [replace(self._target(one), role="sensor") for one in profile.sensors]
        self.targets += [
            replace(self._target(one), role="disabled") for one in profile.disabled_devices
        ]
        used = [room for one in self.targets for room in sorted(one.rooms)]
        self.rooms = list(dict.fromkeys([*own.values(), *used]))

    def words(self, role: str) -> list[str]:
        roles = (role, "disabled")
        return sorted({word for one in self.targets if one.role in roles for word in one.words})

    def room_label(self, room: str) -> Both:
        chinese = (word for word, one in self.room_of.items() if one == room and not word.isascii())
        own = (one.name_zh for one in self.profile.rooms if one.name == room)
        return label(room, next(own, None) or next(chinese, room).replace(" ", ""))

    def _target(self, device: Skill | Sensor) -> Target:
        names = _folded(device.names)
        short = {_TOOL_VERB.sub("", name) for name in names}
        placed = [
            (room, name.removeprefix(word).removeprefix(" 的").strip())
            for name in short
            for word, room in self.room_of.items()
            if name.startswith(f"{word} ")
        ]
        short |= {rest for _, rest in placed if rest}
        kinds = _ending(short, "kinds") | _ending(short, "near_kinds")
        things = _ending(short, "things")
        if device.kind not in (None, "switch") or "water_heater" in things:
            kinds = set()
        kinds |= {device.kind} if device.kind else set()
        quantity = device.quantity or min(_ending(short, "quantities"), default=None)
        is_sensor = isinstance(device, Sensor)
        general = _words("quantities", [quantity])
        if not is_sensor:
            short |= _words("things", things)
            general |= _words("kinds", kinds)
        return Target(
            name=device.name,
            role="",
            label=label(device.name, device.name_zh),
            device=device.part_of or device.name,
            names=names,
            aliases=_folded(device.aliases),
            short_names=frozenset(short) if is_sensor else _with_plurals(short),
            general_names=_with_plurals(general),
            near_names=_with_plurals(() if is_sensor else _words("near_kinds", kinds)),
            rooms=frozenset(filter(None, [device.room, *(room for room, _ in placed)])),
            kinds=frozenset(kinds),
            quantity=quantity,
        )

    def _uses(self, skill: Skill, own: Target, whole: Target | None) -> Iterator[Target]:
        if whole:
            own = replace(own, rooms=own.rooms or whole.rooms, kinds=own.kinds or whole.kinds)
        if not skill.parameters:
            yield replace(own, role="button", general_names=frozenset(), near_names=frozenset())
            return
        where = next((one for one in skill.parameters if self._is_room(one)), None)
        others = [one for one in skill.parameters if one is not where]
        if len(others or skill.parameters) != 1:
            return
        [parameter] = others or skill.parameters
        own = replace(own, role=_ROLES.get(parameter.type, ""), parameter=parameter)
        if whole and own.role == "switch":  # "the fan" is never its swing
            own = replace(own, general_names=frozenset(), near_names=frozenset())
        elif whole:
            sets = ("names", "aliases", "short_names", "general_names", "near_names")
            own = replace(own, **{one: getattr(own, one) | getattr(whole, one) for one in sets})
        if not (where and others):
            yield own
            return
        for choice in where.choices:
            room = self.room_of.setdefault(literal(choice), choice)
            yield replace(
                own,
                label=Message(
                    "orders.in_room",
                    thing=own.label,
                    room=both(spoken(choice), self.room_label(room)["zh"]),
                ),
                device=f"{own.device} {choice}",
                rooms=frozenset([room]),
                fixed={where.name: choice},
            )

    def _is_room(self, parameter: Parameter) -> bool:
        return parameter.type == "choice" and parameter.name in ("room", "area", "location", "zone")


@lru_cache(maxsize=64)
def home_of(profile: Profile) -> Home:
    return Home(profile)


def label(name: str, name_zh: str) -> Both:
    is_same = literal(name) == literal(name_zh)
    return both(spoken(name) if is_same else f"{spoken(name)} ({name_zh})", spoken(name_zh))


@cache
def common(table: str) -> Mapping[str, tuple[str, ...]]:
    """One table of home_words.toml."""
    text = (resources.files(__package__) / "home_words.toml").read_text("utf-8")
    lines = tomli.loads(text)[table]
    return {key: tuple(map(literal, line.split("|"))) for key, line in lines.items()}


def _folded(phrases: Iterable[str]) -> Words:
    return frozenset(filter(None, map(literal, phrases)))


def _words(table: str, keys: Iterable[str | None]) -> set[str]:
    return {word for key in keys for word in common(table).get(key or "", ())}


def _with_plurals(words: Iterable[str]) -> Words:
    english = [word for word in words if word.isascii()]
    return frozenset([*words, *(word + ("es" if word.endswith("ch") else "s") for word in english)])


def _ending(names: Iterable[str], table: str) -> set[str]:
    """The lines of the table that have the last words of one of the names."""
    return {
        key
        for key, words in common(table).items()
        for word in words
        if any(f" {name}".endswith((f" {word}", f" {word}s")) for name in names)
    }
