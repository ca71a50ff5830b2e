"""The subject cards that come with the decks."""

from importlib.resources import files

from matchme.game.cards import Special, Subject, Topic

_SPECIAL: dict[str, Special] = {
    "Humming": "humming",
    "Word symbols (accents)": "symbol",
    "One of the players in this game": "player",
}


def stock_subjects(name: str) -> tuple[Subject, ...]:
    text = files(__package__).joinpath("subject_cards", f"{name}.txt").read_text("utf-8")
    rows = [line.split(" | ") for line in text.splitlines() if not line.startswith("#")]
    return tuple(
        Subject(number, genre, tuple(Topic(topic, _SPECIAL.get(topic)) for topic in topics))
        for number, (genre, *topics) in enumerate(rows, 1)
    )
