"""Model-labelled utterances: `private` ones are kept encrypted, and `hidden` ones not at all."""

from pathlib import Path

from services.conversation.memory.private_requests import read_private
from services.conversation.memory.requests import Remember, read_request


def outcome(text):
    if private := read_private(text):
        return "private" if any(one.verb == "keep" for one in private.wishes) else "hidden"
    request = read_request(text)
    return "keep" if isinstance(request, Remember) and request.facts else "never"


def test_each_utterance_is_kept_or_hidden_as_labelled():
    lines = Path(__file__).with_name("utterances.txt").read_text("utf-8").splitlines()
    cases = [line.split(" ", 1) for line in lines]
    assert [(text, outcome(text)) for label, text in cases if outcome(text) != label] == []
