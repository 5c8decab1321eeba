"""Several users of one model, each a `ModelProcess` as a worker has it."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from providers.process import ModelProcess
from tests.providers.semantic.scripts import run_script

PROGRAM = """
import os
from providers.child import serve

class Echo:
    def echo(self, text):
        return os.getpid(), text

serve(Echo, "Echo", "")
"""


@pytest.fixture
def folder(monkeypatch):
    """Short, since it holds a socket."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        monkeypatch.setattr(tempfile, "tempdir", name)
        yield Path(name)


@pytest.fixture
def start(folder):
    with ExitStack() as stack:
        yield lambda *more: stack.enter_context(closing(ModelProcess(["-c", PROGRAM, *more])))


def pid(process):
    return process.ask(("echo", ""))[0]


def test_those_who_start_together_share_one_child_and_each_gets_its_own_reply(start):
    users = [start() for _ in range(4)]
    texts = [f"{number}问" * 50_000 for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda user, text: user.ask(("echo", text)), users * 3, texts))
    assert [text for _, text in replies] == texts
    assert len({pid for pid, _ in replies}) == 1


def test_another_model_has_another_child(start):
    assert pid(start("one")) != pid(start("two"))


def test_a_process_under_gevent_joins_and_its_leaving_harms_nobody(start, folder):
    child = pid(first := start())
    script = """
        from gevent import monkey; monkey.patch_all()
        import sys
        from providers.process import ModelProcess
        process = ModelProcess(["-c", sys.argv[1]])
        print(process.ask(("echo", ""))[0])
        process.close()
    """
    assert run_script(script, PROGRAM, env={"TMPDIR": str(folder)}) == str(child)
    assert pid(first) == child


def test_the_others_start_one_anew_when_its_starter_leaves(start):
    old = pid(first := start())
    others = [start(), start()]
    assert list(map(pid, others)) == [old, old]
    first.close()
    assert not psutil.pid_exists(old)
    assert len(set(map(pid, others)) - {old}) == 1


def test_a_folder_that_others_may_write_is_not_used(start, folder):
    common = folder / f"storymotion-models-{os.getuid()}"
    common.mkdir()
    common.chmod(0o777)
    assert pid(start()) != pid(start())
    assert not any(common.iterdir())
