"""A service that asks for a key, and its pupils."""

TEACHERS_KEY = "the-teachers-key"


class Pupil:
    """Calls a service with a pupil's key: a new one, unless `key` is a class's."""

    def __init__(self, service, name="Class 3B", *, key=None, own_secret=None):
        self.service = service
        self.key = key or service.post("/v1/keys", {"role": "pupil", "name": name}).json()
        self.headers = {"X-API-Key": self.key["key"], "X-Pupil": own_secret}

    def classmate(self, own_secret):
        return Pupil(self.service, key=self.key, own_secret=own_secret)

    def request(self, method, path, json=None):
        return self.service.request(method, path, json=json, headers=self.headers)

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, json=None):
        return self.request("POST", path, json)


def save(caller, text="Mia waved to her friend.", **content):
    reply = caller.post("/v1/stories", {"text": text, **content})
    assert reply.status_code == 201, reply.text
    return reply.json()


def path_of(story, rest=""):
    return f"/v1/stories/{story['story_id']}{rest}"


def refusal(reply):
    return reply.status_code, reply.json().get("code")
