"""Runs the HTTP client's blocking calls for the MCP tools."""

import math
from collections.abc import Callable
from typing import TypeVar

import anyio
from mcp.server.mcpserver.exceptions import ToolError

from services.model import Refusal, SetupError

_T = TypeVar("_T")


async def in_thread(call: Callable[[], _T]) -> _T:
    """Outside the shared pool of threads, so that a stop never queues behind slow calls."""
    try:
        unlimited = anyio.CapacityLimiter(math.inf)
        return await anyio.to_thread.run_sync(call, abandon_on_cancel=True, limiter=unlimited)
    except Refusal as refusal:
        raise ToolError(f"{refusal} ({refusal.code})") from None
    except SetupError as error:
        raise ToolError(str(error)) from None
