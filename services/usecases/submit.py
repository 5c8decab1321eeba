"""Puts a text, a sequence or an edited plan into a robot's queue."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from services.choreography.narration import check_time_for_words
from services.choreography.planner import assemble
from services.choreography.story import read_story
from services.delivery.commands import QueueOptions, title_of
from services.delivery.content import content_of
from services.delivery.jobs import Job
from services.delivery.records import Command
from services.delivery.store import Store
from services.model import ACTIVE_STATES, Message, Mode, Plan, Refusal, both
from services.model.titles import titles_of
from services.orders.explicit import plan_sequence
from services.orders.router import is_plainly_worded
from services.profiles import Catalog
from services.profiles.request import PlanRequest
from services.usecases.plan_cache import PlanCache
from services.usecases.planning_worker import PlanningWorker, StoredRequest
from services.usecases.target import Target
from services.usecases.text_planner import TextPlanner

_ENDS_ZH = {
    "done": "结束",
    "cancelled": "被取消",
    "failed": "失败",
    "expired": "过期",
    "unconfirmed": "失去联系",
}


class Submitter:
    """Plans what a person sent, and queues it. A cry to stop takes another way: see stop.py."""

    def __init__(
        self,
        store: Store,
        text_planner: TextPlanner,
        catalog: Catalog,
        cache: PlanCache,
        worker: PlanningWorker,
    ) -> None:
        self._store = store
        self._text_planner = text_planner
        self._catalog = catalog
        self._cache = cache
        self._worker = worker

    def sequence(
        self, target: Target, options: QueueOptions, actions: Sequence[int | str], emotion: str
    ) -> str:
        plan = plan_sequence(
            actions, target.profile, target.limits, catalog=self._catalog, emotion=emotion
        )
        return self.queue(target, options, plan)

    def edited(self, target: Target, options: QueueOptions, edited: Plan) -> str:
        plan = self._text_planner.rebuild(edited, target.profile, target.limits, self._catalog)
        title, chinese = titles_of(plan)
        return self.queue(target, options, plan, title, title_zh=title_of(chinese))

    def text(
        self, target: Target, options: QueueOptions, text: str, mode: Mode, narrate: bool = False
    ) -> str:
        """Returns at once for a story, which a planner then takes up."""
        request = PlanRequest(text, target.profile, target.limits, mode, narrate)
        began = time.monotonic()
        if plan := self._ready_plan(request, self._text_planner.deadline()):
            # It was not queued while the model read it, so check for a stop sent meanwhile.
            if mode == "command" and plan.provider != "rules":
                options = replace(options, held_seconds=time.monotonic() - began)
            return self.queue(target, options, plan, text)
        if narrate and target.limits.max_seconds:
            check_time_for_words(read_story(request), request)
        return self._queue_story(options, request, leased=False).id

    def text_and_wait(self, target: Target, options: QueueOptions, text: str) -> tuple[str, Plan]:
        """Plans here and now, so that the caller's deadline does not depend on a free planner."""
        request = PlanRequest(text, target.profile, target.limits, lenient=True)
        deadline = self._text_planner.deadline()
        plan, announced = self._ready_plan(request, deadline), target.robot.announced
        if plan and plan.classic_refusal and not (announced and announced.protocol == "v2"):
            if is_plainly_worded(request):
                raise Refusal("needs_agent", plan.classic_refusal)
            plan = None  # /emotion acts such a text as a story, and refuses nothing new
        if plan:
            return self.queue(target, options, plan, text), plan
        job = self._queue_story(options, request, leased=True)
        return job.id, self._worker.work(job, deadline) or self._await_successor(job, deadline)

    def _ready_plan(self, request: PlanRequest, deadline: float) -> Plan | None:
        return self._text_planner.plan_orders(request, deadline) or self._cache.get(request)

    def queue(
        self, target: Target, options: QueueOptions, plan: Plan, text: str = "", **facts: str
    ) -> str:
        """For a plan that has passed the check. `facts` are stored with its command."""
        announced = target.robot.announced
        if plan.classic_refusal and announced and announced.protocol == "classic":
            raise Refusal("needs_agent", plan.classic_refusal)
        content = {**content_of(plan, target.profile), **facts}
        return self._store.commands.submit(options, content, text=text)

    def _queue_story(self, options: QueueOptions, request: PlanRequest, *, leased: bool) -> Job:
        profile = request.profile
        provider = self._text_planner.provider.name
        nothing_yet = assemble(request, [], provider=provider, complete=False)
        stored = StoredRequest(
            text=request.text, profile=profile.name, limits=request.limits, narrate=request.narrate
        )
        job = stored.model_dump_json()
        command_id = self._store.commands.submit(
            options,
            content_of(nothing_yet, profile, complete=False),
            text=request.text,
            job=job,
            leased=leased,
        )
        return Job(command_id, options.robot_id, job, nothing_yet.model_dump_json())

    def _await_successor(self, job: Job, deadline: float) -> Plan:
        with self._store.listener.watch(job.robot) as watch:
            while True:
                command = self._read_unless_deleted(job)
                if command.complete and command.state in (*ACTIVE_STATES, "done"):
                    return command.plan
                if command.state not in ACTIVE_STATES:
                    state = both(command.state, _ENDS_ZH[command.state])
                    message = Message("plans.ended_early", command=job.id, state=state)
                    raise Refusal("command_cancelled", message.then(command.detail))
                if not watch.wait(deadline - time.monotonic()):
                    raise Refusal(
                        "overloaded", Message("plans.still_planning", command=job.id), retry_after=5
                    )

    def _read_unless_deleted(self, job: Job) -> Command:
        try:
            return self._store.commands.get(job.robot, job.id)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
            raise Refusal("command_cancelled", Message("plans.robot_deleted")) from None
