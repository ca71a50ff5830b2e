"""What the OpenAPI document says beyond the routes' own signatures."""

from typing import Any

from fastapi.openapi.models import Example

from matchme.api.problems import MEDIA_TYPE, Problem

DESCRIPTION = """\
Play Match Me! with any mix of people, bots and programs. Create a game, then repeat: read your
view, and post one of its `legal_actions`. Every refusal is problem JSON with a stable `code`.
"""

SEAT_REQUIRED: dict[str, Any] = {"security": [{"seat": []}]}
SEAT_OPTIONAL: dict[str, Any] = {"security": [{"seat": []}, {}]}
PARTICIPANT_REQUIRED: dict[str, Any] = {"security": [{"participant": []}]}

ACTION_EXAMPLES = {
    "play": Example(summary="Play a card", value={"type": "play", "turn": 2, "card": "red"}),
    "say": Example(summary="Say the word", value={"type": "say", "turn": 2, "word": "cherry"}),
    "choose": Example(summary="Choose a subject", value={"type": "choose", "turn": 2, "index": 0}),
    "redraw": Example(summary="Draw anew", value={"type": "redraw", "turn": 2}),
}

_REFUSALS = {
    "4XX": "Refused, and nothing changed.",
    "503": "The server cannot do this just now. Send the request again later.",
}


def completed(document: dict[str, Any]) -> dict[str, Any]:
    """Add the token, and put problem JSON in place of FastAPI's validation errors."""
    components = document["components"]
    components["securitySchemes"] = {
        "seat": {"type": "http", "scheme": "bearer", "description": "A seat's token."},
        "participant": {"type": "http", "scheme": "bearer", "description": "A survey's token."},
    }
    schemas = components["schemas"]
    schemas["Problem"] = Problem.model_json_schema()
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    for action in ("Play", "Say", "Choose", "Redraw"):
        schemas[action]["required"].insert(0, "type")
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for path in document["paths"].values():
        for operation in path.values():
            responses = operation["responses"]
            responses.pop("422", None)
            for status, description in _REFUSALS.items():
                responses.setdefault(status, {"description": description, "content": content})
    return document
