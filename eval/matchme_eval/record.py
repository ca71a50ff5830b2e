"""What it takes to repeat a run: versions, settings and the hashes of the data."""

import os
import platform
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from matchme_eval.hashes import sha256_of
from matchme_eval.picks import Log

_PACKAGES = ("matchme", "numpy", "scipy", "sentence-transformers", "torch", "openai")
_LLM_SETTING = "MATCHME_LLM_"
_MAY_HOLD_A_SECRET = ("KEY", "URL", "SECRET", "HEADER")


def run_record(
    logs: Sequence[Log], specs: Sequence[str], encoder_state: str, settings: Mapping[str, object]
) -> dict[str, Any]:
    model = Path(str(files("matchme_embeddings"))) / "fitted"
    fitted = [spec.removeprefix("fitted:") for spec in specs if spec.startswith("fitted:")]
    llm_settings = {
        name: value
        for name, value in sorted(os.environ.items())
        if name.startswith(_LLM_SETTING) and not any(part in name for part in _MAY_HOLD_A_SECRET)
    }
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _PACKAGES},
        "machine": {"system": platform.platform(), "cores": os.cpu_count()},
        "settings": {"teammates": list(specs), "encoder": encoder_state, **settings}
        | (llm_settings if any(spec.startswith("llm:") for spec in specs) else {}),
        "sha256": {log.name: log.sha256 for log in logs}
        | {name: sha256_of([Path(name).expanduser()]) for name in fitted}
        | {"default teammate": sha256_of(sorted(p for p in model.rglob("*") if p.is_file()))},
    }
