"""Builds the providers, the voice, the store and the use cases from the settings.

A builder imports what needs Redis or a voice itself, since `storymotion plan` needs neither.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from providers import registry
from providers.base import Provider, ProviderError
from providers.mock import MockProvider
from providers.recognizers.base import Recognizer
from providers.resilience.chain import Chain
from providers.voices.base import Voice
from services.model import SetupError
from services.profiles import Catalog, Profile, load_catalog
from services.settings import NO_RECOGNIZER, NO_VOICE, Settings, read_environment
from services.usecases.text_planner import TextPlanner

if TYPE_CHECKING:
    from services.delivery.pupil_keys import PupilKeys
    from services.delivery.shows import Shows
    from services.delivery.store import Store
    from services.usecases.goals.goals import Goals
    from services.usecases.library.library import Library
    from services.usecases.library.perform import StoryPerformer
    from services.usecases.memory.memories import Memories
    from services.usecases.planning_worker import PlanningWorker
    from services.usecases.preview import Previewer
    from services.usecases.record_speech import SpeechRecorder
    from services.usecases.schedules.scheduling import Scheduling
    from services.usecases.shows.start import ShowStarter
    from services.usecases.submit import Submitter
    from services.usecases.talk.messages import Messages


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _build_registered(kind: registry.Kind, name: str, settings: Settings) -> Any:
    """The environment is passed too, for the settings that only an outside package knows."""
    others = {
        key: text for key, text in read_environment().items() if key.lower() not in dict(settings)
    }
    try:
        return registry.build(kind, name, others | settings.as_environment())
    except ProviderError as error:
        raise SetupError(str(error)) from error


def build_provider(name: str, settings: Settings) -> Provider:
    provider: Provider = _build_registered("provider", name, settings)
    return provider


def build_chain(settings: Settings) -> Chain:
    return Chain(
        [build_provider(name, settings) for name in settings.providers],
        fallback=MockProvider(),
        call_timeout=settings.model_timeout_seconds,
        concurrency=settings.model_concurrency,
    )


def build_goal_planner(settings: Settings, usual: Provider) -> Provider:
    if not (settings.goal_provider or settings.goal_model):
        return usual
    changes: dict[str, object] = {"emotion_provider": settings.goal_provider or settings.providers}
    if model := settings.goal_model:
        changes |= {"dashscope_model": model, "llama_model": model}
    return build_chain(settings.model_copy(update=changes))


def build_catalog(settings: Settings) -> Catalog:
    catalog = load_catalog(settings.profiles_dir)
    if settings.default_profile not in catalog:
        known = ", ".join(profile.name for profile in catalog)
        raise SetupError(f"DEFAULT_PROFILE must be one of: {known}.")
    return catalog


def build_text_planner(settings: Settings, recorder: SpeechRecorder | None = None) -> TextPlanner:
    return TextPlanner(
        build_chain(settings),
        recorder if settings.voice_provider != NO_VOICE else None,
        parallel=settings.planning == "parallel",
        timeout=settings.plan_timeout_seconds,
        routine_max_seconds=settings.routine_max_seconds,
    )


def build_voice(settings: Settings) -> Voice | None:
    """Checks its set-up, and starts nothing."""
    name = settings.voice_provider
    voice: Voice | None = None if name == NO_VOICE else _build_registered("voice", name, settings)
    return voice


def build_recognizer(settings: Settings) -> Recognizer | None:
    """Checks its set-up, and starts nothing."""
    if (name := settings.recognizer_provider) == NO_RECOGNIZER:
        return None
    recognizer: Recognizer = _build_registered("recognizer", name, settings)
    return recognizer


def build_recorder(settings: Settings, store: Store | None = None) -> SpeechRecorder:
    from providers.voices.studio import Studio
    from services.delivery.sounds import MemorySounds, RedisSounds
    from services.usecases.record_speech import SpeechRecorder

    voice, size = build_voice(settings), settings.voice_cache_megabytes * 1024 * 1024
    url = reveal(settings.redis_url)
    return SpeechRecorder(
        Studio(voice, settings.model_timeout_seconds) if voice else None,
        RedisSounds(url, store.policy, size) if store and url else MemorySounds(size),
    )


def build_store(settings: Settings, profiles: Iterable[Profile] = ()) -> Store:
    from services.delivery.editions import edition_of
    from services.delivery.policy import MEMBER_WAIT_SECONDS, Policy
    from services.delivery.store import Store

    if not (url := reveal(settings.redis_url)):
        raise SetupError("REDIS_URL is not set. Only `storymotion serve` starts its own Redis.")
    policy = Policy(
        namespace=settings.redis_prefix,
        default_profile=settings.default_profile,
        require_tokens=settings.require_robot_tokens,
        grace=round(settings.ack_grace_seconds * 1000),
        member_silence=round((MEMBER_WAIT_SECONDS + settings.ack_grace_seconds / 2) * 1000),
        backlog=settings.max_planning_backlog,
        history_size=settings.history_max_commands,
        history_bytes=settings.history_max_megabytes * 2**20,
        editions="".join(f" {one.name}={edition_of(one)} " for one in profiles),
        history_age=settings.history_max_hours * 3_600_000,
    )
    return Store(url, policy)


@dataclass(frozen=True)
class Planning:
    """What plans texts. `preview` has this alone."""

    settings: Settings
    catalog: Catalog
    text_planner: TextPlanner
    previewer: Previewer
    recorder: SpeechRecorder


@dataclass(frozen=True)
class Fleet:
    """What reaches robots."""

    store: Store
    worker: PlanningWorker
    submitter: Submitter
    goals: Goals
    library: Library
    story_performer: StoryPerformer
    pupil_keys: PupilKeys
    scheduling: Scheduling
    shows: Shows
    show_starter: ShowStarter
    messages: Messages
    memories: Memories


def build_planning(settings: Settings, store: Store | None = None) -> Planning:
    from services.usecases.plan_cache import PlanCache
    from services.usecases.preview import Previewer

    catalog, recorder = build_catalog(settings), build_recorder(settings, store)
    text_planner = build_text_planner(settings, recorder)
    cache = PlanCache(store, text_planner, settings.plan_cache_size)
    recorder.warm_up()
    return Planning(
        settings,
        catalog,
        text_planner,
        Previewer(text_planner, cache, settings.max_planning_backlog),
        recorder,
    )


def build_service(settings: Settings) -> tuple[Planning, Fleet]:
    from services.delivery.pupil_keys import PupilKeys
    from services.delivery.stories import Stories
    from services.usecases.goals.goals import Goals
    from services.usecases.library.library import Library
    from services.usecases.library.perform import StoryPerformer
    from services.usecases.memory.memories import Memories
    from services.usecases.planning_worker import PlanningWorker
    from services.usecases.schedules.scheduling import Scheduling
    from services.usecases.shows.start import ShowStarter
    from services.usecases.submit import Submitter
    from services.usecases.talk.chain import build_talk
    from services.usecases.talk.messages import Messages
    from services.usecases.talk.parts import Parts

    store = build_store(settings, build_catalog(settings))
    planning = build_planning(settings, store)
    planning.text_planner.warm_up(planning.catalog.get(settings.default_profile))
    parts = (store, planning.text_planner, planning.catalog, planning.previewer.cache)
    goal_planner = build_goal_planner(settings, planning.text_planner.provider)
    goals = Goals(store, planning.text_planner, planning.catalog, goal_planner)
    worker = PlanningWorker(*parts, goals)
    submitter, library = Submitter(*parts, worker), Library(Stories(store))
    starter = ShowStarter(store, planning.catalog, planning.previewer)
    performer = StoryPerformer(library, store, planning.catalog, submitter, starter)
    scheduling = Scheduling(*parts[:3], submitter, library, performer, settings.time_zone)
    talk_parts = Parts(
        store=store,
        catalog=planning.catalog,
        text_planner=planning.text_planner,
        recorder=planning.recorder,
        submitter=submitter,
        library=library,
        story_performer=performer,
        scheduling=scheduling,
        command_ttl_seconds=settings.command_ttl_seconds,
    )
    return planning, Fleet(
        store,
        worker,
        submitter,
        goals,
        library,
        performer,
        PupilKeys(store),
        scheduling,
        starter.shows,
        starter,
        Messages(talk_parts, build_talk(talk_parts)),
        Memories(store),
    )
