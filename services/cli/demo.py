from __future__ import annotations

import os
import secrets
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
from pydantic import SecretStr

from services.cli._input import check_text
from services.cli._narrator import Narrator, choose_player, player_option
from services.cli._progress import EXIT_CODES, ProgressPrinter
from services.cli._terminal import say
from services.client.following import Follower
from services.client.http import Client
from services.model import SetupError
from services.runtime.children import Child, require_posix
from services.runtime.interrupts import interrupt_on_signals
from services.runtime.launcher import launch
from services.runtime.private_redis import redis_program
from services.runtime.redis_probe import primaries
from services.settings import NO_VOICE, Settings, load_settings
from services.wiring import reveal

_STORY = (
    "Mia walked into the classroom and waved to her friends. "
    "Then the teacher said that her robot had won, and she could not believe it. "
    "She thanked everyone. At last she danced."
)
_STORY_ZH = (
    "小美走进教室，向朋友们挥手。老师说她的机器人得了第一名，她惊呆了。她谢过大家，高兴地跳起舞来。"
)
_ROBOT = "demo"
_SILENT_SPEED = 5  # with a voice, the robot keeps its real speed
# The demo keeps the user's model and profiles, but no setting that could lock its robot out.
_KEPT = (
    *("emotion_provider", "dashscope_", "llama_", "semantic_", "model_", "plan_timeout_"),
    *("default_profile", "profiles_dir", "routine_max_seconds", "voice_"),
)


@click.command()
@click.option("--text", help="A story or a command of your own.")
@player_option
def command(text: str | None, player: str | None) -> None:
    """Watch a simulated robot tell a story, on a service that is then thrown away."""
    require_posix()
    language = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    sample = _STORY_ZH if language.startswith("zh") else _STORY
    text = sample if text is None else check_text(text)
    interrupt_on_signals()
    try:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="storymotion-")))
            settings = stack.enter_context(_throwaway_settings(folder))
            provider = ",".join(settings.providers)
            speaks = settings.voice_provider != NO_VOICE and choose_player(player) is not None
            speed = 1 if speaks else _SILENT_SPEED
            say(f"Starting the service (provider {provider}) and a robot at {speed}x speed.")
            if settings.voice_provider == NO_VOICE:
                say("To hear the words, set VOICE_PROVIDER=kokoro in .env.", dim=True)
            running = stack.enter_context(launch(settings, any_port=True))
            client = Client(running.url, reveal(settings.api_auth_key))
            stack.enter_context(_simulated_robot(client, folder, speed))
            with Follower(client, _ROBOT) as follower:
                printer = ProgressPrinter(client.profiles(), Narrator(client, player))
                command_id = client.submit(_ROBOT, text=text, narrate=True)["command_id"]
                ended = printer.show(follower.updates(command_id))
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(EXIT_CODES[ended["state"]])


@contextmanager
def _throwaway_settings(folder: Path) -> Iterator[Settings]:
    own = load_settings()
    settings = Settings(
        **{name: value for name, value in own if name.startswith(_KEPT)},
        data_dir=folder,
        web_concurrency=1,
        log_level="error",
        api_auth_key=SecretStr(secrets.token_hex(16)),
        redis_prefix=f"storymotion-demo-{secrets.token_hex(8)}",
        redis_url=_borrowed_redis(own),
    )
    try:
        yield settings
    finally:
        if url := reveal(settings.redis_url):
            with suppress(SetupError), primaries(url) as clients:
                for redis in clients:
                    for key in redis.scan_iter(f"{settings.redis_prefix}:*", count=1000):
                        redis.delete(key)


def _borrowed_redis(settings: Settings) -> SecretStr | None:
    """The user's own Redis is touched only where no private one can be started."""
    with suppress(SetupError):
        redis_program()
        return None
    return settings.redis_url


@contextmanager
def _simulated_robot(client: Client, folder: Path, speed: int) -> Iterator[None]:
    log = folder / "robot.log"
    identity = ["--url", client.url, "--id", _ROBOT, "--journal", str(folder / "journal")]
    program = [sys.executable, "-m", "robot_agent", "--driver", "sim", "--speed", str(speed)]
    with log.open("wb") as output:
        robot = Child([*program, *identity], folder=folder, grace=0, output=output)
    try:
        while not client.robot(_ROBOT)["online"]:
            if not robot.running:
                cause = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
                raise SetupError(f"The simulated robot did not start. {cause}")
            time.sleep(0.05)
        yield
    finally:
        robot.stop()
