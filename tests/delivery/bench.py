"""A store of its own, with short ways to say what senders, planners and robots do."""

import uuid

from services.delivery.commands import QueueOptions
from services.delivery.content import content_of
from services.delivery.policy import FORMAT_VERSION, Policy
from services.delivery.records import Announcement
from services.delivery.robot_protocol import Caller
from services.delivery.store import Store
from services.model import Limits, Segment
from services.model.views import moves_of, plan_of
from services.profiles import load_catalog
from services.profiles.check import check, final_rest

CLOCK_KEY = "test-clock"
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
        namespace = uuid.uuid4().hex
        self.prefix = f"{namespace}:{FORMAT_VERSION}:"
        self.store = Store(redis_server.url, Policy(namespace=namespace, **policy))
        self.redis = redis_server.client()
        self.now = 1_800_000_000
        self.pass_time(0)

    def close(self):
        self.store.close()
        self.redis.close()

    def pass_time(self, seconds):
        self.now += seconds
        self.redis.hset(self.prefix + CLOCK_KEY, mapping={"seconds": self.now, "micros": 0})

    def keys(self):
        found = {key.removeprefix(self.prefix) for key in self.redis.keys(f"{self.prefix}*")}
        return found - {CLOCK_KEY}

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
