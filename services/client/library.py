"""The HTTP client's calls for the library and for pupils' keys."""

from __future__ import annotations

import uuid
from collections.abc import Iterator

from services.client.http import Client, Json
from services.model import Message, Refusal
from services.model.program import PROGRAM
from services.model.stories import StoryContent

_STORIES = "/v1/stories"
_PAGE = 200
_PLANNING_SECONDS = 35
_FILE_SECONDS = 300


class LibraryClient:
    """A `story` is an id, a title, or words that only one title has."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def search(self, words: str = "", origin: str | None = None) -> Iterator[Json]:
        query: Json = {"q": words, "origin": origin, "limit": _PAGE}
        while True:
            page = self._client.call("GET", _STORIES, params=query)
            yield from page["stories"]
            if not page["next"]:
                return
            query["after"] = page["next"]

    def get(self, story: str) -> Json:
        return self._client.call("GET", f"{_STORIES}/find", params={"title": story})

    def add(self, content: Json) -> Json:
        return self._post(_STORIES, content)

    def change(self, saved: Json, changes: Json) -> Json:
        """`saved` is what `get` gave. Its plan goes if that was made from other inputs."""
        content = {name: saved[name] for name in (*StoryContent.model_fields, "version")}
        inputs = changes.keys() - {"title", "author", "cast", "version"}
        if any(changes[name] != content[name] for name in inputs):
            content["plan"] = None
        return self._client.call("PUT", _path(saved), json=content | changes)

    def copy(self, saved: Json, title: str) -> Json:
        return self._post(_path(saved) + "/copy", {"title": title})

    def delete(self, saved: Json) -> None:
        self._client.call("DELETE", _path(saved), params={"version": saved["version"]})

    def perform(self, saved: Json, robot_id: str | None, *, replace: bool) -> Json:
        """Without a robot, a story that has a cast starts a show."""
        queue = "replace" if replace else "append"
        body = {"robot_id": robot_id, "version": saved["version"], "queue": queue}
        return self._post(_path(saved) + "/perform", body)

    def export_file(self) -> bytes:
        return self._client.download(f"{_STORIES}/export", seconds=_FILE_SECONDS)

    def import_file(self, content: bytes) -> Json:
        return self._client.call("POST", f"{_STORIES}/import", data=content, seconds=_FILE_SECONDS)

    def _post(self, path: str, body: Json) -> Json:
        """However often it is sent, it is done once."""
        once = {"Idempotency-Key": uuid.uuid4().hex}
        return self._client.call("POST", path, json=body, headers=once, seconds=_PLANNING_SECONDS)


def make_key(client: Client, name: str) -> Json:
    """It is not sent twice, since each try would make a key."""
    body = {"role": "pupil", "name": name, "url": client.url}
    return client.without_retries().call("POST", "/v1/keys", json=body)


def list_keys(client: Client) -> list[Json]:
    return list(client.call("GET", "/v1/keys")["keys"])


def revoke_key(client: Client, key: str) -> Json:
    """`key` is its id or its name."""
    found = [one for one in list_keys(client) if key in (one["key_id"], one["name"])]
    if len(found) != 1:
        raise Refusal(
            "not_found",
            Message("client.several_keys" if found else "client.no_key", program=PROGRAM),
        )
    client.call("DELETE", f"/v1/keys/{found[0]['key_id']}")
    return found[0]


def _path(saved: Json) -> str:
    return f"{_STORIES}/{saved['story_id']}"
