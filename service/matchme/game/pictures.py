"""The cards' pictures. The publisher's are not public, so these drawings are our own."""

from html import escape

from matchme.game.cards import Card, Deck

_PAPER = "#fffaf0"
# Every shape has the same fill, so that colour never hints at a pick.
_SHAPE_FILL = "#ffdfa6"

_SHAPES = {
    "circle": '<circle cx="50" cy="50" r="34"/>',
    "connected_circle": '<circle cx="29" cy="50" r="19"/><circle cx="71" cy="50" r="19"/>',
    "double_circle": '<circle cx="50" cy="50" r="35"/><circle cx="50" cy="50" r="18"/>',
    "double_lines": '<path d="M38 16v68M62 16v68" stroke-width="8"/>',
    "square": '<path d="M19 19h62v62H19z"/>',
    "double_square": '<path d="M17 17h66v66H17z"/><path d="M34 34h32v32H34z"/>',
    "drop": '<path d="M50 12C60 29 76 44 76 61a26 26 0 0 1-52 0c0-17 16-32 26-49z"/>',
    "star": '<path d="M50 14l11 25 27 2.5-20.5 18L73.5 86 50 72 26.5 86l6-26.5L12 41.5 39 39z"/>',
    "ellipse": '<ellipse cx="50" cy="50" rx="39" ry="23"/>',
    "circle_and_square": '<path d="M17 17h66v66H17z"/><circle cx="50" cy="50" r="21"/>',
    "heart": '<path d="M50 84C32 70 14 57 14 39c0-22 28-27 36-6 8-21 36-16 36 6 0 18-18 31-36 45z"'
    "/>",
    "half_circle": '<path d="M12 68a38 38 0 0 1 76 0z"/>',
    "square_and_square": '<path d="M10 34h33v33H10zM57 34h33v33H57z"/>',
    "circle_and_line": '<path d="M50 54v35"/><circle cx="50" cy="33" r="21"/>',
    "trapezoid": '<path d="M32 27h36l20 47H12z"/>',
    "triangle": '<path d="M50 17l37 63H13z"/>',
}

# Shadow and highlight. Bands between them and the ink are what the eye reads as polished metal.
_METALS = {"silver": ("#79818f", "#ffffff"), "gold": ("#8f6410", "#fff3b4")}


def card_picture(deck: Deck, card: Card) -> str:
    """A square SVG that stands alone. It has no script and no style, so any policy allows it."""
    if card.id in _SHAPES:
        drawing = _shape(card)
    elif card.id in _METALS:
        drawing = _metal(card)
    else:
        drawing = _square(card.ink)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" role="img">'
        f"<title>{escape(card.name)}</title>"
        f"<desc>A {deck.noun} card: {escape(card.looks)}</desc>{drawing}</svg>"
    )


def _square(fill: str) -> str:
    return f'<rect width="100" height="100" fill="{fill}"/>'


def _shape(card: Card) -> str:
    return (
        f'{_square(_PAPER)}<g fill="{_SHAPE_FILL}" stroke="{card.ink}" stroke-width="5" '
        f'stroke-linecap="round" stroke-linejoin="round">{_SHAPES[card.id]}</g>'
    )


def _metal(card: Card) -> str:
    shadow, highlight = _METALS[card.id]
    bands = {0: shadow, 18: card.ink, 36: highlight, 52: card.ink, 68: shadow, 86: card.ink}
    stops = "".join(
        f'<stop offset="{offset}%" stop-color="{ink}"/>'
        for offset, ink in {**bands, 100: highlight}.items()
    )
    return (
        f'<linearGradient id="{card.id}" x2="1" y2="1">{stops}</linearGradient>'
        f"{_square(f'url(#{card.id})')}"
        '<path d="M72 54q2 15 15 17-13 2-15 17-2-15-15-17 13-2 15-17z" fill="#fff"/>'
    )
