"""Lists what users can rely on. The same code reads the release and today's product."""

import importlib
import re
import subprocess
import sys

import requests

from services.settings import Settings

PUBLIC_MODULES = ("robot_agent", "services.profiles", "providers.semantic", "services.web")
ROBOT = "/v1/robots/{robot_id}"
COMMAND = ROBOT + "/commands/{command_id}"
ROUTINE = "read the voltage, if above 1 V, turn on the light"


def key_paths(value, prefix=""):
    """Such as `segments[].text`. Repairs are not entered, since a story may need none."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, f"{prefix}[]")}
    if not isinstance(value, dict) or prefix.endswith("repairs[]"):
        return set()
    inner = {f"{prefix}.{key}".lstrip("."): item for key, item in value.items()}
    return set(inner).union(*(key_paths(item, path) for path, item in inner.items()))


def routes(service):
    """Calls every route of a service with an empty store. Gives each reply's status and keys."""
    seen, ids = {}, {"robot_id": "tour"}

    def call(method, path, body=None, case=""):
        url = service.url + path.format(**ids)
        with requests.request(method, url, json=body, stream=True, timeout=60) as reply:
            kind = reply.headers["Content-Type"].partition(";")[0]
            data = reply.json() if kind == "application/json" and "openapi" not in path else None
        seen[f"{method} {path} {case}".strip()] = {
            "status": reply.status_code,
            "type": kind,
            "keys": sorted(key_paths(data)),
        }
        return data

    for path in ("/", "/docs", "/openapi.json", "/agent.pyz", "/metrics", "/health", "/cleanup"):
        call("GET", path)
    call("GET", "/v1/service")
    call("GET", "/v1/profiles")
    call("POST", "/v1/plans", {"text": "Mia came home and thanked her mother."}, "(story)")
    call("POST", "/v1/plans", {"text": "wave twice"}, "(orders)")
    call("POST", "/v1/plans", {"text": ROUTINE, "profile": "demo-board"}, "(routine)")
    call("POST", "/v1/plans", {}, "(refused)")

    call("GET", "/poll/{robot_id}", case="(idle)")
    call("POST", "/emotion", {}, "(refused)")
    sent = call("POST", "/emotion", {"content": "Mia waved.", "client_id": ids["robot_id"]})
    call("GET", "/poll/{robot_id}")
    call("POST", "/ack/{robot_id}", {"command_id": sent["command_id"]})
    call("POST", "/ack/{robot_id}", {"command_id": "cmd_unknown"}, "(unknown)")
    call("POST", "/action/{robot_id}", {"action_sequence": [9999]}, "(refused)")
    sent = call("POST", "/action/{robot_id}", {"action_sequence": [1, 0]})
    ids["command_id"] = sent["command_id"]
    call("GET", "/poll/{robot_id}?v=2&agent=a")
    step = {"command_id": sent["command_id"], "agent": "a", "step": 1, "result": "done"}
    call("POST", "/ack/{robot_id}", step, "(agent)")

    call("GET", COMMAND)
    call("DELETE", COMMAND)
    call("POST", ROBOT + "/commands", {"text": "wave"})
    call("GET", ROBOT + "/commands")
    call("GET", ROBOT + "/events")
    call("PATCH", ROBOT, {"max_seconds": 100})
    call("GET", ROBOT)
    call("GET", "/v1/robots")
    call("POST", ROBOT + "/stop")
    call("POST", ROBOT + "/resume", {})
    call("POST", ROBOT + "/token")
    call("DELETE", ROBOT + "/token")
    call("DELETE", ROBOT)
    return seen


def _help(program):
    command = [sys.executable, "-m", *program.split(), "--help"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def commands():
    return re.findall(r"^  (\w+)  ", _help("services.cli").partition("Commands:")[2], re.MULTILINE)


def flags(program):
    """Those that `python -m PROGRAM --help` lists."""
    headings = re.findall(r"^  (-\S+(?: \S+)*)", _help(program), re.MULTILINE)
    return sorted(set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(headings))))


def settings():
    """Each name with its default, which for DATA_DIR depends on the user."""
    return Settings().model_dump(mode="json", by_alias=True) | {"DATA_DIR": None}


def exports(module_name):
    """Each exported name, and `Class.member` for the public members of a class."""
    module = importlib.import_module(module_name)
    names = set(module.__all__)
    for name in module.__all__:
        for base in getattr(getattr(module, name), "__mro__", ()):
            if base.__module__.startswith(("robot_agent", "services", "providers")):
                members = {*vars(base), *getattr(base, "__annotations__", ())}
                names |= {f"{name}.{one}" for one in members if not one.startswith(("_", "model_"))}
    return sorted(names)
