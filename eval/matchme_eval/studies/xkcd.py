"""What people call colours: the xkcd colour survey, by Randall Munroe (CC0)."""

from functools import cache
from pathlib import Path


@cache
def xkcd_colors() -> dict[str, str]:
    """Each name's colour, as #rrggbb."""
    lines = Path(__file__).with_name("xkcd_colors.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)
