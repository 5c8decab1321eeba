"""Settings to providers and store."""

from __future__ import annotations

from pydantic import SecretStr

from providers.base import Provider
from providers.chain import Chain
from providers.mock import MockProvider
from services.model import SetupError
from services.profiles import Catalog, load_catalog
from services.settings import ProviderName, Settings
from services.usecases.composer import Composer


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def build_provider(name: ProviderName, settings: Settings) -> Provider:
    """Imports only what is chosen: the DashScope SDK alone takes a second."""
    if name == "dashscope":
        if not (key := reveal(settings.dashscope_api_key)):
            raise SetupError("The provider dashscope needs DASHSCOPE_API_KEY. Set it in .env.")
        from providers.dashscope import DashScopeProvider

        return DashScopeProvider(key, settings.dashscope_model, settings.dashscope_http_base_url)
    if name == "llama":
        from providers.llama import LlamaProvider

        key = reveal(settings.llama_api_key)
        return LlamaProvider(settings.llama_base_url, settings.llama_model, key)
    if name == "semantic":
        from providers.semantic import SemanticProvider

        return SemanticProvider(settings.semantic_model)
    return MockProvider()


def build_chain(settings: Settings) -> Chain:
    return Chain(
        [build_provider(name, settings) for name in settings.providers],
        fallback=MockProvider(),
        call_timeout=settings.model_timeout_seconds,
        concurrency=settings.model_concurrency,
    )


def build_catalog(settings: Settings) -> Catalog:
    catalog = load_catalog(settings.profiles_dir)
    if settings.default_profile not in catalog:
        known = ", ".join(profile.name for profile in catalog)
        raise SetupError(f"DEFAULT_PROFILE must be one of: {known}.")
    return catalog


def build_composer(settings: Settings) -> Composer:
    return Composer(
        build_chain(settings),
        parallel=settings.planning == "parallel",
        timeout=settings.plan_timeout_seconds,
        routine_max_seconds=settings.routine_max_seconds,
    )
