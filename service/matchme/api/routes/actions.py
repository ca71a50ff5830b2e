"""The route that every move takes."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError

from matchme.api.context import context_of, token_of
from matchme.api.openapi import ACTION_EXAMPLES, SEAT_REQUIRED
from matchme.api.problems import BodyTooLarge, invalid_request
from matchme.api.routes import models
from matchme.game.actions import Action
from matchme.tables.wire import JsonSnapshot

SEATED: dict[str, Any] = {"response_model": models.View, "openapi_extra": SEAT_REQUIRED}
"""For a route that needs a token and answers with the view."""

_MAX_BYTES = 2**14
_ACTION: TypeAdapter[Action] = TypeAdapter(models.PostedAction)


class _ActionRoute(APIRoute):
    """Reads the action in one strict step. FastAPI's general way costs more than the move."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        async def handle(request: Request) -> Response:
            body = await request.body()
            if len(body) > _MAX_BYTES:
                raise BodyTooLarge(f"An action can be up to {_MAX_BYTES:,} bytes.")
            try:
                action = _ACTION.validate_json(body, strict=True)
            except ValidationError as error:
                raise invalid_request(error.errors()) from None
            return await act(request, request.path_params["game_id"], action)

        return handle


router = APIRouter(prefix="/v1/games", tags=["games"], route_class=_ActionRoute)


@router.post("/{game_id}/actions", **SEATED)
async def act(
    request: Request,
    game_id: str,
    action: Annotated[models.PostedAction, Body(openapi_examples=ACTION_EXAMPLES)],
) -> Response:
    """Post one of the view's `legal_actions`. It is saved before anyone sees it.

    A repeat changes nothing and answers 200. A different action for a step already taken is 409.
    """
    token = token_of(request)
    return view_for(await context_of(request).tables.act(game_id, token, action), token)


def view_for(snapshot: JsonSnapshot, token: str | None) -> Response:
    return Response(snapshot.json(snapshot.seat_of(token)), media_type="application/json")
