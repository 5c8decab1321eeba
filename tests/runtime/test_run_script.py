"""`./run`, in a copy, with real virtual environments and stand-ins for pip and apt-get."""

import shutil
import subprocess
import sys

import pytest

from tests.support.processes import ROOT

_TOOLS = ("uname", "dirname", "readlink", "cat", "cksum", "rm", "id", "env", "printenv")
# Makes a real environment, with a pip that only takes notes.
_PYTHON = """#!/bin/sh
case "$*" in
    *"-m venv"*) "{real}" "$@" --without-pip && exec "{real}" "{here}/equip.py" "$@" ;;
    *) exec "{real}" "$@" ;;
esac
"""
_EQUIP = """
import sys, pathlib, shutil
[site] = pathlib.Path(sys.argv[-1]).glob("lib/*/site-packages")
shutil.copy(pathlib.Path(__file__).with_name("fake_pip.py"), site / "pip.py")
(site / "pytest.py").write_text("import os, sys; print('pytest', os.getcwd(), sys.argv[1:])")
(site / "real.pth").write_text({paths!r})
"""
_PIP = """
import os, sys, pathlib
if __name__ == "__main__":
    if sys.argv[1] == "config":
        sys.exit(print("http://127.0.0.1:1/mirror"))
    with open(os.environ["NOTES"], "a", encoding="utf-8") as notes:
        print("pip", pathlib.Path(sys.argv[-1]).name, sys.stdin.read(), file=notes)
    print("Collecting many packages")
    if os.environ.get("OFFLINE"):
        sys.exit(1)
    if "--editable" in sys.argv:
        pathlib.Path(sys.prefix, "bin/storymotion").write_text("import sys; print(sys.argv[1:])")
"""


class Machine:
    def __init__(self, here):
        self.here, self.bin, self.checkout = here, here / "bin", here / "my robot 故事"
        self.bin.mkdir()
        self.checkout.mkdir()
        for name in ("run", "requirements.txt", "requirements-test.txt", "pyproject.toml"):
            shutil.copy(ROOT / name, self.checkout)
        for tool in _TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))
        paths = "\n".join([str(ROOT), *(path for path in sys.path if "-packages" in path)])
        (here / "equip.py").write_text(_EQUIP.format(paths=paths))
        (here / "fake_pip.py").write_text(_PIP)
        self.add("python3", _PYTHON.format(real=sys.executable, here=here))
        self.add("sudo", '#!/bin/sh\nexec "$@"')
        self.add("redis-server", "")

    def add(self, name, script):
        (self.bin / name).write_text(script)
        (self.bin / name).chmod(0o755)

    def lose_redis(self):
        (self.bin / "redis-server").rename(self.here / "package")
        install = f'"{shutil.which("cp")}" "{self.here}/package" "{self.bin}/redis-server"'
        note = 'echo "apt-get $*" >>"$NOTES"; echo Reading package lists'
        self.add("apt-get", f'#!/bin/sh\n{note}; [ "$1" = update ] || {install}')

    def run(self, *arguments, **env):
        """What the installers were asked is in the result's `installed`."""
        notes = self.here / "notes"
        notes.write_text("")
        done = subprocess.run(
            [self.checkout / "run", *arguments],
            env={"PATH": str(self.bin), "NOTES": str(notes), **env},
            input="for the command",
            capture_output=True,
            encoding="utf-8",
        )
        done.installed = notes.read_text("utf-8")
        return done


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_shellcheck_finds_nothing():
    if not shutil.which("shellcheck"):
        pytest.skip("needs shellcheck on PATH")
    assert subprocess.run(["shellcheck", ROOT / "run"]).returncode == 0


def test_it_installs_once_and_again_only_what_changed(machine):
    first = machine.run()
    assert first.stdout == "['serve']\n"
    assert "pip requirements.txt" in first.installed
    later = machine.run(OFFLINE="1")
    assert (later.stdout, later.stderr) == ("['serve']\n", "")
    (machine.checkout / "requirements.txt").write_text("changed")
    assert machine.run().installed == "pip requirements.txt \n"


def test_an_installers_output_is_shown_only_when_it_fails(machine):
    machine.lose_redis()
    assert "Collecting many packages" in machine.run(OFFLINE="1").stderr
    lines = machine.run().stderr.splitlines()
    assert len(lines) == 3
    assert all(line.startswith("run: ") for line in lines)


def test_uv_is_used_with_pips_mirror_and_pip_takes_over_if_it_fails(machine):
    machine.add("uv", '#!/bin/sh\necho "uv $UV_DEFAULT_INDEX" >>"$NOTES"; [ -z "$UV_FAILS" ]')
    assert machine.run().installed == "uv http://127.0.0.1:1/mirror\n" * 2
    done = machine.run(UV_FAILS="1", PIP_INDEX_URL="http://127.0.0.1:2")
    assert done.installed.startswith("uv http://127.0.0.1:2\npip ")
    assert done.stdout == "['serve']\n"


def test_arguments_reach_their_command(machine):
    assert machine.run("--host", "0.0.0.0").stdout == "['serve', '--host', '0.0.0.0']\n"
    assert machine.run("--help").stdout == "['--help']\n"
    assert machine.run("send", "a  b *", "").stdout == "['send', 'a  b *', '']\n"
    tested = machine.run("test", "-k", "a b")
    assert tested.stdout == f"pytest {machine.checkout} ['-k', 'a b']\n"
    assert "pip requirements-test.txt" in tested.installed


def test_a_first_mcp_start_leaves_stdin_and_stdout_to_the_protocol(machine):
    done = machine.run("mcp")
    assert done.stdout == "['mcp']\n"
    assert "[mcp]" in done.installed
    assert "for the command" not in done.installed


def test_a_driver_installs_its_own_extra_once(machine):
    arguments = ("robot", "--driver", "mqtt", "--broker", "127.0.0.1:1")
    first = machine.run(*arguments).installed
    assert ("[mqtt]" in first, "[mcp]" in first) == (True, False)
    assert not machine.run(*arguments).installed


def test_a_half_made_or_moved_environment_is_mended(machine):
    (machine.checkout / ".venv/bin").mkdir(parents=True)
    failed = machine.run(OFFLINE="1")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Run this again" in failed.stderr
    assert machine.run().stdout == "['serve']\n"
    machine.checkout = machine.checkout.rename(machine.here / "moved")
    assert "Installing storymotion" in machine.run().stderr


def test_a_missing_python_or_venv_module_gets_advice(machine):
    without = f'#!/bin/sh\ncase "$*" in *ensurepip*) exit 1;; esac; exec "{sys.executable}" "$@"'
    machine.add("python3", without)
    assert f"apt install python3.{sys.version_info.minor}-venv" in machine.run().stderr
    (machine.bin / "python3").unlink()
    assert "no Python 3.10 or later" in machine.run().stderr


def test_redis_is_installed_only_when_needed_and_after_saying_so(machine, tmp_path):
    machine.lose_redis()
    (tmp_path / ".env").write_text("export REDIS_URL='redis://127.0.0.1:1'\r\n", "utf-16")
    assert "apt-get" not in machine.run().stderr
    (tmp_path / ".env").write_text("# REDIS_URL=redis://127.0.0.1:1\nREDIS_URL=\n")
    assert "apt-get" not in machine.run(REDIS_URL="redis://127.0.0.1:1").stderr
    assert "apt-get" not in machine.run("plan").stderr + machine.run("serve", "--help").stderr
    done = machine.run("demo")
    assert "Installing the system's package" in done.stderr
    assert "apt-get install -y redis-server" in done.installed
    assert done.stdout == "['demo']\n"


def test_without_a_package_manager_it_says_what_to_install(machine):
    (machine.bin / "redis-server").unlink()
    done = machine.run()
    assert done.returncode == 1
    assert "Install redis-server or valkey-server, or set REDIS_URL" in done.stderr


def test_a_chosen_voice_is_installed_once_and_its_download_is_tried(machine, tmp_path):
    assert "kokoro" not in machine.run().stderr
    (tmp_path / ".env").write_text("VOICE_PROVIDER=Kokoro\nVOICE_MODEL=./lost\n", "utf-16")
    assert "espeak-ng could not be installed" in machine.run().stderr
    machine.add("espeak-ng", "")
    first = machine.run()
    assert first.stdout == "['serve']\n"
    assert f"pip {machine.checkout.name}[kokoro]" in first.installed
    assert "VOICE_MODEL" in first.stderr or "needs its extra" in first.stderr
    assert "Installing" not in machine.run().stderr
    assert machine.run("stop").stderr == ""


def test_listening_is_installed_only_for_those_who_ask(machine):
    assert "[listen]" not in machine.run(RECOGNIZER_PROVIDER="openai").installed
    asked = machine.run(RECOGNIZER_PROVIDER="Whisper", RECOGNIZER_MODEL="./lost")
    assert ("[listen]" in asked.installed, asked.stdout) == (True, "['serve']\n")
