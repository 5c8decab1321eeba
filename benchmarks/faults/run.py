"""Sends commands to real agents through the faulty proxy, while every part is killed in turn."""

import contextlib
import itertools
import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import psutil
import requests

from benchmarks.faults.audit import violations
from benchmarks.faults.proxy import FaultyProxy
from services.delivery.keys import Keys
from tests.release.saved import SAMPLES
from tests.support.model_standin import ModelStandin
from tests.support.redis_groups import start_redis
from tests.support.service import Service, agent, worker

_SENTENCES = ["A fox came.", "The hen hid.", "A dog barked.", "They all ran.", "Night fell."]
PATIENCE_SECONDS = 420  # beyond a command's time to live


@dataclass
class Outcome:
    ends: Counter = field(default_factory=Counter)
    kills: Counter = field(default_factory=Counter)
    faults: Counter = field(default_factory=Counter)
    steps: int = 0
    lines: int = 0
    violations: list = field(default_factory=list)


@dataclass
class FaultRun:
    """`harsh` adds stops and agent kills, so that not every command can be `done`.

    On Sentinel and Cluster, a primary is first cut off from its replica, so that its last writes
    are lost. Without `harsh` the service waits for the replica, and so must lose none.
    """

    folder: object
    commands: int
    robots: int
    seed: int = 1
    harsh: bool = True
    journal: bool = True
    pause: float = 2.0  # between one robot's commands, and between kills, on average
    store: str = "single"  # or sentinel, or cluster

    def run(self):
        self.outcome, self._sent = Outcome(), threading.Event()
        with contextlib.ExitStack() as stack, ThreadPoolExecutor(self.robots + 1) as pool:
            self._start(stack.enter_context)
            killer = pool.submit(self._kill_things)
            try:
                accepted = list(pool.map(self._send, self.agents))
            finally:
                self._sent.set()
                killer.result()
            self._audit_all(accepted)
            self.outcome.faults = self.proxy.injected
        return self.outcome

    @property
    def _loses_writes(self):
        return self.harsh and self.store != "single"

    def _settings(self):
        return {}

    def _options(self, number):
        return ["--speed", "40"]

    def _start(self, enter):
        model = enter(ModelStandin(delay=0.1))
        options = {} if self.store == "single" else {"replicas": 1}
        self.redis = enter(start_redis(self.store, self.folder / "redis", **options))
        url = self.redis.url + ("?wait_replicas=1" if options and not self.harsh else "")
        planning = model.env() | {"PLAN_CACHE_SIZE": 0} | self._settings()
        self.web = Service(self.folder / "web", url, WEB_CONCURRENCY=2, PLANNER_SLOTS=0, **planning)
        enter(self.web)
        self.planners = [
            enter(worker(self.folder / f"planner-{n}", url, **planning)) for n in (1, 2)
        ]
        self.proxy = enter(FaultyProxy(self.web.port, self.seed))
        self.agents = {}
        self.classic = []
        for number in range(self.robots):
            name = f"r{number}"
            robot = agent(self.folder / name, self.proxy.url, name, *self._options(number))
            module = "robot_agent" if self.journal else "benchmarks.faults.forgetful_agent"
            program = [sys.executable, "-m", module, *robot.command[3:]]
            # The service keeps a story's time for these two.
            if number % 4 == 2:
                program = [sys.executable, str(SAMPLES / "agent.pyz"), *robot.command[3:]]
            elif number % 4 == 3:
                firmware = "benchmarks.faults.classic_firmware"
                program = [sys.executable, "-m", firmware, self.proxy.url, name]
                self.web.configure(name, redeliver=True)
                self.classic.append(robot)
            # One stream, so that steps and the sighting of a stop are in their true order.
            robot.command = ["sh", "-c", 'exec "$@" 2>&1', "sh", *program]
            self.agents[name] = enter(robot)

    def _insist(self, url, body=None, headers=None):
        """Tries as a client on bad Wi-Fi would, until the service answers."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(requests.RequestException):
                method = "GET" if body is None else "POST"
                reply = requests.request(method, url, json=body, headers=headers, timeout=5)
                if self._loses_writes and reply.status_code == 404:
                    return None
                if self._loses_writes and reply.status_code == 409:  # Its resume was lost.
                    requests.post(url.replace("/commands", "/resume"), json={}, timeout=5)
                elif reply.status_code not in (429, 503):
                    assert reply.ok, reply.text
                    return reply.json()
            time.sleep(0.2)
        raise TimeoutError(url)

    def _send(self, name):
        chance, path, accepted = random.Random(f"{self.seed}{name}"), f"/v1/robots/{name}", []
        for number in range(self.commands // self.robots):
            body = chance.choice(
                [
                    {"text": " ".join(chance.sample(_SENTENCES, chance.randint(2, 4)))},
                    {"text": " ".join(chance.sample(_SENTENCES, 2)), "narrate": True},
                    {"action_sequence": chance.choices([1, 2, 3, 8], k=chance.randint(1, 4))},
                ]
            )
            key = {"Idempotency-Key": str(number)}
            accepted.append(
                self._insist(f"{self.proxy.url}{path}/commands", body, key)["command_id"]
            )
            time.sleep(chance.uniform(0, self.pause))
            if self.harsh and chance.random() < 0.08:
                self._stop_and_resume(name, chance)
            time.sleep(chance.uniform(0, self.pause))
        return accepted

    def _stop_and_resume(self, name, chance):
        # Not through the proxy: a repeated stop would rightly latch again.
        self._insist(f"{self.web.url}/v1/robots/{name}/stop", {})
        time.sleep(chance.uniform(0, self.pause))
        self._insist(f"{self.web.url}/v1/robots/{name}/resume", {})

    def _kill_things(self):
        chance = random.Random(self.seed)
        victims = ["web worker", "planner", "redis", "planner", "web worker", "whole service"]
        if self.store == "cluster":
            victims = ["slot", *victims[:4], "slot", *victims[4:]]
        for victim in itertools.cycle(victims):
            if self._sent.wait(chance.uniform(0, 2 * self.pause)):
                return
            if victim == "web worker":
                for process in psutil.Process(self.web.popen.pid).children()[:1]:
                    process.kill()
            elif victim == "slot":
                with self.redis.moving(self._a_robots_slot(chance)):
                    time.sleep(chance.uniform(0, self.pause))
            elif victim == "redis" and self.store != "single":
                primary = self.redis.primary_of(self._a_robots_slot(chance))
                self.redis.cut_off_replicas(primary)
                time.sleep(chance.uniform(0, self.pause))
                self.redis.rejoin(self.redis.fail_over(primary))
                # The service's notes of recent writes do not outlive it.
                self._insist(f"{self.web.url}/health")
            else:
                whole = {"redis": self.redis, "whole service": self.web}
                process = whole.get(victim) or chance.choice(self.planners)
                process.kill()
                time.sleep(chance.uniform(0, self.pause))
                process.start()
            self.outcome.kills[victim] += 1
            if self.harsh:
                self._kill_agents(chance)

    def _a_robots_slot(self, chance):
        return Keys("storymotion").shard(chance.choice(list(self.agents))).slot

    def _kill_agents(self, chance):
        """Each when it next starts a step, or soon, since an idle agent has little to lose."""
        agents = [one for one in self.agents.values() if one not in self.classic]
        for robot in chance.sample(agents, min(3, len(agents))):
            steps, deadline = robot.stdout.count(" step="), time.monotonic() + self.pause / 2
            while robot.stdout.count(" step=") == steps and time.monotonic() < deadline:
                time.sleep(0.02)
            time.sleep(chance.uniform(0, 0.2))
            robot.kill()
            robot.start()
            self.outcome.kills["agent"] += 1

    def _audit_all(self, accepted):
        for (name, robot), ids in zip(self.agents.items(), accepted, strict=True):
            self._audit(name, robot, ids)

    def _audit(self, name, robot, ids):
        url, deadline = f"{self.web.url}/v1/robots/{name}", time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            state = self._insist(url)
            if not (state["queued"] or state["running"]):
                break
            time.sleep(0.2)
        commands = [
            self._insist(f"{url}/commands/{one}") or {"command_id": one, "state": "lost"}
            for one in ids
        ]
        for command in commands:  # A failover took the segments that were planned last.
            command["plan_lost"] = self._loses_writes and command.get("complete") is False
        self.outcome.ends.update(command["state"] for command in commands)
        self.outcome.steps += robot.stdout.count(" step=")
        self.outcome.lines += robot.stdout.count(" say=")
        self.outcome.violations += [f"{name}: {one}" for one in violations(robot.stdout, commands)]
