"""The command line, shared by `storymotion robot`, `python -m robot_agent` and the zipapp."""

from __future__ import annotations

import argparse
import contextlib
import math
import re
import unicodedata
from typing import NoReturn

from robot_agent.drivers.dialect import checked_pattern, with_line_end
from robot_agent.link import DEFAULT_PORT
from robot_agent.messages import StartError

_MAX_WAIT_SECONDS = 30


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StartError(f"{message} (see --help)")


def build_parser(prog: str | None = None) -> argparse.ArgumentParser:
    parser = _Parser(
        prog,
        usage="%(prog)s --url URL --id ID --driver DRIVER [options]",
        description="Run a robot's agent: fetch its commands, perform them and report back.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--url", default=f"http://127.0.0.1:{DEFAULT_PORT}", help="the service (%(default)s)")
    add("--id", type=_name, default="milk_duos_001", help="this robot (%(default)s)")
    add(
        "--driver",
        required=True,
        help="sim, serial, exec, mqtt, mcp, module:Class or file.py:Class",
    )
    add("--profile", type=_name, help="the robot model to announce, such as bittle")
    add("--skills", type=_names, metavar="A,B", help="the skills to announce")
    add("--sensors", type=_names, metavar="A,B", help="the sensors to announce")
    add(
        "--player",
        metavar="'PROGRAM'|none",
        help="plays a story's words, given a WAV file (aplay, if a USB speaker is plugged in)",
    )
    add("--token", help="this robot's token; ROBOT_TOKEN keeps it out of the process list")
    add("--ca-file", metavar="PEM", help="the certificate authority to trust for https")
    add("--journal", metavar="PATH", help="where steps are recorded (the user's state folder)")
    add("--wait", type=_wait, default=20, metavar="S", help="how long a poll is held (20)")
    add(
        "--silence-seconds",
        type=_positive,
        metavar="S",
        help="halt after this long with no reply from the service (40 more than --wait)",
    )
    add(
        "--timeout",
        type=_positive,
        default=15,
        metavar="S",
        help="how far a driver may overrun an action's time before the command fails (15)",
    )

    add = parser.add_argument_group("sim").add_argument
    add("--speed", type=_positive, default=1, metavar="N", help="actions and waits N times as fast")
    add(
        "--readings",
        type=_pair,
        action="append",
        metavar="SENSOR=1.2,0.8",
        help="values to read in turn; the last repeats, and one that is no number fails",
    )

    add = parser.add_argument_group(
        "serial (these override the profile's [serial] table)"
    ).add_argument
    add("--port", help="the device, such as /dev/ttyUSB0")
    add("--baud", type=int, help="115200 by default; always 8N1")
    add("--line", type=with_line_end, help=r"what to write for an action ({send}\n)")
    add("--done-line", metavar="TEXT", help="ends an action; without it, the action's time does")
    add("--halt-line", metavar="TEXT", help="interrupts an action; else a halt waits for its end")
    add("--ready-line", metavar="TEXT", help="the last line of the board's boot output")
    add("--error-pattern", type=_pattern, metavar="REGEX", help="answers that fail the command")
    add("--refuse-pattern", type=_pattern, metavar="REGEX", help="lines that are never written")
    add("--boot-seconds", type=_boot_seconds, metavar="S", help="wait after opening the port (2.5)")
    add("--silent-interrupt", action="store_const", const=True, help="a halted action is silent")

    add = parser.add_argument_group("exec").add_argument
    add("--exec", metavar="'PROGRAM {send}'", help="the program and its arguments")
    add(
        "--full-time",
        action="store_true",
        default=None,
        help="wait out the action's time, for a program that returns before the robot is still",
    )

    add = parser.add_argument_group("mqtt (with MQTT_USERNAME and MQTT_PASSWORD)").add_argument
    add("--broker", metavar="HOST:PORT", help="the MQTT broker; mqtts://HOST:PORT for TLS")
    add("--broker-ca-file", metavar="PEM", help="the certificate authority to trust for TLS")

    add = parser.add_argument_group("mcp (with MCP_TOKEN)").add_argument
    add("--server", metavar="'PROGRAM'|URL", help="the MCP server: over stdio, or Streamable HTTP")

    add = parser.add_argument_group("your own class").add_argument
    add("--option", type=_pair, action="append", metavar="NAME=VALUE", help="a keyword argument")
    return parser


def split_list(text: str) -> list[str]:
    words = unicodedata.normalize("NFKC", text).replace("、", ",").split(",")
    return [word.strip() for word in words if word.strip()]


def _name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} must be 1 to 64 of A-Z a-z 0-9 _ . -")
    return text.strip()


def _names(text: str) -> list[str]:
    return [_name(word) for word in split_list(text)]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _positive(text: str) -> float:
    if not 0 < _number(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} must be a number above 0")
    return float(text)


def _wait(text: str) -> float:
    if not _number(text) >= 0:
        raise argparse.ArgumentTypeError(f"{text!r} must be a number, 0 or more")
    return min(float(text), _MAX_WAIT_SECONDS)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"{text!r} must look like name=value")
    return name.strip(), value


def _pattern(text: str) -> str:
    try:
        return checked_pattern(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _boot_seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= 10:
            return float(text)
    raise argparse.ArgumentTypeError("must be a number from 0 to 10")
