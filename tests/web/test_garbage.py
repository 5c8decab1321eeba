import gc
import sys
import weakref

import pytest

from services.web.garbage import Collector


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector():
    gc.collect()
    gc.disable()
    yield Collector()
    gc.enable()


def test_a_step_frees_new_garbage(collector):
    garbage = weakref.ref(Cycle())
    assert garbage()
    collector.step()
    assert not garbage()


def test_old_garbage_is_freed_once_memory_has_grown(collector):
    held = Cycle()
    garbage = weakref.ref(held)
    collector.step()
    del held
    collector.step()
    assert garbage()
    growth = [object() for _ in range(sys.getallocatedblocks() // 2)]
    collector.step()
    assert growth
    assert not garbage()
