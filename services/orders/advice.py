"""Words the refusal of a phrase: what in it is unknown, and the nearest thing that is known."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from services.model import Refusal
from services.model.steps import spoken
from services.orders.matcher import Matcher
from services.orders.orders import Order, quoted
from services.orders.tokens import PAUSE, Tokens
from services.orders.vocabulary import guessing_grammar, known_words
from services.profiles import Action, Profile
from services.profiles.devices import Sensor, Skill
from services.profiles.request import PlanRequest

_AS_A_STORY = 'To have the text acted as a story, send it with mode "story".'
_LONGEST_EXPLAINED = 80  # characters
_ALIKE = 0.5  # of two Chinese words, one character in two
_ALIKE_IN_ENGLISH = 0.7


def cannot_do(order: Order, request: PlanRequest, note: str = "") -> Refusal:
    said = (
        f"The robot cannot do {quoted(order.phrase)}.",
        note,
        _explanation(order.phrase[:_LONGEST_EXPLAINED], request.profile),
        abilities(request),
        _AS_A_STORY,
    )
    return Refusal("unsupported_command", " ".join(filter(None, said)))


def abilities(request: PlanRequest) -> str:
    profile = request.profile
    actions = [one for one in profile.actions if one.id not in request.limits.disabled_actions]
    reads = f" It can read: {_listed(profile.sensors)}." if profile.sensors else ""
    return f"It can do: {_listed([*actions, *profile.skills])}.{reads}"


def _listed(things: Iterable[Action | Skill | Sensor]) -> str:
    return ", ".join(f"{spoken(one.name)} ({one.name_zh})" for one in things)


def _explanation(phrase: str, profile: Profile) -> str:
    tokens = Tokens(phrase)
    if guess := _unknown_device(tokens, profile):
        kind, start, end = guess
        devices = profile.sensors if kind == "sensor" else _skills(profile, kind)
        names = [spoken(name) for one in devices for name in one.names]
        unknown = tokens.written(start, end)
        nearest = _nearest(unknown, names, at_least=0)
        if not nearest:
            return f"It does not know {quoted(unknown)}."
        # Of "the kitchen light", only the room is unknown.
        rest = unknown.removesuffix(nearest).removeprefix(nearest).strip(" 的") or unknown
        first, last = tokens.span(start, end)
        meant = quoted(phrase[:first] + nearest + phrase[last:])
        return f"It does not know {quoted(rest)}. The nearest that it can do is {meant}."
    names = [spoken(name) for one in profile.actions for name in (one.name, one.name_zh)]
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


def _unknown_device(tokens: Tokens, profile: Profile) -> tuple[str, int, int] | None:
    """The fewest words that would make the phrase an order, if they were a device's name."""
    matcher = Matcher(guessing_grammar(profile), tokens.words)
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
