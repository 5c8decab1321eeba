"""Talking to a robot."""

from __future__ import annotations

import time

from flask import request

from services.conversation.phrases import language_of
from services.conversation.reply import Utterance
from services.web.context import admit, fleet, user
from services.web.routing import Routes, idempotency_key
from services.web.schemas.messages import MessageBody, MessageReply

routes = Routes("Robots")


@routes.add(
    "POST",
    "/v1/robots/{robot_id}/messages",
    who="pupil",
    errors=("text_too_long", "teachers_only", "rate_limited", "overloaded"),
    headers=(("Idempotency-Key", "Sent again, it gets the first answer and does nothing twice."),),
)
def send_message(robot_id: str, body: MessageBody) -> MessageReply:
    """Say something to a robot, and get its answer.

    Rules take a stop, an order, a question about a device, a story's title and more. Only the rest
    goes to a model. The answer waits a few seconds for the robot, and tells what really happened;
    an order that cannot be followed gets its reason as the reply. A pupil may stop and chat.
    """
    message = Utterance(
        robot_id,
        body.text,
        language_of(body.text),
        body.conversation or "",
        heard=body.heard,
        role=user().role,
        timezone=body.timezone,
        idempotency_key=request.headers.get("Idempotency-Key") or None,
        received_at=time.monotonic(),
    )

    def unless_a_stop() -> None:
        idempotency_key()
        if body.timezone:
            fleet().scheduling.maker.zone(body.timezone)
        admit()

    turn = fleet().messages.take(message, unless_a_stop, called=body.called, speak=body.speak)
    return MessageReply.model_validate(turn)
