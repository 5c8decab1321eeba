"""The parts that schedules and scenes need, put together."""

from __future__ import annotations

from services.delivery.schedules import Schedules
from services.delivery.store import Store
from services.profiles import Catalog
from services.usecases.library.library import Library
from services.usecases.library.perform import StoryPerformer
from services.usecases.schedules.firing import Firing
from services.usecases.schedules.keeping import ScheduleKeeper
from services.usecases.schedules.making import ScheduleMaker
from services.usecases.schedules.scenes import Scenes
from services.usecases.submit import Submitter
from services.usecases.text_planner import TextPlanner


class Scheduling:
    """Making one costs no call."""

    def __init__(
        self,
        store: Store,
        text_planner: TextPlanner,
        catalog: Catalog,
        submitter: Submitter,
        library: Library,
        performer: StoryPerformer,
        default_zone: str | None,
    ) -> None:
        self.scenes = Scenes(store, library, text_planner)
        self.maker = ScheduleMaker(
            Schedules(store), self.scenes, text_planner, catalog, default_zone
        )
        self.keeper = ScheduleKeeper(store)
        self.firing = Firing(store, catalog, submitter, library, performer)
