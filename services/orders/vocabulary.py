"""The rules for one profile: the shared grammar, with that profile's own words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

import tomli

from providers.language.normalize import HAN
from providers.language.prepared import prepared
from services.orders.matcher import Grammar
from services.orders.patterns import Captures, Rule, compile_rule
from services.orders.targets import common, home_of
from services.orders.tokens import literal
from services.orders.units import UNIT_PATTERNS
from services.profiles import Action, Profile
from services.profiles.devices import PLACEHOLDER, Skill

_Entries = Iterable[tuple[str, Captures]]

_SPLIT_VERB = re.compile(r"(\w)~")
_TWO_CHARACTERS = re.compile(f"^([{HAN}]) (?=[{HAN}]$)")
_SLOT_RULES = {"boolean": "({state@%s}|{state_zh@%s})", "choice": "{choice@%s}"}
_FILES = ("grammar.toml", "everyday.toml", "addressing.toml")
_HOME_FILES = (*_FILES, "home.toml")
# How a device is named, where %s is one of its words. The plain grammar has only the first.
_MENTIONS = ("%s", "{rooms_before} %s", "%s {where}")
_PART_MENTIONS = (
    "[{rooms_before}] %s [的] {aspect} [{where}]",
    "{aspect} (of|on|for) [the|my] ([{rooms_before}] %s|%s {where})",
)
_SENSOR_MENTIONS = ("{rooms_before} (现在|当前|目前) [的] %s",)
_FLOORS = ("upstairs", "downstairs", "outside")  # rooms that need no "in"
_ANY_NAME = "{word} [[{word@b} [{word@c} [{word@d} [{word@e}]]]] {word@last}]"


@lru_cache(maxsize=64)
def grammar_for(profile: Profile) -> Grammar:
    has_devices = profile.skills or profile.sensors or profile.disabled
    shared = _shared_rules(_HOME_FILES if has_devices else _FILES)
    return Grammar({**shared, **_own_rules(profile), **_device_rules(profile, plain=False)})


@lru_cache(maxsize=64)
def plain_grammar(profile: Profile) -> Grammar:
    """Without the looser wordings of everyday.toml."""
    shared = _shared_rules(_FILES[:1])
    return Grammar({**shared, **_own_rules(profile), **_device_rules(profile, plain=True)})


@lru_cache(maxsize=64)
def guessing_grammar(profile: Profile) -> Grammar:
    """Takes any few words for a device's name, to find the words that a refusal should name."""
    rules = dict(grammar_for(profile).rules)
    for kind in ("switch", "dial", "sensor"):
        rules[kind] = compile_rule([(_ANY_NAME, {"device": kind})])
    rules["switches"] = compile_rule([("{one_switch}", {})])
    rules["guessed_order"] = compile_rule([("{use_skill}|{reading}|{if} {condition}", {})])
    return Grammar(rules)


@lru_cache(maxsize=64)
def room_guessing_grammar(profile: Profile) -> Grammar:
    """As `guessing_grammar`, for the name of a room."""
    rules = dict(grammar_for(profile).rules)
    rules["a_room"] = compile_rule([("{word} [[{word@b}] {word@last}]", {"device": "room"})])
    rules["guessed_order"] = guessing_grammar(profile).rules["guessed_order"]
    return Grammar(rules)


@lru_cache(maxsize=64)
def known_words(profile: Profile) -> frozenset[str]:
    return grammar_for(profile).words_of("order")


@cache
def _shared_rules(files: tuple[str, ...]) -> Mapping[str, Rule]:
    return prepared("+".join(files), Path(__file__).parent, lambda: _compile_shared(files))


def _compile_shared(files: tuple[str, ...]) -> Mapping[str, Rule]:
    entries: dict[str, list[tuple[str, Captures]]] = defaultdict(list)
    for name, entry in (one for file in files for one in _load(file).items()):
        if isinstance(entry, list):
            entries[name] += [(pattern, {}) for pattern in entry]
        else:
            entries[name] += [(one, {name: key}) for key in entry for one in entry[key]]
    entries["shipped_action"] = [
        (_with_counts(say), {})
        for name, entry in _load("actions.toml").items()
        for say in (literal(name), *entry["say"])
    ]
    return {name: compile_rule(patterns) for name, patterns in entries.items()}


def _own_rules(profile: Profile) -> dict[str, Rule]:
    parameters = [one for skill in profile.skills for one in skill.parameters]
    own_units = [one.unit for one in parameters] + [one.unit for one in profile.sensors]
    entries: dict[str, _Entries] = {
        "action": _actions(profile.actions),
        "mover": _actions([action for action in profile.actions if action.moves]),
        "doing": [
            (phrases["doing"], {"action": action.id})
            for action, phrases in _shipped_phrases(profile.actions)
            if "doing" in phrases
        ],
        "own_name": [(literal(profile.name), {})],
        "choice": [
            (_any_of((choice, *words, *common("choices").get(choice, ()))), {"choice": choice})
            for parameter in parameters
            for choice, words in parameter.choices.items()
        ],
        "skill": [
            *((one, {"skill": skill.name}) for skill in profile.skills for one in _says(skill)),
            ("{button}", {}),
        ],
        "unit": [
            *((pattern, {"unit": unit}) for unit, pattern in UNIT_PATTERNS.items()),
            *((literal(unit), {"unit": unit}) for unit in own_units),
        ],
    }
    return {name: compile_rule(one for one in entries[name] if one[0]) for name in entries}


def _device_rules(profile: Profile, *, plain: bool) -> dict[str, Rule]:
    """These capture only what a device is `called`, since several may answer to one word."""
    roles = ("switch", "dial", "picker", "sensor", "button", "cover")
    if not (profile.skills or profile.sensors or profile.disabled):
        return {name: Rule() for name in (*roles, "asks_temperature")}
    home = home_of(profile)
    words = {role: home.words(role) for role in roles}
    opened = [one for one in home.targets if one.kinds & {"cover", "valve"}]
    words["cover"] = sorted({word for one in opened for word in one.words})
    words["button"] = sorted(
        {word for one in home.targets if one.role == "button" for word in one.names}
    )
    more = {"dial": _PART_MENTIONS, "picker": _PART_MENTIONS, "sensor": _SENSOR_MENTIONS}
    entries: dict[str, _Entries] = {
        "a_room": [(word, {"a_room": room}) for word, room in home.room_of.items() if home.rooms],
        "a_floor": [(one, {"a_room": home.room_of[one]}) for one in _FLOORS if home.rooms],
        "aspect": [("|".join(one), {"aspect": key}) for key, one in common("quantities").items()],
    }
    for name in ("temperature", "humidity"):
        entries[f"asks_{name}"] = [(f"{{{name}_question}}", {"called": name})] * (
            name in words["sensor"]
        )
    for role in roles:
        forms = _MENTIONS[:1] if plain else (*_MENTIONS, *more.get(role, ()))
        own = {"pressed": True} if role == "button" else {}
        entries[f"{role}_name"] = [(word, {"called": word}) for word in words[role]]
        entries[role] = [(form.replace("%s", f"{{{role}_name}}"), own) for form in forms]
    return {name: compile_rule(entries[name]) for name in entries}


@cache
def _load(name: str) -> dict[str, Any]:
    return tomli.loads((resources.files(__package__) / name).read_text("utf-8"))


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(filter(None, map(literal, phrases)))


def _shipped_phrases(actions: Iterable[Action]) -> list[tuple[Action, dict[str, Any]]]:
    by_name = {action.name: action for action in actions}
    return [(by_name[name], one) for name, one in _load("actions.toml").items() if name in by_name]


def action_patterns(actions: Iterable[Action]) -> list[tuple[str, Action]]:
    """Every way to ask for each action, before counts are let into it."""
    patterns = [
        (_TWO_CHARACTERS.sub(r"\1~", literal(phrase)), action)
        for action in actions
        for phrase in (action.name, action.name_zh, *action.orders)
    ]
    patterns += [(f"(action|动作) {one.id}|{one.id} 号动作", one) for one in actions]
    patterns += [(say, action) for action, one in _shipped_phrases(actions) for say in one["say"]]
    return patterns


def _actions(actions: Iterable[Action]) -> _Entries:
    return [(_with_counts(one), {"action": action.id}) for one, action in action_patterns(actions)]


def _with_counts(pattern: str) -> str:
    return _SPLIT_VERB.sub(r"\1 [[一] \1|{amid}] ", pattern)


def _says(skill: Skill) -> Iterator[str]:
    types = {parameter.name: parameter.type for parameter in skill.parameters}
    for order in skill.orders:
        words, names = (PLACEHOLDER.split(order)[start::2] for start in (0, 1))
        pattern = literal(words[0])
        for name, after in zip(names, words[1:], strict=True):
            slot = _SLOT_RULES.get(types[name], "{quantity@%s}").replace("%s", f":{name}")
            pattern += f" {slot} " + ("[,] " if after else "") + literal(after)
        yield pattern
    if len(types) > 1 and "string" not in types.values():
        # By its parameters' names, as a tool is called: "move arm with x 3 and y 4".
        slots = (
            f"{literal(name)} [=|to|为] "
            + _SLOT_RULES.get(kind, "{quantity@%s}").replace("%s", f":{name}")
            for name, kind in types.items()
        )
        called = f"[call|run|调用] ({_any_of(skill.names)}) [with|,] "
        yield called + " [,] [and] ".join(slots)
