"""Fake providers that follow a script and record what they were asked."""

import gevent

from providers.base import Answer, ProposedSegment, Provider, Usage
from providers.chat.provider import ChatProvider, Completion


class ScriptedProvider(Provider):
    """`spans`, `actions` and `match` are each a value or a function of the request.

    By default every clause is a calm segment. `actions` may also map a segment's text to its
    proposal. An exception in an answer's place is raised. `pause` is called during each call.
    """

    def __init__(self, *, spans=None, actions=(1,), match=None, name="scripted", pause=None):
        self.name = name
        self.segment_requests = []
        self.action_requests = []
        self.command_requests = []
        self.rounds = 0  # the longest run of calls in which each began after the one before ended
        self.calls_under_way = 0
        self._spans = _one_for_each_clause if spans is None else spans
        self._actions = (lambda asked: actions[asked.text]) if type(actions) is dict else actions
        self._match = match
        self._pause = pause

    def segment(self, request):
        self.segment_requests.append(request)
        return Answer(tuple(self._answer(self._spans, request)), self.name)

    def choose_actions(self, request):
        self.action_requests.append(request)
        return Answer(tuple(self._answer(self._actions, request)), self.name)

    def match_command(self, request):
        self.command_requests.append(request)
        return Answer(self._answer(self._match, request), self.name)

    def _answer(self, script, request):
        own_round = self.rounds + 1
        self.calls_under_way += 1
        try:
            if self._pause:
                self._pause()
        finally:
            self.calls_under_way -= 1
        self.rounds = max(self.rounds, own_round)
        value = script(request) if callable(script) else script
        if isinstance(value, Exception):
            raise value
        return value


class ScriptedChat(ChatProvider):
    """A chat model that gives these raw replies in turn, round and round. None is silence."""

    name = "chat"

    def __init__(self, replies):
        super().__init__("scripted", "nowhere")
        self.prompts = []
        self._replies = replies

    def complete(self, messages, schema, *, max_tokens, deadline):
        reply = self._replies[len(self.prompts) % len(self._replies)]
        self.prompts.append(messages)
        if reply is None:
            gevent.sleep(3600)
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, Completion) else Completion(reply, "stop", Usage(1))


def _one_for_each_clause(request):
    return [ProposedSegment(number + 1, "calm", 1) for number in range(len(request.clauses))]
