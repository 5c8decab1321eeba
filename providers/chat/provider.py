"""What all chat models share: prompts, schemas, parsing and retries."""

from __future__ import annotations

import hashlib
import random
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import resources
from typing import TypeVar, cast

import gevent
from tenacity import RetryCallState, Retrying, retry_if_exception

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
    SegmentRequest,
    Usage,
)
from providers.chat import replies
from providers.chat.drafts import read_draft
from providers.chat.prompts.actions import action_prompt
from providers.chat.prompts.characters import character_prompt, piece_windows
from providers.chat.prompts.commands import skill_prompt, slot_prompt
from providers.chat.prompts.conversation import conversation_prompt, instructions
from providers.chat.prompts.goals import goal_prompt
from providers.chat.prompts.prompt import CONTEXT_TOKENS, Message, Prompt, Schema
from providers.chat.prompts.segments import Window, windows
from providers.errors import Busy, PromptTooLong, UnusableReply
from providers.threadpool import run_in_thread

_T = TypeVar("_T")
_Segments = Answer[tuple[ProposedSegment, ...]]

_ATTEMPTS = 3
_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 30


@dataclass(frozen=True)
class Completion:
    """A chat model's reply to one call."""

    text: str  # what the model wrote
    finish_reason: str | None  # as the server gave it; "length" means cut off
    usage: Usage  # what the call cost


class ChatProvider(Provider):
    """A provider that asks a chat model. A subclass supplies `name` and `complete`."""

    plans_goals = True
    converses = True

    def __init__(self, model: str, address: str) -> None:
        self._model = model
        self._address = address

    @abstractmethod
    def complete(
        self, messages: Sequence[Message], schema: Schema, *, max_tokens: int, deadline: float
    ) -> Completion:
        """Make one call, or raise ProviderError."""

    def sample(self, prompt: Prompt, deadline: float) -> Completion:
        """As `complete`. Override it to heed the temperature, so that made-up stories vary."""
        return self.complete(
            prompt.messages, prompt.schema, max_tokens=prompt.max_tokens, deadline=deadline
        )

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(f"{self._model}\n{self._address}\n".encode())
        for file in sorted(resources.files("providers.chat.prompts").iterdir(), key=str):
            if file.name.endswith(".py"):
                digest.update(file.read_bytes())
        return f"{self.name}:{digest.hexdigest()[:16]}"

    def segment(self, request: SegmentRequest) -> _Segments:
        if not request.clauses:
            return Answer((), self.name)
        parts = _all_at_once(
            [partial(self._segment, window, request.deadline) for window in windows(request)]
        )
        proposed = tuple(segment for part in parts for segment in part.value)
        return Answer(proposed, self.name, usage=sum((part.usage for part in parts), Usage()))

    def _segment(self, window: Window, deadline: float) -> _Segments:
        def ask(room: float) -> _Segments:
            prompt, ends = window.prompt(room)
            return self._ask(prompt, partial(replies.read_segments, line_ends=ends), deadline)

        return _shorten_until_it_fits(ask)

    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        if not request.choices:
            return Answer((), self.name)

        def read(reply: str) -> tuple[object, ...]:
            work = partial(replies.read_actions, reply, request.choices, request.text)
            return run_in_thread(len(request.text), work)

        return _shorten_until_it_fits(
            lambda room: self._ask(action_prompt(request, room), read, request.deadline)
        )

    def assign_characters(self, request: CharacterRequest) -> Answer[tuple[object, ...]]:
        def ask(window: range) -> Answer[tuple[object, ...]]:
            read = partial(replies.read_characters, count=len(window))
            return _shorten_until_it_fits(
                lambda room: self._ask(
                    character_prompt(request, window, room), read, request.deadline
                )
            )

        parts = _all_at_once([partial(ask, one) for one in piece_windows(request.pieces)])
        names = tuple(name for part in parts for name in part.value)
        return Answer(names, self.name, usage=sum((part.usage for part in parts), Usage()))

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        if not request.skills:
            return Answer(None, self.name)
        read_skill = partial(replies.read_skill, skills=request.skills)
        picked = _shorten_until_it_fits(
            lambda room: self._ask(skill_prompt(request, room), read_skill, request.deadline)
        )
        skill = picked.value
        if skill is None or not skill.slots:
            return Answer(Match(skill.name) if skill else None, self.name, usage=picked.usage)
        read_match = partial(replies.read_match, skill=skill)
        filled = _shorten_until_it_fits(
            lambda room: self._ask(slot_prompt(request, skill, room), read_match, request.deadline)
        )
        return Answer(filled.value, self.name, usage=picked.usage + filled.usage)

    def plan_goal(self, request: GoalRequest) -> Answer[Proposal | None]:
        read: Callable[[str], Proposal | None] = replies.read_proposal
        return _shorten_until_it_fits(
            lambda room: self._ask(goal_prompt(request, room), read, request.deadline)
        )

    def converse(self, request: ConverseRequest) -> Answer[Draft | None]:
        completion = _shorten_until_it_fits(
            lambda room: self._complete(conversation_prompt(request, room), request.deadline)
        )
        text = read_draft(completion.text)
        # Under a schema, a quotation mark that the model forgets to escape ends its text too.
        cut_off = completion.finish_reason == "length" or text.endswith((" ", ",", "，"))
        draft = Draft(text, instructions(request), cut_off)
        return Answer(draft, self.name, usage=completion.usage)

    def _complete(self, prompt: Prompt, deadline: float) -> Completion:
        return _retrying(deadline)(self.sample, prompt, deadline)

    def _ask(self, prompt: Prompt, read: Callable[[str], _T], deadline: float) -> Answer[_T]:
        completion = self._complete(prompt, deadline)
        cut_off = completion.finish_reason == "length"
        if cut_off and completion.usage.input_tokens + prompt.max_tokens > CONTEXT_TOKENS:
            raise PromptTooLong("the prompt left no room for the reply. Enlarge the context.")
        try:
            if cut_off:
                raise ValueError("it ran over its length")
            return Answer(read(completion.text), self.name, usage=completion.usage)
        except ValueError as error:
            raise UnusableReply(
                f"the reply was unusable: {error}. If this is common, try another model.",
                completion.usage,
            ) from None


def _shorten_until_it_fits(ask: Callable[[float], _T]) -> _T:
    """Asks again with a smaller `room`, the share of the usual length that the text may take.

    Tokens are only estimated, and some models spend three on a Chinese character.
    """
    for room in (1, 0.4):
        try:
            return ask(room)
        except PromptTooLong:
            continue
    return ask(0.1)


def _retrying(deadline: float) -> Retrying:
    def pause(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        backoff = _FIRST_PAUSE_SECONDS * state.attempt_number * random.uniform(0.5, 1.5)
        return backoff + (error.retry_after if isinstance(error, Busy) else 0)

    def give_up(state: RetryCallState) -> bool:
        left = min(deadline - time.monotonic(), _LONGEST_PAUSE_SECONDS)
        return state.attempt_number >= _ATTEMPTS or state.upcoming_sleep >= left

    may_pass = retry_if_exception(lambda e: isinstance(e, ProviderError) and not e.permanent)
    return Retrying(retry=may_pass, wait=pause, stop=give_up, reraise=True)


def _all_at_once(calls: Sequence[Callable[[], _T]]) -> list[_T]:
    """The other calls are cancelled when one fails, or when the caller is killed."""
    if len(calls) == 1:
        return [calls[0]()]

    def outcome(call: Callable[[], _T]) -> _T | Exception:
        # Returned, since gevent prints whatever a greenlet raises.
        try:
            return call()
        except Exception as error:
            return error

    greenlets = [gevent.spawn(outcome, call) for call in calls]
    try:
        with gevent.iwait(greenlets) as finished:
            for greenlet in finished:
                if isinstance(greenlet.value, Exception):
                    raise greenlet.value
        return [cast(_T, greenlet.value) for greenlet in greenlets]
    finally:
        gevent.killall(greenlets, block=False)
