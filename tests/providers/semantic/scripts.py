import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path


def start_script(source, *arguments, env=None):
    return subprocess.Popen(
        [sys.executable, "-W", "error", "-c", textwrap.dedent(source), *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[3]), **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def run_script(source, *arguments, env=None):
    with start_script(source, *arguments, env=env) as script:
        try:
            output, errors = script.communicate(timeout=240)
        finally:
            script.kill()
    assert (script.returncode, errors) == (0, ""), errors
    return output.strip()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
