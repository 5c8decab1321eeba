"""Sends messages to a robot, as a person in one conversation would."""


class Talker:
    def __init__(self, service, robot_id):
        self.service, self.id, self.conversation = service, robot_id, None
        self.path = f"/v1/robots/{robot_id}"

    def __call__(self, text, headers=None, **more):
        body = {"text": text, "conversation": self.conversation, **more}
        reply = self.service.post(f"{self.path}/messages", body, headers=headers)
        assert reply.status_code == 200, reply.text
        self.conversation = reply.json()["conversation"]
        return reply.json()

    def robot(self):
        return self.service.get(self.path).json()

    def commands(self):
        return self.service.get(f"{self.path}/commands").json()["commands"]

    def poll(self, **announced):
        return self.service.get(
            f"/poll/{self.id}", params={"v": 2, "agent": "a", **announced}
        ).json()

    def plan(self, reply):
        return self.service.read(self.id, reply["command_id"])["plan"]
