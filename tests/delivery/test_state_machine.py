"""Holds the Lua scripts to the plain model, under any order of events."""

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from services.model import Refusal
from tests.delivery import plain_model
from tests.delivery.bench import ROBOT, SQUAT, WAVE

QUEUE_SIZE = 3
actions = st.sampled_from([WAVE, SQUAT])
owners = st.sampled_from(["a", "a", "b", "classic"])
results = st.sampled_from(["started", "done", "done", "done", "failed", "stopped", "expired"])
recent = st.integers(0, 3)


class Delivery(RuleBasedStateMachine):
    def __init__(self, bench):
        super().__init__()
        self.bench = bench
        self.model = plain_model.Robot(bench.now, QUEUE_SIZE)
        self.jobs = []

    def pick(self, back):
        candidates = self.model.active[:1] + self.model.commands[::-1]
        return candidates[back % len(candidates)]

    @rule(
        sequence=st.none() | st.lists(actions, max_size=2),
        ttl=st.sampled_from([5, 60, 300]),
        replace=st.sampled_from([False, False, False, True]),
        key=st.sampled_from([None, None, None, "k1", "k2"]),
    )
    def submit(self, sequence, ttl, replace, key):
        def send():
            options = {"ttl": ttl, "replace": replace, "idempotency_key": key}
            if sequence is None:
                return self.bench.submit_story(**options)
            return self.bench.submit(sequence, **options)

        if key in self.model.keys:
            assert send() == self.model.keys[key]
        elif code := self.model.refusal(replace):
            with pytest.raises(Refusal) as refused:
                send()
            assert refused.value.code == code
        else:
            command_id = send()
            self.model.submit(command_id, sequence, ttl, replace)
            if key:
                self.model.keys[key] = command_id

    @rule(owner=owners)
    def poll(self, owner):
        expected = self.model.poll(owner)
        if owner == "classic":
            assert self.bench.poll_classic() == (expected and expected.id)
            return
        orders = self.bench.poll(owner)
        assert orders["stopped"] == self.model.stopped
        assert (orders["command"] is None) == (expected is None)
        if command := orders["command"]:
            assert (command["command_id"], command["complete"]) == (expected.id, expected.complete)
            assert [step["action"] for step in command["steps"]] == expected.steps
            assert command["expires_in"] == max(0, expected.offered_until - self.model.now)

    @precondition(lambda self: self.model.commands)
    @rule(back=recent, owner=st.none() | owners, step=st.integers(1, 4), result=results)
    def ack(self, back, owner, step, result):
        command = self.pick(back)
        owner = owner or command.owner or "a"
        report = () if owner == "classic" else (step, result, owner)
        assert self.bench.ack(command.id, *report) == self.model.ack(command, owner, step, result)

    @precondition(lambda self: any(one.owner for one in self.model.commands))
    @rule()
    def perform_all_that_is_planned(self):
        command = next(one for one in reversed(self.model.commands) if one.owner)
        for step in range(len(command.steps), 0, -1):
            report = () if command.owner == "classic" else (step, "done", command.owner)
            assert self.bench.ack(command.id, *report)
            self.model.ack(command, command.owner, step, "done")
            self.model.settle()

    @precondition(lambda self: any(not one.complete for one in self.model.active))
    @rule()
    def claim(self):
        job, claimable = self.bench.store.jobs.claim(), self.model.claimable()
        assert bool(job) == bool(claimable)
        if job:
            [command] = [one for one in claimable if one.id == job.id]
            command.planners += 1
            command.leased_until = self.model.now + plain_model.LEASE
            assert job.lease == command.planners
            self.jobs.append((job, command))

    @precondition(lambda self: self.jobs)
    @rule(back=recent, action=actions, complete=st.booleans())
    def release(self, back, action, complete):
        job, command = self.jobs[-1 - back % len(self.jobs)]
        planned = [*command.steps, action]
        held = self.model.release(command, job.lease, planned, complete)
        assert self.bench.release(job, planned, complete) == held

    @precondition(lambda self: self.model.commands)
    @rule(back=recent)
    def cancel(self, back):
        command = self.pick(back)
        if command in self.model.active:
            self.model.end(command, "cancelled")
        assert self.bench.store.commands.cancel(ROBOT, command.id) == command.state

    @rule(stop=st.sampled_from([False, False, True]))
    def stop_or_resume(self, stop):
        self.model.stopped = stop
        if stop:
            assert self.bench.store.stops.send(ROBOT)[1] == len(self.model.active)
            self.model.cancel_all()
        else:
            self.bench.store.robots.resume(ROBOT)

    @rule(redeliver=st.booleans(), disabled=st.sampled_from([[], [], [SQUAT]]))
    def configure(self, redeliver, disabled):
        changes = {"redeliver": redeliver, "disabled_actions": disabled}
        self.bench.store.robots.configure(ROBOT, changes)
        self.model.redeliver, self.model.disabled = redeliver, set(disabled)
        self.model.fail_disabled(self.model.active)

    @rule(seconds=st.sampled_from([1, 5, 7, 30, 37, 60, 300]))
    def pass_time(self, seconds):
        self.bench.pass_time(seconds)
        self.model.now += seconds
        self.bench.store.sweep()

    @invariant()
    def states_agree(self):
        """Read raw, since a script would apply any deadline that the last one missed."""
        self.model.settle()
        for command in self.model.commands:
            assert self.bench.stored(command.id)["state"] == command.state

    def teardown(self):
        self.bench.pass_time(10_000)
        self.bench.store.sweep()
        assert not self.bench.keys() & {"due", "jobs", f"queue:{ROBOT}"}


def test_the_scripts_behave_as_the_plain_model(new_bench):
    run_state_machine_as_test(
        lambda: Delivery(new_bench(queue_size=QUEUE_SIZE)),
        # Shrinking a failure takes longer than a test may run, and would hide it.
        settings=settings(max_examples=150, stateful_step_count=40, phases=[Phase.generate]),
    )
