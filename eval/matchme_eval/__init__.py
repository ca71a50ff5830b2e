"""Does a teammate pick what people pick? `evaluate` scores teammates against pick logs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matchme_eval.api import compare, evaluate
    from matchme_eval.errors import EvaluationWarning
    from matchme_eval.run import Run

__all__ = ["EvaluationWarning", "Run", "compare", "evaluate"]

_HOMES = {"EvaluationWarning": "errors", "Run": "run", "compare": "api", "evaluate": "api"}


def __getattr__(name: str) -> object:
    """NumPy and the teammates are imported only once they are needed."""
    if name not in _HOMES:
        raise AttributeError(f"module 'matchme_eval' has no attribute {name!r}")
    return getattr(import_module(f"matchme_eval.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
