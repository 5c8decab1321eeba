"""Answers a question about a device from a fresh reading, or says why there is none."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from services.conversation.device_questions import asked_about, device_question
from services.conversation.outcomes import bad_end
from services.conversation.reply import Reply, Utterance
from services.conversation.states import (
    StateSensor,
    feel_of,
    last_reading,
    last_setting,
    new_setting,
    state_sensor,
)
from services.conversation.wording import reading_in_words, sentences
from services.delivery.records import Command, Robot
from services.delivery.routine_reports import RoutineReports
from services.model import ACTIVE_STATES, Plan
from services.model.steps import Read, UseSkill, spoken, walk
from services.orders.plans import routine_plan
from services.profiles import Profile
from services.profiles.check import sensor_named, skill_named
from services.profiles.devices import Skill
from services.usecases.talk.following import END_SECONDS, follow
from services.usecases.talk.parts import Parts, refuse_a_pupil
from services.usecases.target import Target

_MOST_DEVICES = 8
# A reading that nobody waits for any more should not be taken.
_TTL_SECONDS = 2 * END_SECONDS


def answer_device_question(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    if not (question := device_question(message.text)):
        return None
    target = parts.target(robot)
    if (found := asked_about(question, target.profile)) is None:
        return None
    if not found:
        return Reply(
            message.choose(
                "I cannot tell, because I have no device or sensor for that.",
                "我不知道，因为我没有这样的设备或传感器。",
            ),
            "device",
        )
    refuse_a_pupil(message)
    if len(found) > _MOST_DEVICES:
        said = message.choose(
            f"That could be any of {len(found)} devices. Name one, or its room.",
            f"这样的设备有 {len(found)} 个。请说出名字或房间。",
        )
        return Reply(said, "unclear")
    profile = target.profile
    sensors = [sensor_named(one.name, profile) for one in found if one.role == "sensor"]
    skills = [(skill_named(one.name, profile), one) for one in found if one.role != "sensor"]
    states = [state for one in skills if (state := state_sensor(*one))]
    reply = Reply("", "device")
    if readable := (*sensors, *(one.sensor for one in states)):
        # The check sees what a device reports of itself as one more sensor.
        seen = profile.model_copy(update={"sensors": readable})
        reads = [Read(sensor=one.name) for one in readable]
        plan = routine_plan(
            reads, [], seen, target.limits, parts.text_planner.routine_max_seconds, provider="rules"
        )
        reply = read_now(parts, message, target, plan, states)
    known = RoutineReports(parts.store).devices(robot.id).skills
    remembered = [
        last_setting(message, profile, skill, one, known.get(skill.name))
        for skill, one in skills
        if not state_sensor(skill, one)
    ]
    said = sentences(message, reply.text, *remembered)
    return replace(reply, text=said, subject=one_device(skill for skill, _ in skills))


def read_now(
    parts: Parts, message: Utterance, target: Target, plan: Plan, states: Sequence[StateSensor] = ()
) -> Reply:
    """Has the robot take the plan's readings. An old one is given only with its age."""
    robot, store, reports = target.robot, parts.store, RoutineReports(parts.store)
    by_name = {one.sensor.name: one for one in states}

    def worded(name: str, value: float) -> str:
        if name in by_name:
            return by_name[name].in_words(message, target.profile, value)
        return reading_in_words(message, target.profile, name, value)

    command_id = None
    if robot.stopped:
        cause = message.choose(
            "I have been stopped, so I cannot check now.", "我被急停了，现在查不了。"
        )
    elif not robot.online:
        cause = message.choose(
            "The robot is not connected, so I cannot check now.", "机器人没有连上，现在查不了。"
        )
    else:
        options = replace(parts.options(message), ttl_seconds=_TTL_SECONDS)
        command_id = parts.submitter.queue(target, options, plan, message.text)
        command = follow(store, robot, command_id, to_its_end=True)
        taken = reports.readings(robot.id, command_id)
        said = [worded(one.sensor, one.value) for one in taken[-_MOST_DEVICES:]]
        if command.state == "done" and said:
            return Reply(sentences(message, *said, feel_of(message, taken)), "device", command_id)
        if command.state == "queued":
            store.commands.cancel(robot.id, command_id)
        cause = sentences(message, *said, _why_unread(message, robot, command))
    steps = plan.performance.steps if plan.performance else []
    known = reports.devices(robot.id).sensors
    old = [
        last_reading(message, worded(name, known[name].value), known[name].age_seconds)
        for name in dict.fromkeys(step.sensor for step in steps if isinstance(step, Read))
        if name in known and known[name].command_id != command_id
    ]
    return Reply(sentences(message, cause, *old), "device", command_id)


def changes_made(parts: Parts, message: Utterance, profile: Profile, command: Command) -> str:
    """What the robot has reported that this command read and set."""
    steps = command.plan.performance.steps if command.plan.performance else []
    if not any(isinstance(step, Read | UseSkill) for _, step in walk(steps)):
        return ""
    known = RoutineReports(parts.store).devices(command.robot_id)
    said = [
        reading_in_words(message, profile, name, one.value)
        for name, one in known.sensors.items()
        if one.command_id == command.command_id
    ]
    settings = [
        new_setting(message, profile, skill_named(name, profile), one)
        for name, one in known.skills.items()
        if one.command_id == command.command_id
    ]
    if len(settings) > _MOST_DEVICES and command.state == "done":
        return message.choose(
            f"I have set {len(settings)} devices.", f"我设置了 {len(settings)} 个设备。"
        )
    is_conditional = any(isinstance(step, UseSkill) for _, step in walk(steps))
    if said and is_conditional and not settings and command.state == "done":
        settings = [message.choose("So I have switched nothing.", "所以我没有动任何设备。")]
    return sentences(message, *said[:_MOST_DEVICES], *settings[:_MOST_DEVICES])


def one_device(skills: Iterable[Skill]) -> str:
    """The name of the device that all of these belong to, if there is one."""
    names = {one.part_of or one.name for one in skills}
    return spoken(names.pop()) if len(names) == 1 else ""


def _why_unread(message: Utterance, robot: Robot, command: Command) -> str:
    if command.state == "queued" and robot.is_busy:
        return message.choose("I am busy, so I cannot check now.", "我正忙着，现在查不了。")
    if command.state in (*ACTIVE_STATES, "done"):
        return message.choose("No reading came in time.", "没有及时读到数据。")
    return bad_end(message, command) or ""
