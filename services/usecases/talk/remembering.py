"""Answers "remember…", "forget…", a lasting statement, and a question that a memory answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from providers.threadpool import run_short_work
from services.conversation.memory.known import Known
from services.conversation.memory.persons import to_them
from services.conversation.memory.replacing import subject, without
from services.conversation.memory.requests import Forget, Recall, Remember, read_request
from services.conversation.memory.wording import content, is_chinese, pattern
from services.conversation.reply import Reply, Utterance
from services.conversation.wording import sentences
from services.delivery.records import Robot
from services.model.memories import MAX_MEMORY_CHARACTERS, Fact, Memory
from services.usecases.memory.memories import Memories, now
from services.usecases.talk.private_matters import only_a_teacher
from services.usecases.talk.talk import Answerer

_MOST_SAID = 8
_JUST_NOW = 5 * 60_000
_WHERE_OR_WHEN = r"\b(?:where|when)\b|哪|什么时候|几点"
_NOT_TOLD = ("You have not told me that yet.", "这个你还没有告诉过我。")
_NOT_KEPT = {
    "passing": (
        "That will soon pass, so I have not kept it. I only keep lasting things.",
        "这是一时的事，我没有记下来。我只记长久的事。",
    ),
    "unsure": (
        "That does not sound certain, so I have not kept it.",
        "这件事听起来还不确定，我没有记下来。",
    ),
    "only_named": (
        'I have kept nothing yet. Say "Remember that", and then the thing itself.',
        "我还没有记下。请说“记住”，后面接着说具体的内容。",
    ),
    "too_long": (
        f"That is too long to keep. Say it in at most {MAX_MEMORY_CHARACTERS} characters.",
        f"这句话太长了，我没有记下来。请不要超过 {MAX_MEMORY_CHARACTERS} 个字。",
    ),
}


class Remembering:
    """The answerer for open memories."""

    def __init__(self, memories: Memories, answer_the_rest: Answerer) -> None:
        self._memories = memories
        self._answer_the_rest = answer_the_rest

    def __call__(self, message: Utterance, robot: Robot) -> Reply | None:
        request = _read(message)
        if isinstance(request, Recall):
            return self._recall(message, request)
        if isinstance(request, Forget):
            only_a_teacher(message)
            return self._forget(message, request)
        if not request or (message.role != "teacher" and not request.is_asked_for):
            return None
        only_a_teacher(message)
        return self._remember(message, robot, request)

    def with_preferences(self, answerers: Sequence[Answerer]) -> Answerer:
        """Gives them an order or a wish for a story with "my usual temperature" filled in."""

        def answer(message: Utterance, robot: Robot) -> Reply | None:
            # Neither "I usually set it to 24" nor "what is my usual temperature?" is for a device.
            if (request := _read(message)) and (not isinstance(request, Recall) or request.topic):
                return None
            if message.role == "teacher":
                known, text = self._memories.known(message.robot_id), message.text
                if run_short_work(lambda: known.lacks(text)):
                    return Reply(message.choose(*_NOT_TOLD), "recall")
                message = replace(message, text=run_short_work(lambda: known.filled_in(text)))
            return next(filter(None, (one(message, robot) for one in answerers)), None)

        return answer

    def _remember(self, message: Utterance, robot: Robot, request: Remember) -> Reply:
        if request.refused:
            return Reply(message.choose(*_NOT_KEPT[request.refused]), "remember")
        self._memories.keep(message.robot_id, request.facts)
        kept = _listed(message, request.facts)
        text = message.choose(f"I will remember: {kept}", f"我记住了：{kept}")
        rest = request.rest and self._answer_the_rest(replace(message, text=request.rest), robot)
        if not rest or rest.intent == "unanswered":
            return Reply(text, "remember", gesture="agree")
        intent = rest.intent if rest.command_id else "remember"
        return replace(rest, text=sentences(message, text, rest.text), intent=intent)

    def _forget(self, message: Utterance, request: Forget) -> Reply | None:
        record = self._memories.record(message.robot_id).read()
        if request.scope == "everything":
            return self._forget_everything(message, request, has_private=bool(record.private))
        known = Known(record.memories)
        if request.scope == "last":
            doomed = [one for one in record.memories[-1:] if now() - one.kept_at < _JUST_NOW]
        else:
            doomed = known.on_topic(request.topic) if request.topic else []
            doomed = doomed or known.mentioning(request.words, only_notes=bool(request.topic))
        ids, item = {one.id for one in doomed}, subject(request.topic).partition("likes:")[2]

        def change(one: Memory) -> Memory | None:
            if one.id not in ids:
                return one
            shorter = without(one, {item}) if item else None
            return None if shorter == one else shorter

        if not (gone := self._memories.revise(message.robot_id, change)):
            words = (
                "I have no such memory, so I forgot nothing.",
                "我没有记过这件事，所以什么也没删。",
            )
            return Reply(message.choose(*words), "forget")
        is_part = any(change(one) for one in gone)
        what = _listed(message, [Fact(text=request.words, topic="")] if is_part else gone)
        return Reply(message.choose(f"I have forgotten: {what}", f"我已经忘掉了：{what}"), "forget")

    def _forget_everything(
        self, message: Utterance, request: Forget, *, has_private: bool
    ) -> Reply:
        if message.heard and not request.is_confirmed:  # It may have been misheard.
            text = message.choose(
                'That cannot be undone. If you are sure, say "Yes, forget everything".',
                "忘掉以后就找不回来了。确定的话，请说“确定，全部忘掉”。",
            )
            return Reply(text, "forget", asks=True)
        self._memories.revise(message.robot_id, lambda _: None)
        if has_private:
            text = message.choose(
                "I have forgotten everything but the private memories. "
                "The Memories page can erase those.",
                "除了私密记忆，我都忘掉了。私密记忆可以在“记忆”页面清除。",
            )
        else:
            text = message.choose("I have forgotten everything.", "我已经全部忘掉了。")
        return Reply(text, "forget")

    def _recall(self, message: Utterance, request: Recall) -> Reply | None:
        if request.words and not request.topic and message.role != "teacher":
            return None
        only_a_teacher(message)
        known = self._memories.known(message.robot_id)
        if not request.words:
            return _recall_all(message, known.memories)
        if found := run_short_work(lambda: _answers(request, known)):
            said = _listed(message, found[-_MOST_SAID:])
            return Reply(said[:1].upper() + said[1:], "recall")
        return Reply(message.choose(*_NOT_TOLD), "recall") if request.topic else None


def _read(message: Utterance) -> Remember | Forget | Recall | None:
    return run_short_work(lambda: read_request(message.text))


def _answers(question: Recall, known: Known) -> list[Memory]:
    if question.topic and (found := known.on_topic(question.topic)):
        # "What food do I like?" asks for the favourite food, and not for every liking.
        sorts = {f"favourite:{one}" for one in content(question.words)}
        return [one for one in found if one.topic in sorts] or found
    # "Do cats like dogs?" shares its words with "I like cats and dogs", and asks something else.
    is_personal = question.is_broad or pattern(r"\b(?:I|my)\b|我").search(question.words)
    is_exact = len(content(question.words)) > 1 or pattern(_WHERE_OR_WHEN).search(question.words)
    if not (is_personal or is_exact):
        return []
    return known.mentioning(question.words, only_notes=bool(question.topic) or not is_personal)


def _recall_all(message: Utterance, memories: Sequence[Memory]) -> Reply:
    if not memories:
        text = message.choose(
            'I remember nothing about you yet. Say "Remember that…", or tell me what you like.',
            "我还没有记住关于你的事。你可以说“记住……”，或者告诉我你喜欢什么。",
        )
        return Reply(text, "recall")
    said, more = _listed(message, memories[-_MOST_SAID:]), len(memories) - _MOST_SAID
    text = message.choose(f"I remember: {said}", f"我记得：{said}")
    if more > 0:
        text += message.choose(
            f" The Memories page has {more} more.", f"“记忆”页面里还有 {more} 条。"
        )
    return Reply(text, "recall")


def _listed(message: Utterance, facts: Sequence[Fact]) -> str:
    text = message.choose("; ", "；").join(to_them(one.text) for one in facts)
    return text + ("。" if is_chinese(text[-1:]) else message.choose(".", "。"))
