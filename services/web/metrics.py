"""Prometheus metrics: requests as counted by this machine's workers, and the rest from Redis."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

from flask import Response
from prometheus_client import CollectorRegistry, Counter, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from services.model import ACTIVE_STATES, CommandState
from services.web.context import fleet
from services.web.routing import Routes

routes = Routes("Service")

_REQUESTS = Counter(
    "storymotion_http_requests", "Requests answered.", ["route", "status"], registry=None
)


@cache
def request_counter(route: str, status: str) -> Counter:
    return _REQUESTS.labels(route, status)


class _StoreCollector(Collector):
    def __init__(self, state: dict[str, Any]) -> None:
        self._state = state

    def collect(self) -> Iterator[Metric]:
        totals = {name: int(count) for name, count in self._state["totals"].items()}
        ends = {
            end: totals.get(end, 0) for end in get_args(CommandState) if end not in ACTIVE_STATES
        }
        ended = CounterMetricFamily(
            "storymotion_commands_ended", "By final state.", labels=["state"]
        )
        for end, count in ends.items():
            ended.add_metric([end], count)
        yield ended
        for name, meaning, total in (
            ("commands_submitted", "Commands accepted.", "submitted"),
            ("stories_degraded", "Queued stories that a fallback planned in part.", "degraded"),
        ):
            yield CounterMetricFamily(f"storymotion_{name}", meaning, totals.get(total, 0))
        for name, meaning, field in (
            ("robots", "Robots in the fleet.", "robots"),
            ("robots_busy", "Robots with a command queued or running.", "busy"),
            ("stories_planning", "Stories being planned, or waiting for it.", "planning"),
        ):
            yield GaugeMetricFamily(f"storymotion_{name}", meaning, self._state[field])


@routes.add("GET", "/metrics", media_type="text/plain")
def metrics() -> Response:
    """Metrics in Prometheus's text format."""
    registry = CollectorRegistry()
    registry.register(_StoreCollector(fleet().store.totals()))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_REQUESTS)
    return Response(generate_latest(registry), content_type="text/plain; version=0.0.4")
