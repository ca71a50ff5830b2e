"""The shape edition. The publisher's pictures are not public, so these readings are our own."""

from matchme.game.cards import Card, Deck
from matchme.game.subjects import stock_subjects

# "star" begins so many words by accident that its compounds are listed.
_STAR = (
    r"(?!instars?\b|mostar|wistar)\w*stars?|(co)?starr(y|ed|ing|ier|iest)"
    r"|\w*star(base|boy|buck|burst|craft|cross|dew|dom|dust|field|fighter|fire|fish|fleet|flower"
    r"|fruit|gate|gaz|less|let|light|like|liner|lit|lord|man|scream|shaped|shine|ship|sign"
    r"|spangled|struck|studded|trek|wars)\w*"
)
_DROP = r"(?!\w*(hy|an|den)drop|dropsy)\w*drop\w*"
_HEART = r"(?!hearths?\b|hearth(stone|rug|side))\w*heart\w*"
_CIRCLE = r"\w*circ(l(e|ing)\w*|ular\w*)"


def _card(name: str, glyph: str, looks: str, named_by: str = "") -> Card:
    return Card(name.lower().replace(" ", "_"), name, looks, glyph, "#27336b", named_by)


SHAPE = Deck(
    id="shape",
    noun="shape",
    cards=(
        _card("Circle", "○", "a circle", _CIRCLE),
        _card("Connected Circle", "○○", "two circles side by side, touching"),
        _card("Double Circle", "◎", "a circle inside a circle"),
        _card("Double Lines", "║", "two parallel lines", r"double ?lin(es?|ed)"),
        _card("Square", "□", "a square", r"\w*squar(e\w*|ish|ing)"),
        _card("Double Square", "▣", "a square inside a square"),
        _card("Drop", "💧", "a teardrop", _DROP),
        _card("Star", "☆", "a five-pointed star", _STAR),
        _card("Ellipse", "⬭", "an oval lying flat", r"\w*ellip(ses?|soid\w*|tic\w*)"),
        _card("Circle and Square", "[○]", "a circle inside a square"),
        _card("Heart", "♡", "a heart", _HEART),
        _card("Half Circle", "◠", "a dome, flat side down"),
        _card("Square and Square", "□□", "two squares side by side"),
        _card("Circle and Line", "○─", "a circle on a stick"),
        _card(
            "Trapezoid", "⏢", "four sides, a wide base and a narrow top", r"trapez(oid\w*|iums?)"
        ),
        _card("Triangle", "△", "a triangle", r"\w*triang(les?|led|ular\w*)"),
    ),
    levels=5,
    clue_mode="select",
    subjects={"regular": stock_subjects("shape-regular"), "hard": stock_subjects("shape-hard")},
)
