"""Reads whether a person wants something remembered, forgotten or recalled."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from services.conversation.memory.statements import (
    either,
    facts_in,
    is_question,
    is_unreal,
    matches,
    note,
    split_facts,
    whole,
)
from services.conversation.memory.wording import bare, content, group, pattern, plain
from services.model.memories import MAX_MEMORY_CHARACTERS, Fact

_LONGEST = 3 * MAX_MEMORY_CHARACTERS
_SURE = r"^(?:(?:yes|yeah|really|I am sure)\b|是的?|对|确定|确认|真的)[ ,.!]*"
_WANTS_IT_TOLD = r".*\btell (?:me|us) my favou?rite (?:\w+ )?(?:story|tale)(?:,? \w+)?\??"
_ASKED_END = r"(?:,? (?:please|again)| is| are|[吗呢呀啊吧么](?<!什么))*[ ?]*$"


@dataclass(frozen=True)
class Remember:
    """Facts to keep, or the reason why what was asked for is not kept."""

    facts: list[Fact] = field(default_factory=list)
    refused: Literal["passing", "unsure", "too_long", "only_named"] | None = None
    is_asked_for: bool = True  # by "remember that…"
    rest: str = ""  # what else the message says


@dataclass(frozen=True)
class Forget:
    """What to forget."""

    scope: Literal["everything", "last", "some"]
    words: str = ""  # for some: how the person named them
    topic: str = ""  # and their topic, if a rule knows it
    is_confirmed: bool = False


@dataclass(frozen=True)
class Recall:
    """A question that memories may answer. With neither words nor a topic, it asks for all."""

    words: str = ""
    topic: str = ""
    is_broad: bool = False  # as in "what do you know about cats?"


def read_request(text: str) -> Remember | Forget | Recall | None:
    if len(text) > _LONGEST:
        return Remember(refused="too_long") if _asked_to_keep(bare(plain(text[:80]))) else None
    spelled = plain(text)
    said = bare(spelled)
    if forget := _forget(spelled):
        return forget
    recall = _recall(said)
    if recall and (recall.topic or not recall.words):
        return recall
    if _only_names_it(said):
        return Remember(refused="only_named")
    if fact := _asked_to_keep(said):
        return _remember(fact)
    facts, rest = split_facts(spelled)
    return Remember(facts, is_asked_for=False, rest=rest) if facts else recall


def _only_names_it(said: str) -> bool:
    """Such as "make a note of our plan", which does not say what the plan is."""
    found = whole("REMEMBER", said)
    fact = bare(group(found, "fact")) if found and not is_question(said) else ""
    return bool(either("ONLY_NAMED").search(fact)) and not facts_in(fact)


def _asked_to_keep(said: str) -> str:
    found = whole("REMEMBER", said)
    fact = bare(group(found, "fact")) if found else ""
    is_fact = (
        facts_in(fact) or either("STATE").search(fact) or not either("NOT_A_FACT").search(fact)
    )
    return fact if is_fact and not is_question(fact) else ""


def _remember(text: str) -> Remember:
    if len(text) > MAX_MEMORY_CHARACTERS:
        return Remember(refused="too_long")
    if either("GUESS").search(text) or pattern(r"^(?:if|如果|假如|要是)").search(text):
        return Remember(refused="unsure")
    facts = [] if is_unreal(text) else facts_in(text)
    is_passing = either("STATE").search(text) or pattern("right now|at the moment|正在").search(
        text
    )
    if facts and (len(facts) > 1 or is_passing):
        return Remember(facts)
    return Remember(refused="passing") if is_passing and not facts else Remember([note(text)])


def _forget(spelled: str) -> Forget | None:
    unconfirmed = pattern(_SURE).sub("", spelled)
    if not (found := whole("FORGET", bare(unconfirmed))):
        return None
    what = group(found, "what")
    if whole("EVERYTHING", what):
        return Forget("everything", is_confirmed=unconfirmed != spelled)
    if whole("THE_LAST", what):
        return Forget("last")
    what = either("ABOUT").sub("", what)
    topics = [fact.topic for fact in facts_in(what)] or [_topic_asked_for(what)]
    # "Forget it" and "forget about it" mean "never mind".
    return Forget("some", what, topics[0]) if topics[0] or content(what) else None


def _recall(said: str) -> Recall | None:
    question = either("ASKING").sub("", said)
    is_asked = question != said or is_question(said)
    question = pattern(_ASKED_END).sub("", question, count=1)
    if whole("ALL_OF_IT", question) or whole("ALL_OF_IT", said.rstrip("?")):
        return Recall()
    if not is_asked or pattern(_WANTS_IT_TOLD).fullmatch(said):
        return None
    if either("MADE_UP").search(question.removeprefix("if ")):
        return None
    if found := whole("RECALL_ABOUT", question):
        return Recall(found["what"], is_broad=True)
    return Recall(question, _topic_asked_for(question)) if question else None


def _topic_asked_for(question: str) -> str:
    # "What my name is" has lost its verb.
    question = pattern(r"^(what|when|who) (?=my )").sub(r"\1 is ", question)
    found = matches("QUESTIONS", question)
    return next((topic for topic, _ in found), "")
