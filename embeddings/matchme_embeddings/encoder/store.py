"""The converted model on disk: made once, checked at every start, and mended step by step.

A step counts as done when its `.sha256` file is there and true. So a download that was killed
goes on where it stopped, and writes over what it left half done.
"""

import hashlib
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from matchme_embeddings.encoder.checkpoint import Checkpoint
from matchme_embeddings.encoder.convert import steps
from matchme_embeddings.encoder.model import REVISION

_FORMAT = 1
"""Goes up when the converted files or the graph change."""
_HASHING_THREADS = 4

Progress = Callable[[int, int], None]
"""Called with the steps done, and all steps. It may raise to stop the work."""


def default_folder() -> Path:
    return user_cache_path("matchme") / "encoder" / f"siglip2-{REVISION[:12]}-{_FORMAT}"


def prepare(folder: Path, source: Path | None, progress: Progress) -> None:
    """Fill in what is missing or damaged, from the model in `source` or else from the hub."""
    todo = steps()
    with ThreadPoolExecutor(_HASHING_THREADS) as pool:
        checked = zip(todo, pool.map(partial(_is_whole, folder), todo), strict=True)
        missing = [name for name, is_whole in checked if not is_whole]
    if not missing:
        return
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = None
    for done, name in enumerate(missing, len(todo) - len(missing)):
        progress(done, len(todo))
        with FileLock(folder / "lock"):
            # Another process may be at the same work.
            if not _is_whole(folder, name):
                checkpoint = checkpoint or Checkpoint(source)
                _save(folder, name, todo[name](checkpoint))
    progress(len(todo), len(todo))


def _save(folder: Path, step: str, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        # A process that has the old file mapped keeps it.
        (folder / name).unlink(missing_ok=True)
        (folder / name).write_bytes(content)
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    (folder / f"{step}.sha256").write_text(json.dumps(hashes))


def _is_whole(folder: Path, step: str) -> bool:
    try:
        hashes = json.loads((folder / f"{step}.sha256").read_bytes())
        return all(_sha256(folder / name) == expected for name, expected in hashes.items())
    except (OSError, ValueError):
        return False


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
