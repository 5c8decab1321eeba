"""Queues what is left of a command as a new one, through the same check as any other."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from services.delivery.commands import QueueOptions
from services.delivery.records import Command, Robot
from services.delivery.routine_reports import RoutineReports
from services.delivery.store import Store
from services.model import ACTIVE_STATES, Limits, Message, Performance, Plan, Refusal
from services.model.reports import Place
from services.model.steps import Move, UseSkill, walk
from services.model.tree import to_tree
from services.profiles import Catalog, Profile
from services.usecases.read_command import read_command
from services.usecases.retry.routines import rest_of_routine
from services.usecases.retry.stories import rest_of_story
from services.usecases.submit import Submitter
from services.usecases.target import Target, target_for
from services.usecases.text_planner import TextPlanner


@dataclass(frozen=True)
class Retried:
    """The command that takes another up."""

    command_id: str
    is_new: bool  # false if an earlier request made it
    set_again: tuple[str, ...] = ()  # the skills that it first takes off their safe values


class Retrier:
    """Tries commands again. Each gets one successor, however often that is asked for."""

    def __init__(
        self, store: Store, catalog: Catalog, text_planner: TextPlanner, submitter: Submitter
    ) -> None:
        self._store = store
        self._catalog = catalog
        self._text_planner = text_planner
        self._submitter = submitter

    def retry(self, robot_id: str, command_id: str, ttl_seconds: float) -> Retried:
        received = time.monotonic()
        key = f"retry\n{command_id}"  # No header holds a line break, so no client's key is this.
        # The robot is read first: once it is at rest, the command has its last report.
        robot, earlier = self._store.robots.get_with_replay(robot_id, key)
        if earlier:
            return Retried(earlier, is_new=False)
        command = read_command(
            self._store, self._catalog, robot_id, command_id, readings_after=None
        )
        performance = _performance_of(command, robot)
        target = self._target(robot, command, performance)
        undone: list[UseSkill] = []
        if performance.max_seconds is None:
            left = rest_of_story(command, performance, target.profile.rest.id)
        else:
            undone, left = self._rest_of_routine(command, performance, target.profile)
        plan = self._text_planner.rebuild(left, target.profile, target.limits, self._catalog)
        _check_names(performance, plan)
        options = QueueOptions(
            robot_id,
            ttl_seconds,
            idempotency_key=key,
            pinned=target.profile.name != robot.profile,
            received_at=received,
        )
        made = self._submitter.queue(
            target, options, plan, command.title, title_zh=command.title_zh, retry_of=command_id
        )
        return Retried(made, True, tuple(dict.fromkeys(one.name for one in undone)))

    def _target(self, robot: Robot, command: Command, performance: Performance) -> Target:
        named = command.profile if robot.profile_source == "default" else None
        target = target_for(robot, self._catalog, named, Limits())
        cap = target.limits.max_seconds or self._text_planner.routine_max_seconds
        if performance.max_seconds and performance.max_seconds < cap:
            # An endless loop that was sent for a minute must not get longer.
            limits = target.limits.model_copy(update={"max_seconds": performance.max_seconds})
            return replace(target, limits=limits)
        return target

    def _rest_of_routine(
        self, command: Command, performance: Performance, profile: Profile
    ) -> tuple[list[UseSkill], Plan]:
        place = RoutineReports(self._store).place(command.robot_id, command.command_id)
        if not place:  # An agent of the first release names its step, but counts no passes.
            node = command.progress.node or ""
            place = Place(node=node if node in dict(walk(performance.steps)) else "body.0")
        undone, steps = rest_of_routine(performance.before_rest, place, profile)
        if not steps:
            raise _refusal(Message("retry.nothing_left"))
        tree = to_tree([*undone, *steps], performance.max_seconds or 0)
        fields: dict[str, object] = {"routine": tree, "segments": [], "performance": None}
        return undone, command.plan.model_copy(update=fields)


def _performance_of(command: Command, robot: Robot) -> Performance:
    if command.show_id:
        raise _refusal(Message("retry.part_of_show"))
    if command.kind == "goal":
        raise _refusal(Message("retry.goal"))
    if command.state in ACTIVE_STATES:
        raise _refusal(Message("retry.queued" if command.state == "queued" else "retry.running"))
    if command.state == "done":
        raise _refusal(Message("retry.done"))
    if command.state == "unconfirmed":
        raise _refusal(Message("retry.unconfirmed"))
    halt = robot.halt
    if robot.online and halt and (halt.command_id, halt.state) == (command.command_id, "sent"):
        raise _refusal(Message("retry.halting"), retry_after=1)
    is_classic = robot.announced and robot.announced.protocol == "classic"
    was_handed = any(event.type == "running" for event in command.timeline)
    if is_classic and was_handed and command.plan.format_version == 1:
        raise _refusal(Message("retry.classic"))
    if not command.complete:
        raise _refusal(Message("retry.unplanned"))
    if not command.plan.performance:
        raise _refusal(Message("retry.steps_gone", profile=command.profile))
    return command.plan.performance


def _check_names(before: Performance, plan: Plan) -> None:
    """An edited profile may have given an action's id to another action."""
    names = {one.action: one.name for _, one in walk(before.steps) if isinstance(one, Move)}
    for _, step in walk(plan.performance.before_rest if plan.performance else ()):
        if isinstance(step, Move) and (was := names[step.action]) != step.name:
            raise _refusal(
                Message("retry.action_changed", action=step.action, was=was, now=step.name)
            )


def _refusal(cause: Message, retry_after: int | None = None) -> Refusal:
    message = Message("retry.refused", cause=cause)
    return Refusal("cannot_retry", message, retry_after=retry_after)
