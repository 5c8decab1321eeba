"""The routes that need no Redis, and so are also `storymotion preview`'s."""

from __future__ import annotations

from importlib.metadata import version

from flask import request

from services.model import Plan
from services.model.program import PROGRAM
from services.profiles.request import PlanRequest
from services.runtime.network import reachable_url
from services.settings import NO_RECOGNIZER
from services.usecases.schedules.making import refuse_if_for_later
from services.usecases.target import target_for
from services.web.access import is_public
from services.web.context import admit, context, fleet, planning, user
from services.web.routing import Routes
from services.web.schemas.commands import PlanBody
from services.web.schemas.service import ProfilesReply, ServiceReply
from services.web.views.refusals import TEXT

routes = Routes("Plans")


@routes.add("POST", "/v1/plans", who="pupil", errors=(*TEXT, "invalid_plan", "unknown_action"))
def create_plan(body: PlanBody) -> Plan:
    """Plan a text, or check and time an edited plan again. Nothing is queued."""
    admit()
    catalog, limits = planning().catalog, body.limits()
    if body.robot_id:
        target = target_for(fleet().store.robots.get(body.robot_id), catalog, body.profile, limits)
        profile, limits = target.profile, target.limits
    else:
        usual = body.plan.profile if body.plan else planning().settings.default_profile
        profile = catalog.get(body.profile or usual)
    if body.plan:
        return planning().text_planner.rebuild(body.plan, profile, limits, catalog)
    request = PlanRequest(body.text or "", profile, limits, body.mode, body.narrate)
    has_library = context().fleet and user().role == "teacher"
    if has_library and (scene := fleet().scheduling.scenes.plan(request, catalog)):
        return scene
    refuse_if_for_later(request, planning().text_planner)
    return planning().previewer.make(request)


@routes.add("GET", "/v1/profiles", who="pupil")
def list_profiles() -> ProfilesReply:
    """The robot models, with their actions, skills and sensors."""
    return ProfilesReply(
        profiles=list(planning().catalog), default=planning().settings.default_profile
    )


@routes.add("GET", "/v1/service", who="pupil")
def describe_service() -> ServiceReply:
    """How this service is set up."""
    settings = planning().settings
    address, port = request.environ["SERVER_NAME"], request.environ["SERVER_PORT"]
    listens = context().fleet and settings.recognizer_provider != NO_RECOGNIZER
    return ServiceReply(
        version=version("storymotion"),
        command=PROGRAM,
        provider=planning().text_planner.provider.name,
        recognizer=settings.recognizer_provider if listens else None,
        role=user().role,
        robots=context().fleet is not None,
        default_robot_id=settings.default_client_id,
        require_robot_tokens=settings.require_robot_tokens,
        lan_url=reachable_url(address, int(port)) if is_public(address) else None,
    )
