"""Chooses each robot's part from a story's text, with the director that plans for one robot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from providers.base import (
    ActionRequest,
    Answer,
    CommandRequest,
    Match,
    ProposedSegment,
    Provider,
    SegmentRequest,
)
from services.choreography.candidates import Candidate, PartFilter
from services.choreography.casting_request import Member
from services.choreography.casting_roles import Roles
from services.choreography.character_questions import asking_who, is_worth_asking
from services.choreography.characters import StoryCharacters
from services.choreography.phrases import Phrase, phrases_of
from services.choreography.planner import StoryPlanner, assemble
from services.model import Plan
from services.model.steps import Move, Say, Span
from services.profiles.request import PlanRequest


class _Remembering(Provider):
    """Asks each question once, so that robots of one model share a model's answers."""

    def __init__(self, provider: Provider) -> None:
        self.name = provider.name
        self._provider = provider
        self._segments: Answer[tuple[ProposedSegment, ...]] | None = None
        self._actions: dict[object, Answer[tuple[object, ...]]] = {}

    def segment(self, request: SegmentRequest) -> Answer[tuple[ProposedSegment, ...]]:
        self._segments = self._segments or self._provider.segment(request)
        return self._segments

    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        key = (request.text, request.choices)
        if key not in self._actions:
            self._actions[key] = self._provider.choose_actions(request)
        return self._actions[key]

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        return self._provider.match_command(request)


class TextParts:
    """The parts of one story."""

    def __init__(
        self, stories: StoryPlanner, who: StoryCharacters, *, narrate: bool, deadline: float
    ) -> None:
        self._stories = stories
        self._planner = StoryPlanner(_Remembering(stories.provider), parallel=stories.parallel)
        self._who = who
        self._narrate = narrate
        self._deadline = deadline

    def ask_model(self, member: Member) -> None:
        """Who does what is asked while the first robot's gestures are, and not before them."""
        if self._stories.has_model and is_worth_asking(self._who):
            with asking_who(self._stories.provider, self._who, self._deadline):
                request = self._request(member, self._narrate)
                list(self._planner.releases(request, deadline=self._deadline, part=tuple))

    def part(self, member: Member, roles: Roles) -> Plan:
        """Its words and times are those of a robot that performs alone, and are set again later."""
        plan = self._plan(member, roles, self._narrate)
        assert plan.performance
        busy = sum(move.seconds for move in plan.performance.moves)
        if self._narrate and busy > (member.limits.max_seconds or busy):
            plan = self._plan(member, roles, narrate=False)
        return plan

    def phrases(self, parts: list[Plan]) -> list[Phrase]:
        """Cut wherever any robot needs the voice to wait for it."""
        story = self._who.story
        cuts = {phrase.end for phrase in phrases_of(story, 0, quick_start=False)}
        cuts |= {bound for bounds in self._who.line_bounds for bound in bounds}
        for plan in parts:
            steps = plan.performance.steps if plan.performance else []
            says = [one.span for one in steps if isinstance(one, Say) and one.span]
            cuts |= {self._who.position(span[0]) for span in says}
        bounds = [story.trimmed(*one) for one in pairwise(sorted({0, *cuts}))]
        return [
            Phrase(*story.script.span(start, end), story.text[start:end])
            for start, end in bounds
            if start < end
        ]

    def _request(self, member: Member, narrate: bool) -> PlanRequest:
        # While others speak a robot only waits, and that does not use up its time.
        limits = member.limits.model_copy(update={"max_seconds": None} if narrate else {})
        return PlanRequest(self._who.story.script.source, member.profile, limits, "story", narrate)

    def _plan(self, member: Member, roles: Roles, narrate: bool) -> Plan:
        who, request = self._who, self._request(member, narrate)

        def role(span: Span) -> str | None:
            return roles.role(member, who.doers(span))

        releases = self._planner.releases(
            request, deadline=self._deadline, part=_only(lambda span: bool(role(span)))
        )
        plan = assemble(request, releases, provider=self._stories.provider.name)
        assert plan.performance
        own = roles.of(member)
        for move in plan.performance.before_rest:
            if not (isinstance(move, Move) and move.span):
                continue
            doers = who.doers(move.span)
            if played := role(move.span):
                move.role = played
                move.character = played if played in doers else next(iter(doers), None)
            else:  # the one gesture that a robot gets if the story has none for it
                entrances = ((name, who.first_words(name)) for name in own)
                entrance = next((one for one in entrances if one[1]), (None, move.span))
                move.character, move.span = entrance
                move.role = move.character or own[0]
        return plan


def _only(is_own: Callable[[Span], bool]) -> PartFilter:
    """A pause holds up the whole show, so it stays in every part."""

    @cache  # the director knows a candidate by its identity
    def own(one: Candidate) -> Candidate | None:
        kept = [each for each in (one, *one.spares) if not each.action or is_own(each.span)]
        return replace(kept[0], spares=tuple(kept[1:])) if kept else None

    def part(candidates: Sequence[Candidate]) -> list[Candidate]:
        return sorted(filter(None, map(own, candidates)), key=lambda one: one.position)

    return part
