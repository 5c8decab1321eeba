"""The wheel, built and installed without the network, over this environment's dependencies."""

import os
import re
import subprocess
import sys
import venv
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.runtime.serving import needs_redis
from tests.support.processes import ROOT

PACKAGES = ("services", "providers", "robot_agent")


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def declared_dependencies(own):
    waiting, seen = [(own, "")], set()
    while waiting:
        distribution, extra = waiting.pop()
        for wanted in map(Requirement, distribution.requires or ()):
            if not wanted.marker or wanted.marker.evaluate({"extra": extra}):
                new = {(wanted.name, one) for one in ("", *wanted.extras)} - seen
                seen |= new
                waiting += [(metadata.distribution(name), one) for name, one in new]
    return {canonicalize_name(name) for name, _ in seen}


def link_declared_dependencies(site):
    """Only what pip would install, so that a dependency that only the tests bring is noticed."""
    [own] = metadata.distributions(path=[str(site)])
    for distribution in map(metadata.distribution, declared_dependencies(own)):
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(distribution.locate_file(top))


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
        "services/orders/*.toml",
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


def test_requirements_txt_pins_every_dependency(wheel):
    [own] = metadata.distributions(path=[str(wheel)])
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    assert declared_dependencies(own) <= {Requirement(line).name for line in lines}


@needs_redis
def test_the_installed_demo_runs_among_a_users_own_modules(wheel, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    python = environment / "bin/python"
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    install = ("install", "--no-deps", "--no-index", "--no-compile", wheel)
    succeed(sys.executable, "-m", "pip", "--python", python, *install, env=clean)
    [site] = environment.glob("lib/*/site-packages")
    link_declared_dependencies(site)
    for name in ("app", *PACKAGES):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")

    where = succeed(python, "-I", "-c", "import services; print(services.__file__)")
    assert where.startswith(str(site))
    story = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"
    shown = succeed(environment / "bin/storymotion", "demo", "--text", story, env=clean)
    assert re.search(r"Done: \d+ steps, \[9, (\d+, )+0\]", shown)
