"""What it takes to repeat a run: versions, settings, and the hashes of all that was read."""

import hashlib
import os
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from matchme.game.cards import Deck
from matchme_eval.benchmark.lineup import Lineup
from matchme_eval.logs.picks import Log

_PACKAGES = ("matchme", "numpy", "onnxruntime", "openai", "sentence-transformers", "torch")
_LLM_SETTING = "MATCHME_LLM_"
_MAY_HOLD_A_SECRET = ("KEY", "URL", "SECRET", "HEADER")


def run_record(
    logs: Sequence[Log], lineup: Lineup, settings: Mapping[str, object]
) -> dict[str, Any]:
    teammates: dict[str, Any] = {
        label: {"spec": lineup.specs[label], **teammate.provenance()}
        for label, teammate in lineup.teammates.items()
    }
    shipped: Any = lineup.roster.default.provenance()
    hashes = {log.name: log.sha256 for log in logs} | shipped.get("sha256", {})
    for deck in {prompt.deck for log in logs for prompt in log.picks.prompt.values}:
        hashes[f"deck {deck.id} in {deck.language.id}"] = _hash_of(deck)
    for label, provenance in teammates.items():
        for name, digest in provenance.get("sha256", {}).items():
            # Two teammates may have read different files of one name.
            if hashes.setdefault(name, digest) != digest:
                hashes[f"{name} of {label}"] = digest
    asks_a_model = any(spec.startswith(("llm:", "hybrid:")) for spec in lineup.specs.values())
    used = {"teammates": list(teammates), "encoder": lineup.roster.encoder.state, **settings}
    return basic_record(used | (_llm_variables() if asks_a_model else {}), hashes) | {
        "teammates": teammates
    }


def basic_record(settings: Mapping[str, object], hashes: Mapping[str, str]) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": versions,
        "machine": {"system": platform.platform(), "cores": os.cpu_count()},
        "settings": dict(settings),
        "sha256": dict(sorted(hashes.items())),
    }


def _llm_variables() -> dict[str, str]:
    return {
        name: value
        for name, value in sorted(os.environ.items())
        if name.startswith(_LLM_SETTING) and not any(part in name for part in _MAY_HOLD_A_SECRET)
    }


def _hash_of(deck: Deck) -> str:
    return hashlib.sha256(repr(deck.cards).encode()).hexdigest()
