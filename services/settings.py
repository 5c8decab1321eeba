"""Every setting, typed, with its default and its reason. A test keeps `.env.example` in step."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
)

from providers.registry import check_name
from services.documents.textfiles import read_text
from services.model import ROBOT_ID_PATTERN, SetupError
from services.model.validation import describe

NO_VOICE = NO_RECOGNIZER = "none"
_REFERENCE = re.compile(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}")


def _split(value: Any) -> Any:
    if isinstance(value, str):
        return value.lower().replace("，", ",").replace(",", " ").split()
    return value


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _http_url(value: str) -> str:
    if not re.fullmatch(r"https?://\S+", value):
        raise ValueError("it must start with http:// or https://, and hold no space")
    return value


def _voice_name(value: str) -> str:
    return value if value == NO_VOICE else check_name("voice", value)


def _recognizer_name(value: str) -> str:
    return value if value == NO_RECOGNIZER else check_name("recognizer", value)


ProviderName = Annotated[str, AfterValidator(partial(check_name, "provider"))]
Names = Annotated[tuple[str, ...], BeforeValidator(_split)]
HttpUrl = Annotated[str, AfterValidator(_http_url)]
Duration = Annotated[float, Field(gt=0, le=86_400)]


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, alias_generator=str.upper, validate_by_name=True, allow_inf_nan=False
    )

    webhook_host: str = Field(
        "127.0.0.1", description="The address to listen on. Robots need 0.0.0.0 or a LAN address."
    )
    webhook_port: int = Field(8765, ge=1, le=65535, description="Classic firmware expects 8765.")
    web_concurrency: int = Field(2, ge=1, description="Web worker processes: one for each core.")
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("storymotion"),
        description="Where the private Redis keeps its files; by default the user's data folder.",
    )
    redis_url: SecretStr | None = Field(
        None, description="A Redis 6.0 or later. Without it, `serve` starts a private one."
    )
    redis_prefix: str = Field(
        "storymotion",
        pattern=ROBOT_ID_PATTERN,
        description="Starts every key. Replicas share it; separate services differ in it.",
    )
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower)] = (
        Field("info", description="debug, info, warning or error.")
    )

    emotion_provider: Annotated[tuple[ProviderName, ...], BeforeValidator(_split)] = Field(
        (),
        validation_alias=AliasChoices("EMOTION_PROVIDER", "ROBOT_BEHAVIOR_PROVIDER"),
        description="mock, dashscope, llama, semantic or one that a package adds, or a cascade "
        "such as dashscope,llama. By default dashscope if DASHSCOPE_API_KEY is set, else mock. "
        "ROBOT_BEHAVIOR_PROVIDER is another name for it.",
    )
    dashscope_api_key: SecretStr | None = Field(None, description="Keys are valid in one region.")
    dashscope_model: str = Field("qwen-plus", description="Any Qwen model with JSON mode.")
    dashscope_http_base_url: HttpUrl = Field(
        "https://dashscope.aliyuncs.com/api/v1", description="The key's region, ending in /api/v1."
    )
    llama_base_url: HttpUrl = Field(
        "http://127.0.0.1:8080/v1",
        description="llama.cpp, Ollama, vLLM or another OpenAI-compatible server, ending in /v1.",
    )
    llama_model: str = Field(
        "default", description="Ollama, vLLM and llama.cpp in router mode need it."
    )
    llama_api_key: SecretStr | None = Field(None, description="If that server asks for one.")
    goal_provider: Annotated[tuple[ProviderName, ...], BeforeValidator(_split)] = Field(
        (),
        description="Who plans goals: dashscope, llama or a cascade. By default EMOTION_PROVIDER.",
    )
    goal_model: str | None = Field(
        None, description="A larger model for that, in place of DASHSCOPE_MODEL or LLAMA_MODEL."
    )
    semantic_model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        description="A name on Hugging Face, or a folder that holds the model.",
    )
    plan_timeout_seconds: Duration = Field(
        25, description="For a whole plan that a caller waits on; below a client's usual 30 s."
    )
    model_timeout_seconds: Duration = Field(
        20, description="For one model call. A board's model may write only 8 tokens a second."
    )
    model_concurrency: int = Field(
        32, ge=1, description="Model calls at once in each process, shared fairly between stories."
    )
    planning: Annotated[Literal["chain", "parallel"], BeforeValidator(_lower)] = Field(
        "chain",
        description="chain tells the model the true last action. "
        "parallel drafts all segments at once, for callers who wait for the whole plan.",
    )
    planner_slots: int = Field(
        64,
        ge=0,
        description="Queued stories that each process plans at once. "
        "0 leaves them to `storymotion worker`.",
    )
    plan_cache_size: int = Field(
        1000, ge=0, description="A model's plans kept for repeated stories. 0 turns the cache off."
    )

    voice_provider: Annotated[str, BeforeValidator(_lower), AfterValidator(_voice_name)] = Field(
        NO_VOICE,
        description="Who narrates: none, kokoro (recommended, offline), piper, espeak, dashscope, "
        "openai or one that a package adds. With none, the console uses the browser's voice.",
    )
    voice_en: str | None = Field(
        None, description="The speaker of English, by the voice's own name for it."
    )
    voice_zh: str | None = Field(
        None, description="The speaker of Chinese, and of clauses that mix both languages."
    )
    voice_model: str | None = Field(
        None,
        description="For kokoro and piper, a name on Hugging Face or a folder that holds the "
        "files. For dashscope and openai, the server's name for the model.",
    )
    voice_base_url: HttpUrl | None = Field(
        None, description="For openai: any OpenAI-compatible speech server, ending in /v1."
    )
    voice_api_key: SecretStr | None = Field(None, description="If that server asks for one.")
    voice_cache_megabytes: int = Field(
        64, ge=4, description="Sounds kept in Redis. A minute of speech takes about 3."
    )

    recognizer_provider: Annotated[
        str, BeforeValidator(_lower), AfterValidator(_recognizer_name)
    ] = Field(
        NO_RECOGNIZER,
        description="Who turns speech into text: none, whisper (offline), openai or one that a "
        "package adds. `storymotion listen` and push-to-talk need one.",
    )
    recognizer_model: str | None = Field(
        None,
        description="For whisper: small (the default), base or another size, a name on Hugging "
        "Face, or a folder. For openai, the server's name for the model.",
    )
    recognizer_base_url: HttpUrl | None = Field(
        None, description="For openai: any OpenAI-compatible transcription server, ending in /v1."
    )
    recognizer_api_key: SecretStr | None = Field(None, description="If that server asks for one.")

    default_client_id: str = Field(
        "milk_duos_001", pattern=ROBOT_ID_PATTERN, description="The robot that /emotion sends to."
    )
    default_profile: str = Field("duos", description="For a robot that has no profile set.")
    profiles_dir: Path | None = Field(None, description="A folder of your own profile files.")
    classic_poll_status: str = Field(
        "pending", description="The status of a classic poll. Some firmware expects processing."
    )
    command_ttl_seconds: Duration = Field(
        300, description="How long a command waits for an absent robot before it expires."
    )
    ack_grace_seconds: Duration = Field(
        30, description="Silence beyond a command's own time, after which it is unconfirmed."
    )
    routine_max_seconds: Duration = Field(
        600, description="The time cap of a routine or a goal that has no other limit."
    )
    time_zone: str | None = Field(
        None, description="For schedules, as Asia/Shanghai. By default this machine's."
    )
    history_max_commands: int = Field(
        10_000, ge=1, description="Ended commands kept, over all robots."
    )
    history_max_megabytes: int = Field(
        64, ge=1, description="What their plans and timelines may take. The oldest go first."
    )
    history_max_hours: int = Field(
        168, ge=1, description="How long ended commands and silent, unconfigured robots are kept."
    )

    enable_api_key_auth: bool | None = Field(
        None,
        description="By default a key is required if one is set or the address is not loopback.",
    )
    api_auth_key: SecretStr | None = Field(
        None, description="Sent as X-API-Key. If one is required and none is set, one is made."
    )
    require_robot_tokens: bool = Field(False, description="Shut out robots that have no token.")
    cors_origins: Names = Field(
        (), description="Other sites whose pages may call the API, such as https://class.example."
    )
    allowed_hosts: Names = Field(
        (), description="Host names accepted without a key, besides localhost and IP addresses."
    )
    trusted_proxies: int = Field(
        0, ge=0, description="Reverse proxies in front, whose X-Forwarded-For names the client."
    )
    rate_limit_per_minute: int = Field(
        120, ge=0, description="Submissions for each client address. 0 turns the limit off."
    )
    max_held_polls: int = Field(
        12_000,
        ge=0,
        description="Long polls and event streams held by each worker. More are answered at once.",
    )
    max_planning_backlog: int = Field(
        500, ge=1, description="Stories being planned or waiting for it. More get 503."
    )

    storymotion_url: HttpUrl | None = Field(
        None, description="The service that send, status, stop and mcp call; by default this one."
    )

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        from zoneinfo import ZoneInfo

        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError("name a time zone as in Asia/Shanghai or Europe/London") from None

    @field_validator("dashscope_http_base_url")
    @classmethod
    def _native_api(cls, url: str) -> str:
        """Model Studio also shows the bare host, and the address for OpenAI's clients."""
        return re.sub(r"(\.aliyuncs\.com)(/compatible-mode/v1)?/?$", r"\1/api/v1", url)

    @field_validator("data_dir", "profiles_dir")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("voice_model", "recognizer_model")
    @classmethod
    def _absolute_if_a_folder(cls, model: str | None) -> str | None:
        """The web server runs in another folder."""
        folder = Path(os.path.expanduser(model or ""))  # noqa: PTH111 (Path's raises on ~nobody)
        return str(folder.absolute()) if model and folder.is_dir() else model

    @field_validator(
        "api_auth_key", "dashscope_api_key", "llama_api_key", "voice_api_key", "recognizer_api_key"
    )
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("a key may hold only printable ASCII characters")
        return key

    @property
    def providers(self) -> tuple[ProviderName, ...]:
        return self.emotion_provider or (("dashscope",) if self.dashscope_api_key else ("mock",))

    def as_environment(self) -> dict[str, str]:
        """The settings that have a value, as `.env` would hold them. Keys are not hidden."""
        return {name.upper(): _as_text(value) for name, value in self if value is not None}


def _as_text(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return ",".join(value) if isinstance(value, tuple) else str(value)


def _saved_settings(file: Path) -> Iterator[tuple[str, str]]:
    """A line that cannot be read is refused: skipped, it might turn the model into `mock`."""
    given = {name.upper(): value for name, value in os.environ.items() if value.strip()}
    saved: dict[str, str] = {}
    for entry in parse_stream(io.StringIO(read_text(file) if file.is_file() else "", None)):
        text = entry.original.string
        line = entry.original.line + text[: -len(text.lstrip())].count("\n")
        place = f"{file}, line {line}"
        if entry.error or (entry.key and entry.value is None):
            raise SetupError(f"{place}: write NAME=value, with a plain = and quotes.")
        if entry.key and entry.value and (name := entry.key.upper()) not in given:
            saved[name] = _expand(entry.value.strip(), saved | given, place)
            yield name, saved[name]


def _expand(value: str, known: dict[str, str], place: str) -> str:
    """Replaces ${NAME} and ${NAME:-default}."""

    def replace(found: re.Match[str]) -> str:
        name, default = found.groups()
        if found[0] != value and not name.isupper():
            return found[0]  # part of a password, more likely
        if (text := known.get(name.upper()) or default) is None:
            raise SetupError(f"{place}: {name} is not set. Set it above, or in the environment.")
        return str(text)

    return _REFERENCE.sub(replace, value)


def read_environment() -> dict[str, str]:
    """The process's environment over the working folder's `.env`. An empty value is unset."""
    pairs = (*_saved_settings(Path(".env")), *os.environ.items())
    return {name.upper(): value.strip() for name, value in pairs if value and value.strip()}


def load_settings(**overrides: object) -> Settings:
    """Overrides are command-line flags by setting name; None means that the flag was not given."""
    flags = {name.upper(): value for name, value in overrides.items() if value is not None}
    try:
        return Settings.model_validate(read_environment() | flags)
    except ValidationError as error:
        raise SetupError(f"A setting is wrong. {describe(error)}") from None
