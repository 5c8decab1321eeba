import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.processes import ROOT
from tests.support.service import Service

DOCKER = ROOT / "deploy/docker"


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program} on PATH")


def docker_instructions(name):
    lines = (DOCKER / "Dockerfile").read_text().splitlines()
    return [line.removeprefix(f"{name} ") for line in lines if line.startswith(f"{name} ")]


@pytest.mark.parametrize("unit", sorted((ROOT / "deploy/systemd").iterdir()), ids=lambda p: p.name)
def test_systemd_accepts_the_unit(unit, tmp_path):
    needs("systemd-analyze")
    for program in ("venv/bin/storymotion", "llama-server"):
        (tmp_path / program).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / program).touch(0o755)
    copy = tmp_path / unit.name
    copy.write_text(unit.read_text().replace("/opt/storymotion", str(tmp_path)))
    run = subprocess.run(["systemd-analyze", "verify", copy], capture_output=True, text=True)
    assert (run.returncode, unit.name in run.stderr) == (0, False), run.stderr


def test_compose_accepts_both_files():
    needs("docker-compose")
    files = ["-f", DOCKER / "compose.yaml", "-f", DOCKER / "compose.llama.yaml"]
    env = os.environ | {"LLAMA_IMAGE": "llama", "LLAMA_GGUF": "/models/m.gguf"}
    resolved = subprocess.check_output(
        ["docker-compose", *files, "config", "--format=json"], env=env
    )
    services = json.loads(resolved)["services"]
    assert set(services) == {"storymotion", "redis", "llama"}
    assert services["storymotion"]["build"]["context"] == str(ROOT)


def test_what_the_dockerfile_copies_builds_and_its_command_serves(tmp_path, redis_server):
    """No engine is needed: this follows the file's COPY and CMD lines by hand."""
    source = tmp_path / "src"
    source.mkdir()
    for line in docker_instructions("COPY"):
        for name in line.split()[:-1]:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, source / (ROOT / name).name)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next((source / "dist").iterdir())) as wheel:
        wheel.extractall(tmp_path / "installed")

    service = Service(tmp_path / "home", redis_server.url, PYTHONPATH=tmp_path / "installed")
    command = json.loads(docker_instructions("CMD")[0].replace("/etc/storymotion", str(source)))
    service.command = [sys.executable, "-m", *command]
    with service:
        assert service.post("/v1/plans", {"text": "wave"}).json()["action_sequence"] == [1, 0]
