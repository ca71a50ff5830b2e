"""A dataclass of arrays, plain values and further dataclasses, as one `.npz` file."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

T = TypeVar("T")


def save(value: Any, path: Path) -> None:
    """Floats are kept at half precision."""
    parts = _flattened(value, "")
    arrays: dict[str, Any] = {
        name: part.astype(np.float16) if part.dtype.kind == "f" else part
        for name, part in parts.items()
        if isinstance(part, np.ndarray)
    }
    plain = json.dumps({name: part for name, part in parts.items() if name not in arrays})
    np.savez_compressed(path, plain=np.frombuffer(plain.encode(), np.uint8), **arrays)


def load(kind: type[T], path: Path) -> T:
    with np.load(path) as stored:
        parts = {n: a.astype(np.float32) if a.dtype.kind == "f" else a for n, a in stored.items()}
    parts |= json.loads(parts.pop("plain").tobytes())
    return cast(T, _built(kind, parts, ""))


def _flattened(value: Any, name: str) -> dict[str, Any]:
    if not is_dataclass(value):
        return {name: value}
    parts = (_flattened(getattr(value, f.name), f"{name}.{f.name}") for f in fields(value))
    return {key: part for flat in parts for key, part in flat.items()}


def _built(kind: Any, parts: dict[str, Any], name: str) -> Any:
    if name in parts:
        return parts[name]
    return kind(**{f.name: _built(f.type, parts, f"{name}.{f.name}") for f in fields(kind)})
