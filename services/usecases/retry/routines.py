"""What is left of a routine that was cut short."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from services.model.bounds import bounds
from services.model.reports import Place
from services.model.steps import Every, If, Read, Repeat, Step, UseSkill, Wait, certain_readings
from services.profiles import Profile


def rest_of_routine(
    steps: Sequence[Step], place: Place, profile: Profile
) -> tuple[list[UseSkill], list[Step]]:
    """The settings that safe values have undone, and the steps from `place` on."""
    left = _from(steps, place.node.split(".")[1:], place.passes)
    if not left:
        return [], []
    undone = [UseSkill(name=one.name, arguments=one.arguments) for one in place.held]
    readings = [Read(sensor=name) for name in dict.fromkeys(_unread(left, set()))]
    return [one for one in undone if not _overrides(left[0], one, profile)], [*readings, *left]


def _from(steps: Sequence[Step], path: Sequence[str], passes: Sequence[int]) -> list[Step]:
    index, inside = int(path[0]), path[1:]
    if not inside or index >= len(steps):
        return list(steps[index:])
    step, (block, *inner) = steps[index], inside
    if isinstance(step, If):  # It has been decided, and its block may have something to tidy up.
        left = _from(step.otherwise if block == "else" else step.then, inner, passes)
    elif isinstance(step, Repeat | Every) and passes:
        left = _rest_of_loop(step, inner, passes)
    else:
        left = [step]
    return [*left, *steps[index + 1 :]]


def _rest_of_loop(loop: Repeat | Every, path: Sequence[str], passes: Sequence[int]) -> list[Step]:
    finished, this_pass = passes[0], _from(loop.body, path, passes[1:])
    if this_pass == loop.body:
        this_pass = []
    else:
        finished += 1
    if loop.times is not None and finished >= loop.times:
        return this_pass
    if this_pass and isinstance(loop, Every):
        # A timer's first pass starts at once, which would be sooner than its period allows.
        shortest, _ = bounds(this_pass, loop.period).duration
        if (gap := round(loop.period - shortest, 3)) > 0:
            this_pass.append(Wait(seconds=gap))
    return [*this_pass, loop.model_copy(update={"times": loop.times and loop.times - finished})]


def _unread(steps: Sequence[Step], read: set[str]) -> Iterator[str]:
    """The sensors that a condition compares before these steps read them."""
    for step in steps:
        if isinstance(step, If) and step.sensor not in read:
            yield step.sensor
        for block in step.blocks().values():
            yield from _unread(block, read)
        read = read | set(certain_readings([step]))


def _overrides(step: Step, setting: UseSkill, profile: Profile) -> bool:
    """A heater is not switched on only to be switched off. Another channel is another device."""
    if not (isinstance(step, UseSkill) and step.name == setting.name) or step.relative:
        return False
    safe = next((one.safe for one in profile.skills if one.name == step.name), None) or {}
    naming = step.arguments.keys() - safe.keys()
    return all(setting.arguments.get(name) == step.arguments[name] for name in naming)
