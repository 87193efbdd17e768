"""`likewise serve`."""

import logging.config
import os
import socket
import tempfile
from contextlib import nullcontext
from typing import Annotated

import typer

from app.cli.local import exit_on_termination, local_registry
from app.domain.errors import LikewiseError

_SHUTDOWN_SECONDS = 20
# uvicorn kills a worker that is silent for this long. Its own five seconds can pass on a machine that is merely busy.
_SILENT_SECONDS = 60


def command(
    demo: Annotated[bool, typer.Option("--demo", help="Load the demo data first, unless it is loaded.")] = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="How many processes answer requests.")] = 1,
) -> None:
    """Migrate the database, then serve it."""
    import uvicorn

    from app.api.logs import log_config
    from app.config import load_config, unknown_variables
    from app.services.operations.demo import load_demo

    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise LikewiseError(f"Cannot listen on {host}:{port}: {error.strerror}. Try --host or --port.") from None
    config = load_config()
    logging.config.dictConfig(logs := log_config(config.log_level))
    if unknown := unknown_variables():
        logging.getLogger("likewise").warning("These are not settings, and are ignored: %s.", ", ".join(unknown))
    with local_registry() as registry:
        if demo:
            load_demo(registry)
    # uvicorn raises the signal again once it has finished the requests under way. That is a clean end.
    exit_on_termination(0)
    with tempfile.TemporaryDirectory(prefix="likewise-") if workers > 1 else nullcontext() as pooled_metrics:
        if pooled_metrics:
            os.environ.setdefault("PROMETHEUS_MULTIPROC_DIR", pooled_metrics)
        uvicorn.run(
            "app.cli.interpreter:tuned_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_config=logs,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=config.trusted_proxies,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            timeout_worker_healthcheck=_SILENT_SECONDS,
        )
