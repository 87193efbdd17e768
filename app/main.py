"""The app factory."""

import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware

from app import web
from app.api import openapi, problems, routes
from app.api.backend import Backend
from app.api.board_shortcut import BoardShortcut
from app.api.dependencies import BEARER
from app.api.middleware.board_cache import BoardCache
from app.api.middleware.gate import Gate
from app.api.middleware.negotiation import Negotiation
from app.api.middleware.observation import Observation
from app.api.middleware.revalidation import Revalidation
from app.api.prometheus import RequestMetrics
from app.api.routing import routers_in
from app.config import Config, load_config
from app.mcp import http as mcp
from app.services.registry import Registry

# FastAPI silences this around a parameter's model, but our models are built later, on first use.
warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)


def create_app(config: Config | None = None) -> FastAPI:
    config = config or load_config()
    registry, metrics = Registry(config), RequestMetrics()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(registry):
            registry.migrate()
            async with tools_running:
                yield

    app = FastAPIOffline(
        title="Likewise",
        summary="Benchmark results, ranked only against results obtained under the same settings.",
        version=version("likewise"),
        lifespan=lifespan,
        redoc_url=None,
        static_url="/static/docs",
        swagger_ui_parameters={"validatorUrl": None},
        dependencies=[Depends(BEARER)] if config.private else [],
        # From the outside in.
        middleware=[
            Middleware(Negotiation, config.root_path),
            Middleware(Observation, metrics),
            Middleware(Revalidation),
            Middleware(
                CORSMiddleware,
                allow_origins=config.cors_origins.split(),
                allow_headers=["Authorization", "If-None-Match"],
                expose_headers=["ETag", "Retry-After", "X-Request-Id"],
            ),
            Middleware(GZipMiddleware, minimum_size=1024, compresslevel=3),
            Middleware(Gate),
            Middleware(BoardCache),
        ],
    )
    app.state.backend, app.state.metrics = Backend(registry), metrics
    problems.install(app)
    app.router.routes.insert(0, BoardShortcut())
    web.install(app)
    for router in routers_in(routes):
        app.include_router(router)
    tools_running = mcp.install(app, config)
    openapi.describe(app)
    return app
