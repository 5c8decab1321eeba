from __future__ import annotations

import os
import secrets
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from pathlib import Path

import click
from pydantic import SecretStr

from services.cli._input import check_text
from services.cli._narrator import Narrator, choose_player, player_option
from services.cli._progress import EXIT_CODES, ProgressPrinter
from services.cli._show_progress import follow_show
from services.cli._terminal import say
from services.client.following import Follower
from services.client.http import Client, Json
from services.client.shows import ShowClient
from services.model import SetupError
from services.model.characters import NARRATOR
from services.runtime.children import Child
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
_FABLE = (
    'The Hare waved to the Tortoise. "Nobody is faster than I am," said the Hare. '
    'The Tortoise shook her head. "Then let us race," said the Tortoise. '
    "The Hare ran ahead. Then he sat down under a tree. The Tortoise walked past him and won. "
    "The Hare bowed to her. The Tortoise danced."
)
_FABLE_ZH = (
    "兔子向乌龟挥手。兔子说：“谁也没有我跑得快！”乌龟摇了摇头。乌龟说：“那我们比一比吧。”"
    "兔子向前跑去，然后在树下坐下了。乌龟一步一步往前走，得了第一名。兔子向乌龟鞠躬。乌龟跳起舞来。"
)
_ROBOT = "demo"
_CAST_ROBOTS = ("left", "right")
_SILENT_SPEED = 5  # with a voice, the robot keeps its real speed
# The demo keeps the user's model and profiles, but no setting that could lock its robot out.
_KEPT = (
    *("emotion_provider", "dashscope_", "llama_", "semantic_", "model_", "plan_timeout_"),
    *("default_profile", "profiles_dir", "routine_max_seconds", "voice_"),
)


@click.command()
@click.option("--text", help="A story or a command of your own.")
@click.option("--cast", is_flag=True, help="Two robots, each playing a character of a fable.")
@player_option
def command(text: str | None, cast: bool, player: str | None) -> None:
    """Watch a simulated robot tell a story, on a service that is then thrown away."""
    if sys.platform == "win32":
        raise SetupError(
            "`demo` needs Linux or macOS. On Windows, `storymotion preview` shows a robot perform."
        )
    language = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    in_english, in_chinese = (_FABLE, _FABLE_ZH) if cast else (_STORY, _STORY_ZH)
    sample = in_chinese if language.startswith("zh") else in_english
    text = sample if text is None else check_text(text)
    interrupt_on_signals()
    try:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="storymotion-")))
            settings = stack.enter_context(_throwaway_settings(folder))
            provider = ",".join(settings.providers)
            speaks = settings.voice_provider != NO_VOICE and choose_player(player) is not None
            speed = 1 if speaks else _SILENT_SPEED
            robots = "two robots" if cast else "a robot"
            say(f"Starting the service (provider {provider}) and {robots} at {speed}x speed.")
            if settings.voice_provider == NO_VOICE:
                say("To hear the words, set VOICE_PROVIDER=kokoro in .env.", dim=True)
            running = stack.enter_context(launch(settings, any_port=True))
            client = Client(running.url, reveal(settings.api_auth_key))
            for robot_id in _CAST_ROBOTS if cast else [_ROBOT]:
                stack.enter_context(_simulated_robot(client, robot_id, folder, speed))
            ended = (_perform_show if cast else _perform)(client, text, player)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(EXIT_CODES[ended["state"]])


def _perform(client: Client, text: str, player: str | None) -> Json:
    with Follower(client, _ROBOT) as follower:
        printer = ProgressPrinter(client.profiles(), Narrator(client, player))
        command_id = client.submit(_ROBOT, text=text, narrate=True)["command_id"]
        return printer.show(follower.updates(command_id))


def _perform_show(client: Client, text: str, player: str | None) -> Json:
    """The robots take the story's characters in turn, and then the narrator."""
    names = [one["name"] for one in client.plan(text=text, mode="story")["characters"]]
    cast = dict(zip([*names, NARRATOR], cycle(_CAST_ROBOTS), strict=False))
    return follow_show(client, ShowClient(client).start(text=text, cast=cast, narrate=True), player)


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
def _simulated_robot(client: Client, robot_id: str, folder: Path, speed: int) -> Iterator[None]:
    log, journal = folder / f"{robot_id}.log", folder / f"{robot_id}.journal"
    identity = ["--url", client.url, "--id", robot_id, "--journal", str(journal)]
    program = [sys.executable, "-m", "robot_agent", "--driver", "sim", "--speed", str(speed)]
    if robot_id != _ROBOT and speed > 1:  # Only a robot with a speaker times a show's lines itself.
        program += ["--player", shlex.join([sys.executable, "-c", ""])]
    with log.open("wb") as output:
        robot = Child([*program, *identity], folder=folder, grace=0, output=output)
    try:
        while not client.robot(robot_id)["online"]:
            if not robot.running:
                cause = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
                raise SetupError(f"The simulated robot did not start. {cause}")
            time.sleep(0.05)
        yield
    finally:
        robot.stop()
