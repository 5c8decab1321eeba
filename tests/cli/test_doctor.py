import socket

import pytest

from tests.runtime.serving import Serve, needs_redis, run
from tests.support.model_standin import API_KEY, Failure, ModelStandin
from tests.support.processes import free_port
from tests.support.service import RedisServer
from tests.support.voices import espeak_settings

pytestmark = needs_redis


def doctor(**env):
    done = run("doctor", **{"WEBHOOK_PORT": free_port(), "DATA_DIR": "data"} | env)
    assert "Traceback" not in done.stderr
    return done


def findings(done, verdict):
    return [line for line in done.stdout.splitlines() if line.startswith(verdict)]


def test_a_fresh_machine_passes_and_nothing_is_made(tmp_path):
    done = doctor()
    assert (done.returncode, findings(done, ("warn", "FAIL"))) == (0, [])
    assert list(tmp_path.iterdir()) == []


def test_it_finds_a_running_service_and_its_private_redis(tmp_path):
    with Serve(tmp_path) as serve:
        done = doctor(WEBHOOK_PORT=serve.port)
    assert (done.returncode, findings(done, "warn")) == (0, [])
    assert f"storymotion is running at {serve.url}" in done.stdout
    assert "redis.sock" in done.stdout


def test_misspelt_and_overridden_settings_are_named_without_their_values(tmp_path):
    lines = ["DASHSCOPE_APIKEY=sk-secret", "EDITOR=vi", "LOG_LEVEL=info"]
    (tmp_path / ".env").write_text("\n".join(lines), "utf-8-sig")
    done = doctor(LOG_LEVEL="debug")
    misspelt, overridden = findings(done, "warn")
    assert "Did you mean DASHSCOPE_API_KEY?" in misspelt
    assert "LOG_LEVEL is also set in the environment" in overridden
    assert "sk-secret" not in done.stdout + done.stderr


def test_a_malformed_line_fails_and_is_not_quoted(tmp_path):
    (tmp_path / ".env").write_text("LOG_LEVEL=info\nAPI_AUTH_KEY：sk-secret", "utf-8")
    done = doctor()
    assert "line 2" in findings(done, "FAIL")[0]
    assert "secret" not in (done.stdout + done.stderr).lower().replace(str(tmp_path), "")


def test_a_wrong_setting_fails():
    done = doctor(WEBHOOK_PORT="eighty")
    assert done.returncode == 1
    assert "WEBHOOK_PORT" in findings(done, "FAIL")[0]


def test_every_fault_is_reported_in_one_run(tmp_path):
    (tmp_path / "data").touch()
    with socket.create_server(("127.0.0.1", 0)) as other:
        done = doctor(WEBHOOK_PORT=other.getsockname()[1], PATH="", PROFILES_DIR="none")
    assert done.returncode == 1
    names = [line.split()[1] for line in findings(done, "FAIL")]
    assert names == ["profiles", "redis", "data", "port"]


def test_a_redis_that_may_lose_commands_is_reported_without_its_password(tmp_path):
    with RedisServer(tmp_path / "redis") as server, server.client() as redis:
        redis.config_set("appendfsync", "everysec")
        redis.config_set("maxmemory", "100mb")
        redis.config_set("maxmemory-policy", "allkeys-lru")
        redis.config_set("requirepass", "hunter2")
        right = doctor(REDIS_URL=server.url.replace("//", "//:hunter2@"))
        wrong = doctor(REDIS_URL=server.url.replace("//", "//:hunter3@"))
    assert "maxmemory-policy noeviction" in findings(right, "FAIL")[0]
    assert "appendfsync always" in findings(right, "warn")[0]
    assert "another password" in findings(wrong, "FAIL")[0]
    assert "hunter" not in right.stdout + wrong.stdout


@pytest.mark.parametrize("provider", ["llama", "dashscope"])
def test_a_provider_gets_one_real_call_and_no_fallback(provider):
    with ModelStandin() as model:
        assert doctor(**model.env(provider)).returncode == 0
        assert len(model.calls) == 1
        model.script(Failure(401, "InvalidApiKey", f"Invalid key {API_KEY}"))
        done = doctor(**model.env(provider))
    assert done.returncode == 1
    assert f"{provider.upper()}_API_KEY" in findings(done, "FAIL")[0]
    assert API_KEY not in done.stdout + done.stderr


def test_a_dripping_model_fails_at_its_time_limit():
    with ModelStandin(drip=True) as model:
        done = doctor(**model.env("llama"), MODEL_TIMEOUT_SECONDS=1)
    assert findings(done, "FAIL")[0].split()[1] == "llama"


def test_the_chosen_voice_is_asked_to_speak_both_languages():
    done = doctor(**espeak_settings())
    assert done.returncode == 0
    assert "s of English in" in done.stdout
    assert "s of Chinese in" in done.stdout
    [failure] = findings(doctor(**espeak_settings(), VOICE_EN="nobody"), "FAIL")
    assert "must list nobody" in failure
