import gevent
from redis import ResponseError

from services.delivery.connection import SharedConnection
from services.delivery.topology import Topology


def test_calls_that_wait_together_each_get_their_own_reply_or_error(redis_server):
    topology = Topology(redis_server.url)
    pool = topology.pool(topology.primary(0))
    connection = SharedConnection(pool)

    def echo(number):
        try:
            return int(connection.call("ECHO" if number % 10 else "NO-SUCH-COMMAND", number))
        except ResponseError:
            return None

    callers = [gevent.spawn(echo, number) for number in range(3000)]
    gevent.sleep(0)
    callers.pop().kill()
    assert [one.get() for one in callers] == [n if n % 10 else None for n in range(2999)]
    assert pool._created_connections == 1
    topology.close()
