"""Finds the serial driver's dialect: the flags, then the profile's table, then the defaults."""

from __future__ import annotations

from typing import Any

from robot_agent import shapes
from robot_agent.drivers import template
from robot_agent.drivers.base import DriverError
from robot_agent.drivers.dialect import Dialect, checked_pattern
from robot_agent.drivers.port import speed_of
from robot_agent.journal import Journal
from robot_agent.link import Link, LinkError
from robot_agent.messages import StartError, log

_BITTLE = {
    "done_line": "k",
    "error_pattern": r"^(\?|Low power)",
    "halt_line": "kbalance",
    "ready_line": "Ready!",
    "refuse_pattern": r"^k\S+\s+[-+]?\d",
}
# Copies of the shipped tables, for when no service has given one. A test keeps them equal.
FALLBACK_TABLES: dict[str | None, dict[str, Any]] = {
    "bittle": _BITTLE,
    "bittle-nyboard": {**_BITTLE, "boot_seconds": 4, "silent_interrupt": True},
}
# From a service that is too old to have the route, or a proxy that does not pass it on.
_NO_SUCH_ROUTE = (401, 403, 404)


class DialectSource:
    """Asks the service for the profile's table, and keeps it in the journal for offline starts."""

    def __init__(self, profile: str | None, flags: dict[str, Any], journal: Journal) -> None:
        self._profile = profile
        self._flags = {name: value for name, value in flags.items() if value is not None}
        self._journal = journal

    def current(self) -> Dialect:
        return self._dialect(self._journal.serial_tables.get(self._profile or ""))

    def refresh(self, link: Link) -> None:
        """A LinkError means that the dialect is not known, so no command may be taken yet."""
        if not self._profile:
            return
        saved = self._journal.serial_tables
        try:
            reply = link.exchange(f"/serial/{self._profile}").body
            if "serial" not in reply or shapes.fault(reply, {"serial": shapes.OBJECT.or_null()}):
                raise LinkError("the reply is not a profile's serial table; check --url")
        except LinkError as error:
            known = self._profile in saved or self._profile in FALLBACK_TABLES
            if known or error.status in _NO_SUCH_ROUTE:
                return
            raise
        if saved != (tables := {self._profile: reply["serial"]}):
            self._check(self._dialect(reply["serial"]))
            self._journal.keep_serial_tables(tables)
            has = "has a" if reply["serial"] else "has no"
            log(f"the profile {self._profile} {has} [serial] table")

    def _dialect(self, table: dict[str, Any] | None) -> Dialect:
        values = {**(table or FALLBACK_TABLES.get(self._profile, {})), **self._flags}
        return Dialect(**{name: values[name] for name in Dialect._fields if name in values})

    def _check(self, dialect: Dialect) -> None:
        """The service has checked the table, but this board's system or Python may be older."""
        try:
            speed_of(dialect.baud)
            template.check(dialect.line, "the line")
            checked_pattern(dialect.error_pattern or "")
            checked_pattern(dialect.refuse_pattern or "")
        except (DriverError, StartError, TypeError, ValueError) as error:
            raise LinkError(
                f"this board cannot use the [serial] table of {self._profile}: {error}"
            ) from None
