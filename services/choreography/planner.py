"""A story to its plan, one released segment at a time."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from providers.base import Provider
from providers.mock import MockProvider
from providers.threadpool import run_in_thread
from services.choreography.checkpoint import Checkpoint
from services.choreography.clauses import find_clauses, reading_seconds
from services.choreography.director import Director, DirectorState
from services.choreography.pacing import DEFAULT_SECONDS, Pacing
from services.choreography.parallel_questions import ParallelQuestions
from services.choreography.proposals import Proposal, ProposalReader
from services.choreography.questions import Advice, ProviderQuestions, StoryProviders, ask_for_spans
from services.choreography.rulebook import Rulebook, seconds_of
from services.choreography.segments import scenes_from
from services.model import MAX_SEGMENTS, Limits, Plan, Segment
from services.model.steps import Move, Span
from services.model.views import plan_of
from services.profiles import Profile
from services.profiles.check import check, final_rest
from services.profiles.request import PlanRequest

_NOT_ASKED = Advice(Proposal(()), "director")


@dataclass(frozen=True)
class Release:
    """A segment that will never change. `degraded_cause` is the story's first, up to here."""

    segment: Segment
    moves: tuple[Move, ...]
    checkpoint: str
    degraded_cause: str | None


class StoryPlanner:
    def __init__(self, provider: Provider, *, parallel: bool = False) -> None:
        self._provider = provider
        self._fallback = MockProvider()
        self._parallel = parallel

    def plan(self, request: PlanRequest, *, deadline: float = math.inf) -> Plan:
        releases = list(self.releases(request, deadline=deadline))
        return assemble(
            request.profile,
            [release.segment for release in releases],
            [move for release in releases for move in release.moves],
            request.limits,
            provider=self._provider.name,
            degraded_cause=releases[-1].degraded_cause if releases else None,
        )

    def releases(
        self, request: PlanRequest, *, checkpoint: str | None = None, deadline: float = math.inf
    ) -> Generator[Release, None, None]:
        """A finite deadline means a caller who waits; only then are segments drafted at once."""
        clauses = run_in_thread(len(request.text), lambda: find_clauses(request.text))
        if not clauses:
            return
        profile, limits = request.profile, request.limits
        reading = reading_seconds("".join(clause.text for clause in clauses))
        seconds = limits.max_seconds or max(DEFAULT_SECONDS, reading)
        rulebook = Rulebook(profile, limits)
        pacing = Pacing(rulebook, seconds - profile.rest.seconds)
        line = StoryProviders(self._provider, self._fallback, deadline)
        if checkpoint is None:
            most = MAX_SEGMENTS - limits.return_to_start  # the walk back is a segment too
            spans, failure = ask_for_spans(line, clauses, min(most, pacing.useful_segments()))
            scenes = scenes_from(spans, clauses, most)
            saved = Checkpoint(scenes=scenes, progress=DirectorState(), degraded_cause=failure)
        else:
            saved = Checkpoint.model_validate_json(checkpoint)
        director = Director(rulebook, pacing, saved.scenes)
        reader = ProposalReader(profile, limits.disabled_actions)
        kind = ParallelQuestions if self._parallel and deadline < math.inf else ProviderQuestions
        with closing(kind(line, director, reader, clauses)) as questions:
            yield from _perform(request.text, saved, director, questions)


def assemble(
    profile: Profile,
    segments: Sequence[Segment],
    moves: Sequence[Move],
    limits: Limits,
    *,
    provider: str,
    degraded_cause: str | None = None,
    complete: bool = True,
) -> Plan:
    """A plan that is not `complete` has no final rest yet."""
    rest = final_rest(profile, len(segments)) if complete else None
    feelings = {segment.emotion for segment in segments} - {"calm"}
    return plan_of(
        check(moves, profile, limits, rest=rest),
        segments,
        profile=profile.name,
        provider=provider,
        degraded=degraded_cause is not None,
        degraded_cause=degraded_cause,
        emotion="mixed" if len(feelings) > 1 else next(iter(feelings), "calm"),
    )


def _perform(
    text: str, saved: Checkpoint, director: Director, questions: ProviderQuestions
) -> Iterator[Release]:
    scenes, progress, cause = saved.scenes, saved.progress, saved.degraded_cause

    def release(segment: Segment, number: int, span: Span | None) -> Release:
        checkpoint = Checkpoint(scenes=scenes, progress=progress, degraded_cause=cause)
        bridges = [repair.action for repair in segment.repairs if repair.change == "inserted"]
        moves = tuple(
            Move(action=one, segment=number, reason="bridge")
            if span is None or one in bridges
            else Move(action=one, segment=number, reason="implied", span=span)
            for one in segment.actions
        )
        return Release(segment, moves, checkpoint.model_dump_json(), cause)

    for index in range(progress.index, len(scenes)):
        advice, progress = _consult(progress, director, questions)
        (actions, repairs), progress = director.direct(progress, advice.proposal)
        cause = cause or advice.failure
        start, scene = scenes[index - 1].end if index else 0, scenes[index]
        yield release(
            Segment(
                text=text[start : scene.end].strip(),
                emotion=scene.emotion,
                intensity=scene.intensity,
                actions=[action.id for action in actions],
                seconds=seconds_of(actions),
                source=advice.source,
                repairs=list(repairs),
            ),
            index + 1,
            (start, scene.end),
        )
    if way_back := director.rulebook.way_back(progress.position):
        progress = replace(progress, position=0)
        ids = [action.id for action in way_back]
        yield release(
            Segment(actions=ids, seconds=seconds_of(way_back), source="director"),
            len(scenes) + 1,
            None,
        )


def _consult(
    progress: DirectorState, director: Director, questions: ProviderQuestions
) -> tuple[Advice, DirectorState]:
    """Before a segment gives anything up for a finale, the ending is asked whether it has one."""
    advice = questions.advise(progress) if director.share(progress) else _NOT_ASKED
    if not director.finale_in_doubt(progress, advice.proposal):
        return advice, progress
    ending = questions.preview_ending(progress)
    progress = replace(progress, finale=ending.proposal.has_finale)
    if advice is _NOT_ASKED and director.share(progress):
        advice = questions.advise(progress)
    return replace(advice, failure=advice.failure or ending.failure), progress
