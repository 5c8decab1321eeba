"""Lists and cancels a robot's timers."""

from __future__ import annotations

from services.conversation.everyday import topic_of
from services.conversation.reply import Reply, Utterance
from services.conversation.wording import sentences
from services.delivery.records import Robot
from services.model.schedules import StoredSchedule
from services.usecases.schedules.wording import rule_words
from services.usecases.talk.parts import Parts, refuse_a_pupil

_MOST_NAMED = 3
_LONGEST_TEXT = 40


def answer_timers(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    """Words cancel only what fires once. What repeats is removed on the page of schedules."""
    if (topic := topic_of(message.text)) not in ("timers", "cancel_timer", "cancel_timers"):
        return None
    refuse_a_pupil(message)
    keeper = parts.scheduling.keeper
    if not (active := [one for one in keeper.all(robot.id) if one.state == "active"]):
        return Reply(message.choose("There are no timers.", "现在没有定时。"), "schedule")
    timers = [one for one in active if not one.cron]
    if topic == "timers":
        return Reply(_listed(message, active), "schedule")
    if not timers:
        advice = message.choose(
            "What repeats is removed under Schedules in the console.",
            "重复的定时要在控制台里删除。",
        )
        return Reply(sentences(message, _listed(message, active), advice), "schedule")
    cancelled = timers if topic == "cancel_timers" else [max(timers, key=lambda one: one.created)]
    for one in cancelled:
        keeper.remove(one.id)
    return Reply(
        message.choose("Cancelled: ", "已取消：") + _listed(message, cancelled), "schedule"
    )


def _listed(message: Utterance, schedules: list[StoredSchedule]) -> str:
    said = []
    for one in schedules[:_MOST_NAMED]:
        what, (when, when_zh) = " ".join(one.job.text.split())[:_LONGEST_TEXT], rule_words(one)
        said.append(message.choose(f'"{what}", {when}.', f"“{what}”，{when_zh}。"))
    others = len(schedules) - _MOST_NAMED
    return sentences(
        message, *said, message.choose(f"And {others} more.", f"还有 {others} 个。") * (others > 0)
    )
