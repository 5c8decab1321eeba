"""The entry points of the providers that come with storymotion, as `pyproject.toml` lists them."""

from __future__ import annotations

from providers.base import Provider, ProviderError
from providers.registry import Options


def mock(options: Options) -> Provider:
    from providers.mock import MockProvider

    return MockProvider()


def dashscope(options: Options) -> Provider:
    if not (key := options.get("DASHSCOPE_API_KEY")):
        raise ProviderError(
            "The provider dashscope needs DASHSCOPE_API_KEY. Set it in .env.", permanent=True
        )
    from providers.dashscope import DashScopeProvider

    return DashScopeProvider(key, options["DASHSCOPE_MODEL"], options["DASHSCOPE_HTTP_BASE_URL"])


def llama(options: Options) -> Provider:
    from providers.llama import LlamaProvider

    key = options.get("LLAMA_API_KEY")
    return LlamaProvider(options["LLAMA_BASE_URL"], options["LLAMA_MODEL"], key)


def semantic(options: Options) -> Provider:
    from providers.semantic import SemanticProvider

    return SemanticProvider(options["SEMANTIC_MODEL"])
