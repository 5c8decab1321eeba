import gevent

from providers.base import Answer, Provider, Usage
from providers.resilience.chain import Chain


class Fake(Provider):
    """Answers with its own name, after waiting for `hold`, unless `error` is set."""

    def __init__(self, name, *, sure=True, error=None, hold=None):
        self.name, self.sure, self.error, self.hold = name, sure, error, hold
        self.requests = []

    def _answer(self, request):
        self.requests.append(request)
        if self.hold is not None:
            self.hold.wait()
        gevent.sleep(0)
        if self.error:
            raise self.error
        return Answer((self.name,), self.name, self.sure, Usage(1, 10, 2))

    segment = choose_actions = match_command = _answer


def chain_of(*providers, call_timeout=60, concurrency=4):
    return Chain(
        providers, fallback=Fake("mock"), call_timeout=call_timeout, concurrency=concurrency
    )


def settle():
    """Lets every greenlet run until it waits."""
    gevent.idle()
