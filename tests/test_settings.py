"""Run `python -m tests.test_settings` to write .env.example anew."""

import textwrap
from pathlib import Path

import pytest

from services.model import SetupError
from services.settings import Settings, load_settings

EXAMPLE = Path(__file__).parents[1] / ".env.example"
HEADING = (
    "# Copy this to .env, and uncomment what you change. The values shown are the defaults.\n"
    "# The environment wins over .env, and an empty value counts as unset.\n"
)


def example():
    entries = [HEADING]
    for name, field in Settings.model_fields.items():
        default = "" if field.default_factory or field.default in (None, ()) else field.default
        shown = str(default).lower() if isinstance(default, bool) else default
        reason = textwrap.fill(field.description, 100, initial_indent="# ", subsequent_indent="# ")
        entries.append(f"{reason}\n#{name.upper()}={shown}\n")
    return "\n".join(entries)


def test_the_example_lists_every_setting():
    assert EXAMPLE.read_text("utf-8") == example()


def test_the_example_uncommented_changes_nothing():
    lines = [line[1:] for line in example().splitlines() if line[1:2].isupper()]
    Path(".env").write_text("\n".join(lines))
    assert load_settings() == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_an_env_file_reads_the_same_however_it_was_saved(encoding):
    text = (
        "# 服务的端口和模型设置\nwebhook_port = 9000\nexport DASHSCOPE_API_KEY=' sk-1 '\n"
        'ROBOT_BEHAVIOR_PROVIDER="Semantic， DashScope" # 先用小模型\nENABLE_API_KEY_AUTH=False\n'
    )
    Path(".env").write_text(text, encoding, newline="\r\n")
    settings = load_settings()
    assert (settings.webhook_port, settings.providers) == (9000, ("semantic", "dashscope"))
    assert settings.dashscope_api_key.get_secret_value() == "sk-1"
    assert settings.enable_api_key_auth is False


def test_a_key_is_taken_as_typed():
    Path(".env").write_text("API_AUTH_KEY=a${b}c$d\n")
    assert load_settings().api_auth_key.get_secret_value() == "a${b}c$d"


def test_a_name_in_braces_is_expanded(monkeypatch):
    monkeypatch.setenv("my_key", "sk-${KEPT}")
    monkeypatch.setenv("BOARD_PORT", "81")
    monkeypatch.setenv("WEBHOOK_PORT", "2")
    Path(".env").write_text(
        'DASHSCOPE_API_KEY="${my_key}"\nBOARD=rdk\nBOARD_PORT=80\nWEBHOOK_PORT=${OVERRIDDEN}\n'
        "LLAMA_BASE_URL=http://${BOARD}:${BOARD_PORT}/v1\nLLAMA_MODEL=${NO_SUCH_NAME:-small}\n"
    )
    settings = load_settings()
    assert settings.dashscope_api_key.get_secret_value() == "sk-${KEPT}"
    assert (settings.llama_base_url, settings.llama_model) == ("http://rdk:81/v1", "small")


@pytest.mark.parametrize(
    "path", ["", "/", "/api/v1", "/compatible-mode/v1", "/compatible-mode/v1/"]
)
@pytest.mark.parametrize("host", ["dashscope-intl", "llm-1.cn-beijing.maas"])
def test_each_address_that_model_studio_shows_is_taken(host, path):
    settings = Settings(dashscope_http_base_url=f"https://{host}.aliyuncs.com{path}")
    assert settings.dashscope_http_base_url == f"https://{host}.aliyuncs.com/api/v1"


def test_flags_win_over_the_environment_which_wins_over_the_file(monkeypatch):
    Path(".env").write_text("WEBHOOK_PORT=1\nWEBHOOK_HOST=::1\nDEFAULT_CLIENT_ID=saved\n")
    monkeypatch.setenv("WEBHOOK_PORT", "2")
    monkeypatch.setenv("WEBHOOK_HOST", "localhost")
    settings = load_settings(webhook_port=3, webhook_host=None)
    assert (settings.webhook_port, settings.webhook_host) == (3, "localhost")
    assert settings.default_client_id == "saved"


def test_a_dashscope_key_alone_picks_dashscope():
    assert Settings().providers == ("mock",)
    assert Settings(dashscope_api_key="k").providers == ("dashscope",)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("WEBHOOK_PORT=eighty", "WEBHOOK_PORT"),
        ("EMOTION_PROVIDER=qwen", "EMOTION_PROVIDER.*dashscope"),
        ("VOICE_PROVIDER=siri", "VOICE_PROVIDER.*kokoro"),
        ("DASHSCOPE_API_KEY=“sk-secret”", "DASHSCOPE_API_KEY"),
        ("LLAMA_BASE_URL=localhost:8080", "LLAMA_BASE_URL.*http://"),
        ("\n\nDASHSCOPE_API_KEY＝sk-secret", "line 3"),
        ("\nDASHSCOPE_API_KEY=${NO_SUCH_NAME}", "line 2: NO_SUCH_NAME is not set"),
        ("DASHSCOPE_API_KEY: sk-secret", "line 1"),
        ('API_AUTH_KEY="sk-secret', "line 1"),
    ],
)
def test_a_wrong_line_is_named_without_its_value(line, named):
    Path(".env").write_text(line, "utf-8")
    with pytest.raises(SetupError, match=named) as error:
        load_settings()
    assert "sk-secret" not in str(error.value)


if __name__ == "__main__":
    EXAMPLE.write_text(example(), "utf-8")
