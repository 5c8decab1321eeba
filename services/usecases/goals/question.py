"""What the model is told in each round of a goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from providers.base import GoalRequest, PastStep, SkillCard
from services.delivery.records import Event
from services.profiles import Profile
from services.usecases.goals.records import Checkpoint, StoredGoal, Turn


def goal_request(
    goal: StoredGoal, profile: Profile, checkpoint: Checkpoint, results: Mapping[int, Event]
) -> GoalRequest:
    skills = [skill.card() for skill in profile.skills if skill.name in goal.skills]
    skills += [
        SkillCard(one.name, one.name_zh, one.meaning, one.meaning_zh)
        for one in profile.actions
        # A profile of devices alone has a rest action that is sent nowhere.
        if one.id not in goal.limits.disabled_actions and one.line.strip()
    ]
    sensors = [
        SkillCard(one.name, one.name_zh) for one in profile.sensors if one.name in goal.sensors
    ]
    return GoalRequest(
        goal=goal.text,
        skills=_told_apart(skills),
        sensors=_told_apart(sensors),
        readings=", ".join(filter(None, (results[one].detail for one in checkpoint.readings))),
        plan=tuple(checkpoint.plan),
        past=tuple(_past(turn, results) for turn in checkpoint.turns),
    )


def _told_apart(cards: list[SkillCard]) -> tuple[SkillCard, ...]:
    """Devices in different rooms may share a Chinese name. Only `name` is unique."""
    counts = Counter(card.name_zh for card in cards)
    return tuple(
        replace(one, name_zh=one.name) if counts[one.name_zh] > 1 else one for one in cards
    )


def _past(turn: Turn, results: Mapping[int, Event]) -> PastStep:
    if turn.step is None:
        return PastStep(turn.order, "refused", turn.refusal)
    end = results[turn.step]
    return PastStep(turn.order, "done" if end.result == "done" else "failed", end.detail or "")
