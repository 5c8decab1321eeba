"""A store of its own, with short ways to say what senders, planners and robots do."""

import json
import uuid

from services.delivery.commands import QueueOptions
from services.delivery.content import content_of
from services.delivery.policy import Policy
from services.delivery.records import Announcement
from services.delivery.robot_protocol import Caller
from services.delivery.store import Store
from services.model import Limits, Segment
from services.model.views import moves_of, plan_of
from services.profiles import load_catalog
from services.profiles.check import check, final_rest

DUOS = load_catalog().get("duos")
ROBOT = "r1"
WAVE, SQUAT = 1, 8  # 8.5 s and 7 s


def content(actions, complete=True):
    segments = [Segment(actions=[one], seconds=DUOS.by_id[one].seconds) for one in actions]
    rest = final_rest(DUOS, len(segments)) if complete else None
    performance = check(moves_of(segments), DUOS, Limits(), rest=rest)
    plan = plan_of(performance, segments, profile=DUOS.name, provider="mock")
    return content_of(plan, DUOS, complete=complete)


class Bench:
    def __init__(self, redis_server, **policy):
        self.store = Store(redis_server.url, Policy(namespace=uuid.uuid4().hex, **policy))
        self.now = 1_800_000_000
        self.elapsed = 0  # by the clock that cannot jump
        home = self.store.topology.primary(self.store.keys.shard(ROBOT).slot)
        self.redis = self.store.topology.client(home)  # the server that holds ROBOT

    def close(self):
        self.store.close()

    def pass_time(self, seconds):
        self.now += seconds
        self.elapsed += max(0, seconds)

    def jump_clock(self, seconds):
        self.now += seconds

    def keys(self):
        """Without their prefixes and tags."""
        return {key.partition("}:")[2] for key in self.store.scan()}

    def stored(self, command_id):
        """Its record, read without a script, which would apply deadlines first."""
        key = f"{self.store.keys.shard(ROBOT).prefix}commands:{ROBOT}"
        return json.loads(self.store.call("HGET", key, command_id))

    def submit(self, actions=(WAVE,), robot=ROBOT, ttl=300, **envelope):
        return self.store.commands.submit(QueueOptions(robot, ttl, **envelope), content(actions))

    def submit_story(self, ttl=300, **envelope):
        envelope = QueueOptions(ROBOT, ttl, **envelope)
        return self.store.commands.submit(envelope, content([], complete=False), job="{}")

    def release(self, job, actions, complete=False):
        planned = content(actions, complete)
        return self.store.jobs.release(job, planned, segments=len(actions), checkpoint="here")

    def poll(self, agent="a", robot=ROBOT, token=None, **announced):
        announcement = Announcement(protocol="v2", **announced)
        return self.store.robot_protocol.poll(Caller(robot, token, agent), announcement)

    def poll_classic(self, robot=ROBOT):
        command = self.store.robot_protocol.poll_classic(Caller(robot))
        return command and command["command_id"]

    def ack(self, command_id, step=None, result=None, agent="a", **more):
        caller = Caller(ROBOT, None, agent if step else None)
        return self.store.robot_protocol.ack(caller, command_id, step=step, result=result, **more)

    def read(self, command_id):
        return self.store.commands.get(ROBOT, command_id)

    def state(self, command_id):
        return self.read(command_id).state
