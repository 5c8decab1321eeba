"""Robots that a test plays by hand, and the calls for a show."""

import json
import uuid

from tests.support.processes import wait_until

FABLE = "Mia waved. Tom bowed. Mia bowed. Tom waved."
DIALOGUE = 'Mia waved. "Hello," said Mia. Tom bowed. "Good day," said Tom.'


def new_id(name):
    return f"{name}-{uuid.uuid4().hex[:8]}"


class Puppet:
    """A version 2 robot that polls and acks only when the test says so."""

    def __init__(self, service, name, **announced):
        self.service, self.id = service, new_id(name)
        self._query = {"v": 2, "agent": "a1", "wait": 0} | announced
        self.poll()

    def poll(self):
        return self.service.get(f"/poll/{self.id}", params=self._query).json()["command"]

    def await_steps(self, count, of="steps"):
        def given():
            command = self.poll()
            return command if command and len(command[of]) >= count else None

        return wait_until(given, f"{self.id} to have {count} steps")

    def ack(self, command, result="done", **fields):
        body = {"command_id": command["command_id"], "agent": "a1", "result": result} | fields
        return self.service.post(f"/ack/{self.id}", body).json()["status"]


def start_show(service, cast, text=FABLE, *, headers=None, **body):
    reply = service.post("/v1/shows", {"text": text, "cast": cast} | body, headers=headers)
    assert reply.status_code == 202, reply.text
    return reply.json()["show_id"]


def read_show(service, show_id):
    return service.get(f"/v1/shows/{show_id}").json()


def await_show(service, show_id, where):
    return wait_until(lambda: where(show := read_show(service, show_id)) and show, show_id)


def await_end(service, show_id):
    """Returns the show once it and all its members have ended."""

    def is_over(show):
        return not {one["state"] for one in (show, *show["members"])} & {"queued", "running"}

    return await_show(service, show_id, is_over)


def await_online(service, *robot_ids):
    wait_until(lambda: all(service.get(f"/v1/robots/{one}").json()["online"] for one in robot_ids))


def events(reply):
    """Each server-sent event's name and data."""
    name = None
    for line in reply.iter_lines(chunk_size=None):
        field, _, value = line.decode().partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)
