"""The application: routes, refusals and limits around one set of tables."""

from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from starlette.types import ASGIApp

from matchme.api import openapi
from matchme.api.context import Context
from matchme.api.problems import answer_with_problems
from matchme.api.routes import (
    actions,
    daily,
    decks,
    games,
    seats,
    site,
    status,
    streams,
    surveys,
    teammates,
)
from matchme.api.server.guard import Guard
from matchme.api.server.settings import Settings
from matchme.tables.service import Tables


def create_app(tables: Tables, settings: Settings) -> ASGIApp:
    # /docs shares an origin with the page that keeps seat tokens, so it runs no CDN's script.
    app = FastAPIOffline(
        title="matchme",
        version=version("matchme"),
        description=openapi.DESCRIPTION,
        redoc_url=None,
        redirect_slashes=False,
        # Prometheus does this job, and FastAPI would look for OpenTelemetry on every request.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    from_routes = app.openapi

    @cache
    def document() -> dict[str, Any]:
        return openapi.completed(from_routes())

    app.openapi = document  # type: ignore[method-assign]
    app.state.context = Context.build(settings, tables)
    # Most requests are moves, so their route comes first and skips an included router's layers.
    app.routes.extend(actions.router.routes)
    for routes in (streams, games, seats, daily, teammates, decks, surveys, status, site):
        app.include_router(routes.router)
    answer_with_problems(app)
    guarded = Guard(app, settings)
    if not settings.cors_origins:
        return guarded
    return CORSMiddleware(
        guarded,
        allow_origins=settings.cors_origins,
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=["Authorization", "Content-Type"],
        expose_headers=["Retry-After"],
    )
