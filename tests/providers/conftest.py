import socket

import pytest

from providers.dashscope import DashScopeProvider
from providers.llama import LlamaProvider
from tests.support.model_standin import API_KEY, ModelStandin


@pytest.fixture
def model():
    with ModelStandin() as standin:
        yield standin


@pytest.fixture
def llama(model):
    return LlamaProvider(model.llama_url, "default", API_KEY)


@pytest.fixture
def qwen(model):
    return DashScopeProvider(API_KEY, "qwen-plus", model.dashscope_url)


@pytest.fixture(params=["llama", "qwen"])
def chat(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def dead_url():
    """A port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
