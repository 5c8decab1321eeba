"""What `doctor` checks. A check raises SetupError, with the remedy, where it cannot go on."""

from __future__ import annotations

import io
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Literal

import gevent
from dotenv.parser import parse_stream

from providers.base import ProviderError, SegmentRequest
from providers.voices.studio import NOW, Studio
from services.client.http import Client
from services.delivery.keys import Keys
from services.delivery.location import locate
from services.documents.textfiles import read_text
from services.model import Refusal, SetupError
from services.runtime.folder import DataFolder
from services.runtime.launcher import SETTING_NAMES
from services.runtime.network import local_url
from services.runtime.port import PortTaken, listen
from services.runtime.private_redis import redis_program, with_running_redis
from services.runtime.recognizer_check import check_recognizer
from services.runtime.redis_probe import (
    check_version,
    inspect_redis,
    primaries,
    read_option,
    redis_address,
)
from services.runtime.redis_rights import missing_rights
from services.settings import NO_RECOGNIZER, NO_VOICE, Settings
from services.wiring import build_catalog, build_provider, build_voice, reveal

Verdict = Literal["ok", "warn", "FAIL"]
Findings = Iterator[tuple[Verdict, str]]

_CLAUSES = ("Mia came home.", "Her mother hugged her, and they laughed.")
_SAID = {
    "English": "Mia came home, and her mother hugged her.",
    "Chinese": "小美回到家，妈妈抱住了她。",
}
_LIKENESS = 0.82


def checks_for(settings: Settings) -> list[tuple[str, Callable[[], Findings]]]:
    has_voice = settings.voice_provider != NO_VOICE
    listens = settings.recognizer_provider != NO_RECOGNIZER
    return [
        ("profiles", partial(_check_profiles, settings)),
        ("redis", partial(_check_redis, settings)),
        ("data", partial(_check_data_folder, settings)),
        ("port", partial(_check_port, settings)),
        *((name, partial(_check_provider, name, settings)) for name in settings.providers),
        *([("voice", partial(_check_voice, settings))] if has_voice else []),
        *([("listening", partial(check_recognizer, settings))] if listens else []),
    ]


def check_env_file() -> Findings:
    file = Path(".env")
    if not file.is_file():
        yield "ok", f"There is none in {Path.cwd()}: the environment and the defaults apply."
        # Notepad and Finder add an ending, and hide it.
        if Path(".env.txt").is_file():
            yield "warn", ".env.txt is not read. Rename it to .env."
        return
    yield "ok", str(file.absolute())
    # Lines that cannot be read are left to the check of the settings.
    for entry in parse_stream(io.StringIO(read_text(file), None)):
        name, value = (entry.key or "").upper(), (entry.value or "").strip()
        if not (value and re.fullmatch(r"[\w-]+", name)):
            continue
        if name in SETTING_NAMES:
            if os.environ.get(name, "").strip() not in ("", value) and f"${{{name}" not in value:
                yield "warn", f"{name} is also set in the environment, which wins. Unset it there."
        elif close := get_close_matches(name, SETTING_NAMES, 1, _LIKENESS):
            yield "warn", f"{name} is no setting, and is ignored. Did you mean {close[0]}?"


def _check_profiles(settings: Settings) -> Findings:
    names = ", ".join(profile.name for profile in build_catalog(settings))
    yield "ok", f"{names}; the default is {settings.default_profile}."


def _check_redis(settings: Settings) -> Findings:
    if not (url := reveal(with_running_redis(settings).redis_url)):
        program = redis_program()
        version = _program_version(program)
        check_version(program, version)
        yield "ok", f"`serve` will start {program}, version {version}."
        return
    info = inspect_redis(url)
    yield "ok", f"Version {info.get('redis_version')} answers at {redis_address(url)}."
    yield from _check_rights(url, settings, clustered=bool(info.get("cluster_enabled")))
    location = locate(url)
    if (replicas := info.get("connected_slaves", 0)) < location.wait_replicas:
        remedy = "Add one, or lower wait_replicas in REDIS_URL."
        yield "FAIL", f"A primary has {replicas} replicas, so every write is refused. {remedy}"
    elif location.kind != "single" and not replicas:
        yield "warn", "A primary has no replica to take its place when it dies. Add one."
    policy = info.get("maxmemory_policy", "noeviction")
    if policy != "noeviction":
        remedy = "In its redis.conf, set: maxmemory-policy noeviction"
        verdict: Verdict = "FAIL" if info.get("maxmemory") else "warn"
        yield verdict, f"When full, it drops commands and stops ({policy}). {remedy}"
    if not info.get("aof_enabled"):
        remedy = "In its redis.conf, set: appendonly yes, appendfsync always"
        yield "warn", f"A restart can lose commands and stops. {remedy}"
    elif info.get("aof_last_write_status", "ok") != "ok":
        yield "FAIL", "It cannot write to its disk. Free some space there."
    elif (fsync := read_option(url, "appendfsync")) != "always":
        remedy = "In its redis.conf, set: appendfsync always"
        yield "warn", f"appendfsync is {fsync or 'hidden'}: a power cut may lose commands. {remedy}"


def _check_rights(url: str, settings: Settings, *, clustered: bool) -> Findings:
    keys = Keys(settings.redis_prefix, locate(url).options.get("db", 0))
    with primaries(url) as clients:  # Each node has an ACL of its own.
        lists = [missing_rights(redis, keys, clustered=clustered) for redis in clients]
    if missing := list(dict.fromkeys(right for rights in lists for right in rights)):
        kinds = {"+": "commands", "~": "keys", "&": "channels"}
        what = " and ".join(dict.fromkeys(kinds[right[0]] for right in missing))
        remedy = f"Grant them with: ACL SETUSER <user> {' '.join(missing)}"
        yield "FAIL", f"Its user has no access to {what} that the service needs. {remedy}"


def _program_version(program: str) -> str:
    with suppress(OSError):
        said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        if found := re.search(r"v=(\S+)", said):
            return found[1]
    raise SetupError(f"{program} does not run. Install it again.")


def _check_data_folder(settings: Settings) -> Findings:
    """Makes nothing: under sudo, that would leave a folder that its user cannot write."""
    folder = DataFolder(settings.data_dir)
    for path in (folder.redis, folder.runtime):
        nearest = next(one for one in (path, *path.parents) if os.access(one, os.F_OK))
        if not nearest.is_dir():
            raise folder.unusable(FileExistsError())
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise folder.unusable(PermissionError(0, "Permission denied"))
    yield "ok", f"{folder.path} can be written."


def _check_port(settings: Settings) -> Findings:
    host, port = settings.webhook_host, settings.webhook_port
    try:
        listen(host, port).close()
    except PortTaken:
        url = local_url(host, port)
        try:
            ours = Client(url, patience=0).health().get("service") == "storymotion"
        except Refusal as refusal:
            raise SetupError(f"storymotion runs at {url}, but: {refusal}") from None
        except SetupError:
            ours = False
        if not ours:
            raise
        yield "ok", f"storymotion is running at {url}."
    else:
        yield "ok", f"{port} is free on {host}."


def _check_provider(name: str, settings: Settings) -> Findings:
    """The provider itself is asked: the chain would hide a fault behind its fallback."""
    provider, seconds = build_provider(name, settings), settings.model_timeout_seconds
    silence = ProviderError(
        f"no answer within {seconds:g} s. "
        "Check the model and the network, or raise MODEL_TIMEOUT_SECONDS.",
        permanent=False,
    )
    try:
        if load := getattr(provider, "wait_until_loaded", None):
            load()
        began = time.monotonic()
        request = SegmentRequest(clauses=_CLAUSES, max_segments=2, deadline=began + seconds)
        with gevent.Timeout(seconds, silence):
            provider.segment(request)
    except ProviderError as error:
        raise SetupError(f"The call failed: {error}") from None
    else:
        yield "ok", f"It answered in {time.monotonic() - began:.1f} s."
    finally:
        if close := getattr(provider, "close", None):
            close()


def _check_voice(settings: Settings) -> Findings:
    voice = build_voice(settings)
    assert voice
    with closing(Studio(voice, settings.model_timeout_seconds)) as studio:
        if failure := studio.warm_up().get():
            raise SetupError(f"{voice.name}: {failure}")
        spoke = False
        for language, text in _SAID.items():
            began = time.monotonic()
            sound = studio.make(text, NOW, keep=lambda _: None).get()
            took = time.monotonic() - began
            if isinstance(sound, ProviderError):
                if not sound.one_request:
                    raise SetupError(f"{voice.name}: {sound}")
                yield "warn", f"{voice.name} gave no {language}: {sound}"
                continue
            assert sound
            spoke = True
            made = f"{voice.name} made {sound.timing.seconds:.1f} s of {language} in {took:.1f} s."
            if took < sound.timing.seconds:
                yield "ok", made
            else:
                yield "warn", f"{made} A story will pause for it. Choose a faster VOICE_PROVIDER."
        if not spoke:
            raise SetupError(f"{voice.name} speaks neither language.")
