"""Planning a show: a story and a cast to each robot's part. Nothing is queued."""

from __future__ import annotations

from services.choreography.casting import ShowPlanner
from services.choreography.casting_request import ShowRequest
from services.choreography.corrections import with_corrections
from services.model import Limits, Message, Refusal
from services.model.show import ShowPlan
from services.orders.explicit import plan_from_edit
from services.profiles import Catalog
from services.usecases.text_planner import TextPlanner


def plan_show(text_planner: TextPlanner, catalog: Catalog, request: ShowRequest) -> ShowPlan:
    """The text is always read as a story. Raises Refusal."""
    planner = ShowPlanner(text_planner.stories, request, text_planner.deadline())
    if (sent := request.plan) is None:
        return planner.from_text()
    if sent.kind != "story" or sent.routine:
        raise Refusal("invalid_plan", Message("shows.not_a_story"))
    source = catalog.get(sent.profile)
    # No one robot performs it as it is, so only each part is held to limits.
    plan = plan_from_edit(
        sent,
        source,
        Limits(stage=None),
        catalog=catalog,
        routine_max_seconds=text_planner.routine_max_seconds,
    )
    return planner.from_plan(with_corrections(plan, sent), source)
