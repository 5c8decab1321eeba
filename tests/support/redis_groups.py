"""Real Sentinel and Cluster processes. Each group has `url`, `servers` and `primaries()`.

with RedisCluster(tmp / "redis", replicas=1) as cluster, Service(tmp / "web", cluster.url):
    dead = cluster.fail_over()  # kills a primary, and waits for its replica to take over
    cluster.rejoin(dead)
"""

import contextlib
import socket
from urllib.parse import quote, urlencode

import redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from tests.support.processes import Process, free_port, wait_until
from tests.support.service import RedisServer

NAME = "robots"  # what the sentinels call their primary
_DOWN_AFTER_MS = 2000


def start_redis(kind, folder, **options):
    group = {"single": RedisServer, "sentinel": RedisSentinel, "cluster": RedisCluster}[kind]
    return group(folder, **options)


def _url(kind, password, servers, path, tls, **options):
    login = f":{quote(password, safe='')}@" if password else ""
    hosts = ",".join(f"127.0.0.1:{one.port}" for one in servers)
    options["ssl_ca_certs"] = tls and tls / "cert.pem"
    query = urlencode({name: value for name, value in options.items() if value})
    return f"redis{'s' if tls else ''}{kind}://{login}{hosts}{path}{query and '?'}{query}"


def _port_with_bus():
    """A cluster's node also listens 10,000 above its port."""
    while True:
        port = free_port() - 10_000
        with contextlib.suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            return port


class Member(RedisServer):
    """Its options are in a file, which Redis rewrites as its role changes."""

    def __init__(self, folder, *lines, password=None, tls=None):
        """`tls` is a folder with cert.pem and key.pem."""
        super().__init__(folder)
        self.port = _port_with_bus()
        self.url = _url("", password, [self], "/0", tls)
        lines = [f"port {0 if tls else self.port}", "bind 127.0.0.1", *lines]
        if tls:
            lines += [f"tls-port {self.port}", "tls-auth-clients no", f"tls-key-file {tls}/key.pem"]
            lines += [f"tls-{one}-file {tls}/cert.pem" for one in ("cert", "ca-cert")]
            lines += ["tls-replication yes", "tls-cluster yes"]
        if password:
            lines.append(f'requirepass "{password}"')
        (self.folder / "redis.conf").write_text("\n".join(lines) + "\n")
        self.command = [self.command[0], str(self.folder / "redis.conf")]

    def client(self):
        """It tries again, since a sentinel ends every connection of a server that it changes."""
        retry = Retry(ConstantBackoff(0.05), 3)
        return redis.Redis.from_url(self.url, protocol=2, decode_responses=True, retry=retry)

    def send(self, *command):
        with self.client() as client:
            client.response_callbacks.clear()
            return client.execute_command(*command)

    def role(self):
        with self.client() as client:
            return client.info("replication")


class _Group:
    def __init__(self, folder, count, password, tls, *lines):
        lines = ['save ""', "appendonly yes", "appendfsync always", *lines]
        lines += ["repl-diskless-sync-delay 0", *([f'masterauth "{password}"'] if password else [])]
        self.password = password
        self.servers = [
            Member(folder / f"{n}", *lines, password=password, tls=tls) for n in range(count)
        ]
        self._processes: list[Process] = list(self.servers)

    def primaries(self):
        return [one for one in self.servers if one.popen and one.role()["role"] == "master"]

    def replicas_of(self, primary):
        running = (one for one in self.servers if one.popen)
        return [one for one in running if one.role().get("master_port") == primary.port]

    def await_replicas(self):
        """Until every replica has all that its primary has."""
        for primary in self.primaries():
            offset = primary.role()["master_repl_offset"]
            for replica in self.replicas_of(primary):
                wait_until(lambda one=replica, offset=offset: _has(one.role(), offset), "a replica")

    def fail_over(self, primary=None):
        """Kills a primary, and returns it once a replica has its place."""
        primary = primary or self.primaries()[0]
        count = len(self.primaries())
        primary.kill()
        self.mend(primary)
        wait_until(lambda: len(self.primaries()) == count and self._agreed(), "a new primary")
        return primary

    def cut_off_replicas(self, primary):
        """From now on the primary's writes reach no replica, until `mend` or `fail_over`."""
        self.await_replicas()
        for replica in self.replicas_of(primary):
            replica.send("CONFIG", "SET", "masterauth", "wrong")
        primary.send("CLIENT", "KILL", "TYPE", "replica")

    def mend(self, primary):
        for replica in self.replicas_of(primary):
            replica.send("CONFIG", "SET", "masterauth", self.password or "")

    def rejoin(self, server):
        server.start()
        wait_until(lambda: _has(server.role(), 0) and self._agreed(), "the old primary to follow")

    def __enter__(self):
        try:
            for server in self.servers:
                server.start()
            self._form()
            self.await_replicas()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        for process in self._processes:
            process.kill()


def _has(role, offset):
    return role.get("master_link_status") == "up" and role["slave_repl_offset"] >= offset


class RedisSentinel(_Group):
    """A primary, its replicas and three sentinels."""

    def __init__(self, folder, replicas=1, password=None, sentinel_password=None, tls=None):
        super().__init__(folder, 1 + replicas, password, tls)
        lines = [
            f"sentinel monitor {NAME} 127.0.0.1 {self.servers[0].port} 2",
            f"sentinel down-after-milliseconds {NAME} {_DOWN_AFTER_MS}",
            f"sentinel failover-timeout {NAME} 5000",
            *([f'sentinel auth-pass {NAME} "{password}"'] if password else []),
        ]
        self.sentinels = [
            Member(folder / f"sentinel-{n}", *lines, password=sentinel_password, tls=tls)
            for n in range(3)
        ]
        for sentinel in self.sentinels:
            sentinel.command.append("--sentinel")
        self._processes += self.sentinels
        self.url = _url(
            "+sentinel",
            password,
            self.sentinels,
            f"/{NAME}/0",
            tls,
            sentinel_password=sentinel_password,
        )

    def primary_of(self, slot):
        return self.primaries()[0]

    def _form(self):
        for replica in self.servers[1:]:
            replica.send("REPLICAOF", "127.0.0.1", self.servers[0].port)
            replica.send("CONFIG", "REWRITE")
        self.await_replicas()
        for sentinel in self.sentinels:
            sentinel.start()
        wait_until(self._agreed, "the sentinels to meet")

    def _agreed(self):
        """Each sentinel knows the others, the primary and every replica that runs."""
        primary, *others = self.primaries()
        for sentinel in (one for one in self.sentinels if one.popen):
            with sentinel.client() as client:
                state, replicas = client.sentinel_master(NAME), client.sentinel_slaves(NAME)
            ready = [one for one in replicas if one["flags"] == "slave" and one["runid"]]
            seen = (state["port"], state["flags"], state["num-other-sentinels"], len(ready))
            if others or seen != (primary.port, "master", 2, len(self.replicas_of(primary))):
                return False
        return True


class RedisCluster(_Group):
    """Primaries with equal shares of the slots, each with `replicas` replicas."""

    def __init__(self, folder, replicas=0, password=None, primaries=3, tls=None):
        lines = ["cluster-enabled yes", f"cluster-node-timeout {_DOWN_AFTER_MS}"]
        # A replica that has never been sent anything would not stand for election.
        lines += ["repl-ping-replica-period 1", "cluster-replica-validity-factor 0"]
        super().__init__(folder, primaries * (1 + replicas), password, tls, *lines)
        self._count = primaries
        self.url = _url("+cluster", password, self.servers[:primaries], "", tls)

    def primary_of(self, slot):
        ranges = self.primaries()[0].send("CLUSTER", "SLOTS")
        [port] = [owner[1] for first, last, owner, *_ in ranges if first <= slot <= last]
        return next(one for one in self.servers if one.port == port)

    @contextlib.contextmanager
    def moving(self, slot):
        """Moves a slot to the next primary, as redis-cli does. Inside, one key has moved."""
        source, primaries = self.primary_of(slot), self.primaries()
        target = primaries[primaries.index(source) - 1]
        ids = {one: one.send("CLUSTER", "MYID") for one in (source, target)}
        login = ("AUTH", self.password) if self.password else ()

        def move(count):
            if keys := source.send("CLUSTER", "GETKEYSINSLOT", slot, count):
                source.send("MIGRATE", "127.0.0.1", target.port, "", 0, 9000, *login, "KEYS", *keys)
            return keys

        target.send("CLUSTER", "SETSLOT", slot, "IMPORTING", ids[source])
        source.send("CLUSTER", "SETSLOT", slot, "MIGRATING", ids[target])
        move(1)
        yield
        while move(10):
            pass
        for one in dict.fromkeys([target, source, *primaries]):
            one.send("CLUSTER", "SETSLOT", slot, "NODE", ids[target])

    def _form(self):
        primaries = self.servers[: self._count]
        for number, server in enumerate(self.servers):
            server.send("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for number, server in enumerate(primaries):
            first, end = (16384 * n // self._count for n in (number, number + 1))
            server.send("CLUSTER", "ADDSLOTS", *range(first, end))
        for number, server in enumerate(self.servers):
            for other in self.servers[:number]:
                server.send("CLUSTER", "MEET", "127.0.0.1", other.port)
        for number, replica in enumerate(self.servers[self._count :]):
            primary = primaries[number % self._count].send("CLUSTER", "MYID")
            wait_until(lambda one=replica, primary=primary: _replicates(one, primary), "a meeting")
        wait_until(self._agreed, "the cluster to form")

    def _agreed(self):
        """Every node that runs is well, and knows each primary and replica."""
        running = [one for one in self.servers if one.popen]
        roles = {one.port: one.role()["role"] for one in running}
        for server in running:
            nodes = [line.split() for line in server.send("CLUSTER", "NODES").splitlines()]
            flags = {int(one[1].split("@")[0].split(":")[1]): one[2] for one in nodes}
            known = {port: flags.get(port, "").removeprefix("myself,") for port in roles}
            if known != roles or "cluster_state:ok" not in server.send("CLUSTER", "INFO"):
                return False
        return True


def _replicates(replica, primary_id):
    with contextlib.suppress(redis.ResponseError):
        return replica.send("CLUSTER", "REPLICATE", primary_id)
