"""Turns the words for devices in a row of orders into the profile's skills and sensors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from services.model import Message, message_of
from services.model.limits import MAX_ROUTINE_STEPS
from services.model.steps import UseSkill
from services.orders import levels, values
from services.orders.mentions import (
    Mention,
    ambiguous,
    devices,
    how_to_enable,
    is_plural,
    matching,
    not_found,
)
from services.orders.orders import Order
from services.orders.patterns import Captures
from services.orders.targets import Target, common, home_of
from services.profiles import Profile
from services.profiles.check import sensor_named, skill_named

_LISTED = ("second", "third")  # where the grammar puts the further things of "a, b and c"
_SAYS_ALL = {"every", "each_one", "everywhere", "whole_home", "everything", "things"}
_NOT_IN_EVERYTHING = {"cover", "lock"}


def resolved(orders: Sequence[Order], profile: Profile) -> list[Order]:
    """A skill's order gains `steps_to_take`, and whatever names a sensor gains `sensor`."""
    if not (profile.sensors or profile.disabled or any(one.kind == "skill" for one in orders)):
        return list(orders)
    resolver = _Resolver(profile)
    return [resolver.resolve(order) for order in orders]


class _Resolver:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._home = home_of(profile)
        self._skills = [one for one in self._home.targets if one.role != "sensor"]
        self._sensors = [one for one in self._home.targets if one.role in ("sensor", "disabled")]
        self._step_count = 0
        self._rooms: list[str | None] = [None]  # those that were named for all that follows
        self._latest: set[str] = set()  # the devices of the latest order, which "it" means
        self._switched: list[Target] = []  # all that the text has switched, which "them" means
        self._meant: dict[str, set[str]] = {}  # the devices that each word last meant

    def resolve(self, order: Order) -> Order:
        if order.kind == "nothing":
            return order
        if order.kind != "skill":
            return replace(order, captures=self._with_sensors(order, order.captures))
        if "skill" in order.captures:  # by one of its own `orders`, or by the model
            skill = skill_named(order.captures["skill"], self._profile)
            self._latest = {skill.part_of or skill.name}
            self._switched += [one for one in self._switches() if one.name == skill.name]
            steps = [UseSkill(name=skill.name, arguments=values.arguments(order, skill))]
        else:
            targets = self._targets(order)
            self._latest = {one.name if self._is_extra(one) else one.device for one in targets}
            self._switched += [one for one in targets if one.role == "switch"]
            steps = [step for one in targets for step in self._steps(order, one)]
        self._step_count += len(steps)
        if self._step_count > MAX_ROUTINE_STEPS:
            raise order.refusal(Message("orders.too_many_settings", limit=MAX_ROUTINE_STEPS))
        steps = [step.model_copy(update={"span": order.span}) for step in steps]
        return replace(order, captures={**order.captures, "steps_to_take": steps})

    def _targets(self, order: Order) -> list[Target]:
        captures = order.captures
        role = "picker" if "choice" in captures else "button" if "pressed" in captures else "dial"
        if values.state(captures) is not None:
            role = "switch"
        if role == "switch" and not captures.keys() & {"called", "everything", "things"}:
            return self._switches_not_named(order)
        mentions = self._mentions(captures)
        return list(
            dict.fromkeys(one for each in mentions for one in self._find(order, each, role))
        )

    def _mentions(self, captures: Captures) -> Iterator[Mention]:
        """In "the light and the fan in the study", and 书房的灯和风扇, the room is that of both."""
        parts = [captures, *(captures[key] for key in _LISTED if key in captures)]
        if "room_first" in captures:
            self._rooms = _rooms(captures)
        rooms = _rooms(parts[-1]) if "trailing" in parts[-1] else self._rooms
        for part in parts:
            rooms = _rooms(part) if "a_room" in part else rooms
            says_all = bool(_SAYS_ALL & part.keys() or "each_one" in captures)
            yield from (Mention(part.get("called", ""), room, says_all) for room in rooms)

    def _find(self, order: Order, mention: Mention, role: str) -> list[Target]:
        among = self._sensors if role == "sensor" else self._skills
        if not mention.called and role == "switch":
            among = self._everything()
        has_room = "a_room" in order.captures
        is_it = not (mention.called or has_room or mention.says_all) and bool(self._latest)
        if is_it:
            among = [one for one in among if one.device in self._latest]
        if not (found := matching(mention, among)):
            raise not_found(order, mention, self._home, among)
        if mention.called and all(one.role == "disabled" for one in found):
            raise order.unsupported(how_to_enable([one.name for one in found], self._home))
        able = self._able(order, mention, [one for one in found if one.role == role], is_it)
        if not able:
            if not (mention.called or is_it):
                raise not_found(order, mention, self._home, [])
            raise order.unsupported(
                Message("orders.no_such_setting", devices=devices(found, self._home))
            )
        is_many = mention.says_all or is_it
        if role != "sensor" and "aspect" not in order.captures:
            is_many |= is_plural(mention.called, able)
        if not (mention.room or mention.says_all):
            earlier = self._meant.get(mention.called, set())
            if role != "sensor" and _is_quantity(mention.called):
                earlier = self._latest
            able = [one for one in able if one.device in earlier] or able
        devices_meant = {one.device for one in able}
        if len(able) > (len(devices_meant) if is_many and role != "sensor" else 1):
            raise ambiguous(order, able, self._home)
        if mention.called:
            self._meant[mention.called] = devices_meant
        return able

    def _able(
        self, order: Order, mention: Mention, found: list[Target], is_it: bool
    ) -> list[Target]:
        """Those that can do what the order asks."""
        captures = order.captures
        if found and found[0].role == "picker":
            having = [
                one
                for one in found
                if one.parameter and captures["choice"] in one.parameter.choices
            ]
            return having or found
        if not found or found[0].role != "dial":
            return found
        told = levels.way(captures)[1:] in common("quantities") or "aspect" in captures
        if not (mention.called or is_it or told):  # 再高两度
            found = [one for one in found if levels.measures(order, one)]
        return [
            dial
            for device in dict.fromkeys(one.device for one in found)
            for dial in levels.fitting(
                order, captures.get("aspect"), [one for one in found if one.device == device]
            )
        ]

    def _switches(self) -> list[Target]:
        return [one for one in self._skills if one.role == "switch"]

    def _is_extra(self, target: Target) -> bool:
        """Whether it switches a part of a device, such as a fan's swing."""
        return target.role == "switch" and target.name != target.device and not target.fixed

    def _everything(self) -> list[Target]:
        return [
            one
            for one in self._switches()
            if not (one.kinds & _NOT_IN_EVERYTHING or self._is_extra(one))
        ]

    def _switches_not_named(self, order: Order) -> list[Target]:
        latest = [
            one
            for one in self._switches()
            if (one.name if self._is_extra(one) else one.device) in self._latest
        ]
        choices = {"all": self._everything(), "named": [*self._switched, *latest]}
        if found := choices.get(order.captures.get("them", ""), latest or self._switched[-1:]):
            return list(dict.fromkeys(found))
        raise order.refusal(Message("orders.switch_what"))

    def _steps(self, order: Order, target: Target) -> Iterator[UseSkill]:
        captures, skill = order.captures, skill_named(target.name, self._profile)
        if not target.parameter:
            yield UseSkill(name=skill.name)
            return
        if target.role == "dial" and levels.is_step(captures):
            if not skill.adjustable:
                raise order.unsupported(Message("orders.not_adjustable", device=target.label))
            names_quantity = "aspect" in captures or _is_quantity(captures.get("called", ""))
            size = levels.step(order, target, names_quantity=names_quantity)
            try:
                change = target.parameter.checked_change(size)
            except ValueError as error:
                raise order.unsupported(message_of(error)) from None
            yield UseSkill(
                name=skill.name, arguments={target.parameter.name: change}, relative=True
            )
            return
        given: object = captures.get("choice", values.state(captures))
        if target.role == "dial":
            given = levels.value(order, target)
        arguments = values.checked(order, skill, {**target.fixed, target.parameter.name: given})
        if captures.keys() & {"also_on", "also_on_zh"}:  # 空调开到26度
            for one in self._everything():
                if one.device == target.device and one.parameter:
                    yield UseSkill(name=one.name, arguments={one.parameter.name: True})
        yield UseSkill(name=skill.name, arguments=arguments)

    def _with_sensors(self, order: Order, captures: Captures) -> Captures:
        result = dict(captures)
        parts = [captures, *(captures[key] for key in _LISTED if key in captures)]
        room = parts[-1].get("a_room") if "trailing" in parts[-1] and order.kind == "read" else None
        for key, part in zip(("", *_LISTED), parts, strict=False):
            if not (called := part.get("called", part.get("heat_of"))):
                continue
            if "other_room" in part:
                raise order.unsupported(Message("orders.one_room_each"))
            room = part.get("a_room", room)
            [sensor] = self._find(order, Mention(called, room), "sensor")
            named = {**part, "sensor": sensor.name, **self._comparison(order, part, sensor)}
            result |= {key: named} if key else named
        if "is_open" in result and "sensor" not in result:
            raise order.unsupported(Message("orders.name_the_sensor"))
        return result

    def _comparison(self, order: Order, part: Captures, target: Target) -> Captures:
        if "degrees" in part:
            return {"unit": part["degrees"]}
        if "is_open" not in part:
            return {}
        sensor = sensor_named(target.name, self._profile)
        if sensor.unit:
            raise order.unsupported(
                Message("orders.read_in_unit", sensor=target.label, unit=sensor.unit)
            )
        numbers = {word.lower(): number for word, number in sensor.values.items()}
        return {"number": numbers.get(part["is_open"], int(part["is_open"] == "open"))}


def _rooms(part: Captures) -> list[str | None]:
    return [part["a_room"], *([part["other_room"]["a_room"]] if "other_room" in part else [])]


def _is_quantity(word: str) -> bool:
    return any(word in words for words in common("quantities").values())
