"""Cards, and why bots played them, in a terminal."""

from rich.style import Style
from rich.text import Text

from matchme.game.cards import Card

_LIGHT = 140


def card_text(card: Card) -> Text:
    """The card's name on its own colour, after its picture if it has one."""
    red, green, blue = bytes.fromhex(card.ink[1:])
    is_light = 0.3 * red + 0.59 * green + 0.11 * blue > _LIGHT
    style = Style(color="#000000" if is_light else "#ffffff", bgcolor=card.ink, bold=True)
    return Text.assemble((f" {card.glyph} {card.name} " if card.glyph else f" {card.name} ", style))


def explain(source: str, leaned_on: tuple[str, ...], said: str | None, fallback: str | None) -> str:
    """Why a bot chose its card, in a few words."""
    words = ", ".join(leaned_on)
    grounds = {
        "lexicon": f"knows “{words}”",
        "encoder": f"is reminded of {words}",
        "parts": f"went by {words}",
        "unsure": "does not know this word",
    }
    why = said or grounds.get(source, source)
    return f"fell back to default ({fallback}); {why}" if fallback else why
