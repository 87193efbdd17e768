"""Prometheus metrics."""

import os

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

_METHODS = frozenset(("GET", "POST", "PATCH", "PUT", "DELETE", "OPTIONS"))


class RequestMetrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._requests = Counter(
            "likewise_requests", "Requests answered.", ["method", "route", "status"], registry=self._registry
        )
        self._seconds = Histogram(
            "likewise_request_seconds", "Time to answer.", ["method", "route"], registry=self._registry
        )

    def record(self, method: str, route: str, status: int, seconds: float) -> None:
        """`route` is a template, and an odd method is "other", so that no client can add labels."""
        method = method if method in _METHODS else "other"
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)

    def exposition(self) -> bytes:
        # With several workers, `likewise serve` names a folder in which they pool their counts.
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        pooled = CollectorRegistry()
        MultiProcessCollector(pooled)  # type: ignore[no-untyped-call]
        return generate_latest(pooled)
