"""Logs on standard error: sentences in a terminal, JSON lines anywhere else."""

import json
import logging
import sys
from datetime import UTC, datetime

from matchme.api.server.settings import Settings


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    if (settings.log_format or ("text" if sys.stderr.isatty() else "json")) == "json":
        handler.setFormatter(_JsonLines())
    # Libraries stay at warnings: their debug lines hold headers and statements.
    logging.basicConfig(handlers=[handler], format="%(message)s", level=logging.WARNING, force=True)
    for package in ("matchme", "matchme_embeddings", "matchme_prompts"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
