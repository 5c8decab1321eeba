"""What answerers work with, and what several of them do with it."""

from __future__ import annotations

from dataclasses import dataclass

from services.conversation.reply import Utterance
from services.delivery.commands import QueueOptions
from services.delivery.records import Robot
from services.delivery.store import Store
from services.model import Limits, Message, Refusal
from services.profiles import Catalog
from services.usecases.library.library import Library
from services.usecases.library.perform import StoryPerformer
from services.usecases.record_speech import SpeechRecorder
from services.usecases.schedules.scheduling import Scheduling
from services.usecases.submit import Submitter
from services.usecases.target import Target, target_for
from services.usecases.text_planner import TextPlanner


@dataclass(frozen=True)
class Parts:
    """The parts of the service that a message can reach."""

    store: Store
    catalog: Catalog
    text_planner: TextPlanner
    recorder: SpeechRecorder
    submitter: Submitter
    library: Library
    story_performer: StoryPerformer
    scheduling: Scheduling
    command_ttl_seconds: float

    def target(self, robot: Robot) -> Target:
        return target_for(robot, self.catalog, None, Limits())

    def options(self, message: Utterance) -> QueueOptions:
        return QueueOptions(
            message.robot_id,
            self.command_ttl_seconds,
            idempotency_key=message.idempotency_key,
            received_at=message.received_at,
        )


def refuse_a_pupil(message: Utterance) -> None:
    if message.role == "pupil":
        raise Refusal("teachers_only", Message("talk.teachers_only"))
