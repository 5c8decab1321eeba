"""`--fast` skips each test at the moment that it, or one of its fixtures, would start a process."""

import sys

import pytest
from hypothesis import settings

REASON = "--fast: it needs a process"
_EXAMPLES = 10
_STARTS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.system"}


class NeedsProcessError(RuntimeError):
    """Not pytest's own skip, which would end a helper thread and leave its caller waiting."""


class SkipProcesses:
    """A pytest plugin. Python's audit events tell it of every start, so no test needs a mark."""

    def __init__(self):
        self._testing = self._refused = False
        sys.addaudithook(self._refuse_processes)

    def _refuse_processes(self, event, _arguments):
        if self._testing and event in _STARTS:
            self._refused = True
            raise NeedsProcessError

    def pytest_collection_modifyitems(self, items):
        """Property tests try a few examples. A profile would lose to a test's own @settings."""
        for item in items:
            if own := getattr(item.function, "_hypothesis_internal_use_settings", None):
                fewer = settings(own, max_examples=_EXAMPLES)
                item.function._hypothesis_internal_use_settings = fewer

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self):
        self._testing, self._refused = True, False
        try:
            return (yield)
        finally:
            self._testing = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        # A shared fixture raises its first error again for each later test.
        if call.excinfo and (self._refused or call.excinfo.errisinstance(NeedsProcessError)):
            skip = pytest.CallInfo.from_call(lambda: pytest.skip(REASON), call.when)
            call.excinfo = skip.excinfo
