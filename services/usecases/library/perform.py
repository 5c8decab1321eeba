"""Performing a story of the library."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace

from services.delivery.commands import QueueOptions
from services.delivery.outage import Outage
from services.delivery.records import Robot
from services.delivery.store import Store
from services.model import Refusal
from services.model.stories import SavedStory
from services.orders.stops import is_stop
from services.profiles import Catalog
from services.usecases.library.library import Library, now
from services.usecases.shows.start import ShowOrder, ShowStarter
from services.usecases.stop import record_stop, stop_if_asked
from services.usecases.submit import Submitter
from services.usecases.target import Target, target_for

# What a plan gets from a robot that it was not made for.
_DOES_NOT_FIT = ("invalid_plan", "unknown_action", "disabled_action", "limit_exceeded")


class StoryPerformer:
    """Queues a saved story on a robot, through the same check as any other command."""

    def __init__(
        self,
        library: Library,
        store: Store,
        catalog: Catalog,
        submitter: Submitter,
        starter: ShowStarter,
    ) -> None:
        self._library = library
        self._store = store
        self._catalog = catalog
        self._submitter = submitter
        self._starter = starter

    def perform(self, story: SavedStory, options: QueueOptions) -> str:
        """Returns the command's id. `Library.find` gives the story for an id or a title's words."""
        store, key = self._store, options.idempotency_key
        stop = stop_if_asked(store, options.robot_id, story.text, story.mode, key)
        if stop and is_stop(story.text):
            return record_stop(store, self._catalog, options, story.text)[0]
        robot, earlier = store.robots.get_with_replay(options.robot_id, key)
        if earlier:
            return earlier
        if stop or options.received_at is None:  # Its own stop must not overtake it.
            options = replace(options, received_at=time.monotonic())
        command_id = self._queue(story, self._target(story, robot), options)
        self._note_performed(story)
        return command_id

    def perform_cast(self, story: SavedStory, idempotency_key: str | None) -> str:
        """Starts a show with the story's own cast, and returns its id."""
        order = ShowOrder(
            story.cast,
            story.text,
            story.plan,
            story.narrate,
            story.limits(),
            story.origin == "pupil",
        )
        starter = self._starter
        starter.stop_if_asked(order)
        if earlier := starter.earlier(idempotency_key):
            return earlier
        try:
            show_id = starter.start(order, idempotency_key)
        except Refusal as refusal:
            if not story.plan or story.is_edited() or refusal.code not in _DOES_NOT_FIT:
                raise
            show_id = starter.start(replace(order, plan=None), idempotency_key)
        self._note_performed(story)
        return show_id

    def _note_performed(self, story: SavedStory) -> None:
        if story.origin != "shipped":
            with suppress(Outage):  # It is queued, which the caller must learn.
                self._library.stories.note_performed(story.story_id, now())

    def _target(self, story: SavedStory, robot: Robot) -> Target:
        """The robot's own model holds, whichever the story was written for."""
        target = target_for(robot, self._catalog, None, story.limits())
        return target.kept_to_stage() if story.origin == "pupil" else target

    def _queue(self, story: SavedStory, target: Target, options: QueueOptions) -> str:
        if story.plan:
            try:
                return self._submitter.edited(target, options, story.plan)
            except Refusal as refusal:
                if story.is_edited() or refusal.code not in _DOES_NOT_FIT:
                    raise
        return self._submitter.text(target, options, story.text, story.mode, story.narrate)
