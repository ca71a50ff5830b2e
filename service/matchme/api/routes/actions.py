"""The route that every move takes."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from matchme.api.context import context_of, token_of
from matchme.api.openapi import ACTION_EXAMPLES, SEAT_REQUIRED
from matchme.api.problems import BodyTooLarge
from matchme.api.routes.models import PostedAction
from matchme.tables.state.view import View

_MAX_BYTES = 2**14
"""Every game waits while a move is decided, so its text must be short."""

router = APIRouter(tags=["games"], strict_content_type=False)


@router.post(
    "/v1/games/{game_id}/actions",
    operation_id="act",
    response_model=View,
    openapi_extra=SEAT_REQUIRED,
)
async def act(
    request: Request,
    game_id: str,
    action: Annotated[PostedAction, Body(discriminator="type", openapi_examples=ACTION_EXAMPLES)],
) -> Response:
    """Post one of the view's `legal_actions`. It is saved before anyone sees it.

    A repeat changes nothing and answers 200. A different action for a step already taken is 409.
    """
    token = token_of(request)
    if len(await request.body()) > _MAX_BYTES:
        raise BodyTooLarge(f"An action can be up to {_MAX_BYTES:,} bytes.", limit=_MAX_BYTES)
    snapshot = await context_of(request).tables.act(game_id, token, action)
    return Response(snapshot.json(token), media_type="application/json")
