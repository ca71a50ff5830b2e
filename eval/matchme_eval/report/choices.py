"""The tables and formats that can be asked for. It imports nothing, to keep `--help` quick."""

from typing import Literal

TableName = Literal["scores", "summary", "differences", "slices", "cost", "words"]
Format = Literal["text", "markdown", "latex", "csv"]
