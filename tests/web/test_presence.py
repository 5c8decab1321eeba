"""A robot that closes its held poll is soon offline, unless it has another open."""

from contextlib import closing
from http.client import HTTPConnection

from tests.support.processes import wait_until


def test_a_closed_poll_means_offline_until_the_next(service, robot_id):
    def hold(one):
        seen = service.get(f"/poll/{one}?v=2&agent=a").json()["version"]
        connection = HTTPConnection("127.0.0.1", service.port)
        connection.request("GET", f"/poll/{one}?v=2&agent=a&wait=30&seen={seen}")
        return connection

    def is_online(one):
        return service.get(f"/v1/robots/{one}").json()["online"]

    stays, leaves = f"{robot_id}-stays", f"{robot_id}-leaves"
    overtaken = hold(stays)
    with closing(hold(stays)):
        is_online(stays)  # By its answer, the service has taken up the poll.
        overtaken.close()
        hold(leaves).close()
        wait_until(lambda: not is_online(leaves))
        assert is_online(stays)
    service.get(f"/poll/{leaves}?v=2&agent=a")
    assert is_online(leaves)
