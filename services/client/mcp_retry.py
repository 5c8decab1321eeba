"""The MCP tool that tries a command again."""

from typing import Annotated

from pydantic import Field

from services.client.http import Client, Json
from services.client.mcp_threads import in_thread


class RetryTools:
    """The tool's docstring is what a host's model reads."""

    def __init__(self, client: Client) -> None:
        self._client = client

    async def retry_command(
        self,
        command_id: str,
        robot_id: Annotated[str | None, Field(description="By default the default robot.")] = None,
    ) -> Json:
        """Run a failed or cancelled command again, from its first unfinished step.

        Call it only when the user asks: someone may have cancelled the command on purpose. Tell
        the user of the devices in `set_again`, which leave their safe values. It returns the new
        command's id once queued: follow_command tells the end.
        """
        robot = robot_id or await in_thread(self._client.default_robot)
        return await in_thread(lambda: self._client.retry(robot, command_id)) | {"robot_id": robot}
