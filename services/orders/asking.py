"""Asks the model about phrases that the rules do not know, and checks what it answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from providers.base import Answer, CommandRequest, Match, Provider, ProviderError, SkillCard
from providers.threadpool import run_short_work
from services.model import Message, Refusal
from services.model.hearsay import heard
from services.orders import values
from services.orders.advice import cannot_do, disabled_in, has_actions, model_failed, unknown_room
from services.orders.matcher import Matcher
from services.orders.mentions import check_choice
from services.orders.orders import UNKNOWN, Order
from services.orders.patterns import Captures
from services.orders.targets import home_of
from services.orders.tokens import Tokens
from services.orders.units import convert
from services.orders.vocabulary import grammar_for
from services.profiles import Action, Profile
from services.profiles.devices import Skill
from services.profiles.request import PlanRequest

MAX_QUESTIONS = 8
_LONGEST_PHRASE = 200


class PhraseQuestions:
    """The questions to the model about one text's unknown phrases."""

    def __init__(self, request: PlanRequest, provider: Provider, deadline: float) -> None:
        self._profile = request.profile
        self._request = request
        self._provider = provider
        self._deadline = deadline
        self._answers: dict[str, Answer[Match | None]] = {}

    @property
    def failure(self) -> Message | None:
        failures = (one.failure for one in self._answers.values())
        return next((heard(one, "providers") for one in failures if one), None)

    def resolve(self, orders: Iterable[Order]) -> list[Order]:
        return [self._ask(order) if order.kind == UNKNOWN else order for order in orders]

    def _refusal(self, order: Order, note: Message | None = None) -> Refusal:
        return run_short_work(lambda: cannot_do(order, self._request, note))

    def _ask(self, order: Order) -> Order:
        if len(order.phrase) > _LONGEST_PHRASE:
            raise self._refusal(order)
        phrase = _Phrase(order.phrase, self._profile)
        if run_short_work(phrase.is_beyond_one_skill):
            raise self._refusal(order)
        if run_short_work(lambda: self._names_what_is_missing(order.phrase)):
            raise self._refusal(order)
        answer = self._answer(order)
        if answer.value is None or not answer.sure:
            raise self._refusal(order, model_failed(answer.failure) if answer.failure else None)
        by_name: dict[str, Action | Skill] = {one.name: one for one in self._profile.actions}
        by_name.update((one.name, one) for one in self._profile.skills)
        chosen = by_name.get(answer.value.skill)
        captures = None
        if isinstance(chosen, Action):
            captures = phrase.for_action(chosen)
        elif chosen:
            check_choice(order, chosen.name, answer.value.arguments, home_of(self._profile))
            captures = phrase.for_skill(
                chosen, values.checked(order, chosen, answer.value.arguments)
            )
        if captures is None:
            raise self._refusal(order)
        kind = "move" if isinstance(chosen, Action) else "skill"
        return replace(order, kind=kind, captures=captures, source=answer.source)

    def _names_what_is_missing(self, phrase: str) -> bool:
        """The model would pick the next best device for it."""
        return bool(disabled_in(phrase, self._profile) or unknown_room(phrase, self._profile))

    def _answer(self, order: Order) -> Answer[Match | None]:
        if order.phrase not in self._answers:
            if len(self._answers) == MAX_QUESTIONS:
                note = Message("orders.too_many_questions", limit=MAX_QUESTIONS)
                raise self._refusal(order, note)
            # Disabled actions are offered too: left out, the next best would be picked for them.
            cards = [
                SkillCard(one.name, one.name_zh, one.meaning, one.meaning_zh)
                for one in self._profile.actions
                if has_actions(self._profile)
            ]
            cards += [skill.card() for skill in self._profile.skills]
            request = CommandRequest(
                phrase=order.phrase, skills=tuple(cards), deadline=self._deadline
            )
            try:
                answer = self._provider.match_command(request)
            except ProviderError as error:
                answer = Answer(None, self._provider.name, failure=str(error))
            self._answers[order.phrase] = answer
        return self._answers[order.phrase]


class _Phrase:
    """Code reads a phrase's numbers, so that the model can neither drop nor change one."""

    def __init__(self, phrase: str, profile: Profile) -> None:
        self._words = Tokens(phrase).words
        self._matcher = Matcher(grammar_for(profile), self._words)

    def search(self, rule: str) -> Iterator[tuple[range, Captures]]:
        position = 0
        while position < len(self._words):
            end = position + 1
            if found := self._matcher.find(rule, position):
                end, captures = found[0]
                yield range(position, end), captures
            position = end

    def is_beyond_one_skill(self) -> bool:
        named = {found["action"] for _, found in self.search("action")}
        return len(named) > 1 or any(self.search("beyond_one_skill"))

    def for_action(self, action: Action) -> Captures | None:
        if action.moves and any(self.search("place")):
            return None
        return self._counted("amount" if action.moves else "count", {"action": action.id}, [])

    def for_skill(self, skill: Skill, arguments: dict[str, Any]) -> Captures | None:
        numbers = [(arguments[one.name], one.unit) for one in skill.parameters if one.numeric]
        return self._counted("count", {"skill": skill.name, "arguments": arguments}, numbers)

    def _counted(
        self, rule: str, captures: Captures, numbers: list[tuple[float, str]]
    ) -> Captures | None:
        """None unless every number in the phrase is its one count or among `numbers`."""
        span, count = next(self.search(rule), (range(0), {}))
        if any(where.start not in span for where, _ in self.search("duration")) and not numbers:
            return None
        for where, found in self.search("quantity"):
            given = values.quantity(found)
            is_article = self._words[where.start] in ("一", "one") and given == (1, None)
            is_used = any(convert(given, unit) == value for value, unit in numbers)
            if not (where.start in span or is_article or is_used):
                return None
        return {**captures, **count}
