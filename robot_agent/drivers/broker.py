"""One connection to an MQTT broker, and what has been heard on it."""

from __future__ import annotations

import os
import re
import socket
import ssl
import struct
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Iterable
from typing import Any, Callable, NamedTuple, TypeVar
from urllib.parse import urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from robot_agent.drivers.base import DriverError, NotSent
from robot_agent.halt import Halt, readable
from robot_agent.messages import StartError

_T = TypeVar("_T")
_ANSWER_SECONDS = 3.0
_KEEPALIVE_SECONDS = 10
_MAX_MESSAGE_BYTES = 2**18
# One topic may carry several kinds of message, each with other fields.
_KEPT_FOR_A_TOPIC = 16


class Refused(NotSent):
    """The password or the certificate is wrong, so trying again will not help."""


class Broker(NamedTuple):
    """Where the broker is, and how to be let in."""

    host: str  # a name or an IP address
    port: int  # the TCP port
    tls: ssl.SSLContext | None  # None for plain MQTT
    username: str | None  # None to come in without a name
    password: str | None  # never shown

    def __repr__(self) -> str:
        return f"the broker at {self.host}:{self.port}"


def parse_broker(
    typed: str, ca_file: str | None, username: str | None, password: str | None
) -> Broker:
    text = unicodedata.normalize("NFKC", typed).replace("。", ".").strip()
    if "@" in text:
        raise StartError("--broker takes no name or password; set MQTT_USERNAME and MQTT_PASSWORD")
    try:
        parts = urlsplit(text if "://" in text else f"mqtt://{text}")
        is_tls = {"mqtt": bool(ca_file), "mqtts": True}[parts.scheme]
        host, port = parts.hostname or "", parts.port or (8883 if is_tls else 1883)
        if not re.fullmatch(r"[\w.:%-]+", host.encode("idna").decode()) or parts.path.strip("/"):
            raise ValueError
    except (KeyError, ValueError):
        raise StartError("--broker must look like 192.168.1.20:1883 or mqtts://HOST:8883") from None
    if password and not username:
        raise StartError("MQTT_PASSWORD needs MQTT_USERNAME")
    try:
        tls = ssl.create_default_context(cafile=ca_file) if is_tls else None
    except OSError as error:
        raise StartError(f"--broker-ca-file {ca_file} is no readable PEM file: {error}") from None
    return Broker(host, port, tls, username or None, password or None)


class Message(NamedTuple):
    """Something that was published."""

    text: str  # its payload
    at: float  # when it arrived, by the monotonic clock
    retained: bool  # the broker had kept it, for nobody knows how long


class Session:
    """It never reconnects. What it had not sent is lost with it, so nothing is sent late."""

    def __init__(self, broker: Broker) -> None:
        self.lost = Halt()  # set when the connection has ended
        self._broker = broker
        self._lock = threading.Lock()
        self._heard: dict[str, deque[Message]] = {}
        self._subscribed: set[str] = set()
        self._answered: set[int] = set()
        self._waiters: list[Halt] = []
        self._welcome: Any = None
        self._name = f"storymotion{os.urandom(6).hex()}"
        client = Client(CallbackAPIVersion.VERSION2, self._name, reconnect_on_failure=False)
        self._client = client
        client.connect_timeout = _ANSWER_SECONDS
        client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)
        client.on_socket_open = _tune
        client.on_connect = self._on_connect
        client.on_message = self._on_message
        client.on_unsubscribe = self._on_unsubscribe
        client.on_disconnect = lambda *_: self.lost.set()
        self._connect()

    def subscribe(self, topics: Iterable[str]) -> None:
        """Returns once their retained messages have been heard."""
        if new := set(topics) - self._subscribed:
            self._client.subscribe([(topic, 0) for topic in sorted(new)])
            self.round_trip(NotSent)
            self._subscribed |= new

    def publish(self, topic: str, payload: str) -> None:
        # At QoS 1 a broker would keep it for a device that is away, and deliver it late.
        self._client.publish(topic, payload, qos=0, retain=False)

    def round_trip(self, failure: type[DriverError] = DriverError) -> None:
        """A broker answers in order, so it has then dealt with all that was sent before."""
        _, number = self._client.unsubscribe(self._name)
        if not self.wait_for(lambda: number in self._answered, _ANSWER_SECONDS):
            self.close()
            raise failure(f"lost {self._broker}")
        self._answered.discard(number or 0)

    def heard(self, topic: str) -> list[Message]:
        """The newest first."""
        with self._lock:
            return list(reversed(self._heard.get(topic, ())))

    def latest(self) -> dict[str, str]:
        with self._lock:
            return {topic: messages[-1].text for topic, messages in self._heard.items()}

    def wait_for(self, find: Callable[[], _T], seconds: float, halt: Halt | None = None) -> _T:
        """What `find` gives once it is true, or at the time-out, a halt or a lost connection."""
        deadline = time.monotonic() + seconds
        ends = [self.lost, halt] if halt else [self.lost]
        while True:
            news = Halt()
            with self._lock:
                self._waiters.append(news)
            found = find()
            if found or any(one.is_set() for one in ends) or time.monotonic() >= deadline:
                return found
            readable([news, *ends], deadline)

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()
        self.lost.set()
        self._wake()

    def _connect(self) -> None:
        broker = self._broker
        try:
            self._client.connect(broker.host, broker.port, _KEEPALIVE_SECONDS)
        except ssl.SSLCertVerificationError as error:
            raise Refused(
                f"the certificate of {broker} is not trusted ({error.verify_message}); "
                "check its name and this computer's date, or give --broker-ca-file"
            ) from None
        except OSError as error:
            hint = "; does that port have TLS?" * isinstance(error, ssl.SSLError)
            raise NotSent(f"cannot reach {broker}: {error.strerror or error}{hint}") from None
        self._client.loop_start()
        if not self.wait_for(lambda: self._welcome is not None, _ANSWER_SECONDS):
            self.close()
            hint = "; if it needs TLS, write mqtts:// before it" * (not broker.tls)
            raise NotSent(f"{broker} does not answer in MQTT{hint}")
        if self._welcome.is_failure:
            self.close()
            raise Refused(
                f"{broker} refused us ({self._welcome}); check MQTT_USERNAME and MQTT_PASSWORD"
            )

    def _on_connect(self, client: Client, data: Any, flags: Any, reason: Any, more: Any) -> None:
        self._welcome = reason
        self._wake()

    def _on_unsubscribe(self, client: Client, data: Any, number: int, *more: Any) -> None:
        self._answered.add(number)
        self._wake()

    def _on_message(self, client: Client, data: Any, message: MQTTMessage) -> None:
        # A board's C string may come with its closing zero.
        text = message.payload[:_MAX_MESSAGE_BYTES].decode("utf-8-sig", "replace").rstrip("\0")
        with self._lock:
            kept = self._heard.setdefault(message.topic, deque(maxlen=_KEPT_FOR_A_TOPIC))
            kept.append(Message(text, time.monotonic(), message.retain))
        self._wake()

    def _wake(self) -> None:
        with self._lock:
            waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            waiter.set()


def _tune(client: Client, data: Any, connection: Any) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # On closing, the system drops what it has not delivered, instead of trying on for minutes.
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
