"""`likewise mcp`."""

from functools import cache

from app.cli.local import local_registry
from app.domain.addresses import Site

_SERVED_HERE = "http://127.0.0.1:8000"


def command() -> None:
    """Serve read-only tools to an agent, over standard input and output."""
    from app.api.backend import Backend
    from app.mcp.tools import tool_server

    with local_registry() as registry:
        site = Site((registry.config.public_url or _SERVED_HERE).rstrip("/"))
        tool_server(cache(lambda: Backend(registry)), lambda _: site).run()
