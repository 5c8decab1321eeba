"""Who may answer a message, in the order in which they are asked."""

from __future__ import annotations

from dataclasses import dataclass

from services.delivery.store import Store
from services.profiles import Catalog
from services.usecases.library.library import Library
from services.usecases.library.perform import StoryPerformer
from services.usecases.schedules.scheduling import Scheduling
from services.usecases.submit import Submitter
from services.usecases.talk.talk import Answerer, Observer, Talk
from services.usecases.text_planner import TextPlanner


@dataclass(frozen=True)
class Parts:
    """What answerers work with."""

    store: Store
    catalog: Catalog
    text_planner: TextPlanner
    submitter: Submitter
    library: Library
    story_performer: StoryPerformer
    scheduling: Scheduling
    command_ttl_seconds: float


def build_talk(parts: Parts) -> Talk:
    answerers: list[Answerer] = [
        # A private matter.
        # An order, the robot's own voice, a question about a device, a story from the library.
        # Remember, forget or recall.
        # The time, the robot's name and what it can do.
        # The rest is for a model.
    ]
    observers: list[Observer] = []
    return Talk(answerers, observers)
