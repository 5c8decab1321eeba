"""A profile in the making: gives its devices names that differ, checks each, and writes TOML."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import tomlkit
from pydantic import BaseModel, ValidationError

from providers.language.normalize import HAN
from robot_agent.messages import one_line
from services.model.validation import describe
from services.profiles.devices import Sensor, Skill

Fields = dict[str, Any]

_LONGEST_NAME = 48
_ROOMS = {
    "living_room": "客厅", "bedroom": "卧室", "kitchen": "厨房", "bathroom": "卫生间",
    "study": "书房", "office": "办公室", "balcony": "阳台", "dining_room": "餐厅",
    "hallway": "走廊", "garage": "车库", "garden": "花园", "classroom": "教室", "lab": "实验室",
}  # fmt: skip
_CHINESE = {
    "light": "灯", "fan": "风扇", "switch": "开关", "heater": "加热器", "air_conditioner": "空调",
    "humidifier": "加湿器", "cover": "窗帘", "lock": "门锁", "valve": "阀门", "speaker": "音箱",
    "brightness": "亮度", "color_temperature": "色温", "temperature": "温度", "humidity": "湿度",
    "speed": "风速", "position": "位置", "volume": "音量", "mode": "模式", "pump": "水泵",
    "door": "门",
}  # fmt: skip


@dataclass
class Found:
    """One device or tool, with all that it can set and measure."""

    label: str  # what it calls itself
    source: str  # where it was found, for the comment above it
    maker: str = ""  # the board or appliance that it belongs to, which tells two "Relay"s apart
    room: str = ""  # as it was announced
    fallback: str = "device"  # its English name, if its label gives none
    # Each by the words that follow its name. The one with none stands for the whole device.
    skills: dict[str, Fields] = field(default_factory=dict)
    sensors: dict[str, Fields] = field(default_factory=dict)


def slug(text: str) -> str:
    """In snake_case. Empty if there is no Latin word in it."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unicodedata.normalize("NFKD", text))
    words = re.findall(r"[a-z0-9]+", re.sub("[\u0300-\u036f]", "", spaced).lower())
    name = "_".join(words)[:_LONGEST_NAME].strip("_")
    return (
        f"n{name}"
        if name[:1].isdigit() and re.search("[a-z]", name)
        else name.lstrip("0123456789_")
    )


def unused(name: str, taken: set[str]) -> str:
    """The name, with a number if it is taken. It is then taken."""
    free = next(
        one
        for n in range(1, len(taken) + 2)
        if (one := f"{name}_{n}" if n > 1 else name) not in taken
    )
    taken.add(free)
    return free


class Draft:
    """Whatever was announced, the text that it gives is a profile that loads."""

    def __init__(self, name: str, origin: str) -> None:
        self.left_out: list[str] = []  # what could not be used, and why
        self.skills: list[tuple[str, Fields]] = []  # each with its comment
        self.sensors: list[tuple[str, Fields]] = []
        self._name = name
        self._origin = origin
        self._rooms: dict[str, Fields] = {}
        self._taken = {"idle"}

    def leave_out(self, what: str, why: object) -> None:
        self.left_out.append(one_line(f"{what}: {why}"))

    def add(self, found: Sequence[Found]) -> None:
        labels = Counter(one.label.casefold() for one in found)
        words = Counter(map(self._chinese_word, found))
        for one in found:
            is_shared = labels[one.label.casefold()] > 1 and one.maker != one.label
            label = _short(f"{one.maker} {one.label}" if is_shared else one.label)
            word = self._chinese_word(one)
            is_chinese = re.search(f"[{HAN}]", label)
            name = unused(slug(label) or one.fallback, self._taken)
            name_zh = word if word and words[word] == 1 and not is_chinese else label or name
            self._add(one, name, name_zh)

    def text(self) -> str:
        document = tomlkit.document()
        header = [
            f"Found {one_line(self._origin)}.",
            "Read it before you use it: correct the names, delete what you do not want, and give",
            "a `safe` value to whatever must not be left on.",
            *(f"Left out: {line}" for line in self.left_out),
        ]
        for line in header:
            document.add(tomlkit.comment(line))
        document.update(format_version=1, name=self._name)
        rooms = [("", room) for room in self._rooms.values()]
        for key, entries in (("rooms", rooms), ("skills", self.skills), ("sensors", self.sensors)):
            if entries:
                document.add(tomlkit.nl())
                document[key] = tomlkit.aot()
                document[key].extend(_table(*entry) for entry in entries)
        return tomlkit.dumps(document)

    def _add(self, found: Found, name: str, name_zh: str) -> None:
        room, whole = self._room(found.room).get("name"), None
        parts: list[tuple[type[BaseModel], list[tuple[str, Fields]], dict[str, Fields]]]
        parts = [(Skill, self.skills, found.skills), (Sensor, self.sensors, found.sensors)]
        for model, entries, own in parts:
            for part, fields in own.items():
                names = {
                    "name": unused(f"{name}_{part}", self._taken) if part else name,
                    "name_zh": name_zh + _CHINESE.get(part.removeprefix("measured_"), part),
                    "room": room,
                    "part_of": whole,
                }
                if part.startswith("measured_"):
                    names["name_zh"] = f"{name_zh}实测{_CHINESE[part.removeprefix('measured_')]}"
                entry = _without_blanks(names | fields)
                try:
                    model.model_validate(entry)
                except ValidationError as error:
                    self.leave_out(f"{found.label} {part}".strip(), describe(error))
                    continue
                entries.append((found.source, entry))
                whole = whole if part else name

    def _chinese_word(self, found: Found) -> str:
        fields = found.skills.get("") or found.sensors.get("") or {}
        keys = (slug(found.label), fields.get("kind"), fields.get("quantity"))
        word = next((_CHINESE[key] for key in keys if key in _CHINESE), "")
        return f"{self._room(found.room).get('name_zh', '')}{word}" if word else ""

    def _room(self, announced: str) -> Fields:
        if not (label := _short(announced)):
            return {}
        english = {chinese: name for name, chinese in _ROOMS.items()}
        key = english.get(label) or slug(label) or label
        name = slug(key) or f"room_{len(self._rooms) + 1}"
        return self._rooms.setdefault(key, {"name": name, "name_zh": _ROOMS.get(key, label)})


def _short(label: str) -> str:
    return one_line(label)[:_LONGEST_NAME].strip()


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        kept = {key: one for key, one in value.items() if one is not None and one not in ("", {})}
        return {key: _without_blanks(one) for key, one in kept.items()}
    return [_without_blanks(one) for one in value] if isinstance(value, list) else value


def _table(comment: str, fields: Fields) -> Any:
    table = tomlkit.table()
    if comment:
        table.add(tomlkit.comment(one_line(comment)))
    table.update({key: _inline(value) for key, value in fields.items() if value != []})
    return table


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(one) for key, one in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(len(value) > 1 and isinstance(value[0], dict))
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return tomlkit.string(value, literal=True)
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return value
