"""The text encoder as its callers see it: loaded on demand, shared fairly, and allowed to fail."""

import atexit
import itertools
import json
import logging
import os
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from queue import PriorityQueue
from typing import IO, Literal

import numpy as np

from matchme_embeddings.network import Floats

MODEL = "google/siglip-base-patch16-224"
DIMENSIONS = 768
_TEXTS_PER_STEP = 4

State = Literal["idle", "loading", "ready", "failed", "off"]

log = logging.getLogger(__name__)


class EncoderUnavailable(Exception):
    pass


@dataclass(order=True)
class _Job:
    left: int
    """The job with the fewest texts left goes first, so a game overtakes a batch."""
    ticket: int
    texts: Sequence[str] = field(compare=False)
    result: Future[Floats] = field(compare=False, default_factory=Future)
    done: list[Floats] = field(compare=False, default_factory=list)


class Encoder:
    def __init__(self, source: str | None = None) -> None:
        """`source` is a folder that holds the model, or "off". By default it is downloaded."""
        self._source = source or MODEL
        self.state: State = "off" if source == "off" else "idle"
        self.problem: str | None = None
        if self.state == "off":
            self.problem = "The encoder is switched off, so bots play from their lexicon alone."
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._tickets = itertools.count()
        self._lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None
        self.downloaded: int | None = None
        """The percentage, while a quiet download is under way."""

    def load_in_background(self, quietly: bool = False) -> None:
        """A download shows a progress bar on stderr, unless it is done `quietly`."""
        with self._lock:
            if self.state == "idle":
                self.state = "loading"
                threading.Thread(target=self._serve, args=[quietly], daemon=True).start()

    def encode(self, texts: Sequence[str]) -> Future[Floats]:
        """Unit vectors, or `EncoderUnavailable`."""
        self.load_in_background()
        job = _Job(len(texts), next(self._tickets), texts)
        # Marked as running, it cannot be cancelled by one of the callers that share it.
        job.result.set_running_or_notify_cancel()
        with self._lock:
            if self.problem:
                job.result.set_exception(EncoderUnavailable(self.problem))
            else:
                self._jobs.put(job)
        return job.result

    def close(self) -> None:
        self._give_up("off", "The encoder has been shut down.")
        self._jobs.put(_Job(-1, -1, ()))
        if self.process:
            self.process.kill()

    def _serve(self, quietly: bool) -> None:
        try:
            with subprocess.Popen(
                [sys.executable, "-P", "-m", "matchme_embeddings.worker", self._source],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if quietly else None,
                # With this, glibc gives the buffers used in loading back to the system.
                env={"MALLOC_MMAP_THRESHOLD_": str(2**21), **os.environ},
            ) as self.process:
                atexit.register(self.close)
                assert self.process.stdin and self.process.stdout
                if chatter := self.process.stderr:
                    threading.Thread(target=self._follow, args=[chatter], daemon=True).start()
                self._work(self.process.stdin, self.process.stdout)
        except (OSError, ValueError, EncoderUnavailable) as error:
            cause = error if isinstance(error, EncoderUnavailable) else "its process stopped"
            if self._give_up(
                "failed",
                f"The encoder could not be had ({cause}). Bots play from their lexicon alone, "
                "and are less sure of words outside it.",
            ):
                log.warning(self.problem)

    def _follow(self, chatter: IO[bytes]) -> None:
        with suppress(OSError, ValueError):
            while text := os.read(chatter.fileno(), 4096):
                for percent in map(int, re.findall(rb"(\d+)%\|", text)):
                    self.downloaded = percent if percent < 100 else None
        self.downloaded = None

    def _work(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        if self.problem:
            return
        if cause := json.loads(replies.readline()).get("error"):
            raise EncoderUnavailable(cause)
        self.state = "ready"
        while (job := self._jobs.get()).left >= 0:
            step = job.texts[len(job.texts) - job.left :][:_TEXTS_PER_STEP]
            try:
                requests.write(json.dumps(list(step)).encode() + b"\n")
                requests.flush()
                answer = np.frombuffer(replies.read(len(step) * DIMENSIONS * 4), np.float32)
                job.done.append(answer.reshape(len(step), DIMENSIONS))
                job.left -= len(step)
            finally:
                if job.left:
                    self._jobs.put(job)
            if not job.left:
                job.result.set_result(np.concatenate(job.done))

    def _give_up(self, state: State, problem: str) -> bool:
        """Fail every waiting job. False if the encoder had been given up already."""
        with self._lock:
            first = self.problem is None
            if first:
                self.state, self.problem = state, problem
            while not self._jobs.empty():
                self._jobs.get().result.set_exception(EncoderUnavailable(self.problem))
            return first
