"""A version 2 agent that a test works by hand, so that it chooses each ack."""


class HandAgent:
    def __init__(self, service, robot_id, profile=None, **announced):
        self.service, self.robot_id = service, robot_id
        self._query = {"v": 2, "agent": "by-hand", "profile": profile, **announced}

    def take(self, **body):
        """Submits a command, and is handed it once all of it is planned."""
        self._poll()
        self.command_id = self.service.submit(self.robot_id, **body)
        self.service.wait_for(self.robot_id, self.command_id, where=lambda one: one["complete"])
        assert self._poll()["command"]["command_id"] == self.command_id
        return self.read()

    def _poll(self):
        return self.service.get(f"/poll/{self.robot_id}", params=self._query).json()

    def ack(self, result="started", step=1, **fields):
        body = {"command_id": self.command_id, "agent": "by-hand", "step": step, "result": result}
        reply = self.service.post(f"/ack/{self.robot_id}", body | fields)
        assert reply.json() == {"status": "success"}

    def read(self, query=""):
        return self.service.read(self.robot_id, self.command_id + query)

    def devices(self):
        return self.service.get(f"/v1/robots/{self.robot_id}/devices").json()


def retry(service, robot_id, command_id):
    return service.post(f"/v1/robots/{robot_id}/commands/{command_id}/retry")


def readings(numbers, sensor="voltage", unit="V", **more):
    return [{"number": n, "sensor": sensor, "value": n / 3, "unit": unit, **more} for n in numbers]


def setting(name, state, at, **arguments):
    return {"skills": {name: {"arguments": arguments, "state": state, "at": at}}}
