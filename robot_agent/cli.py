"""From the command line to a running agent."""

from __future__ import annotations

import binascii
import os
import re
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Callable, cast

from robot_agent.agent import supervise
from robot_agent.arguments import build_parser, split_list
from robot_agent.dialect_source import DialectSource
from robot_agent.driver_thread import DriverThread
from robot_agent.drivers import extras
from robot_agent.drivers.base import Driver, DriverError
from robot_agent.drivers.dialect import Dialect
from robot_agent.drivers.serial import SerialDriver
from robot_agent.drivers.sim import SimDriver
from robot_agent.halt import Halt
from robot_agent.instance import host_name, instance_of
from robot_agent.jobs import JobQueue
from robot_agent.journal import Journal
from robot_agent.link import Address, Link, LinkError, parse_url
from robot_agent.messages import StartError, log
from robot_agent.performer import Abilities, Performer
from robot_agent.player import Player, PlayerError, usb_speaker
from robot_agent.poller import Poller
from robot_agent.remarks import Remarks
from robot_agent.reporter import Reporter
from robot_agent.sounds import Sounds
from robot_agent.speaker import Speaker
from robot_agent.topic_source import TopicSource

if TYPE_CHECKING:
    from robot_agent.drivers.mqtt import MqttDriver

# Longer than the 30 s that the service waits for a silent robot, so the agent never gives up first.
_SILENCE_BEYOND_WAIT_SECONDS = 40
_DRIVER_FLAGS = {
    "sim": ("readings",),
    "serial": ("port", *Dialect._fields),
    "exec": ("exec", "full_time"),
    "mqtt": ("broker", "broker_ca_file"),
    "mcp": ("server",),
    "module:Class": ("option",),
}


def main(
    argv: Sequence[str] | None = None,
    *,
    prog: str | None = None,
    open_journal: Callable[[Path], Journal] = Journal,
) -> int:
    """The exit status: 0 after a signal, 1 after a fault, 2 if the agent could not start."""
    try:
        with ExitStack() as cleanup:
            return _run(build_parser(prog).parse_args(argv), open_journal, cleanup)
    except (StartError, DriverError) as error:
        log(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        return 130


def _run(options: Namespace, open_journal: Callable[[Path], Journal], cleanup: ExitStack) -> int:
    address = parse_url(options.url)
    token = _token(options)
    polls, acks, downloads, replies = (Link(address, token, options.ca_file) for _ in range(4))
    path = Path(options.journal) if options.journal else _default_journal(address, options.id)
    journal = open_journal(path.expanduser())
    cleanup.callback(journal.close)
    flags = {name: getattr(options, name) for name in Dialect._fields}
    dialects = DialectSource(options.profile if options.port else None, flags, journal)
    # The table says how to open the port, but coming to rest must not wait for the network.
    if not journal.rest and not journal.safe:
        with suppress(LinkError):  # The poller asks again, and logs the cause.
            dialects.refresh(polls)
    driver = _driver(options, dialects)
    when_idle = dialects.refresh
    if options.driver == "mqtt":
        when_idle = TopicSource(options.profile, cast("MqttDriver", driver).watch).refresh
    driver_thread = DriverThread(driver, timeout=options.timeout, speed=options.speed)
    cleanup.callback(_close, driver_thread)

    player = _player(options)
    prints = options.driver == "sim"
    remarks = Remarks(player, replies, prints=prints)
    cleanup.callback(remarks.hush)
    speaker = Speaker(player, Sounds(downloads), remarks, options.speed, prints=prints)
    abilities = Abilities(
        options.profile,
        driver.skills if options.skills is None else options.skills,
        driver.sensors if options.sensors is None else options.sensors,
        speaker=player is not None,
    )
    silence = options.silence_seconds or options.wait + _SILENCE_BEYOND_WAIT_SECONDS
    # A poll must end well within the silence limit, or waiting for it would count as silence.
    wait = min(options.wait, silence / 2)
    jobs = JobQueue(journal)
    identity = {"agent": journal.agent_id, "instance": instance_of(path.expanduser())}
    reporter = Reporter(acks, options.id, journal, identity)
    announced = {**identity, "host": host_name(), **abilities.announcement()}
    # After the driver is made, since libraries such as rclpy install handlers of their own.
    shutdown = _shutdown_on_signals()
    log(f"robot {options.id}, driver {options.driver}, service {address}, journal {path}")
    healthy = supervise(
        jobs,
        Poller(polls, options.id, announced, wait, jobs, reporter, when_idle, speaker.apply_reply),
        Performer(jobs, journal, driver_thread, reporter, abilities, speaker, options.speed),
        reporter,
        silence_seconds=silence,
        shutdown=shutdown,
    )
    return 0 if healthy else 1


def _token(options: Namespace) -> str:
    # Taken out of the environment, which the programs of the exec driver inherit.
    inherited = os.environ.pop("ROBOT_TOKEN", "")
    token: str = (options.token or inherited).strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise StartError("the token has a space or a character that is not ASCII; copy it again")
    return token


def _default_journal(address: Address, robot_id: str) -> Path:
    try:
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    except (KeyError, RuntimeError):
        raise StartError("this user has no home folder; name a file with --journal") from None
    service = binascii.crc32(str(address).encode())
    return state / "storymotion" / "journals" / f"{robot_id}-{service:08x}.journal"


def _driver(options: Namespace, dialects: DialectSource) -> Driver:
    kind = options.driver if options.driver in _DRIVER_FLAGS else "module:Class"
    for owner, names in _DRIVER_FLAGS.items():
        for name in names:
            if owner != kind and getattr(options, name) is not None:
                raise StartError(f"--{name.replace('_', '-')} is for --driver {owner}")
    if kind == "sim":
        readings = {name: split_list(values) for name, values in options.readings or []}
        return SimDriver(options.speed, readings)
    if kind == "serial":
        if not options.port:
            raise StartError("--driver serial needs --port, such as /dev/ttyUSB0")
        return SerialDriver(options.port, dialects.current)
    return _imported_driver(kind, options)


def _imported_driver(kind: str, options: Namespace) -> Driver:
    """These are imported only when chosen, to keep the agent small."""
    if kind == "mqtt":
        if not options.broker:
            raise StartError("--driver mqtt needs --broker, such as 192.168.1.20:1883")
        extras.require(kind)
        from robot_agent.drivers.broker import parse_broker
        from robot_agent.drivers.mqtt import MqttDriver

        login = os.environ.get("MQTT_USERNAME"), os.environ.pop("MQTT_PASSWORD", None)
        return MqttDriver(parse_broker(options.broker, options.broker_ca_file, *login))
    if kind == "mcp":
        if not options.server:
            raise StartError("--driver mcp needs --server, with a program or a URL")
        extras.require(kind)
        from robot_agent.drivers.mcp import McpDriver
        from robot_agent.drivers.tool_server import ToolServer

        return McpDriver(ToolServer(options.server, os.environ.pop("MCP_TOKEN", None)))
    if kind == "exec":
        from robot_agent.drivers.program import ExecDriver

        if not options.exec:
            raise StartError("--driver exec needs --exec, such as --exec './play {send}'")
        return ExecDriver(options.exec, full_time=bool(options.full_time))
    from robot_agent.drivers.custom import load_driver

    return load_driver(options.driver, dict(options.option or []))


def _player(options: Namespace) -> Player | None:
    """A robot that cannot speak still performs, so nothing here keeps the agent from starting."""
    command_line = options.player or (options.driver != "sim" and usb_speaker())
    if not command_line or command_line == "none":
        return None
    try:
        player = Player(command_line)
    except PlayerError as error:
        log(f"{error}; the console or the terminal will say the words")
        return None
    log(f"words are played by {player.name}")
    return player


def _close(driver_thread: DriverThread) -> None:
    try:
        driver_thread.close()
    except DriverError as error:
        log(str(error))


def _shutdown_on_signals() -> Halt:
    shutdown = Halt()

    def handle(number: int, frame: object) -> None:
        shutdown.set()
        if number == signal.SIGINT:
            # A second Ctrl-C does not wait for a driver that cannot halt.
            signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGTERM, handle)
    signal.signal(signal.SIGINT, handle)
    # It is ignored under nohup.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, handle)
    return shutdown
