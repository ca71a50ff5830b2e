"""The application: routes, refusals and limits around one set of tables."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from matchme.api import actions, games, openapi, pictures, site, status, teammates
from matchme.api.context import Context
from matchme.api.guard import Guard
from matchme.api.problems import answer_with_problems
from matchme.api.settings import Settings
from matchme.tables.service import Tables


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            openapi.complete(super().openapi())
        return self.openapi_schema or {}


def create_app(tables: Tables, settings: Settings) -> ASGIApp:
    app = _App(
        title="matchme",
        version=version("matchme"),
        description=openapi.DESCRIPTION,
        redoc_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.context = Context.build(settings, tables)
    for routes in (actions, games, teammates, pictures, status, site):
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
