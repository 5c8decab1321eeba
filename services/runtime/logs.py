"""One JSON object a line, or plain text on a terminal. Never a key, and never a story."""

from __future__ import annotations

import json
import logging
import sys
import traceback
from datetime import datetime, timezone

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message"}


class _Formatter(logging.Formatter):
    def __init__(self, *, plain: bool) -> None:
        super().__init__()
        self._plain = plain

    def format(self, record: logging.LogRecord) -> str:
        fields = {k: v for k, v in vars(record).items() if k not in _BUILT_IN and v is not None}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message may quote its input, so only its kind and place are kept.
            frames = traceback.extract_tb(error.__traceback__)
            fields["error"] = type(error).__name__
            fields["trace"] = [f"{one.filename}:{one.lineno} {one.name}" for one in frames]
        moment = datetime.fromtimestamp(record.created, timezone.utc)
        if self._plain:
            details = " ".join(f"{name}={value}" for name, value in fields.items())
            return f"{moment.astimezone():%H:%M:%S} {record.getMessage()} {details}"
        head = {
            "time": moment.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
        }
        return json.dumps(head | fields, default=str)


def configure_logging(level: str) -> None:
    """Libraries keep their own level: DashScope's debug output holds prompts."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(plain=sys.stderr.isatty()))
    for name in ("services", "providers"):
        logger = logging.getLogger(name)
        logger.handlers = [handler]
        logger.propagate = False
        logger.setLevel(level.upper())
