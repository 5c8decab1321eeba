"""Queues goals, and takes up those that a planner has leased."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from pydantic import ValidationError

from providers.base import Provider
from services.delivery.commands import QueueOptions
from services.delivery.goals import goal_content
from services.delivery.jobs import Job
from services.delivery.store import Store
from services.documents.cleaning import clean
from services.model import Message, Refusal
from services.profiles import Catalog
from services.profiles.devices import Sensor, Skill
from services.usecases.goals.lease import Lease, Over
from services.usecases.goals.pursuit import Pursuit
from services.usecases.goals.records import Checkpoint, StoredGoal
from services.usecases.goals.steps import NEEDS_AGENT, goal_plan, readings
from services.usecases.target import Target
from services.usecases.text_planner import TextPlanner

MAX_GOAL_CHARACTERS = 500
_NO_NEWS = {"progress", "presence", "queued", "proposed", "refused"}


class Goals:
    """`planner` proposes steps. The text planner's model reads those that the rules cannot."""

    def __init__(
        self, store: Store, text_planner: TextPlanner, catalog: Catalog, planner: Provider
    ) -> None:
        self._store = store
        self._text_planner = text_planner
        self._catalog = catalog
        self._planner = planner

    def submit(self, target: Target, options: QueueOptions, text: str) -> str:
        """Returns the command's id. Its first steps read the sensors, and need no planner."""
        self._check(target, text)
        profile, announced = target.profile, target.robot.announced
        goal = StoredGoal(
            text=clean(text).text,
            profile=profile.name,
            limits=target.limits,
            seconds=target.limits.max_seconds or self._text_planner.routine_max_seconds,
            skills=_owned(profile.skills, announced.skills if announced else None),
            sensors=_owned(profile.sensors, announced.sensors if announced else None),
        )
        steps = readings(goal, profile)
        checkpoint = Checkpoint(given=len(steps), readings=list(range(1, len(steps) + 1)))
        content = goal_content(goal_plan([], goal, profile, self._planner.name), profile, 0, steps)
        content["checkpoint"] = checkpoint.model_dump_json()
        return self._store.commands.submit(options, content, text=text, job=goal.model_dump_json())

    def pursue(self, job: Job) -> None:
        """Returns when the goal has ended or has all its steps, or another planner has it."""
        try:
            goal = StoredGoal.model_validate_json(job.request)
            Checkpoint.model_validate_json(job.checkpoint or "")
        except ValidationError:
            return self._store.jobs.fail(job, Message("goals.other_version"))
        if goal.profile not in self._catalog:
            return self._store.jobs.fail(job, Message("ends.no_profile", profile=goal.profile))
        profile, usual = self._catalog.get(goal.profile), self._text_planner.provider
        reader = usual if usual.plans_goals else self._planner
        with self._store.listener.watch(job.robot, ignore=_NO_NEWS) as watch, suppress(Over):
            lease = Lease(self._store, job, watch, goal.seconds)
            Pursuit(job, goal, profile, lease, self._planner, reader).run()
        return None

    def _check(self, target: Target, text: str) -> None:
        if not self._planner.plans_goals:
            raise Refusal(
                "needs_model",
                Message("goals.needs_model", provider=self._planner.name),
            )
        if len(text) > MAX_GOAL_CHARACTERS:
            raise Refusal(
                "text_too_long",
                Message("goals.too_long", count=len(text), limit=MAX_GOAL_CHARACTERS),
            )
        announced = target.robot.announced
        if announced and "goal" not in (announced.kinds or ()):
            raise Refusal("needs_agent", NEEDS_AGENT)


def _owned(devices: Iterable[Skill | Sensor], announced: list[str] | None) -> list[str]:
    return [one.name for one in devices if announced is None or one.name in announced]
