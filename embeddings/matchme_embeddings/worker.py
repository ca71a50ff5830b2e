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


def main(model: str, restarted: bool) -> None:
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr
    try:
        from matchme_embeddings.siglip import TextTower
        from matchme_embeddings.weights import text_weights

        weights = text_weights(model)
        if "sentence_transformers" in sys.modules and not restarted and os.name == "posix":
            # Only a fresh start, from the copy just made, frees that library's 300 MB.
            os.execv(sys.executable, [*sys.orig_argv, "restarted"])
        tower = TextTower(weights)
        del weights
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
        main(sys.argv[1], restarted=len(sys.argv) > 2)
    os._exit(0)
