"""The wheel, built and installed without the network, over this environment's dependencies."""

import os
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.runtime.serving import needs_redis
from tests.support.processes import ROOT

PACKAGES = ("services", "providers", "robot_agent")


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    for module in ("build", "hatchling"):
        pytest.importorskip(module, reason="needs requirements-test.txt")
    folder = tmp_path_factory.mktemp("dist")
    succeed(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    [built] = folder.glob("*.whl")
    return built


def test_the_wheel_holds_the_packages_with_their_data_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert {name.partition("/")[0] for name in names} == set(PACKAGES)
    for pattern in (
        "services/delivery/lua/*.lua",
        "services/profiles/shipped/*.toml",
        "services/choreography/**/*.toml",
        "services/evaluation/cases/*.jsonl",
        "services/web/console/**/*.html",
        "services/web/console/**/*.js",
        "services/web/console/**/*.css",
        "providers/**/*.toml",
        *(f"{package}/**/*.py" for package in PACKAGES),
    ):
        wanted = {path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern)}
        assert wanted, pattern
        assert wanted <= names


@needs_redis
def test_the_installed_demo_runs_among_a_users_own_modules(wheel, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    python = environment / "bin/python"
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    install = ("install", "--no-deps", "--no-index", "--no-compile", wheel)
    succeed(sys.executable, "-m", "pip", "--python", python, *install, env=clean)
    # Plain paths: their own .pth files, and so the editable checkout, stay out.
    [site] = environment.glob("lib/*/site-packages")
    dependencies = [path for path in sys.path if path.endswith("-packages")]
    (site / "dependencies.pth").write_text("\n".join(dependencies))
    for name in ("app", *PACKAGES):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")

    where = succeed(python, "-I", "-c", "import services; print(services.__file__)")
    assert where.startswith(str(site))
    story = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"
    shown = succeed(environment / "bin/storymotion", "demo", "--text", story, env=clean)
    assert "Done: 5 steps, [9, 3, 9, 1, 0]." in shown
