"""The prompts for a short reply to a person, and for a story that the robot makes up.

Lengths are counted in UTF-8 bytes. No tokenizer spends more than a token on a byte, so these
prompts fit the context of any model.
"""

from __future__ import annotations

import json
from dataclasses import dataclass

from providers.base import ConverseRequest, Turn
from providers.chat.prompts.fitting import safe_to_quote
from providers.chat.prompts.prompt import CONTEXT_TOKENS, Message, Prompt, object_schema, user

_REPLY_TOKENS = 110
_STORY_TOKENS = 320
_SHORTEST_STORY = 100  # characters
_STORY_TEMPERATURE = 0.8  # At 0 every story is the same, and a small model's go round in circles.
_TEMPLATE_TOKENS = 8  # around each message
_OPENING_TOKENS = 48  # what a template adds once
_NAME_BYTES = 40
_MESSAGE_BYTES = 420
_MEMORY_BYTES = 360  # for all of them
_SAID_BYTES = 150  # of an earlier message
_REPLIED_BYTES = 240
_MOST_MEMORIES = 5
_GAP = "…"


@dataclass(frozen=True)
class _Words:
    robot: str
    named_robot: str
    named_user: str
    rules: str
    memories: str
    story: str


_WORDS = {
    "en": _Words(
        robot="You are a small, friendly robot.",
        named_robot="You are {name}, a small, friendly robot.",
        named_user="The user's name is {name}.",
        rules="Answer the user in English, in one to three short sentences that suit a child. "
        "Here you can only talk. Never say that you moved, switched or saved anything. "
        'If you do not know, say so. Reply in JSON: {"reply":"..."}',
        memories="What you know of the user:",
        story="Make up the story that the user asks for, in English, for a child: about eight "
        "short sentences with a happy ending. Write only the story. "
        'Begin with "Once upon a time". '
        'Reply in JSON: {"story":"..."}',
    ),
    "zh": _Words(
        robot="你是一个友好的小机器人。",
        named_robot="你是{name}，一个友好的小机器人。",
        named_user="用户的名字是{name}。",
        rules="用中文回答用户，只说一到三句短句，要适合孩子听。"
        "现在你只能说话，不要声称自己做了动作、开关了设备或记下了什么。"
        '不知道就直说。用 JSON 回答：{"reply":"..."}',
        memories="你对用户的了解：",
        story="按用户的要求，用中文给孩子编一个故事：八句左右，句子要短，结局圆满。"
        '只写故事正文，用“从前”开头。用 JSON 回答：{"story":"..."}',
    ),
}


def instructions(request: ConverseRequest) -> str:
    """The prompt's own words, without anything that the user said."""
    words = _WORDS[request.language]
    if request.wants_story:
        return words.story
    robot, person = (_quoted(one, _NAME_BYTES) for one in (request.robot_name, request.user_name))
    lines = (
        words.named_robot.format(name=robot) if robot else words.robot,
        person and words.named_user.format(name=person),
        words.rules,
    )
    return " ".join(filter(None, lines))


def conversation_prompt(request: ConverseRequest, room: float = 1) -> Prompt:
    question = user(_quoted(request.text, int(_MESSAGE_BYTES * room)))
    rules = Message(role="system", content=instructions(request))
    if request.wants_story:
        schema = object_schema({"story": {"type": "string", "minLength": _SHORTEST_STORY}})
        return Prompt((rules, question), schema, _STORY_TOKENS, _STORY_TEMPERATURE)

    if memories := request.memories[:_MOST_MEMORIES]:
        each = int(_MEMORY_BYTES * room) // len(memories)
        listed = (f"- {_quoted(one, each)}" for one in memories)
        rules["content"] += "\n".join(("", _WORDS[request.language].memories, *listed))
    left = room * (CONTEXT_TOKENS - _OPENING_TOKENS - _REPLY_TOKENS) - _size(rules, question)
    earlier: list[Message] = []
    for turn in map(_messages, reversed(request.turns)):
        left -= _size(*turn)
        if left < 0:
            break
        earlier[:0] = turn
    schema = object_schema({"reply": {"type": "string"}})
    return Prompt((rules, *earlier, question), schema, _REPLY_TOKENS)


def _messages(turn: Turn) -> tuple[Message, Message]:
    reply = json.dumps({"reply": _quoted(turn.reply, _REPLIED_BYTES)}, ensure_ascii=False)
    return user(_quoted(turn.said, _SAID_BYTES)), Message(role="assistant", content=reply)


def _size(*messages: Message) -> int:
    return sum(len(one["content"].encode()) + _TEMPLATE_TOKENS for one in messages)


def _quoted(text: str, most_bytes: int) -> str:
    """A long text keeps its start and its end, where the question usually is."""
    data = safe_to_quote(text).encode()
    if len(data) > most_bytes:
        half = max(1, (most_bytes - len(_GAP.encode())) // 2)
        data = data[:half] + _GAP.encode() + data[-half:]
    return data.decode(errors="ignore")
