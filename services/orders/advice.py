"""Words the refusal of a phrase: what in it is unknown, and the nearest thing that is known."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from services.model import Message, Refusal
from services.model.hearsay import heard
from services.model.messages import Both
from services.model.steps import spoken
from services.orders.matcher import Grammar, Matcher
from services.orders.mentions import how_to_enable, rooms_of
from services.orders.orders import Order, shortened
from services.orders.targets import home_of, label
from services.orders.tokens import PAUSE, Tokens, literal
from services.orders.vocabulary import guessing_grammar, known_words, room_guessing_grammar
from services.profiles import Action, Profile
from services.profiles.devices import Sensor, Skill
from services.profiles.request import PlanRequest

# The sentences that list what a robot can do. A model knows them, and they are too long to say.
ADVICE = ("orders.can_do", "orders.can_read", "orders.needs_enabling", "orders.as_a_story")
_LONGEST_EXPLAINED = 80  # characters
_ALIKE = 0.5  # of two Chinese words, one character in two
_ALIKE_IN_ENGLISH = 0.7
_MISSPELT = 0.8


def cannot_do(order: Order, request: PlanRequest, note: Message | None = None) -> Refusal:
    message = Message("orders.cannot_do", phrase=shortened(order.phrase)).then(
        note,
        *_explanation(order.phrase[:_LONGEST_EXPLAINED], request.profile),
        *abilities(request),
        Message("orders.as_a_story") if has_actions(request.profile) else None,
    )
    return Refusal("unsupported_command", message)


def no_story(request: PlanRequest) -> Refusal:
    message = Message("orders.no_story", profile=request.profile.name).then(
        disabled_in(request.text[:_LONGEST_EXPLAINED], request.profile), *abilities(request)
    )
    return Refusal("unsupported_command", message)


def model_failed(failure: str) -> Message:
    cause = heard(failure, "providers")
    if not failure.endswith("."):
        cause = Message("common.sentence", words=cause)
    return Message("orders.model_failed", cause=cause)


def has_actions(profile: Profile) -> bool:
    """A profile of devices alone has only a rest, which is sent nowhere."""
    return len(profile.actions) > 1 or profile.rest.send != " "


def abilities(request: PlanRequest) -> list[Message]:
    profile, off = request.profile, request.limits.disabled_actions
    actions = [one for one in profile.actions if one.id not in off and has_actions(profile)]
    said = []
    if doings := _listed([*actions, *profile.skills]):
        said.append(Message("orders.can_do", names=doings))
    if profile.sensors:
        said.append(Message("orders.can_read", names=_listed(profile.sensors)))
    if profile.disabled:
        said.append(Message("orders.needs_enabling", names=list(profile.disabled)))
    return said


def disabled_in(phrase: str, profile: Profile) -> Message | None:
    """How to enable what the phrase names, if that is disabled."""
    words = f" {literal(phrase)} "
    named = [
        one.name
        for one in profile.disabled_devices
        if any(f" {literal(name)} " in words for name in one.names)
    ]
    if not named:
        return None
    return Message("common.sentence", words=how_to_enable(named, home_of(profile)))


def unknown_room(phrase: str, profile: Profile) -> Message | None:
    """Names the words that would make the phrase an order, if they were a room."""
    if not ((profile.skills or profile.sensors) and home_of(profile).rooms):
        return None
    tokens = Tokens(phrase[:_LONGEST_EXPLAINED])
    if not (guess := _unknown_device(tokens, room_guessing_grammar(profile))):
        return None
    if known_words(profile).issuperset(tokens.words[guess[1] : guess[2]]) and phrase.isascii():
        return None
    unknown = tokens.written(*guess[1:])
    return Message("orders.unknown_room", word=shortened(unknown), rooms=rooms_of(home_of(profile)))


def _listed(things: Iterable[Action | Skill | Sensor]) -> list[Both]:
    return [label(one.name, one.name_zh) for one in things]


def _explanation(phrase: str, profile: Profile) -> list[Message]:
    if cause := disabled_in(phrase, profile) or unknown_room(phrase, profile):
        return [cause]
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
            return []
        if not nearest:
            return [_unknown(unknown)]
        # Of "the kitchen light", only the room is unknown.
        rest = unknown.removesuffix(nearest).removeprefix(nearest).strip(" 的") or unknown
        first, last = tokens.span(start, end)
        meant = phrase[:first] + nearest + phrase[last:]
        return [_unknown(rest), Message("orders.nearest_order", phrase=shortened(meant))]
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
            return [_unknown(word), Message("orders.nearest_word", word=meant)]
    pairs = ["".join(tokens.words[at : at + 2]) for at in range(len(tokens.words))]
    parts = [one for one in (tokens.words if phrase.isascii() else pairs) if PAUSE not in one]
    likeness = _ALIKE_IN_ENGLISH if phrase.isascii() else _ALIKE
    nearest = next(filter(None, (_nearest(one, names, at_least=likeness) for one in parts)), "")
    said = [_unknown(word) for word in words[:1]]
    return said + [Message("orders.nearest_name", name=nearest)] * bool(nearest)


def _unknown(words: str) -> Message:
    return Message("orders.unknown_word", word=shortened(words))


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
