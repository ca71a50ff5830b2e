"""The encoder as its callers see it: loaded on demand, shared fairly, and allowed to fail."""

import atexit
import itertools
import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, PriorityQueue
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from matchme_embeddings.arrays import Floats
from matchme_embeddings.encoder import store
from matchme_embeddings.encoder.model import EncoderUnavailable, first_line

if TYPE_CHECKING:
    from matchme_embeddings.encoder.tower import TextTower

_TEXTS_PER_STEP = 4
RETRY_SECONDS = 120.0

State = Literal["idle", "loading", "ready", "failed", "off"]

log = logging.getLogger(__name__)


@dataclass(order=True)
class _Job:
    left: int
    """The job with the fewest texts left goes first, so a game overtakes a batch."""
    ticket: int
    texts: Sequence[str] = field(compare=False)
    result: Future[Floats] = field(compare=False, default_factory=Future)
    done: list[Floats] = field(compare=False, default_factory=list)


class Encoder:
    """Works in a thread of its own. ONNX Runtime releases the GIL, so tables go on meanwhile."""

    def __init__(self, source: str | None = None, folder: Path | None = None) -> None:
        """`source` is a folder that holds the model, or "off". By default it is downloaded.

        The converted copy is kept in `folder`, by default in the user's cache.
        """
        self.state: State = "idle"
        self.problem: str | None = None
        self.downloaded: int | None = None
        """The percentage, while a download is under way."""
        if source == "off":
            self.state = "off"
            self.problem = "The encoder is switched off, so bots play from their lexicon alone."
        self._source = Path(source).expanduser() if source else None
        self._folder = folder or store.default_folder()
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._tickets = itertools.count()
        self._lock = threading.Lock()
        self._in_native_code = threading.Lock()
        self._failed_at = 0.0
        self._quietly = False
        self._bar: Any = None

    def load_in_background(self, quietly: bool = False) -> None:
        """Starts the load, or tries again a while after it failed.

        A download shows a progress bar on stderr, unless it is done `quietly`.
        """
        with self._lock:
            may_retry = time.monotonic() - self._failed_at >= RETRY_SECONDS
            if self.state == "idle" or (self.state == "failed" and may_retry):
                self.state, self._quietly = "loading", self._quietly or quietly
                atexit.register(self.close)
                threading.Thread(target=self._run, name="encoder", daemon=True).start()

    def encode(self, texts: Sequence[str]) -> Future[Floats]:
        """What `TextTower.encode` gives, or `EncoderUnavailable`."""
        self.load_in_background()
        job = _Job(len(texts), next(self._tickets), texts)
        # Marked as running, it cannot be cancelled by one of the callers that share it.
        job.result.set_running_or_notify_cancel()
        self._queue(job)
        return job.result

    def close(self) -> None:
        atexit.unregister(self.close)
        self._stop("off", "The encoder has been shut down.")
        self._jobs.put(_Job(-1, -1, ()))
        # A process that exits while a thread is inside ONNX Runtime aborts.
        with self._in_native_code:
            pass

    def _run(self) -> None:
        try:
            tower = self._load()
        except Exception as error:  # Whatever stops the download or the load, games go on.
            self._failed_at = time.monotonic()
            problem = (
                f"The encoder could not be loaded ({first_line(error)}). Bots play from their "
                "lexicon alone, and are less sure of words outside it."
            )
            if self._stop("failed", problem):
                log.warning(problem)
            return
        while (job := self._jobs.get()).left >= 0:
            try:
                self._advance(job, tower)
            except Exception as error:  # One text's failure leaves the others their encoder.
                log.exception("The encoder failed on a text.")
                job.result.set_exception(EncoderUnavailable(first_line(error)))

    def _load(self) -> "TextTower":
        try:
            store.prepare(self._folder, self._source, self._show_progress)
        finally:
            self.downloaded = None
            if self._bar is not None:
                self._bar.close()
                self._bar = None
        with self._in_native_code:
            self._check_open()
            from matchme_embeddings.encoder.tower import TextTower

            tower = TextTower(self._folder)
        with self._lock:
            self._check_open()
            self.state, self.problem = "ready", None
        return tower

    def _show_progress(self, done: int, total: int) -> None:
        self._check_open()
        self.downloaded = 100 * done // total
        if not self._quietly:
            from tqdm import tqdm

            if self._bar is None:
                layout = "Getting the encoder, once (1.1 GB): {percentage:3.0f}% {bar} {remaining}"
                self._bar = tqdm(total=total, initial=done, bar_format=layout)
            self._bar.update(done - self._bar.n)

    def _advance(self, job: _Job, tower: "TextTower") -> None:
        texts = job.texts[len(job.texts) - job.left :][:_TEXTS_PER_STEP]
        with self._in_native_code:
            if self.state == "ready":
                job.done.append(tower.encode(texts))
                job.left -= len(texts)
        if job.left:
            self._queue(job)
        else:
            job.result.set_result(np.concatenate(job.done))

    def _queue(self, job: _Job) -> None:
        with self._lock:
            if self.state in ("failed", "off"):
                job.result.set_exception(EncoderUnavailable(self.problem))
            else:
                self._jobs.put(job)

    def _check_open(self) -> None:
        if self.state == "off":
            raise EncoderUnavailable(self.problem)

    def _stop(self, state: State, problem: str) -> bool:
        """Fail every waiting job. False if the encoder was off already."""
        with self._lock:
            if self.state == "off":
                return False
            self.state, self.problem = state, problem
            with suppress(Empty):
                while True:
                    self._jobs.get_nowait().result.set_exception(EncoderUnavailable(problem))
            return True
