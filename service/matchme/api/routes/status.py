"""The routes for operators and their monitors."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Gauge, generate_latest

from matchme.api.context import context_of
from matchme.api.routes.models import Health, Readiness

router = APIRouter(tags=["status"])

_streams = Gauge("matchme_open_streams", "Event streams and waiting GETs.")
_words = Gauge("matchme_words_waiting", "Words of suggestion requests under way.")
_encoder = Gauge("matchme_encoder_ready", "1 once the encoder has loaded.")

# The cause of a failure can name the server's files, so it goes to the log alone.
_ENCODER_NEWS = {
    "loading": "The encoder is loading. Until then, bots play from their lexicon.",
    "ready": "The encoder is ready.",
    "failed": "The encoder could not be had, so bots are less sure of words outside their lexicon.",
    "off": "The encoder is switched off, so bots play from their lexicon alone.",
}


@router.get("/healthz")
async def check_health() -> Health:
    """200 once the server is serving. Games can be played from then on."""
    return Health(status="ok")


@router.get("/readyz", responses={503: {"model": Readiness, "description": "Still loading."}})
async def check_readiness(request: Request, response: Response) -> Readiness:
    """200 once the encoder has loaded or has failed to, saying which."""
    encoder = context_of(request).tables.roster.encoder
    state = "loading" if encoder.state == "idle" else encoder.state
    if state == "loading":
        response.status_code = 503
    return Readiness(encoder=state, detail=_ENCODER_NEWS[state])


@router.get("/metrics", response_class=PlainTextResponse)
async def get_metrics(request: Request) -> Response:
    """Counters and timings for Prometheus."""
    context = context_of(request)
    _streams.set(context.streams.in_use)
    _words.set(context.words.in_use)
    _encoder.set(context.tables.roster.encoder.state == "ready")
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
