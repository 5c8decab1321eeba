"""Shows in Redis: each in a space of its own, and one index of them."""

from __future__ import annotations

import json
import re
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from services.delivery.digests import digest
from services.delivery.records import Cue
from services.delivery.show_members import Members
from services.delivery.show_records import Show, ShowMember, ShowSummary
from services.delivery.show_score import Beat
from services.delivery.space import Space
from services.delivery.store import Store
from services.delivery.together import together
from services.model import CommandState, Message, Refusal
from services.model.coded import packed
from services.model.show import ShowPlan

MOST_SHOWS = 100  # that are kept once they have ended

_FORMAT_VERSION = 1
_ID = re.compile(r"show_[0-9a-f]{16}")
_SUMMARY = (
    *("state", "detail", "ended_by", "created_at", "ended_at", "closed"),
    *("about", "members", "cued", "cues", "cues_at", "led_at", "lease"),
)
# Whoever creates a show has this long to take its robots.
_FIRST_LEASE_MS = 6_000


class Place(NamedTuple):
    """How far a show has come. With its score, another leader can go on from it."""

    cued: int  # how many steps have had their cue
    cues: dict[int, Cue | None]  # those not over; None for a line that its robot has not begun


def new_show_id(idempotency_key: str | None) -> str:
    """One key always gives the same id, so it makes one show."""
    return "show_" + (digest(idempotency_key)[:16] if idempotency_key else secrets.token_hex(8))


class Shows:
    """Stores shows, and lets one leader at a time advance each."""

    def __init__(self, store: Store) -> None:
        self.members = Members(store)
        self.index = store.space("shows")
        self._store = store

    def space(self, show_id: str) -> Space:
        return self._store.space(f"show:{show_id}")

    def create(
        self,
        show_id: str,
        leader: str,
        title: str,
        plan: ShowPlan,
        score: Sequence[Beat],
        members: Sequence[ShowMember],
    ) -> bool:
        """False if there is a show with this id. Call `enlist` next."""
        about = {"title": title, "cast": plan.cast, "seconds": plan.seconds, "steps": len(score)}
        fields = {
            "format_version": _FORMAT_VERSION,
            "about": json.dumps(about),
            "plan": plan.model_dump_json(),
            "score": json.dumps(score),
            "members": _members_json(members),
            "leader": leader,
            "lease": _FIRST_LEASE_MS,
        }
        return bool(self._run(show_id, "create_show", fields=fields)["created"])

    def enlist(self, show_id: str) -> None:
        """From now on another worker takes the show over if its leader dies."""
        reply = self.index.run("list_show", ["recent", "active"], id=show_id, most=MOST_SHOWS)
        together(self.forget, reply["surplus"])

    def forget(self, show_id: str) -> None:
        space = self.space(show_id)
        self.index.call("ZREM", self.index.key("recent"), show_id)
        self.retire(show_id)
        space.call("UNLINK", space.key("show"))  # Last, since its id is then free for another.

    def retire(self, show_id: str) -> None:
        self.index.call("SREM", self.index.key("active"), show_id)

    def active(self) -> list[str]:
        return [one.decode() for one in self.index.call("SMEMBERS", self.index.key("active"))]

    def claim(self, show_id: str, leader: str) -> bool:
        """Takes the lease if it has run out."""
        reply = self._run(show_id, "lead_show", leader=leader, claim=True)
        if "state" not in reply:
            self.retire(show_id)
        return bool(reply["leads"])

    def accept(self, show_id: str, leader: str) -> bool:
        """Notes that it has all its robots. False if the caller took too long."""
        return bool(self._run(show_id, "lead_show", leader=leader, taken=True)["leads"])

    def is_unaccepted(self, show_id: str) -> bool:
        """Whether its robots are still being taken, or whoever took them has died."""
        stored = self._read(show_id, "taken")
        return bool(stored and "taken" not in stored and stored["state"] == "queued")

    def renew(self, show_id: str, leader: str) -> CommandState | None:
        """The show's state, or None if the caller no longer leads it."""
        return _state_if_led(self._run(show_id, "lead_show", leader=leader))

    def advance(
        self,
        show_id: str,
        leader: str,
        place: Place,
        fresh: Sequence[Cue],
        members: Sequence[ShowMember],
    ) -> CommandState | None:
        """As `renew`. If the show is still active, it is now at `place`, and `fresh` is heard."""
        state = "running" if all(one.ready for one in members) else "queued"
        cues = {index: cue and cue.model_dump() for index, cue in place.cues.items()}
        reply = self._run(
            show_id,
            "lead_show",
            leader=leader,
            changes={"state": state, "cued": place.cued, "members": _members_json(members)},
            cues=json.dumps(list(cues.items())),
            fresh=[cue.model_dump() for cue in fresh],
        )
        return _state_if_led(reply)

    def end(
        self,
        show_id: str,
        state: CommandState,
        detail: Message | None,
        ended_by: str | None = None,
        dismissed: Sequence[ShowMember] = (),
    ) -> None:
        """No cue is given after this. A show that has ended keeps its end."""
        members = _members_json(dismissed) if dismissed else None
        self._run(
            show_id,
            "end_show",
            state=state,
            detail=detail and packed(detail),
            ended_by=ended_by,
            members=members,
        )

    def close(self, show_id: str, members: Sequence[ShowMember]) -> None:
        """After its end, once every member is dismissed."""
        self._run(show_id, "end_show", members=_members_json(members))
        self.retire(show_id)

    def find(self, show_id: str) -> ShowSummary | None:
        stored = self._read(show_id)
        return ShowSummary(**_summary(show_id, stored)) if stored else None

    def summary(self, show_id: str) -> tuple[ShowSummary, bool]:
        """Also says whether it is closed, so that nothing in it will change."""
        stored = self._require(show_id)
        return ShowSummary(**_summary(show_id, stored)), "closed" in stored

    def get(self, show_id: str) -> Show:
        stored = self._require(show_id, "plan")
        return Show(**_summary(show_id, stored), plan=ShowPlan.model_validate_json(stored["plan"]))

    def for_leader(self, show_id: str) -> tuple[list[ShowMember], list[Beat], Place]:
        stored = self._require(show_id, "score")
        members = [ShowMember(**one) for one in json.loads(stored["members"])]
        return members, [Beat(*one) for one in json.loads(stored["score"])], _place(stored)

    def recent(self, limit: int) -> list[ShowSummary]:
        ids = self.index.call("ZREVRANGE", self.index.key("recent"), 0, limit - 1)
        return [one for one in together(self.find, map(bytes.decode, ids)) if one]

    def _run(self, show_id: str, script: str, **arguments: object) -> dict[str, Any]:
        return self.space(show_id).run(script, ["show"], **arguments)

    def _read(self, show_id: str, *more: str) -> dict[str, Any] | None:
        if not _ID.fullmatch(show_id):
            return None
        stored = self._run(show_id, "read_show", names=[*_SUMMARY, *more])
        return stored if "state" in stored else None

    def _require(self, show_id: str, *more: str) -> dict[str, Any]:
        if not (stored := self._read(show_id, *more)):
            raise Refusal("not_found", Message("shows.unknown"))
        # A failover may have lost its place in the index, where workers look for one to lead.
        if "closed" not in stored and stored["now"] - int(stored["led_at"]) > int(stored["lease"]):
            self.enlist(show_id)
        return stored


def _state_if_led(reply: dict[str, Any]) -> CommandState | None:
    return reply["state"] if reply["leads"] else None


def _members_json(members: Sequence[ShowMember]) -> str:
    return json.dumps([one.model_dump() for one in members])


def _place(stored: dict[str, Any]) -> Place:
    since = max(0, stored["now"] - int(stored.get("cues_at", 0))) / 1000
    cues = {
        index: cue and Cue(**cue | {"delay": round(cue["delay"] - since, 3)})
        for index, cue in json.loads(stored["cues"])
    }
    return Place(int(stored["cued"]), cues)


def _summary(show_id: str, stored: dict[str, Any]) -> dict[str, Any]:
    about, place = json.loads(stored["about"]), _place(stored)
    cues = [cue for cue in place.cues.values() if cue]
    return {
        "show_id": show_id,
        "state": stored["state"],
        "detail": stored.get("detail") or None,
        "ended_by": stored.get("ended_by") or None,
        "created_at": stored["created_at"],
        "ended_at": stored.get("ended_at"),
        "members": json.loads(stored["members"]),
        "progress": {"steps": about.pop("steps"), "cued": place.cued, "cues": cues},
        **about,
    }
