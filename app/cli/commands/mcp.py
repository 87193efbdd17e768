"""`likewise mcp`."""

from functools import cache

from app.cli.local import local_registry, local_site

_SERVED_HERE = "http://127.0.0.1:8000"


def command() -> None:
    """Serve read-only tools to an agent, over standard input and output."""
    from app.api.backend import Backend
    from app.mcp.tools import tool_server

    with local_registry() as registry:
        site = local_site(registry, _SERVED_HERE)
        tool_server(cache(lambda: Backend(registry)), lambda _: site).run()
