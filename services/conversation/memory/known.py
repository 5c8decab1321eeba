"""What a robot's open memories say: for a prompt, for a question, and as preferences."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from services.conversation.memory import chinese, english_facts
from services.conversation.memory.persons import about_them
from services.conversation.memory.replacing import subject
from services.conversation.memory.statements import NOT, topic_of
from services.conversation.memory.wording import content, is_chinese, key, pattern, plain
from services.model.memories import Memory

MOST_RELEVANT = 5
_TEMPERATURE = "usual:temperature"
# Talk of these calls for the memories of a topic, though it shares no word with them.
_BEARS_ON = {
    "likes|favourite": "suggest|recommend|should I|for me|bored|gift|present|推荐|建议|无聊|礼物",
    "allergy|does:(?:eat|吃)|food|veg": r"\beat|food|snack|dinner|lunch|breakfast|hungry|cook|吃|"
    r"饿|饭",
    "^(?:age|birthday)": r"\bold\b|\bage\b|birthday|岁|生日|多大",
}


class Known:
    """One robot's open memories, oldest first."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self.memories = memories

    def value(self, topic: str) -> str | None:
        return next((one.value for one in self.memories if one.topic == topic), None)

    @property
    def name(self) -> str | None:
        return self.value("name")

    @property
    def pace(self) -> int:
        """-1 if the owner likes a slower voice, 1 if a faster one."""
        return {"slower": -1, "faster": 1}.get(self.value("pace") or "", 0)

    @property
    def loudness(self) -> int:
        return {"softer": -1, "louder": 1}.get(self.value("loudness") or "", 0)

    def relevant(self, text: str) -> list[str]:
        """Sentences for a prompt, the most relevant first."""
        text = plain(text)
        words = content(text)
        topics = [topic for topic, cue in _BEARS_ON.items() if pattern(cue).search(text)]
        scored = [
            (score, place, one)
            for place, one in enumerate(self.memories)
            if (
                score := 2 * len(words & content(one.text))
                + sum(bool(pattern(topic).search(one.topic)) for topic in topics)
            )
        ]
        best = sorted(scored, key=lambda one: one[:2], reverse=True)[:MOST_RELEVANT]
        return [about_them(one.text) for *_, one in best]

    def on_topic(self, topic: str) -> list[Memory]:
        """The topic "likes" finds all likes, and "likes:cat" also finds that cats are not liked."""
        whose, _, aspect = topic.rpartition("/")
        kind, _, of = topic.partition(":")
        found = []
        for one in self.memories:
            own_kind, _, own_of = subject(one.topic).partition(":")
            if (
                one.topic == topic
                or one.topic.startswith(f"{topic}:")
                or (whose and one.topic.endswith(f" {topic}"))
                or (of and own_kind == kind and set(of.split()) <= set(own_of.split()))
                or (is_chinese(of) and own_kind == kind and of in own_of)
                or (aspect == "likes" and one.topic.startswith(topic.replace("likes", "favourite")))
                or (aspect == "name" and one.topic == f"has:{whose}" and _names(one.text))
            ):
                found.append(one)
        return found

    def mentioning(self, text: str, *, only_notes: bool = False) -> list[Memory]:
        """Those that hold every word of the text that matters. No rule knows a note's topic."""
        words = content(text)
        among = [one for one in self.memories if "note:" in one.topic or not only_notes]
        return [one for one in among if words and words <= content(one.text)]

    def lacks(self, text: str) -> bool:
        """Whether an order names a preference that has not been told."""
        named = {
            topic_of(topic, found)
            for topic, source in (*english_facts.STAND_INS, *chinese.STAND_INS)
            if (found := pattern(source).search(plain(text))) and pattern("my|我").match(found[0])
        }
        return any(not self.value(one) for one in named & {_TEMPERATURE, _story()})

    def filled_in(self, text: str) -> str:
        """With the value in place of "my usual temperature" or "my favourite story"."""
        filled = spelled = plain(text)
        for topic, source in (*english_facts.STAND_INS, *chinese.STAND_INS):
            filled = pattern(source).sub(partial(self._fill, topic), filled)
        return text if filled == spelled else filled

    def _fill(self, topic: str, found: re.Match[str]) -> str:
        topic = topic_of(topic, found)
        if not (value := self.value(topic)) or topic.startswith(NOT):
            return found[0]
        in_chinese = is_chinese(found[0])
        if topic == _TEMPERATURE:
            return f"{value}度" if in_chinese else f"{value} degrees"
        if topic == _story() and not pattern("story|one about|故事").search(value):
            return f"{value}的故事" if in_chinese else f"the story of {value}"
        return value


def _story() -> str:
    return f"favourite:{key('story')}"


def _names(text: str) -> bool:
    return bool(pattern("called|named|name is|叫").search(text))
