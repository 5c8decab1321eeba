"""Python's own macOS code runs here, over a stand-in for the system's settings."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.processes import ROOT

ON_A_MAC = """
import importlib, json, os, sys, types, urllib.request
from unittest import mock

def ask(answer):
    assert not forked, "asked the system after the fork"
    return answer

forked, system = False, types.ModuleType("_scproxy")
system._get_proxies = lambda: ask(json.loads(sys.argv[1]))
system._get_proxy_settings = lambda: ask({"exclude_simple": False, "exceptions": ["*.local"]})
sys.modules["_scproxy"] = system
with mock.patch("sys.platform", "darwin"):
    importlib.reload(urllib.request)

from requests.utils import get_environ_proxies
from services import gunicorn_conf
from services.runtime.launcher import _environment
from services.settings import Settings

urls = {"dashscope_http_base_url": "http://cloud.test/v1", "llama_base_url": "http://rdk.local/v1"}
os.environ.update(_environment(Settings(**urls)))
forked = True
gunicorn_conf.post_fork(None, None)
print(json.dumps([get_environ_proxies(url).get("http") for url in urls.values()]))
"""
SYSTEM, OWN = "http://127.0.0.1:7890", "http://127.0.0.1:3128"


@pytest.mark.parametrize(
    ("system", "variables", "used"),
    [
        ({}, {}, [None, None]),
        ({"http": SYSTEM}, {}, [SYSTEM, None]),
        ({"http": SYSTEM}, {"HTTP_PROXY": OWN}, [OWN, OWN]),
    ],
)
def test_a_worker_has_its_proxy_without_asking_the_system(system, variables, used):
    env = {name: text for name, text in os.environ.items() if not name.lower().endswith("_proxy")}
    done = subprocess.run(
        [sys.executable, "-c", ON_A_MAC, json.dumps(system)],
        env=env | variables | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == used
