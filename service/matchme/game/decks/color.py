"""The colour edition."""

from matchme.game.cards import Card, Deck
from matchme.game.subjects import stock_subjects

# "red" and "lime" turn up by accident in so many words that their compounds are listed.
_RED = (
    r"(infra|ultra|blood|bright|dark|cherry|fire|ruby|rose|brick|over|under)red"
    r"|red(s|der|dest|dish\w*|den(s|ed|ing)?|ness|ly)?"
    r"|red(back|beard|belly|berr|bird|blood|bone|box|breast|brick|bud|bug|bull|cap|card|carpet"
    r"|cliff|coat|cross|currant|deer|eye|face|field|fin|fish|flag|fox|hair|hand|hat|hawk|head"
    r"|heart|hill|hood|hot|land|leg|light|lin[ei]|list|meat|neck|panda|pepper|poll|rock|room"
    r"|rose|sea|shank|shift|shirt|skin|sox|star|stone|tail|tape|top|velvet|wall|water|wine"
    r"|wing|wolf|wood|worm|zone)\w*"
)
_LIME = r"(key)?lime(s|y|ade|ades|juice|pie|soda|tree|trees|wire)?"


def _card(name: str, ink: str, looks: str = "", named_by: str = "") -> Card:
    word = name.lower()
    return Card(word.replace(" ", "_"), name, looks or word, "", ink, named_by or rf"\w*{word}\w*")


COLOR = Deck(
    id="color",
    noun="colour",
    cards=(
        _card("Red", "#d9252a", named_by=_RED),
        _card("Orange", "#f5861f", named_by=r"\w*orang(e\w*|y|ish|ier|iest)"),
        _card("Yellow", "#ffe02e"),
        _card("Lime", "#a8dc28", "bright yellow-green", _LIME),
        _card("Green", "#188a42"),
        _card("Pale Blue", "#9bd8f7", "light sky blue"),
        _card("Blue", "#1c54cf", named_by=r"\w*blu(e\w*|ish\w*|ing)"),
        _card("Purple", "#7b35b5", named_by=r"\w*purpl\w*"),
        _card("Pink", "#f98fc0", named_by=r"(?!spink|pinkerton)\w*pink\w*"),
        _card("Brown", "#7d4a24"),
        _card("Black", "#17171a"),
        _card("Gray", "#7e8187", named_by=r"(?!\w*ingray|tigray|gruy)\w*gr[ae]y\w*"),
        _card("White", "#ffffff", named_by=r"\w*whit(e\w*|ish)"),
        _card("Silver", "#c3c8d0", "shiny grey metal"),
        _card("Gold", "#cfa22e", "shiny yellow metal", r"(?!mangold)\w*gold\w*"),
    ),
    levels=4,
    clue_mode="think",
    subjects={"regular": stock_subjects("color")},
)
