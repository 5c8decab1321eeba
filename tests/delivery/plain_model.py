"""One robot's delivery as docs/delivery.md tells it, in plain Python. Times are seconds."""

from dataclasses import dataclass, field

SECONDS = {0: 0, 1: 8.5, 8: 7}
GRACE, PATIENCE, LEASE, PRESENCE_REFRESH, PRESENCE_WINDOW = 30, 300, 6, 25, 60
ENDS = {"failed": "failed", "stopped": "cancelled", "expired": "expired"}


@dataclass
class Command:
    id: str
    submitted: float
    ttl: float
    steps: list
    complete: bool
    planned: float
    state: str = "queued"
    owner: str | None = None
    handed: float | None = None
    offered_until: float | None = None
    reported: float | None = None
    results: dict = field(default_factory=dict)
    planners: int = 0
    leased_until: float = 0

    @property
    def has_begun(self):
        return self.owner == "classic" or self.reported is not None

    @property
    def left(self):
        return [one for n, one in enumerate(self.steps, 1) if self.results.get(n) != "done"]


class Robot:
    def __init__(self, now, queue_size):
        self.now, self.queue_size = now, queue_size
        self.commands, self.keys = [], {}
        self.stopped = self.redeliver = False
        self.disabled = set()
        self.worked = self.seen = 0
        self.protocol = None

    @property
    def active(self):
        return [one for one in self.commands if one.state in ("queued", "running")]

    def end(self, command, state):
        if command.state == "running" and command.has_begun:
            last_sign = max(self.worked, self.seen)
            silent = state == "unconfirmed" or self.now - last_sign >= PRESENCE_WINDOW
            self.worked = last_sign if silent else self.now
        command.state = state

    def expiry(self, command):
        return max(command.submitted, self.worked) + command.ttl

    def settle(self):
        for command in self.active:
            if command.state == "running" and not self._overdue(command):
                return
            if command.state == "running":
                self.end(command, "unconfirmed" if command.left else "failed")
            elif self.now >= self.expiry(command):
                self.end(command, "expired")

    def _overdue(self, command):
        silence = self.now - max(command.reported or command.handed, command.planned)
        if not command.left:
            return silence >= PATIENCE
        if not command.has_begun and self.now < command.offered_until:
            return False
        return silence >= sum(SECONDS[one] for one in command.left) + GRACE

    def refusal(self, replace):
        if self.stopped:
            return "robot_stopped"
        return "queue_full" if not replace and len(self.active) >= self.queue_size else None

    def submit(self, command_id, actions, ttl, replace):
        if replace:
            self.cancel_all()
        steps = [] if actions is None else [*actions, 0]
        self.commands.append(Command(command_id, self.now, ttl, steps, bool(steps), self.now))

    def cancel_all(self):
        for command in self.active:
            self.end(command, "cancelled")

    def fail_disabled(self, commands):
        for command in commands:
            if (command.owner != "classic" or self.redeliver) and self.disabled & set(
                command.steps
            ):
                self.end(command, "failed")

    def poll(self, owner):
        classic = owner == "classic"
        if any(one.state == "running" and one.owner != owner for one in self.active):
            return None
        if self.protocol != classic:
            self.fail_disabled(self.active)
        if self.protocol != classic or self.now - self.seen >= PRESENCE_REFRESH:
            self.seen, self.protocol = self.now, classic
        for command in self.active:
            if command.state == "running":
                return command if self.redeliver or not classic else None
            self.fail_disabled([command])
            if command.state == "failed":
                continue
            if not (command.complete if classic else command.steps):
                return None
            command.state, command.owner, command.handed = "running", owner, self.now
            command.offered_until = self.expiry(command)
            if command.has_begun:
                self.worked = self.now
            return command
        return None

    def ack(self, command, owner, step, result):
        if command.owner != owner:
            return command not in self.active
        is_open = command.state in ("running", "unconfirmed")
        if owner == "classic":
            if is_open:
                self._take_result(command, None, "done", "done")
            return True
        if step > len(command.steps) + (result in ENDS and not command.complete):
            return False
        known = command.results.get(step)
        end = "failed" if result == "expired" and command.reported else ENDS.get(result)
        if known in (None, "started") and known != result:
            self._take_result(command, step, result, end)
        elif (known, result) == ("done", "stopped") and is_open:
            self._take_result(command, step, known, end)
        return True

    def _take_result(self, command, step, result, end):
        command.results[step], command.reported = result, self.now
        if command.state == "running":
            self.worked = self.now
        is_over = end or (command.complete and not command.left)
        if is_over and command.state in ("running", "unconfirmed"):
            self.end(command, end or "done")

    def claimable(self):
        return [one for one in self.active if not one.complete and one.leased_until <= self.now]

    def release(self, command, lease, actions, complete):
        if command not in self.active or command.complete or lease != command.planners:
            return False
        command.steps, command.complete = [*actions, 0] if complete else actions, complete
        command.planned, command.leased_until = self.now, self.now + LEASE
        self.fail_disabled([command])
        return command in self.active
