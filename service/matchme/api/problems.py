"""Every refusal as RFC 9457 problem JSON, with a stable code and a sentence."""

import json
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from matchme.api.routes.site import way_on
from matchme.game.errors import Conflict, Invalid, Param, Refusal
from matchme.tables.errors import BadToken, NotAllowed, NotFound, Unavailable
from matchme.teammates.errors import TeammateUnavailable

MEDIA_TYPE = "application/problem+json"


class MissingToken(BadToken):
    code = "missing_token"


class InvalidRequest(Invalid):
    code = "invalid_request"


class BodyTooLarge(Refusal):
    code = "body_too_large"


class BodyTooSlow(Refusal):
    code = "body_too_slow"


class UnknownHost(Refusal):
    code = "unknown_host"


class RateLimited(Refusal):
    code = "rate_limited"


class TooManyStreams(RateLimited):
    code = "too_many_streams"


class TooManyWords(RateLimited):
    code = "too_many_words"


_STATUS: dict[type, int] = {
    BadToken: 401,
    NotAllowed: 403,
    NotFound: 404,
    BodyTooSlow: 408,
    Conflict: 409,
    BodyTooLarge: 413,
    UnknownHost: 421,
    Invalid: 422,
    RateLimited: 429,
    Unavailable: 503,
    TeammateUnavailable: 503,
    Refusal: 400,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
_CODES = {400: "invalid_request", 404: "not_found", 405: "method_not_allowed"}
_CLIENT_HUNG_UP = 499
"""Only the metrics see this status, which is the one that nginx logs."""


class Problem(BaseModel):
    type: str = Field(examples=["about:blank"])
    title: str = Field(examples=["Conflict"])
    status: int = Field(examples=[409])
    code: str = Field(description="Stable, for programs.", examples=["step_taken"])
    detail: str = Field(
        description="A sentence for the player.",
        examples=["You have already played a card in turn 2."],
    )
    params: dict[str, Param] = Field(
        description="What the sentence is made of, for wording it in another language. "
        "Where one code has several sentences, `reason` says which.",
        examples=[{"turn": 2}],
    )


def problem(
    status: int,
    code: str,
    detail: str,
    params: dict[str, Param] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    body = Problem.model_construct(
        type="about:blank",
        title=HTTPStatus(status).phrase,
        status=status,
        code=code,
        detail=detail,
        params=params or {},
    )
    # A refusal may quote the request, and a lone surrogate has no UTF-8.
    content = json.dumps(dict(body), ensure_ascii=False).encode(errors="replace")
    return Response(content, status, headers or _HEADERS.get(status), MEDIA_TYPE)


def refused(refusal: Refusal) -> Response:
    status = next(_STATUS[kind] for kind in type(refusal).__mro__ if kind in _STATUS)
    return problem(status, refusal.code, str(refusal), refusal.params)


def invalid_request(errors: Sequence[Mapping[str, Any]]) -> InvalidRequest:
    """The first of pydantic's complaints, as a sentence."""
    error = errors[0]
    if error["type"] == "json_invalid":
        return InvalidRequest("The body is not valid JSON.", reason="not_json")
    if error["type"].startswith("union_tag"):
        return InvalidRequest(
            "An action needs a type: redraw, choose, say or play.", reason="action_type"
        )
    if error["loc"] == ("body",) and isinstance(error.get("input"), bytes):
        return InvalidRequest(
            "Send the body as JSON, with Content-Type: application/json.", reason="content_type"
        )
    field = ".".join(map(str, error["loc"])).removeprefix("body.")[:80] or "body"
    return InvalidRequest(f"{field}: {error['msg'][:200]}.", reason="field", field=field)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def on_refusal(_: Request, refusal: Refusal) -> Response:
        return refused(refusal)

    @app.exception_handler(RequestValidationError)
    async def on_invalid(_: Request, error: RequestValidationError) -> Response:
        return refused(invalid_request(error.errors()))

    @app.exception_handler(HTTPException)
    async def on_http_error(request: Request, error: HTTPException) -> Response:
        if error.status_code == HTTPStatus.NOT_FOUND and (page := way_on(request)):
            return page
        code = _CODES.get(error.status_code, "http_error")
        sentence = f"{error.detail.rstrip('.')}."
        return problem(error.status_code, code, sentence, headers=error.headers)

    @app.exception_handler(ClientDisconnect)
    async def on_hang_up(_: Request, __: ClientDisconnect) -> Response:
        return Response(status_code=_CLIENT_HUNG_UP)

    @app.exception_handler(Exception)
    async def on_fault(_: Request, __: Exception) -> Response:
        return problem(500, "internal_error", "Something went wrong on the server.")
