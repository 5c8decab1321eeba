"""Finds the story or scene of the library that an order calls for by its name."""

from __future__ import annotations

import time
from contextlib import ExitStack, suppress

from services.delivery.listener import Watch
from services.delivery.outage import Outage
from services.delivery.store import Store
from services.model import Plan, Refusal
from services.model.schedules import Job
from services.model.steps import walk
from services.model.stories import SavedStory
from services.model.users import TEACHER
from services.orders.scene_names import Called, called_for
from services.profiles import Catalog
from services.profiles.choice import tighten
from services.profiles.request import PlanRequest
from services.usecases.library.library import Library
from services.usecases.library.words import searchable
from services.usecases.text_planner import TextPlanner

# A teacher's save is announced. This is for what is not, such as a restore.
_TITLES_KEPT_SECONDS = 60
_SHORTEST_PART_BYTES = 5  # of a title: five letters, or two Chinese characters


def as_asked(story: SavedStory, job: Job) -> SavedStory:
    """With the limits and the narration that were asked for along with its name."""
    changes = tighten(story.limits(), job.limits).model_dump(exclude={"disabled_actions"})
    if job.narrate and not story.narrate and not story.is_edited():
        changes |= {"narrate": True, "plan": None}
    return story.model_copy(update=changes)


class Scenes:
    """A scene is a story of the library whose text is orders. A pupil's story has no name here."""

    def __init__(self, store: Store, library: Library, text_planner: TextPlanner) -> None:
        self._store = store
        self._library = library
        self._text_planner = text_planner
        self._watching = ExitStack()
        self._watch: Watch | None = None
        self._titles: set[str] = set()
        self._read_at = float("-inf")

    def called(self, request: PlanRequest) -> SavedStory | None:
        """None unless the text is a name, and is no order that the robot knows."""
        if not (called := called_for(request.text)) or not (name := self._title(called)):
            return None
        with suppress(Refusal):
            if self._reads_as_orders(request.text, request):
                return None
        try:
            story = self._library.find(name, handed_in=False)
        except Refusal as refusal:
            if refusal.code == "not_found":
                return None
            raise
        if name != called.whole:
            return story
        # With no verb, a story's title is a very short story. Only a scene is started so.
        with suppress(Refusal):  # It is orders, which this robot cannot follow.
            if story.mode != "command" and not self._reads_as_orders(story.text, request):
                return None
        return None if story.mode == "story" else story

    def plan(self, request: PlanRequest, catalog: Catalog) -> Plan | None:
        """The plan of the scene that the text names, for a preview."""
        if request.mode not in ("auto", "command") or not (scene := self.called(request)):
            return None
        profile, limits = request.profile, tighten(request.limits, scene.limits())
        planner = self._text_planner
        plan = planner.route(
            PlanRequest(scene.text, profile, limits, scene.mode), planner.deadline()
        )
        if not plan:
            return None  # It is a story, which the library opens with its text.
        if scene.plan and scene.is_edited():
            plan = planner.rebuild(scene.plan, profile, limits, catalog)
        for _, step in walk(plan.performance.steps) if plan.performance else ():
            step.span = None  # It counts in the scene's text, which the caller does not have.
        return plan

    def _reads_as_orders(self, text: str, like: PlanRequest) -> bool:
        request = PlanRequest(text, like.profile, like.limits)
        return bool(self._text_planner.route(request, self._text_planner.deadline()))

    def _title(self, called: Called) -> str | None:
        titles = self._known_titles()
        for name in (*called.names, called.whole):
            if searchable(name) in titles:
                return name
        for name in called.names if called.is_told else ():
            part = searchable(name).strip()
            if len(part.encode()) >= _SHORTEST_PART_BYTES and any(part in one for one in titles):
                return name
        return None

    def _known_titles(self) -> set[str]:
        """Kept in the process, so that an order costs no call to the library's one slot."""
        if not self._watch:
            topic = self._store.space("stories").topic
            watching = self._store.listener.watch(topic, keep_events=True)
            self._watch = self._watching.enter_context(watching)
        watch = self._watch
        if watch.events or watch.missed:
            watch.missed, self._read_at = False, float("-inf")
            if watch.events:
                watch.events.clear()
        if (now := time.monotonic()) - self._read_at > _TITLES_KEPT_SECONDS:
            with suppress(Outage):  # On a cluster, the robot's own node may well be up.
                stories = self._library.search(TEACHER)
                self._titles = {searchable(one.title) for one in stories if one.origin != "pupil"}
                self._read_at = now
        return self._titles
