"""The fault run with shows in place of commands."""

import random
import re
import time
from collections import Counter
from dataclasses import dataclass

import requests

from benchmarks.faults.run import PATIENCE_SECONDS, FaultRun

_NAMES = ["Mia", "Tom", "Ann", "Ben"]
_DEEDS = ["{} waved.", "{} bowed.", "{} danced.", '"Hi," said {}.']
_SAME_MOMENT = 0.02


@dataclass
class ShowRun(FaultRun):
    """`commands` counts shows. Each robot has a sender, whose casts overlap with its neighbours'.

    One robot in four has a speaker.
    """

    def run(self):
        self._shows = []  # as they were accepted
        return super().run()

    def _options(self, number):
        return super()._options(number) + (["--player", "true"] if number % 4 == 0 else [])

    def _settings(self):
        # Short outages must not be taken for a robot's disappearance.
        return {"EMOTION_PROVIDER": "mock", "ACK_GRACE_SECONDS": 30 if self.harsh else 120}

    def _send(self, name):
        chance, robots = random.Random(f"{self.seed}{name}"), list(self.agents)
        first = robots.index(name) // 4 * 4
        troupe = robots[first : first + 4]
        for number in range(self.commands // self.robots):
            members = chance.sample(troupe, chance.randint(2, len(troupe)))
            cast = dict(zip(_NAMES, members, strict=False))
            turns = [*cast, *chance.choices(list(cast), k=2)]
            text = " ".join(chance.choice(_DEEDS).format(one) for one in turns)
            body = {"text": text, "cast": cast, "narrate": chance.random() < 0.3}
            show_id = self._start_show(body, f"{name}-{number}")
            if show := self._insist(f"{self.web.url}/v1/shows/{show_id}"):
                self._shows.append(show)
            time.sleep(chance.uniform(0, self.pause))
            if self.harsh and chance.random() < 0.15:
                self._stop_and_resume(chance.choice(members), chance)
        return []

    def _start_show(self, body, key):
        """Tries until the robots are free, as rival teachers would."""
        deadline = time.monotonic() + 3 * PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                url, headers = f"{self.proxy.url}/v1/shows", {"Idempotency-Key": key}
                reply = requests.post(url, json=body, headers=headers, timeout=5)
                if reply.ok:
                    return reply.json()["show_id"]
                assert reply.status_code in (409, 429, 503), reply.text
                for robot, why in reply.json().get("robots", {}).items():
                    if why == "stopped" and self._loses_writes:  # Its resume may have been lost.
                        requests.post(f"{self.web.url}/v1/robots/{robot}/resume", timeout=5)
            except requests.RequestException:
                pass
            time.sleep(0.3)
        raise TimeoutError(f"a deadlock? {body['cast']}")

    def _audit_all(self, accepted):
        ended = [self._await_end(one) for one in self._shows]
        for name, robot in self.agents.items():
            self._audit(name, robot, self._commands_of(name))
        self.outcome.ends = Counter(one["state"] for one in ended)
        records = {name: robot.stdout for name, robot in self.agents.items()}
        for show in ended:
            found = show_violations(show, records, self._timelines(show))
            self.outcome.violations += [f"{show['show_id']}: {one}" for one in found]

    def _await_end(self, accepted):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while show := self._insist(f"{self.web.url}/v1/shows/{accepted['show_id']}"):
            states = {one["state"] for one in (show, *show["members"])}
            if not states & {"queued", "running"} or time.monotonic() > deadline:
                return show
            time.sleep(0.2)
        return accepted | {"state": "lost"}

    def _commands_of(self, name):
        """The robot's parts in accepted shows, in the order in which it was taken."""
        members = [one for show in self._shows for one in show["members"]]
        ids = [one["command_id"] for one in members if one["robot_id"] == name]
        url = f"{self.web.url}/v1/robots/{name}/commands"
        numbers = {one: (self._insist(f"{url}/{one}") or {}).get("number") for one in ids}
        record = self.agents[name].stdout
        if None in numbers.values():  # A failover lost one, so only the robot knows the order.
            return sorted(ids, key=record.find)
        return sorted(ids, key=numbers.get)

    def _timelines(self, show):
        urls = {
            one["robot_id"]: f"/v1/robots/{one['robot_id']}/commands/{one['command_id']}"
            for one in show["members"]
        }
        found = {name: self._insist(self.web.url + url) or {} for name, url in urls.items()}
        return {name: command.get("timeline", []) for name, command in found.items()}


def show_violations(show, records, timelines):
    """What no one robot's record shows. `records` are the drivers' own, by robot."""
    states = {one["state"] for one in show["members"]}
    who = show.get("ended_by") or show.get("code") == "ends.outage"
    if show["state"] in ("queued", "running"):
        yield "never ended"
    elif show["state"] == "done" and states != {"done"}:
        yield f"done, but its members are {sorted(states)}"
    elif show["state"] not in ("done", "lost") and not (who and show["detail"]):
        yield "ended without saying who and why"
    moves = list(_moves(show, records, timelines))
    for move in moves:
        for other in moves:
            is_before = other["at"] < move["at"] and other["ends"] <= move["at"] + _SAME_MOMENT
            if not (move["made"] and is_before):
                continue
            began, over = min(move["times"].values(), default=None), other["times"].get("done")
            if other["robot"] == move["robot"]:  # Its own record is audited for that.
                continue
            if not other["made"] or (began and over and began < over):
                yield f"out of step: {move['name']} did not wait for {other['name']}"


def _moves(show, records, timelines):
    steps = show["plan"]["performance"]["steps"]
    for part, member in zip(show["plan"]["parts"], show["members"], strict=True):
        robot = part["robot_id"]
        made = len(re.findall(f"{member['command_id']} step=", records[robot]))
        own = [steps[index] for index in part["steps"] if steps[index]["kind"] == "move"]
        for number, step in enumerate(own, 1):
            reports = [one for one in timelines[robot] if one.get("step") == number]
            yield {
                "name": f"{robot}'s move {number}",
                "robot": robot,
                "at": step["at"],
                "ends": step["at"] + step["seconds"],
                "made": number <= made,
                "times": {
                    one["result"]: one["at"]
                    for one in reports
                    if one["result"] in ("started", "done")
                },
            }
