"""Makes the samples by running a released checkout. README.md says how to start it."""

import json
import re
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

import surface

from tests.runtime.serving import Serve
from tests.support.model_standin import ModelStandin
from tests.support.processes import wait_until
from tests.support.service import RedisServer, Service, agent

SAMPLES = Path(__file__).resolve().parent / "samples"
STORY = "A fox came to the farm. The hen hid. The dog barked. The fox went away."
PLANS = {
    "story-zh": {"text": "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"},
    "story-en": {
        "text": "Mia waved to her friend. Then she lost her kite and cried. She went home."
    },
    "orders": {"text": "wave twice, then squat"},
    "gait": {"text": "walk forward, then sit", "profile": "bittle"},
    "routine": {"text": surface.ROUTINE, "profile": "demo-board"},
    "loop": {
        "text": "repeat 2 times: turn on the light, wait 1 second, nod",
        "profile": "demo-board",
    },
    "user-profile": {"text": "Pip said hello, and tobogganed away.", "profile": "penguin"},
}
SIM = ("--speed", "1000", "--readings", "voltage=1.2")


def save(name, value):
    path = SAMPLES / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", "utf-8")


def record_surface(service):
    routes = surface.routes(service)
    called = {tuple(name.split("?")[0].split()[:2]) for name in routes}
    for path, methods in service.get("/openapi.json").json()["paths"].items():
        assert {(method.upper(), path) for method in methods} <= called, path
    commands = surface.commands()
    programs = ["services.cli", *(f"services.cli {name}" for name in commands), "robot_agent"]
    save("routes.json", routes)
    names = {
        "commands": commands,
        "flags": {program: surface.flags(program) for program in programs},
        "settings": surface.settings(),
        "exports": {module: surface.exports(module) for module in surface.PUBLIC_MODULES},
    }
    save("names.json", names)


def record_plans(service, scratch):
    for name, body in PLANS.items():
        plan = service.post("/v1/plans", body).json()
        service.configure(name, profile=plan["profile"])
        with agent(scratch / name, service.url, name, *SIM) as robot:
            command_id = service.submit(name, plan=plan)
            service.wait_for(name, command_id, "done")
        performed = robot.stdout.replace(f"{command_id} ", "").splitlines()
        save(f"plans/{name}.json", {"plan": plan, "performed": performed})


def fill_store(service, scratch):
    """Gives each robot the state that it is named for. Returns what only a client knows."""
    service.configure(
        "settled",
        profile="duos-15",
        disabled_actions=[6],
        stage=3,
        max_seconds=200,
        return_to_start=True,
        redeliver=True,
    )
    token = service.post("/v1/robots/settled/token").json()["token"]
    with agent(scratch / "settled", service.url, "settled", "--token", token, *SIM):
        once = {"Idempotency-Key": "first"}
        first = service.post("/v1/robots/settled/commands", {"text": "wave"}, headers=once).json()
        service.wait_for("settled", first["command_id"], "done")
    service.submit("stopped", text="squat")
    stop_id = service.post("/v1/robots/stopped/stop").json()["stop_id"]
    for sequence in ([1, 0], [8, 2, 0]):
        service.post("/action/classic", {"action_sequence": sequence})
    service.get("/poll/classic")
    service.configure("routine", profile="demo-board")
    service.submit("routine", text=surface.ROUTINE)
    service.configure("penguin", profile="penguin")
    service.submit("penguin", action_sequence=[1, 2, 0])
    return {"token": token, "stop_id": stop_id}


def hold_third_segment(model):
    gate = threading.Event()

    def answer(call):
        if sum(one.kind == "actions" for one in model.calls) > 2:
            gate.wait(120)

    model.answer = answer


def record_store(scratch, model):
    env = {"ENABLE_API_KEY_AUTH": "true", "COMMAND_TTL_SECONDS": 3600, "MODEL_TIMEOUT_SECONDS": 600}
    with Serve(scratch, PROFILES_DIR=SAMPLES / "profiles", **env, **model.env()) as serve:
        key = re.search(r"sm_\w+", serve.stdout + serve.stderr)[0]
        service = Service(scratch / "client", "", API_AUTH_KEY=key)  # Only its requests are used.
        service.url = serve.url
        facts = fill_store(service, scratch) | {"api_key": key, "story": STORY}
        hold_third_segment(model)
        story = service.submit("half-planned", text=STORY)
        service.wait_for("half-planned", story, where=lambda c: len(c["plan"]["segments"]) == 2)
        walk = service.submit("interrupted", action_sequence=[9, 10, 9, 10, 0])
        with agent(scratch / "interrupted", service.url, "interrupted") as robot:
            service.wait_for("interrupted", walk, where=lambda c: len(c["timeline"]) > 2)
            robots = service.get("/v1/robots").json()["robots"]
            facts["robots"] = {one["id"]: one for one in robots}
            facts["commands"] = {
                name: [
                    service.read(name, one["command_id"])
                    for one in service.get(f"/v1/robots/{name}/commands").json()["commands"]
                ]
                for name in facts["robots"]
            }
            serve.stop()
            facts["saved_at"] = round(time.time() * 1000)
            wait_until(lambda: "step=3" in robot.stdout)
    shutil.copytree(serve.data / "redis", SAMPLES / "data/redis", dirs_exist_ok=True)
    shutil.copy(robot.folder / "journal", SAMPLES / "journal")
    save("store.json", facts)


def main(scratch):
    profiles = {"PROFILES_DIR": SAMPLES / "profiles"}
    if "store" in sys.argv:
        with ModelStandin() as model:
            record_store(scratch, model)
        return
    with RedisServer(scratch / "r") as redis, Service(scratch / "w", redis.url, **profiles) as web:
        record_surface(web)
        record_plans(web, scratch)
        (SAMPLES / "agent.pyz").write_bytes(web.get("/agent.pyz").content)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
