"""A robot's owner, who talks to it in one conversation and manages its memories."""

import secrets

PASSWORD = "482913"


class Owner:
    def __init__(self, service, robot_id):
        self.service = service
        self.robot_id = robot_id
        self.conversation = f"conv_{secrets.token_hex(16)}"

    def post(self, text, headers=None, **fields):
        body = {"text": text, "conversation": self.conversation, **fields}
        once = {"Idempotency-Key": secrets.token_hex(8), **(headers or {})}
        return self.service.post(f"/v1/robots/{self.robot_id}/messages", body, headers=once)

    def send(self, text, **fields):
        reply = self.post(text, **fields)
        assert reply.ok, reply.text
        return reply.json()

    def say(self, text, **fields):
        return self.send(text, **fields)["reply"]

    def call(self, method, path, **body):
        query = {"robot_id": self.robot_id}
        return self.service.request(method, f"/v1/{path}", params=query, json=body or None)

    def listed(self):
        return self.call("GET", "memories").json()

    def texts(self):
        return [one["text"] for one in self.listed()["memories"]]

    def with_phone(self):
        assert self.call("PUT", "private-memories/password", password=PASSWORD).ok
        assert "kept that phone" in self.say("my phone number is 555 0142 887")
        return self
