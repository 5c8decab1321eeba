"""Words the refusal of a phrase: what in it is unknown, and the nearest thing that is known."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from services.model import Refusal
from services.model.steps import spoken
from services.orders.matcher import Grammar, Matcher
from services.orders.mentions import how_to_enable, rooms_of
from services.orders.orders import Order, quoted
from services.orders.targets import home_of, label
from services.orders.tokens import PAUSE, Tokens, literal
from services.orders.vocabulary import guessing_grammar, known_words, room_guessing_grammar
from services.profiles import Action, Profile
from services.profiles.devices import Sensor, Skill
from services.profiles.request import PlanRequest

_AS_A_STORY = 'To have the text acted as a story, send it with mode "story".'
_LONGEST_EXPLAINED = 80  # characters
_ALIKE = 0.5  # of two Chinese words, one character in two
_ALIKE_IN_ENGLISH = 0.7
_MISSPELT = 0.8


def cannot_do(order: Order, request: PlanRequest, note: str = "") -> Refusal:
    said = (
        f"The robot cannot do {quoted(order.phrase)}.",
        note,
        _explanation(order.phrase[:_LONGEST_EXPLAINED], request.profile),
        abilities(request),
        _AS_A_STORY if has_actions(request.profile) else "",
    )
    return Refusal("unsupported_command", " ".join(filter(None, said)))


def no_story(request: PlanRequest) -> Refusal:
    said = (
        "The text is no order that the robot knows, and it cannot act a story: "
        f"the profile {request.profile.name} has devices, but no actions.",
        disabled_in(request.text[:_LONGEST_EXPLAINED], request.profile),
        abilities(request),
    )
    return Refusal("unsupported_command", " ".join(filter(None, said)))


def has_actions(profile: Profile) -> bool:
    """A profile of devices alone has only a rest, which is sent nowhere."""
    return len(profile.actions) > 1 or profile.rest.send != " "


def abilities(request: PlanRequest) -> str:
    profile, off = request.profile, request.limits.disabled_actions
    actions = [one for one in profile.actions if one.id not in off and has_actions(profile)]
    lists = {"do": _listed([*actions, *profile.skills]), "read": _listed(profile.sensors)}
    said = [f"It can {verb}: {things}." for verb, things in lists.items() if things]
    if profile.disabled:
        said.append(f"These need enabled = true in the profile: {', '.join(profile.disabled)}.")
    return " ".join(said)


def disabled_in(phrase: str, profile: Profile) -> str:
    """How to enable what the phrase names, if that is disabled."""
    words = f" {literal(phrase)} "
    named = [
        one.name
        for one in profile.disabled_devices
        if any(f" {literal(name)} " in words for name in one.names)
    ]
    return f"{how_to_enable(named, home_of(profile))}." if named else ""


def unknown_room(phrase: str, profile: Profile) -> str:
    """Names the words that would make the phrase an order, if they were a room."""
    if not ((profile.skills or profile.sensors) and home_of(profile).rooms):
        return ""
    tokens = Tokens(phrase[:_LONGEST_EXPLAINED])
    if not (guess := _unknown_device(tokens, room_guessing_grammar(profile))):
        return ""
    if known_words(profile).issuperset(tokens.words[guess[1] : guess[2]]) and phrase.isascii():
        return ""
    unknown = quoted(tokens.written(*guess[1:]))
    return f"It knows no room or device called {unknown}. {rooms_of(home_of(profile))}."


def _listed(things: Iterable[Action | Skill | Sensor]) -> str:
    return ", ".join(label(one.name, one.name_zh) for one in things)


def _explanation(phrase: str, profile: Profile) -> str:
    if cause := disabled_in(phrase, profile) or unknown_room(phrase, profile):
        return cause
    tokens = Tokens(phrase)
    if guess := _unknown_device(tokens, guessing_grammar(profile)):
        kind, start, end = guess
        devices = profile.sensors if kind == "sensor" else _skills(profile, kind)
        names = [spoken(name) for one in devices for name in one.names]
        unknown = tokens.written(start, end)
        # Among the devices of a whole home, the least unlike would be any one.
        is_home = bool(devices and home_of(profile).rooms)
        nearest = _nearest(unknown, names, at_least=_MISSPELT if is_home else 0)
        if is_home and not nearest:
            return ""
        if not nearest:
            return f"It does not know {quoted(unknown)}."
        # Of "the kitchen light", only the room is unknown.
        rest = unknown.removesuffix(nearest).removeprefix(nearest).strip(" 的") or unknown
        first, last = tokens.span(start, end)
        meant = quoted(phrase[:first] + nearest + phrase[last:])
        return f"It does not know {quoted(rest)}. The nearest that it can do is {meant}."
    actions = profile.actions if has_actions(profile) else ()
    names = [spoken(name) for one in actions for name in (one.name, one.name_zh)]
    names += [spoken(name) for one in profile.skills for name in one.names]
    names += [spoken(name) for one in profile.sensors for name in one.names]
    known = known_words(profile)
    words = [one for one in tokens.words if one.isascii() and one.isalpha() and one not in known]
    for word in words:
        if meant := _nearest(
            word, [*names, *sorted(one for one in known if len(one) > 3)], at_least=0.75
        ):
            return f'It does not know "{word}". The nearest word is "{meant}".'
    pairs = ["".join(tokens.words[at : at + 2]) for at in range(len(tokens.words))]
    parts = [one for one in (tokens.words if phrase.isascii() else pairs) if PAUSE not in one]
    likeness = _ALIKE_IN_ENGLISH if phrase.isascii() else _ALIKE
    nearest = next(filter(None, (_nearest(one, names, at_least=likeness) for one in parts)), "")
    said = [f'It does not know "{word}".' for word in words[:1]]
    return " ".join(said + [f'The nearest that it knows is "{nearest}".'] * bool(nearest))


def _unknown_device(tokens: Tokens, grammar: Grammar) -> tuple[str, int, int] | None:
    """The fewest words that would make the phrase an order, if they were a device's name."""
    matcher = Matcher(grammar, tokens.words)
    guesses = [
        (captures["device"], captures["word"], captures.get("last", captures)["word"] + 1)
        for end, captures in matcher.find("guessed_order", 0)
        if "device" in captures
        and all(word in "吧啊呀吗了" or word == "please" for word in tokens.words[end:])
    ]
    return min(guesses, key=lambda one: one[2] - one[1], default=None)


def _skills(profile: Profile, kind: str) -> list[Skill]:
    types = ("boolean",) if kind == "switch" else ("integer", "number")
    return [
        one
        for one in profile.skills
        if len(one.parameters) == 1 and one.parameters[0].type in types
    ]


def _nearest(word: str, names: Sequence[str], *, at_least: float) -> str:
    """The most alike of the names that are in the word's own script."""
    scored = [
        (SequenceMatcher(None, word.lower(), name).ratio(), name)
        for name in names
        if name.isascii() == word.isascii()
    ]
    score, name = max(scored, key=lambda one: one[0], default=(0, ""))
    if not at_least and score < _ALIKE and name:
        return scored[0][1]  # nothing is alike, so the first device serves as an example
    return name if score >= at_least else ""
