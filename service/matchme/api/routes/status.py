"""How the server is doing: for operators, their monitors, and pages that show a download."""

import re
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Gauge, generate_latest
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from matchme.api.context import context_of

router = APIRouter(tags=["status"])

_streams = Gauge("matchme_open_streams", "Event streams and waiting GETs.")
_words = Gauge("matchme_words_waiting", "Words of suggestion requests under way.")
_encoder = Gauge("matchme_encoder_ready", "1 once the encoder has loaded.")

_ADDED_BY_PROXIES = re.compile(r"forwarded|^via$|^x-envoy-|(real|client|connecting)-ip$")

# The cause of a failure can name the server's files, so it goes to the log alone.
_ENCODER_SENTENCES = {
    "loading": "The encoder is loading. Until then, bots play from their lexicon.",
    "ready": "The encoder is ready.",
    "failed": "The encoder could not be loaded, so bots are unsure of words outside their lexicon.",
    "off": "The encoder is switched off, so bots play from their lexicon alone.",
}


class Health(BaseModel):
    status: Literal["ok"]


class EncoderState(BaseModel):
    encoder: Literal["loading", "ready", "failed", "off"]
    downloaded: int | None = Field(description="Per cent, while it downloads.", examples=[None])
    detail: str = Field(examples=["The encoder is ready."])


class Readiness(EncoderState):
    database: Literal["ok", "failing"]


@router.get("/healthz")
async def check_health() -> Health:
    """200 once the server is serving. Games can be played from then on."""
    return Health(status="ok")


@router.get("/v1/encoder")
async def get_encoder_state(request: Request) -> EncoderState:
    """Whether bots can read words outside their lexicon yet, and how far the download is."""
    encoder = context_of(request).tables.roster.encoder
    state = "loading" if encoder.state == "idle" else encoder.state
    return EncoderState(
        encoder=state, downloaded=encoder.downloaded, detail=_ENCODER_SENTENCES[state]
    )


@router.get("/readyz", responses={503: {"model": Readiness, "description": "Not ready."}})
async def check_readiness(request: Request, response: Response) -> Readiness:
    """200 once the encoder has loaded or has failed to, saying which, while the database works."""
    state = await get_encoder_state(request)
    can_save = await context_of(request).tables.store.is_healthy()
    if not can_save:
        state.detail = "The database takes no writes, so no game can be played."
    if not can_save or state.encoder == "loading":
        response.status_code = 503
    return Readiness(**dict(state), database="ok" if can_save else "failing")


@router.get("/metrics", response_class=PlainTextResponse)
async def get_metrics(request: Request) -> Response:
    """Counters and timings for Prometheus. A request that a proxy forwarded gets 404."""
    if any(map(_ADDED_BY_PROXIES.search, request.headers)):
        raise HTTPException(404, "Metrics are not served through a proxy.")
    context = context_of(request)
    _streams.set(context.streams.in_use)
    _words.set(context.words.in_use)
    _encoder.set(context.tables.roster.encoder.state == "ready")
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
