"""Plans, performances, steps, states and errors: the words that every other part shares."""

from services.model.errors import ErrorCode, Refusal, SetupError
from services.model.limits import (
    MAX_PLAN_SECONDS,
    MAX_SEGMENTS,
    MAX_SEQUENCE_ACTIONS,
    MAX_TEXT_CHARACTERS,
    ROBOT_ID_PATTERN,
    Limits,
    Seconds,
    Stage,
)
from services.model.messages import Message, both, message_of, outside
from services.model.plan import (
    Mode,
    OutlineLine,
    Performance,
    Plan,
    PlanKind,
    Repair,
    RobotStep,
    Rule,
    Segment,
    SendMode,
)
from services.model.states import ACTIVE_STATES, CommandState

__all__ = [
    "ACTIVE_STATES",
    "MAX_PLAN_SECONDS",
    "MAX_SEGMENTS",
    "MAX_SEQUENCE_ACTIONS",
    "MAX_TEXT_CHARACTERS",
    "ROBOT_ID_PATTERN",
    "CommandState",
    "ErrorCode",
    "Limits",
    "Message",
    "Mode",
    "OutlineLine",
    "Performance",
    "Plan",
    "PlanKind",
    "Refusal",
    "Repair",
    "RobotStep",
    "Rule",
    "Seconds",
    "Segment",
    "SendMode",
    "SetupError",
    "Stage",
    "both",
    "message_of",
    "outside",
]
