"""The encoder's process: a JSON line of texts in, float32 vectors out.

It is a process of its own so that importing torch, and collecting its garbage, never holds up a
game. It ends when its input closes.
"""

import gc
import json
import os
import sys
from contextlib import suppress

from matchme_embeddings.hub import first_line


def main(model: str) -> None:
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr
    try:
        from matchme_embeddings.siglip import TextTower

        tower = TextTower(model)
    except Exception as error:  # Whatever stops the download or the load, games go on.
        replies.write(json.dumps({"error": first_line(error)}).encode() + b"\n")
        replies.flush()
        return
    gc.collect()
    replies.write(b"{}\n")
    replies.flush()
    for line in sys.stdin:
        replies.write(tower.vectors(json.loads(line)).tobytes())
        replies.flush()


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        main(sys.argv[1])
    os._exit(0)
