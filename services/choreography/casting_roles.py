"""Which robot plays whom."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from providers.language.characters.reading import is_narrator
from services.choreography.casting_request import Member
from services.choreography.character_names import Names
from services.model import Message, Refusal
from services.model.characters import NARRATOR, Character
from services.model.show import role_named

_TELLERS = ("I", "我")


class Roles:
    """A cast, with each name as the story has it."""

    def __init__(self, cast: Mapping[str, Member], characters: Sequence[Character]) -> None:
        """Refuses a name that the story does not have."""
        names = Names(characters)
        self.cast: dict[str, str] = {}
        self.members = list({one.robot_id: one for one in cast.values()}.values())
        for typed, member in cast.items():
            role = NARRATOR if is_narrator(typed) else names.require(typed).name
            if self.cast.setdefault(role, member.robot_id) != member.robot_id:
                raise Refusal(
                    "invalid_request",
                    Message(
                        "shows.cast_twice",
                        role=role_named(role),
                        first=self.cast[role],
                        second=member.robot_id,
                    ),
                )

    def of(self, member: Member) -> list[str]:
        return [role for role, robot in self.cast.items() if robot == member.robot_id]

    def role(self, member: Member, doers: Sequence[str]) -> str | None:
        """The role in which this robot makes a gesture of theirs, if it does.

        The narrator makes those that are nobody's, and those of the "I" who tells the story.
        """
        own = self.of(member)
        if role := next((name for name in doers if name in own), None):
            return role
        is_told = not doers or any(name in _TELLERS and name not in self.cast for name in doers)
        return NARRATOR if is_told and NARRATOR in own else None
