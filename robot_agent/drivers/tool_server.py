"""A connection to an MCP server, for code that has no event loop. Every call has a deadline."""

from __future__ import annotations

import asyncio
import hashlib
import json
import os
import shlex
import shutil
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import AsyncExitStack
from typing import Any, TypeVar

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, Tool

from robot_agent.drivers.base import DriverError, NotSent
from robot_agent.halt import Halt, readable
from robot_agent.messages import StartError

_T = TypeVar("_T")
_CLOSING_SECONDS = 5.0
# A server may not heed a cancellation, and would then undo the safe value that follows it.
_GRACE_SECONDS = 1.0
_MAX_TOOLS = 5000


class Halted(Exception):
    """The call was given up, because its command was stopped."""


def is_read_only(tool: Tool) -> bool:
    return bool(tool.annotations and tool.annotations.read_only_hint)


def schema_digest(tool: Tool) -> str:
    """Of what a person agreed to: what the tool takes and gives, and whether it only reads."""
    agreed = [tool.input_schema, tool.output_schema, is_read_only(tool)]
    return hashlib.sha256(json.dumps(agreed, sort_keys=True).encode()).hexdigest()[:32]


class ToolServer:
    """`server` is a URL for Streamable HTTP, or a program with its arguments for stdio."""

    def __init__(self, server: str, token: str | None) -> None:
        server = server.strip()
        self._url = server if server.lower().startswith(("http://", "https://")) else None
        self._argv = [] if self._url else _program(server)
        self._headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self._client: Client | None = None
        self._connection: Future[None] | None = None
        self._ended = Halt()
        self._status = 0  # of the latest HTTP reply
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="mcp", daemon=True).start()

    def tools(self, seconds: float, halt: Halt) -> list[Tool]:
        """As they are now. It connects first, also if the server has restarted since last time."""
        deadline = time.monotonic() + seconds
        try:
            if self._client:
                try:
                    return self._run(_list(self._client), time.monotonic() + seconds / 2, halt)
                except DriverError:
                    self._disconnect()
            return self._run(_list(self._connect(deadline, halt)), deadline, halt)
        except DriverError as error:
            self._disconnect()
            hint = "; check MCP_TOKEN" * (self._status in (401, 403))
            raise NotSent(f"cannot use the MCP server: {error}{hint}") from None

    def call(
        self, tool: str, arguments: dict[str, Any], seconds: float, halt: Halt
    ) -> CallToolResult:
        """After `tools`. It is never repeated: the first try may have had its effect."""
        assert self._client
        work = self._client.call_tool(tool, arguments)
        return self._run(work, time.monotonic() + seconds, halt, grace=_GRACE_SECONDS)

    def close(self) -> None:
        self._disconnect()
        self._ended.wait(_CLOSING_SECONDS)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.cancel()
        self._client = self._connection = None

    def _connect(self, deadline: float, halt: Halt) -> Client:
        self._disconnect()
        opened: Future[Client] = Future()
        self._ended = Halt()
        holding = self._hold(opened, self._ended)
        self._connection = asyncio.run_coroutine_threadsafe(holding, self._loop)
        self._client = _result(opened, deadline, halt, 0)
        return self._client

    async def _hold(self, opened: Future[Client], ended: Halt) -> None:
        """One task opens and closes the connection, as the SDK needs."""
        try:
            async with AsyncExitStack() as stack:
                # Without a cache, so that a changed schema is seen at once.
                client = Client(await self._transport(stack), cache=None)
                opened.set_result(await stack.enter_async_context(client))
                await asyncio.Event().wait()
        except Exception as error:
            if not opened.done():
                opened.set_exception(error)
        finally:
            ended.set()

    async def _transport(self, stack: AsyncExitStack) -> Any:
        if not self._url:
            program, *arguments = self._argv
            return StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
        hooks = {"response": [self._note_status]}
        http = httpx2.AsyncClient(headers=self._headers, timeout=None, event_hooks=hooks)
        return streamable_http_client(self._url, http_client=await stack.enter_async_context(http))

    async def _note_status(self, response: httpx2.Response) -> None:
        self._status = response.status_code

    def _run(
        self, work: Coroutine[Any, Any, _T], deadline: float, halt: Halt, grace: float = 0
    ) -> _T:
        return _result(asyncio.run_coroutine_threadsafe(work, self._loop), deadline, halt, grace)


def _result(future: Future[_T], deadline: float, halt: Halt, grace: float) -> _T:
    done = Halt()
    future.add_done_callback(lambda _: done.set())
    if readable([done, halt], deadline):
        done.wait(grace)
    if future.cancel():
        raise Halted if halt.is_set() else DriverError("it did not answer in time")
    error = future.exception()
    while inner := getattr(error, "exceptions", None):
        error = inner[0]
    if error:
        raise DriverError(f"{type(error).__name__}: {str(error)!r:.200}")
    return future.result()


async def _list(client: Client) -> list[Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor and len(tools) < _MAX_TOOLS:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _program(command_line: str) -> list[str]:
    try:
        argv = shlex.split(command_line)
    except ValueError as error:
        raise StartError(f"--server cannot be split into arguments: {error}") from None
    if not argv or not shutil.which(argv[0]):
        raise StartError(
            f"--server names {''.join(argv[:1])!r}, which is neither a program here "
            "nor a URL that starts with http:// or https://"
        )
    return argv
