"""Cards, and why bots played them, in a terminal."""

from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from matchme.game.cards import Card
from matchme.languages.messages import Messages
from matchme.teammates.bot.characters import character_named

_LIGHT = 140


def grid(columns: int) -> Table:
    """Long cells wrap even where there is no space to break at, as in Japanese."""
    return Table.grid(*(Column(overflow="fold") for _ in range(columns)), padding=(0, 2))


def card_text(card: Card) -> Text:
    """The card's name on its own colour, after its picture if it has one."""
    return _on_color(f"{card.glyph} {card.name}".strip(), card.ink)


def name_text(name: str) -> Text:
    """A bot's name is on the colour of its face, which it stands for under the Players card."""
    character = character_named(name)
    return _on_color(name, character.face) if character else Text(f" {name} ", "bold")


def _on_color(text: str, color: str) -> Text:
    red, green, blue = bytes.fromhex(color[1:])
    is_light = 0.3 * red + 0.59 * green + 0.11 * blue > _LIGHT
    style = Style(color="#000000" if is_light else "#ffffff", bgcolor=color, bold=True)
    return Text.assemble((f" {text} ", style))


def explain(
    messages: Messages,
    source: str,
    leaned_on: tuple[str, ...],
    own_words: str | None,
    fallback: str | None,
) -> str:
    """Why a bot chose its card, in a few words."""
    key = f"source.{source}"
    if source in ("lexicon", "encoder", "parts") and not leaned_on:
        key = "source.other"
    why = own_words or messages(key if key in messages else "source.other", words=leaned_on)
    return messages("fell_back", cause=fallback, why=why) if fallback else why
