"""The rules for one profile: the shared grammar, with that profile's own words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from importlib import resources
from typing import Any

import tomli

from providers.language.normalize import HAN
from services.orders.patterns import Captures, Rule, compile_rule
from services.orders.tokens import literal
from services.orders.units import UNIT_PATTERNS
from services.profiles import Action, Profile
from services.profiles.devices import PLACEHOLDER, Skill

_Entries = Iterable[tuple[str, Captures]]

_SPLIT_VERB = re.compile(r"(\w)~")
_TWO_CHARACTERS = re.compile(f"^([{HAN}]) (?=[{HAN}]$)")
_SLOT_RULES = {"boolean": "({state@%s}|{state_zh@%s})", "choice": "{choice@%s}"}
_PROFILE_RULES = ("action", "mover", "doing", "sensor", "switch", "dial", "picker", "choice")


@cache
def _shared_rules() -> Mapping[str, Rule]:
    """The grammar for a robot that can do nothing."""
    rules = {name: Rule() for name in (*_PROFILE_RULES, "skill", "unit")}
    for name, entry in _load("grammar.toml").items():
        if isinstance(entry, list):
            rules[name] = compile_rule((pattern, {}) for pattern in entry)
        else:
            rules[name] = compile_rule(
                (pattern, {name: key}) for key, patterns in entry.items() for pattern in patterns
            )
    return rules


@lru_cache(maxsize=64)
def rules_for(profile: Profile) -> Mapping[str, Rule]:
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
        "sensor": [(_any_of(one.names), {"sensor": one.name}) for one in profile.sensors],
        "switch": _skills_with(profile, "boolean"),
        "dial": _skills_with(profile, "integer", "number"),
        "picker": _skills_with(profile, "choice"),
        "choice": [
            (_any_of((choice, *words)), {"choice": choice})
            for parameter in parameters
            for choice, words in parameter.choices.items()
        ],
        "skill": [(one, {"skill": skill.name}) for skill in profile.skills for one in _says(skill)],
        "unit": [
            *((pattern, {"unit": unit}) for unit, pattern in UNIT_PATTERNS.items()),
            *((literal(unit), {"unit": unit}) for unit in own_units),
        ],
    }
    own = {name: compile_rule(one for one in entries[name] if one[0]) for name in entries}
    return {**_shared_rules(), **own}


@cache
def _load(name: str) -> dict[str, Any]:
    return tomli.loads((resources.files(__package__) / name).read_text("utf-8"))


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(filter(None, map(literal, phrases)))


def _shipped_phrases(actions: Iterable[Action]) -> list[tuple[Action, dict[str, Any]]]:
    by_name = {action.name: action for action in actions}
    return [(by_name[name], one) for name, one in _load("actions.toml").items() if name in by_name]


def _actions(actions: Iterable[Action]) -> _Entries:
    patterns = [
        (_TWO_CHARACTERS.sub(r"\1~", literal(phrase)), action)
        for action in actions
        for phrase in (action.name, action.name_zh, *action.orders)
    ]
    patterns += [(f"(action|动作) {one.id}|{one.id} 号动作", one) for one in actions]
    patterns += [(say, action) for action, one in _shipped_phrases(actions) for say in one["say"]]
    return [
        (_SPLIT_VERB.sub(r"\1 [[一] \1|{amid}] ", pattern), {"action": action.id})
        for pattern, action in patterns
    ]


def _skills_with(profile: Profile, *types: str) -> _Entries:
    """Skills of one parameter, which the grammar can ask for by name: "turn on the fan"."""
    return [
        (_any_of(skill.names), {"skill": skill.name})
        for skill in profile.skills
        if len(skill.parameters) == 1 and skill.parameters[0].type in types
    ]


def _says(skill: Skill) -> Iterator[str]:
    if not skill.parameters:
        yield _any_of(skill.names)
    types = {parameter.name: parameter.type for parameter in skill.parameters}
    for order in skill.orders:
        words, names = (PLACEHOLDER.split(order)[start::2] for start in (0, 1))
        pattern = literal(words[0])
        for name, after in zip(names, words[1:], strict=True):
            slot = _SLOT_RULES.get(types[name], "{quantity@%s}").replace("%s", f":{name}")
            pattern += f" {slot} " + ("[,] " if after else "") + literal(after)
        yield pattern
