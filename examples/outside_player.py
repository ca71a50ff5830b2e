"""A program that holds a seat. It plays what the `default` teammate suggests.

python outside_player.py [http://127.0.0.1:8000 [GAME_ID]]
"""

import json
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

server, token = sys.argv[1].rstrip("/") if sys.argv[1:] else "http://127.0.0.1:8000", ""


def call(path: str, body: dict[str, Any] | None = None) -> Any:
    headers = {"Content-Type": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    content = json.dumps(body).encode() if body else None
    try:
        with urlopen(Request(server + path, content, headers), timeout=60) as answer:
            return json.load(answer)
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["detail"])


if len(sys.argv) > 2:
    game = f"/v1/games/{sys.argv[2]}"
    token = call(f"{game}/seats", {"name": "Robbie"})["token"]
else:
    ticket = call("/v1/games", {"deck": "shape", "name": "Robbie", "bots": 2})
    game, token = f"/v1/games/{ticket['game_id']}", ticket["token"]

view = call(game)
while view["phase"] != "finished":
    if not view["legal_actions"]:
        view = call(f"{game}?after={view['version']}")
        continue
    action = view["legal_actions"][0]
    if action["type"] == "play":
        asked = {"deck": view["deck"], "words": [view["word"]], "hand": view["hand"]}
        action["card"] = call("/v1/suggestions", asked)["suggestions"][0]["pick"]
    elif action["type"] == "say" and not action["word"]:
        action["word"] = "banana"  # A better program would read view["topic"].
    view = call(f"{game}/actions", action)

for turn in view["result"]["turns"]:
    print(f"{turn['word']}: {', '.join(turn['picks'])}")
print("We won!" if view["result"]["won"] else "We lost.")
