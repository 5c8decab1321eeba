"""A goal in the store: one command, whose steps are added as its planner decides them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from services.delivery.content import Content, content_of
from services.delivery.jobs import Job
from services.delivery.records import Event
from services.delivery.store import Store
from services.model import Message, Plan
from services.model.coded import packed
from services.model.views import robot_step
from services.profiles import Profile

Fields = dict[str, Any]


@dataclass(frozen=True)
class GoalStep:
    """Routines that a robot tries in turn, and reports on together."""

    routines: list[Fields]  # their trees
    seconds: float  # how long they may take
    offset: int | None = None  # where their nodes start in the plan's tree, if they are in it


@dataclass(frozen=True)
class Standing:
    """How far a goal has come."""

    elapsed: float  # the seconds since its robot took it
    results: dict[int, Event] | None  # each step's end, by its number; None while one is open


def goal_content(
    plan: Plan, profile: Profile, finished: int, steps: Sequence[GoalStep] | None
) -> Content:
    """`steps` follow the `finished` ones. With None, the rest follows, and ends the goal."""
    content = content_of(plan, profile, complete=steps is None)
    del content["routine"]
    assert plan.performance
    # A finished step is sent empty: polls stay short, and no agent can perform it again.
    sent: list[Fields] = [{"step": number + 1, "routines": []} for number in range(finished)]
    if steps is None:
        rest = plan.performance.moves[-1]
        sent.append(robot_step(rest, finished + 1))
        seconds = [rest.seconds]
    else:
        sent += [
            {"step": number, "routines": one.routines, "offset": one.offset}
            for number, one in enumerate(steps, finished + 1)
        ]
        seconds = [one.seconds for one in steps]
    # A skill or sensor that the robot lacks fails its step, and not the goal.
    uses = json.loads(str(content["uses"])) | {"skills": [], "sensors": []}
    return content | {
        "steps": json.dumps(sent),
        "durations": json.dumps([0] * finished + [round(one * 1000) for one in seconds]),
        "uses": json.dumps(uses),
    }


def advance_goal(
    store: Store,
    job: Job,
    *,
    content: Content | None = None,
    events: Sequence[Fields] = (),
    failure: Message | None = None,
) -> Standing | None:
    """Renews the lease, and stores all of this or none. None once there is no more to plan."""
    reply = store.scripts.run(
        "advance_goal",
        robot=job.robot,
        id=job.id,
        lease=job.lease,
        content=content,
        events=events,
        failure=failure and packed(failure),
    )
    if not reply:
        return None
    timeline = [Event(**json.loads(one)) for one in reply.get("timeline", ())]
    results = {one.step: one for one in timeline if one.type == "step" and one.step}
    return Standing(reply["elapsed"] / 1000, results if "timeline" in reply else None)
