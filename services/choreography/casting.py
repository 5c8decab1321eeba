"""A story and a cast to one performance, in which each robot's part has passed the check."""

from __future__ import annotations

import math
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from providers.voices.base import Recording
from services.choreography.casting_edits import dealt_part
from services.choreography.casting_phrases import by_speaker, in_clauses
from services.choreography.casting_request import Member, ShowRequest
from services.choreography.casting_roles import Roles
from services.choreography.casting_text import TextParts
from services.choreography.casting_timing import timed
from services.choreography.characters import StoryCharacters, read_characters, speaker_of
from services.choreography.narration import Narrator
from services.choreography.phrases import Phrase
from services.choreography.planner import StoryPlanner
from services.choreography.retiming import checked_words
from services.choreography.story import read_story
from services.model import MAX_TEXT_CHARACTERS, Message, Performance, Plan, Refusal, Segment
from services.model.characters import NARRATOR, Character, Line
from services.model.show import Part, ShowPlan
from services.model.steps import Move, Say, Step, Wait
from services.orders.plans import sequence_plan
from services.profiles import Profile
from services.profiles.request import PlanRequest

_FACTS = {"provider", "degraded", "degraded_cause", "degraded_code", "degraded_params", "emotion"}


class ShowPlanner:
    """Plans one show."""

    def __init__(self, stories: StoryPlanner, request: ShowRequest, deadline: float) -> None:
        self._stories = stories
        self._request = request
        self._deadline = deadline
        self._parts: dict[str, Plan] = {}
        self._with_pauses: dict[str, Sequence[Step]] = {}  # each robot's steps, as chosen

    def from_text(self) -> ShowPlan:
        request, first = self._request, next(iter(self._request.cast.values()))
        who = self._read(first.profile)
        chooser = TextParts(self._stories, who, narrate=request.narrate, deadline=self._deadline)
        chooser.ask_model(first)
        roles = Roles(request.cast, who.characters)
        chosen = []
        for member in roles.members:
            with _naming(member):
                chosen.append(plan := chooser.part(member, roles))
                assert plan.performance
                steps = plan.performance.before_rest
                moves = [one for one in steps if isinstance(one, Move)]
                self._keep(member, roles, moves, plan.segments, plan, steps)
        phrases = chooser.phrases(chosen) if request.narrate else []
        return self._assemble(roles, who.characters, who.lines, phrases)

    def from_plan(self, plan: Plan, source: Profile) -> ShowPlan:
        """`plan` is the request's, rebuilt for its own profile `source` with its moves alone."""
        request = self._request
        sent = (
            request.plan.performance if request.plan and request.plan.format_version > 1 else None
        )
        says = checked_words(sent.steps) if sent else []
        who = self._read(source) if request.text else None
        roles = Roles(request.cast, plan.characters)
        for member in roles.members:
            with _naming(member):
                moves, segments = dealt_part(plan, source, member, roles, who)
                steps = sent.steps if sent and member is roles.members[0] else []
                self._keep(member, roles, moves, segments, plan, steps)
        phrases = by_speaker((Phrase(*one.span, one.text) for one in says if one.span), plan.lines)
        if request.narrate and not says:
            if sum(len(one.text) for one in plan.segments) > MAX_TEXT_CHARACTERS:
                raise Refusal("text_too_long", Message("shows.too_much_to_say"))
            passages = (Phrase(*one.span, one.text) for one in plan.segments if one.span)
            phrases = in_clauses(by_speaker(passages, plan.lines))
        return self._assemble(roles, plan.characters, plan.lines, phrases)

    def _read(self, profile: Profile) -> StoryCharacters:
        return read_characters(read_story(PlanRequest(self._request.text or "", profile)))

    def _keep(
        self,
        member: Member,
        roles: Roles,
        moves: list[Move],
        segments: Sequence[Segment],
        origin: Plan,
        steps: Sequence[Step],
    ) -> None:
        """Holds one robot's moves against its own profile and limits."""
        role = roles.of(member)[0]
        for move in reversed(moves):  # a bridge is made in the role of the gesture that it leads to
            role = move.role = role if move.reason == "bridge" else move.role
        facts = origin.model_dump(include=_FACTS) | {"kind": "story"}
        plan = sequence_plan(moves, segments, member.profile, member.limits, **facts)
        assert plan.performance
        plan.performance.steps[-1].role = roles.of(member)[0]
        plan.performance.roles = roles.of(member)
        self._parts[member.robot_id], self._with_pauses[member.robot_id] = plan, steps

    def _assemble(
        self, roles: Roles, characters: list[Character], lines: list[Line], phrases: list[Phrase]
    ) -> ShowPlan:
        narrator = Narrator(self._stories.recorder, self._deadline, uuid.uuid4().hex)
        voices: dict[str | None, int] = {one.name: one.voice or 0 for one in characters}

        def record(phrase: Phrase) -> Recording:
            return narrator.record(phrase.text, voices.get(speaker_of(phrase[:2], lines), 0))

        steps = timed(self._parts, self._with_pauses, phrases, record)
        for step in steps:
            if isinstance(step, Say) and step.span:
                step.character = speaker_of(step.span, lines)
                step.voice = voices.get(step.character, 0)
                step.role = step.character if step.character in roles.cast else NARRATOR
            elif isinstance(step, Wait):
                step.role = NARRATOR
        end = _end(steps)
        for plan in self._parts.values():
            assert plan.performance
            steps.append(plan.performance.steps[-1].model_copy(update={"at": end}))
        causes = (*(plan.degraded_cause for plan in self._parts.values()), narrator.failure)
        cause = next(filter(None, causes), None)
        named = list(dict.fromkeys(step.role for step in steps))
        return ShowPlan(
            provider=next(iter(self._parts.values())).provider,
            degraded=cause is not None,
            degraded_cause=cause,
            seconds=_end(steps),
            characters=characters,
            lines=lines,
            cast=roles.cast,
            performance=Performance(roles=named, seconds=_end(steps), steps=steps),
            parts=[_part(one, roles, steps, self._parts) for one in roles.members],
        )


def _part(member: Member, roles: Roles, steps: Sequence[Step], plans: Mapping[str, Plan]) -> Part:
    own = roles.of(member)
    numbers = [number for number, step in enumerate(steps) if step.role in own]
    words = sum(step.seconds for step in steps if isinstance(step, Say) and step.role in own)
    if words > (member.limits.max_seconds or words):
        raise Refusal(
            "limit_exceeded",
            Message(
                "shows.words_too_long",
                robot=member.robot_id,
                seconds=math.ceil(words),
                limit=member.limits.max_seconds,
            ),
        )
    return Part(robot_id=member.robot_id, roles=own, steps=numbers, plan=plans[member.robot_id])


def _end(steps: Sequence[Step]) -> float:
    return round(max(((one.at or 0) + (one.seconds or 0) for one in steps), default=0), 6)


@contextmanager
def _naming(member: Member) -> Iterator[None]:
    """A refusal says whose part it is about."""
    try:
        yield
    except Refusal as refusal:
        refusal.message = Message("shows.of_robot", robot=member.robot_id, cause=refusal.message)
        refusal.extra["robot_id"] = member.robot_id
        raise
