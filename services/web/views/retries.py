"""Trying a command again."""

from __future__ import annotations

from pydantic import BaseModel, Field

from services.usecases.retry.retry import Retrier
from services.web.context import admit, fleet, planning
from services.web.routing import Routes
from services.web.views.refusals import QUEUEING, SEQUENCE

routes = Routes("Commands")


class RetryReceipt(BaseModel):
    """The answer to trying a command again."""

    command_id: str = Field(description="The command that does what was left.")
    retry_of: str = Field(description="The command that it takes up.")
    new: bool = Field(description="False if an earlier request had made it. It may have ended.")
    set_again: list[str] = Field(
        description="If `new`: the skills that it first takes off their restored safe values."
    )


@routes.add(
    "POST",
    "/v1/robots/{robot_id}/commands/{command_id}/retry",
    status=202,
    errors=(
        *("not_found", "cannot_retry", *SEQUENCE, *QUEUEING),
        *("invalid_plan", "invalid_routine", "needs_agent", "command_cancelled"),
    ),
)
def retry_command(robot_id: str, command_id: str) -> RetryReceipt:
    """Run a failed, cancelled or expired command again, from its first unfinished step.

    What is left is checked against the robot's present profile and limits, and queued as a new
    command. Asked again, it names that same command and queues nothing.
    """
    admit()
    parts = planning()
    retrier = Retrier(fleet().store, parts.catalog, parts.text_planner, fleet().submitter)
    made = retrier.retry(robot_id, command_id, parts.settings.command_ttl_seconds)
    return RetryReceipt(
        command_id=made.command_id,
        retry_of=command_id,
        new=made.is_new,
        set_again=list(made.set_again),
    )
