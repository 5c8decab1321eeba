"""Carries out an order, a scene or a timer, and says how it went."""

from __future__ import annotations

from services.conversation.everyday import asks_for_words, bare_temperature
from services.conversation.outcomes import bad_end, has_started, why_waiting
from services.conversation.reply import Reply, Utterance
from services.conversation.wording import (
    listed,
    plan_in_words,
    sentences,
    span_in_words,
    steps_in_words,
)
from services.delivery.records import Command, Robot
from services.model import Plan, Refusal
from services.model.steps import Every, Move, Read, UseSkill, Wait, spoken, walk
from services.model.stories import SavedStory
from services.orders.mentions import switches_in
from services.orders.stops import is_stop
from services.orders.targets import home_of
from services.profiles.check import skill_named
from services.usecases.schedules.making import Draft
from services.usecases.talk.devices import changes_made, one_device, read_now
from services.usecases.talk.following import follow
from services.usecases.talk.order_reader import is_scene, only_reads, order_in, read_order
from services.usecases.talk.parts import Parts, refuse_a_pupil
from services.usecases.talk.stopping import stop_reply
from services.usecases.talk.stories import tell
from services.usecases.target import Target

_MOST_ROOMS = 12
_SOON_SECONDS = 3_500  # From about an hour on, the time of day says more than the delay.


def answer_order(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    """An order that is refused may be something else, so `refuse_order` comes after the rules."""
    if robot.profile not in parts.catalog:
        return None
    target = parts.target(robot)
    if not (order := order_in(parts, message.text, target)):
        return _offer_temperature(parts, message, target)
    if isinstance(order, Plan) and order.kind == "stop":
        if is_stop(message.text):  # It has been sent, and the words ask for more.
            return None
        stop = parts.store.stops.send(
            robot.id, latch=False, idempotency_key=message.idempotency_key
        )
        return stop_reply(parts, message, stop)
    refuse_a_pupil(message)
    if isinstance(order, Draft):
        return _schedule(parts, message, robot, order)
    if isinstance(order, SavedStory):
        if not is_scene(parts, order, target):
            return tell(parts, message, robot, order)
        return _report(
            parts, message, target, parts.story_performer.perform(order, parts.options(message))
        )
    if only_reads(order):
        return read_now(parts, message, target, order)
    if _only_forbids(order):
        return Reply(message.choose("OK, I will not.", "好的，我不做。"), "order")
    command_id = parts.submitter.queue(target, parts.options(message), order, message.text)
    return _report(parts, message, target, command_id)


def refuse_order(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    """Keeps an order that the robot cannot follow from a model, which might claim to follow it."""
    try:
        read_order(parts, message.text, parts.target(robot))
    except Refusal as refusal:
        is_unknown = refusal.code in ("unsupported_command", "unknown_profile")
        if refusal.code == "unsupported_command" and (
            question := _which_room(parts, message, robot)
        ):
            return question
        if not (is_unknown and asks_for_words(message.text)):
            raise
    return None


def _offer_temperature(parts: Parts, message: Utterance, target: Target) -> Reply | None:
    if not ((order := bare_temperature(message.text)) and order_in(parts, order, target)):
        return None
    said = message.choose(f"Shall I {order}?", f"要我{order}吗？")
    return Reply(said, "unclear", asks=True, offers=(order,))


def _which_room(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    """For an order that only lacks its room."""
    target = parts.target(robot)
    home, text = home_of(target.profile), message.text.rstrip(".!?。！？ ")
    if message.role == "pupil" or not switches_in(text, home):
        return None
    rooms = [message.choose(spoken(one.name), one.name_zh) for one in target.profile.rooms]
    worded = {
        room: message.choose(f"{text} in the {room}", _in_room(room, text))
        for room in rooms[:_MOST_ROOMS]
    }
    offers = {room: one for room, one in worded.items() if order_in(parts, one, target)}
    if len(offers) < 2:
        return None
    named = listed(message, list(offers), ("or", "还是"))
    said = message.choose(f"In which room: {named}?", f"哪个房间的：{named}？")
    return Reply(said, "unclear", asks=True, offers=tuple(offers.values()))


def _in_room(room: str, text: str) -> str:
    return text.replace("把", f"把{room}的", 1) if "把" in text else room + text


def _only_forbids(plan: Plan) -> bool:
    """The plan of "don't wave" is the rest alone, like that of "stand", which has a segment."""
    return bool(plan.performance and not plan.performance.before_rest and not plan.segments)


def _schedule(parts: Parts, message: Utterance, robot: Robot, draft: Draft) -> Reply:
    made = parts.scheduling.maker.save(draft, message.timezone, message.idempotency_key)
    warning = message.choose(
        f"The robot is {'stopped' if robot.stopped else 'not connected'} now, and has to be ready "
        "by then.",
        f"机器人现在{'被急停了' if robot.stopped else '没有连上'}，到时候要先准备好才行。",
    )
    is_ready = robot.online and not robot.stopped
    said, schedule = made.reply, made.schedule
    if not schedule.cron and (seconds := (schedule.due - schedule.created) / 1000) < _SOON_SECONDS:
        span, what = span_in_words(message, seconds), schedule.job.text
        said = message.choose(f'OK, in {span}: "{what}".', f"好的，{span}后：“{what}”。")
    said = sentences(message, said, "" if is_ready else warning)
    return Reply(said, "schedule", schedule_id=made.schedule.id)


def _report(parts: Parts, message: Utterance, target: Target, command_id: str) -> Reply:
    robot, store = target.robot, parts.store
    plan = store.commands.get(robot.id, command_id).plan
    command = follow(store, robot, command_id, to_its_end=_is_quick(plan))
    what = plan_in_words(message, plan)
    if command.state == "done":
        said = _done(parts, message, target, command)
    elif end := bad_end(message, command):
        said = sentences(message, changes_made(parts, message, target.profile, command), end)
    elif not has_started(command, robot):
        said = why_waiting(message, robot, parts.command_ttl_seconds)
    elif _is_quick(plan):
        said = message.choose(
            f"I have started, but it is not confirmed yet: {what}.",
            f"已经开始{what}，但还没有得到确认。",
        )
    else:
        said = message.choose(f"OK, I have started: {what}.", f"好的，开始了：{what}。")
    steps = walk(plan.performance.steps if plan.performance else [])
    used = (skill_named(one.name, target.profile) for _, one in steps if isinstance(one, UseSkill))
    return Reply(said, "order", command_id, subject=one_device(used))


def _done(parts: Parts, message: Utterance, target: Target, command: Command) -> str:
    steps = command.plan.performance.before_rest if command.plan.performance else []
    if changes := changes_made(parts, message, target.profile, command):
        return changes
    if all(isinstance(step, Move | UseSkill | Read | Wait) for step in steps):
        what = steps_in_words(message, steps) or plan_in_words(message, command.plan)
        return message.choose(f"Done: {what}.", f"做完了：{what}。")
    return message.choose("Done.", "做完了。")


def _is_quick(plan: Plan) -> bool:
    """Whether it only sets and reads devices, so that its end is worth waiting for."""
    steps = plan.performance.before_rest if plan.performance else []
    return bool(steps) and not any(isinstance(one, Move | Wait | Every) for _, one in walk(steps))
