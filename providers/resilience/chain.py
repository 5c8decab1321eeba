"""Several providers as one: after an unsure answer or an error, the next one is asked."""

from __future__ import annotations

import logging
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import gevent

from providers.base import (
    ActionRequest,
    Answer,
    CharacterRequest,
    CommandRequest,
    ConverseRequest,
    Draft,
    GoalRequest,
    Match,
    Proposal,
    ProposedSegment,
    Provider,
    ProviderError,
    Request,
    SegmentRequest,
    Usage,
)
from providers.errors import UnusableReply
from providers.resilience.breaker import Breaker
from providers.resilience.fair_share import FairShare

_log = logging.getLogger(__name__)
_R = TypeVar("_R", bound=Request)
_T = TypeVar("_T")
_Question = Callable[[Provider, _R], Answer[_T]]


class _OutOfTimeOrSlots(Exception):
    """The caller's time ran out, or no slot came free. Neither counts against the model."""


_OUT_OF_TIME = "the plan's time ran out before it answered. See PLAN_TIMEOUT_SECONDS."


class _Link:
    """A provider that answers at once, in this process."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider

    def ask(self, question: _Question[_R, _T], request: _R) -> Answer[_T]:
        return question(self.provider, request)


class _GuardedLink(_Link):
    """A provider that may be slow, busy or down."""

    def __init__(self, provider: Provider, call_timeout: float, concurrency: int) -> None:
        super().__init__(provider)
        self._call_timeout = call_timeout
        self._slots = FairShare(concurrency)
        self._breaker = Breaker()

    def ask(self, question: _Question[_R, _T], request: _R) -> Answer[_T]:
        self._breaker.check()
        with self._slots.slot(request.story_id, self._deadline(request)) as admitted:
            if not admitted:
                raise _OutOfTimeOrSlots("it was busy with other calls. See MODEL_CONCURRENCY.")
            with self._breaker.call():
                return self._ask_in_time(question, request)

    def _deadline(self, request: Request) -> float:
        now = time.monotonic()
        if request.deadline <= now:
            raise _OutOfTimeOrSlots(_OUT_OF_TIME)
        return min(request.deadline, now + self._call_timeout)

    def _ask_in_time(self, question: _Question[_R, _T], request: _R) -> Answer[_T]:
        deadline = self._deadline(request)
        # A socket's time-out limits silence only; this also ends a reply that trickles in.
        timeout = gevent.Timeout(max(0, deadline - time.monotonic()))
        try:
            with timeout:
                return question(self.provider, replace(request, deadline=deadline))
        except gevent.Timeout as fired:
            if fired is not timeout:
                raise
        except ProviderError:
            # The provider's own time-out may come first, and timers fire a little early.
            if time.monotonic() < deadline - 0.01:
                raise
        if deadline == request.deadline:
            raise _OutOfTimeOrSlots(_OUT_OF_TIME)
        raise ProviderError(
            f"no answer within {self._call_timeout:g} s. "
            "Check the model and the network, or raise MODEL_TIMEOUT_SECONDS.",
            permanent=False,
        )


class Chain(Provider):
    """Asks each provider in turn until one is sure. Never raises, and keeps the deadline."""

    def __init__(
        self,
        providers: Sequence[Provider],
        *,
        fallback: Provider,
        call_timeout: float,
        concurrency: int,
    ) -> None:
        self.name = ",".join(provider.name for provider in providers)
        self.plans_goals = any(provider.plans_goals for provider in providers)
        self.converses = any(provider.converses for provider in providers)
        self._fallback = _Link(fallback)
        self._links = [
            _Link(provider)
            if provider.name == fallback.name
            else _GuardedLink(provider, call_timeout, concurrency)
            for provider in providers
        ]

    @property
    def fingerprint(self) -> str:
        return ",".join(link.provider.fingerprint for link in self._links)

    def segment(self, request: SegmentRequest) -> Answer[tuple[ProposedSegment, ...]]:
        return self._answer(lambda provider, asked: provider.segment(asked), request)

    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        return self._answer(lambda provider, asked: provider.choose_actions(asked), request)

    def assign_characters(self, request: CharacterRequest) -> Answer[tuple[object, ...]]:
        return self._answer(lambda provider, asked: provider.assign_characters(asked), request)

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        cascade: _Cascade[CommandRequest, Match | None] = _Cascade(
            lambda provider, asked: provider.match_command(asked), request
        )
        answer = cascade.ask(self._links)
        # Never guess an order: if a provider failed, another's unsure answer counts as no match.
        if answer is None or (cascade.failure and not answer.sure):
            answer = Answer(None, self._fallback.provider.name, sure=False)
        return cascade.with_totals(answer)

    def plan_goal(self, request: GoalRequest) -> Answer[Proposal | None]:
        cascade: _Cascade[GoalRequest, Proposal | None] = _Cascade(
            lambda provider, asked: provider.plan_goal(asked), request
        )
        answer = cascade.ask([link for link in self._links if link.provider.plans_goals])
        return cascade.with_totals(answer or Answer(None, self.name, sure=False))

    def converse(self, request: ConverseRequest) -> Answer[Draft | None]:
        cascade: _Cascade[ConverseRequest, Draft | None] = _Cascade(
            lambda provider, asked: provider.converse(asked), request
        )
        answer = cascade.ask([link for link in self._links if link.provider.converses])
        return cascade.with_totals(answer or Answer(None, self.name, sure=False))

    def _answer(
        self, question: _Question[_R, tuple[_T, ...]], request: _R
    ) -> Answer[tuple[_T, ...]]:
        cascade = _Cascade(question, request)
        answer = cascade.ask(self._links) or cascade.ask([self._fallback])
        return cascade.with_totals(answer or Answer((), self._fallback.provider.name, sure=False))


class _Cascade(Generic[_R, _T]):
    """One question on its way down the chain."""

    def __init__(self, question: _Question[_R, _T], request: _R) -> None:
        self._question = question
        self._request = request
        self._usage = Usage()
        self.failure: str | None = None

    def ask(self, links: Sequence[_Link]) -> Answer[_T] | None:
        """The first sure answer, else the last unsure one."""
        answer = None
        for link in links:
            try:
                answer = link.ask(self._question, self._request)
            except Exception as error:
                self._record_failure(link.provider.name, error)
                continue
            self._usage += answer.usage
            if answer.sure:
                break
        return answer

    def with_totals(self, answer: Answer[_T]) -> Answer[_T]:
        return replace(answer, usage=self._usage, failure=self.failure)

    def _record_failure(self, name: str, error: Exception) -> None:
        cause = str(error)
        if isinstance(error, UnusableReply):
            self._usage += error.usage
        if not isinstance(error, ProviderError | _OutOfTimeOrSlots):
            # An unknown exception's message may hold the key or the story; its frames do not.
            cause = f"it failed with an unexpected {type(error).__name__}."
            _log.error("%s: %s\n%s", name, cause, "".join(traceback.format_tb(error.__traceback__)))
        self.failure = self.failure or f"{name}: {cause}"
