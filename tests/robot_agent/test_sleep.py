import time

import pytest

from robot_agent.link import Link, LinkError, parse_url
from tests.robot_agent.stage import Stage


def test_a_reply_that_waited_while_the_machine_slept_is_not_used(monkeypatch):
    awake = time.time
    with Stage() as stage:
        link = Link(parse_url(stage.url), None, None)
        stage.on_poll = lambda handler: monkeypatch.setattr(time, "time", lambda: awake() + 20)
        with pytest.raises(LinkError, match="slept"):
            link.exchange("/poll/r1?wait=0")
        assert link.exchange("/poll/r1?wait=0").body["command"] is None
        link._connection.close()
