"""The `mqtt` driver: skills and actions publish to their topics, and sensors read theirs."""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from robot_agent.drivers import payloads
from robot_agent.drivers.base import Driver, DriverError, NotSent, Sensor, Step
from robot_agent.drivers.broker import Broker, Message, Refused, Session
from robot_agent.halt import Halt, readable
from robot_agent.messages import StartError, log

_RECONNECT_SECONDS = 1.0


class _Binding(NamedTuple):
    """A step's `binding`. The fields are those of the profile."""

    topic: str
    timeout_seconds: float
    availability: Sequence[Mapping[str, Any]] = ()
    state_topic: str | None = None
    field: str | None = None
    state: str = ""
    tolerance: float = 0
    values: Mapping[str, float] | None = None
    max_age_seconds: float | None = None


class MqttDriver(Driver):
    """Keeps a connection to the broker, and makes a new one whenever that is lost."""

    skills = None
    sensors = None

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._connecting = threading.Lock()
        self._session: Session | None = None
        self._topics: set[str] = set()
        self._logged = ""
        self._closed = Halt()
        try:
            self._connected()
        except Refused as error:
            raise StartError(str(error)) from None
        except NotSent as error:  # A board may start before its broker does.
            self._log(f"{error}. Trying again.")
        threading.Thread(target=self._stay_connected, name="broker", daemon=True).start()

    def watch(self, topics: Iterable[str]) -> None:
        """Listen from now on, since a reading's age is known only if it was heard arriving."""
        self._topics = self._topics.union(topics)
        if (session := self._session) and not session.lost.is_set():
            with contextlib.suppress(NotSent):
                session.subscribe(self._topics)

    def perform(self, step: Step, halt: Halt) -> bool:
        binding = _binding(step)
        session = self._open(binding, binding.state_topic)
        if gone := _gone(session, binding):
            raise NotSent(gone)
        sent_at = time.monotonic()
        if not halt.unless_set(lambda: session.publish(binding.topic, step.send)):
            return False
        try:
            session.round_trip()
            is_confirmed = self._confirmed(session, binding, sent_at, halt)
            readable([halt], sent_at + step.seconds)
        finally:
            if step.finish:
                # Late is better than never for the end of a gait.
                session = self._connected()
                session.publish(binding.topic, step.finish)
                session.round_trip()
        return is_confirmed

    def rest(self, step: Step, halt: Halt) -> None:
        # A profile may give topics to its devices and none to its body.
        if step.binding:
            self.perform(step, halt)

    def read(self, sensor: Sensor, halt: Halt) -> float | str:
        binding = _binding(sensor)
        return payloads.reading(self._value(binding, binding.topic, halt), binding.values or {})

    def level(self, step: Step, halt: Halt) -> float:
        binding = _binding(step)
        assert binding.state_topic and step.binding
        said = self._value(binding, binding.state_topic, halt)
        with contextlib.suppress(ValueError):
            if math.isfinite(number := float(said or 0)):
                return number / float(step.binding["parameter"]["scale"])
        raise NotSent(f"{binding.state_topic} says {said!r:.80}, not a number")

    def close(self) -> None:
        self._closed.set()
        if self._session:
            self._session.close()

    def _confirmed(self, session: Session, binding: _Binding, sent_at: float, halt: Halt) -> bool:
        if not (topic := binding.state_topic):
            return False

        def confirms() -> bool:
            said, message = _newest(session, topic, binding.field)
            if not message or not payloads.is_same(said, binding.state, binding.tolerance):
                return False
            # Some devices do not repeat a state. An old one counts if the device is surely there.
            return message.at >= sent_at or _is_there(session, binding)

        session.wait_for(
            lambda: confirms() or _gone(session, binding), binding.timeout_seconds, halt
        )
        if (is_confirmed := confirms()) or halt.is_set():
            return is_confirmed
        said, message = _newest(session, topic, binding.field)
        answer = f"says {said!r:.80}" if message and message.at >= sent_at else "is silent"
        raise DriverError(
            self._trouble(session, binding)
            or f"the device did not confirm {binding.state!r} within "
            f"{binding.timeout_seconds:g} s: {topic} {answer}"
        )

    def _value(self, binding: _Binding, topic: str, halt: Halt) -> str:
        """If none is fit to use, the next one to arrive. Empty on a halt."""
        session = self._open(binding, topic)

        def fault() -> str | None:
            return _unfit(_newest(session, topic, binding.field)[1], topic, binding)

        session.wait_for(
            lambda: not fault() or _gone(session, binding), binding.timeout_seconds, halt
        )
        if halt.is_set():
            return ""
        if cause := self._trouble(session, binding) or fault():
            raise NotSent(cause)
        return _newest(session, topic, binding.field)[0]

    def _trouble(self, session: Session, binding: _Binding) -> str | None:
        return f"lost {self._broker}" if session.lost.is_set() else _gone(session, binding)

    def _open(self, binding: _Binding, topic: str | None) -> Session:
        topics = [topic, *(sign["topic"] for sign in binding.availability)]
        self._topics = self._topics.union(filter(None, topics))
        session = self._connected()
        # A broker that has frozen would pass a command on when it wakes, so ask it first.
        session.round_trip(NotSent)
        return session

    def _connected(self) -> Session:
        with self._connecting:
            if self._session is None or self._session.lost.is_set():
                if self._session:
                    self._session.close()
                self._session = None
                self._session = Session(self._broker)
                self._log(f"connected to {self._broker}")
            self._session.subscribe(self._topics)
            return self._session

    def _stay_connected(self) -> None:
        while not self._closed.is_set():
            try:
                readable([self._connected().lost, self._closed], math.inf)
                if not self._closed.is_set():
                    self._log(f"lost {self._broker}")
            except NotSent as error:
                self._log(f"{error}. Trying again.")
            self._closed.wait(_RECONNECT_SECONDS)

    def _log(self, message: str) -> None:
        if message != self._logged:
            self._logged = message
            log(message)


def _binding(subject: Step | Sensor) -> _Binding:
    fields = subject.binding or {}
    if "topic" not in fields:
        raise NotSent("the profile gives it no topic, which --driver mqtt needs")
    return _Binding(**{name: fields[name] for name in _Binding._fields if name in fields})


def _newest(session: Session, topic: str, field: str | None) -> tuple[str, Message | None]:
    for message in session.heard(topic):
        if (said := payloads.value_in(message.text, field)) is not None:
            return said, message
        if not message.text:  # A device takes back its state with an empty message.
            break
    return "", None


def _unfit(message: Message | None, topic: str, binding: _Binding) -> str | None:
    limit = binding.max_age_seconds
    if not message:
        return f"nothing {f'with the field {binding.field} ' * bool(binding.field)}came on {topic}"
    if limit and message.retained:
        return f"{topic} has only a retained message, of unknown age; the limit is {limit:g} s"
    if limit and (age := time.monotonic() - message.at) > limit:
        return f"the latest on {topic} is too old: {age:.0f} s, and the limit is {limit:g} s"
    return None


def _says(session: Session, sign: Mapping[str, Any], word: str) -> bool:
    return payloads.is_same(_newest(session, sign["topic"], sign["field"])[0], sign[word])


def _gone(session: Session, binding: _Binding) -> str | None:
    for sign in binding.availability:
        if _says(session, sign, "offline"):
            return f"the device is gone: {sign['topic']} says {sign['offline']!r}"
    return None


def _is_there(session: Session, binding: _Binding) -> bool:
    signs = binding.availability
    return bool(signs) and all(_says(session, sign, "online") for sign in signs)
