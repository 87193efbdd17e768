"""A request id, a log line and measurements for every request, and a problem document for our own bugs."""

import logging
import os
import re
import time

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api import problems
from app.api.logs import request_id
from app.api.prometheus import RequestMetrics

_GIVEN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_ALWAYS = [(b"x-content-type-options", b"nosniff")]
_log = logging.getLogger("likewise")


class Observation:
    def __init__(self, app: ASGIApp, metrics: RequestMetrics) -> None:
        self.app = app
        self.metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        id = given if _GIVEN_ID.fullmatch(given) else os.urandom(8).hex()
        request_id.set(id)
        started, status = time.perf_counter(), 0

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = message["headers"] = [*message.get("headers", ()), (b"x-request-id", id.encode()), *_ALWAYS]
                # No shared cache may keep what was said to someone who signed in.
                if "actor" in scope["state"] and all(name != b"cache-control" for name, _ in headers):
                    headers.append((b"cache-control", b"private, no-cache"))
            await send(message)

        try:
            await self.app(scope, receive, sending)
        except ClientDisconnect:
            pass
        except Exception:
            _log.exception("The request failed.")
            if not status:
                detail = f"Something went wrong on our side. The log has the cause, under the request id {id}."
                await problems.respond(Request(scope), problems.problem_of(500, "internal_error", detail))(
                    scope, receive, sending
                )
        finally:
            seconds = time.perf_counter() - started
            self.metrics.record(scope["method"], getattr(scope.get("route"), "path", "other"), status, seconds)
            # The query is left out: a careless client may put anything in it.
            fields = {
                "method": scope["method"],
                "path": scope["path"],
                "status": status,
                "ms": round(seconds * 1000, 1),
            }
            _log.info("request", extra={"fields": fields})
        return None
