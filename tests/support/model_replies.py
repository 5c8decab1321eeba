"""How the model stand-in reads storymotion's prompts, and what it answers by default."""

import re
import time
import zlib
from dataclasses import dataclass, field
from functools import cache


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    messages: list  # of {"role", "content"}, with plain text as content on every API
    time: float = field(default_factory=time.monotonic)

    @property
    def rules(self):
        return self.messages[0]["content"]

    @property
    def question(self):
        return self.messages[-1]["content"]

    @property
    def kind(self):
        """segments, actions, who, skill or arguments: the key that the reply must have."""
        found = re.search(r'\{"(\w+)"', self.rules)
        return found and found[1]

    @property
    def fields(self):
        """last_action, last_segment, seconds_left, emotion and text; or order."""
        return dict(re.findall(r"^(\w+): (.*)$", self.question, re.MULTILINE))

    @property
    def lines(self):
        return re.findall(r"^\d+\. (.*)$", self.question, re.MULTILINE)


@cache
def _qwen_tokenizer():
    from dashscope.tokenizers import get_tokenizer

    return get_tokenizer("qwen-plus")


def count_tokens(text):
    """By Qwen's own vocabulary, which the DashScope SDK ships."""
    return len(_qwen_tokenizer().encode(text))


def count_prompt_tokens(messages):
    turns = (f"<|im_start|>{one['role']}\n{one['content']}<|im_end|>\n" for one in messages)
    return count_tokens("".join(turns) + "<|im_start|>assistant\n")


def default_reply(call):
    repliers = {"segments": _segments, "actions": _actions, "skill": _skill, "arguments": _slots}
    repliers["who"] = lambda _: []  # no opinion, so the rules' characters stand
    return {call.kind: repliers[call.kind](call)} if call.kind in repliers else {}


def _pick(options, text):
    return options[zlib.crc32(text.encode()) % len(options)]


def _segments(call):
    lines = call.lines
    most = int(re.search(r"\d+", call.question.splitlines()[-1])[0])
    ends = [n for n, line in enumerate(lines[:-1], 1) if re.search(r"[.!?。！？]\W*$", line)]
    ends.append(len(lines))
    if len(ends) > most:
        ends = [ends[(index + 1) * len(ends) // most - 1] for index in range(most)]
    feelings = ["calm1", "happy2", "sad1", "surprised2", "grateful1", "nervous1"]
    return [f"{end} {_pick(feelings, lines[end - 1])}" for end in ends]


def _actions(call):
    offered = re.findall(r"^(\d+) .+? (\d+)s\b", call.rules, re.MULTILINE)
    seconds = {int(one): int(length) for one, length in offered}
    # The first list of ids in a rule is what that rule restricts: climaxes and finales.
    listed = re.findall(r"^- [^(（\n]*[(（]([\d, ]+)", call.rules, re.MULTILINE)
    # Moves are avoided too, since a robot soon runs out of room for them.
    moves = re.findall(r"^(\d+) (?:forward|backward|前进|后退) ", call.rules, re.MULTILINE)
    avoided = {int(one) for one in re.findall(r"\d+", " ".join(listed + moves))}
    free = [one for one in seconds if one not in avoided] or list(seconds)
    fresh = [one for one in free if str(one) != call.fields["last_action"].split()[0]] or free
    fitting = [one for one in fresh if seconds[one] <= float(call.fields["seconds_left"])]
    action = _pick(fitting or [min(fresh, key=seconds.get)], call.fields["text"])
    words = re.search(r"[a-zA-Z]+|\w{1,4}|$", call.fields["text"])[0]
    return [f"{words or '?'}|{action} implied"]


def _skill(call):
    for number, name in re.findall(r"^(\d+) ([^:\n]+)", call.rules, re.MULTILINE):
        if name.replace("_", " ") in call.fields["order"].lower():
            return int(number)
    return "none"


def _slots(call):
    order = call.fields["order"].lower()
    number = re.search(r"-?\d+(\.\d+)?", order)
    values = {}
    for name, kind in re.findall(r"^- (\S+): (.*)$", call.rules, re.MULTILINE):
        if kind.startswith("true"):
            values[name] = not re.search(r"\boff\b|关", order)
        elif kind.startswith(("integer", "number")):
            values[name] = number and float(number[0])
        else:
            values[name] = next((one for one in kind.split(" | ") if one in order), None)
    return values
