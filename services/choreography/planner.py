"""A story to its plan, released piece by piece so that the robot can start at once."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from statistics import fmean

from providers.base import Provider
from providers.mock import MockProvider
from providers.voices.base import Recorder
from services.choreography.candidates import Candidate, PartFilter
from services.choreography.character_questions import ask_who, asking_who, is_worth_asking
from services.choreography.characters import StoryCharacters, read_characters
from services.choreography.checkpoint import Checkpoint, DirectorState, load_checkpoint
from services.choreography.clauses import reading_seconds
from services.choreography.director import Directed, Director
from services.choreography.narration import Narrator
from services.choreography.outlook import Outlook
from services.choreography.parallel_questions import ParallelQuestions
from services.choreography.proposals import ProposalReader
from services.choreography.questions import ProviderQuestions, StoryProviders, ask_for_segments
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment, drafts_from, with_lead_ins
from services.choreography.story import Story, read_story
from services.choreography.timelines import Timeline
from services.model import MAX_PLAN_SECONDS, MAX_SEGMENTS, Message, Plan, Segment
from services.model.steps import Step
from services.model.views import moves_of, plan_of
from services.profiles.check import check, final_rest
from services.profiles.request import PlanRequest

DEFAULT_SECONDS = 120.0


@dataclass(frozen=True)
class Release:
    """More of a story's plan, with what a successor needs to go on from there."""

    directed: Directed
    checkpoint: str
    degraded_cause: Message | None  # the story's first, up to here
    who: StoryCharacters | None = field(
        default=None, compare=False
    )  # None in a show, which has read them already


class StoryPlanner:
    """Plans stories with one provider and one voice. Without a recorder, times are estimates."""

    def __init__(
        self, provider: Provider, *, parallel: bool = False, recorder: Recorder | None = None
    ) -> None:
        self.recorder = recorder
        self.provider = provider
        self.parallel = parallel
        self._fallback = MockProvider()
        self.has_model = provider.name != self._fallback.name

    def plan(self, request: PlanRequest, *, deadline: float = math.inf) -> Plan:
        releases = list(self.releases(request, deadline=deadline))
        return assemble(request, releases, provider=self.provider.name)

    def preview(self, request: PlanRequest, *, deadline: float) -> Plan:
        """The plan with a model's view of who does what. No robot's motion waits for this."""
        who = read_characters(read_story(request)) if self.has_model else None
        if who is None or not is_worth_asking(who):
            return self.plan(request, deadline=deadline)
        if self.parallel:
            with asking_who(self.provider, who, deadline):
                plan = self.plan(request, deadline=deadline)
        else:  # The model may have one slot, and gestures come first.
            plan = self.plan(request, deadline=deadline)
            ask_who(self.provider, who, deadline)
        who.stamp(plan.performance.steps if plan.performance else ())
        return plan.model_copy(update=who.plan_fields())

    def releases(
        self,
        request: PlanRequest,
        *,
        checkpoint: str | None = None,
        deadline: float = math.inf,
        part: PartFilter | None = None,
    ) -> Generator[Release, None, None]:
        """A finite deadline means a caller who waits; only then are segments asked for at once.

        For a robot in a show, `part` leaves out the other robots' gestures.
        """
        story = read_story(request)
        directions = story.directions(request.profile)
        if not story.clauses and not directions:
            return
        who = None if part else read_characters(story)
        rulebook = Rulebook(request.profile, request.limits)
        providers = StoryProviders(self.provider, self._fallback, deadline)
        limit = _time_limit(request, story, directions) - request.profile.rest.seconds
        most = MAX_SEGMENTS - request.limits.return_to_start  # the walk back is a segment too
        saved = checkpoint and load_checkpoint(checkpoint, story)
        state = saved.progress if saved else DirectorState()
        narrator = Narrator(self.recorder, deadline, providers.story_id)
        timeline = Timeline(state.seconds)
        if request.narrate:  # before any call to a model, since the words may not fit the limit
            timeline = narrator.timeline(story, request, state)
        saved = saved or _segmented(story, providers, rulebook, limit, most)
        drafts, cause = saved.scenes, saved.degraded_cause
        reader = ProposalReader(story, request.profile, request.limits.disabled_actions)
        at_once = self.parallel and deadline < math.inf and providers.has_model
        kind = ParallelQuestions if at_once else ProviderQuestions
        questions = kind(providers, story, drafts, rulebook, reader, limit)
        if not (checkpoint or request.narrate or providers.has_model) and len(drafts) > 1:
            gestures = [questions.guess(index).candidates for index in range(len(drafts))]
            drafts = questions.regroup(with_lead_ins(drafts, gestures))
        director = Director(
            story, drafts, rulebook, timeline, state, limit=limit, most_segments=most
        )
        with closing(questions):
            outlook = Outlook(story, questions, drafts, directions, rulebook, limit, part)
            for directed, failure in _direct(director, outlook, len(drafts), providers):
                cause = cause or failure or narrator.failure
                saved = Checkpoint(scenes=drafts, progress=directed.state, degraded_cause=cause)
                if who:
                    who.stamp(directed.steps)
                yield Release(directed, saved.model_dump_json(), cause, who)


def assemble(
    request: PlanRequest,
    releases: Iterable[Release],
    *,
    provider: str,
    earlier: Plan | None = None,
    complete: bool = True,
) -> Plan:
    """The plan so far, with these releases added. One that is not `complete` has no final rest."""
    segments: list[Segment] = list(earlier.segments) if earlier else []
    steps: list[Step] = []
    if earlier:  # one that an older release began has no performance
        steps += earlier.performance.steps if earlier.performance else moves_of(segments)
    cause = earlier.degraded_cause if earlier else None
    characters = {"characters": earlier.characters, "lines": earlier.lines} if earlier else {}
    for release in releases:
        characters = release.who.plan_fields() if release.who else characters
        segments[release.directed.first :] = release.directed.segments
        steps += release.directed.steps
        cause = cause or release.degraded_cause
    rest = final_rest(request.profile, len(segments)) if complete else None
    feelings = {segment.emotion for segment in segments} - {"calm"}
    return plan_of(
        check(steps, request.profile, request.limits, rest=rest),
        segments,
        profile=request.profile.name,
        provider=provider,
        degraded=cause is not None,
        degraded_cause=cause,
        emotion="mixed" if len(feelings) > 1 else next(iter(feelings), "calm"),
        **characters,
    )


def _time_limit(request: PlanRequest, story: Story, directions: Sequence[Candidate]) -> float:
    """A narrated story takes as long as it needs. A silent one should not outlast its reading."""
    if request.limits.max_seconds or request.narrate:
        return request.limits.max_seconds or MAX_PLAN_SECONDS
    reading = reading_seconds("".join(clause.text for clause in story.clauses))
    return min(
        max(DEFAULT_SECONDS, reading) + sum(one.seconds for one in directions), MAX_PLAN_SECONDS
    )


def _segmented(
    story: Story, providers: StoryProviders, rulebook: Rulebook, limit: float, most: int
) -> Checkpoint:
    if not story.clauses:  # a script of directions alone
        drafts = (DraftSegment(len(story.text), "calm", 1),)
        return Checkpoint(scenes=drafts, progress=DirectorState(), degraded_cause=None)
    # Each segment costs a model a call, which is wasted if there is no time for its gesture.
    typical = fmean([one.seconds for one in rulebook.actions if not one.finale] or [0.0])
    useful = max(2, int(limit / typical)) if typical and providers.has_model else most
    proposed, failure = ask_for_segments(providers, story.clauses, min(most, useful))
    scenes = drafts_from(proposed, story.clauses, most)
    return Checkpoint(scenes=scenes, progress=DirectorState(), degraded_cause=failure)


def _direct(
    director: Director, outlook: Outlook, count: int, providers: StoryProviders
) -> Iterator[tuple[Directed, Message | None]]:
    """Each part of the story, with the provider's failure on it if there was one."""
    while (index := director.state.index) < count:
        proposal, later = outlook.propose(index, director)
        for directed in director.direct(proposal, later, is_guessed=providers.has_model):
            yield directed, proposal.failure
    if walk := director.walk_back():
        yield walk, None
