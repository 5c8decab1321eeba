import subprocess
import sys
from pathlib import Path

import requests

from providers.llama import LlamaProvider
from tests.providers.requests_for import actions


def test_the_standin_runs_as_a_process_and_takes_new_options():
    command = [sys.executable, "-m", "tests.support.model_standin", "--actions", "9,1/10"]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            provider = LlamaProvider(f"{url}/v1", "default", None)
            assert [provider.choose_actions(actions()).value for _ in range(2)] == [(9, 1), (10,)]
            requests.post(f"{url}/options", json={"actions": [[2]]}, timeout=60)
            assert provider.choose_actions(actions()).value == (2,)
            assert requests.get(f"{url}/stats", timeout=60).json()["calls"] == 3
        finally:
            process.kill()
