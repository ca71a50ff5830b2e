"""What one seat may know. Every field is put in by name; nothing is copied and blanked."""

from dataclasses import dataclass

from matchme.game.actions import Action
from matchme.game.cards import ClueMode, Deck, Special, Subject
from matchme.game.rules import Game, Phase, Turn


@dataclass(frozen=True, slots=True)
class Said:
    """A turn whose word has been said."""

    leader: int
    level: int
    topic: str
    special: Special | None
    word: str


@dataclass(frozen=True, slots=True)
class RevealedTurn(Said):
    picks: tuple[str, ...]
    """Card ids, in seat order."""
    matched: bool


@dataclass(frozen=True, slots=True)
class Result:
    won: bool
    turns: tuple[RevealedTurn, ...]


@dataclass(frozen=True, slots=True)
class PublicView:
    """What anyone at the table can see."""

    deck: str
    clue_mode: ClueMode
    phase: Phase
    turn: int
    turns: int
    level: int
    leader: int
    names: tuple[str, ...]
    dealt: tuple[str, ...]
    """The cards that every hand began with."""
    removed: tuple[str, ...]
    subject: Subject | None
    topic: str | None
    special: Special | None
    word: str | None
    said: tuple[Said, ...]
    """Every word so far, this turn's included."""
    face_down: tuple[int, ...]
    """How many cards each seat has played."""
    result: Result | None


@dataclass(frozen=True, slots=True)
class PrivateView:
    """What only one seat can see. The default is a spectator's."""

    seat: int | None = None
    hand: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    choices: tuple[Subject, ...] = ()
    """The two subject cards that this seat must choose between."""
    legal_actions: tuple[Action, ...] = ()


@dataclass(frozen=True, slots=True)
class SeatView:
    deck: Deck
    table: PublicView
    mine: PrivateView
    heard: tuple[str, ...] = ()
    """For a bot that is to lead: the clues of its table's earlier games, oldest first."""


def seat_view(game: Game, seat: int) -> SeatView:
    return SeatView(game.deck, public_view(game), private_view(game, seat))


def public_view(game: Game) -> PublicView:
    deal, turn, topic, phase = game.deal, game.turn, game.turn.topic, game.phase
    return PublicView(
        deck=deal.deck,
        clue_mode=deal.clue_mode,
        phase=phase,
        turn=turn.number,
        turns=len(deal.levels),
        level=turn.level,
        leader=turn.leader,
        names=deal.names,
        dealt=deal.hand,
        removed=tuple([card for card in game.deck.card_ids if card not in deal.hand]),
        subject=turn.subject,
        topic=topic.text if topic else None,
        special=topic.special if topic else None,
        word=turn.word,
        said=tuple([Said(*_spoken(past)) for past in game.turns if past.word is not None]),
        face_down=tuple([turn.number - (pick is None) for pick in turn.picks]),
        result=_reveal(game) if phase == "finished" else None,
    )


def private_view(game: Game, seat: int) -> PrivateView:
    turn = game.turn
    return PrivateView(
        seat=seat,
        hand=game.hand(seat),
        played=tuple([pick for past in game.turns if (pick := past.picks[seat])]),
        choices=turn.held if seat == turn.leader and turn.subject is None else (),
        legal_actions=game.legal_actions(seat),
    )


def _spoken(turn: Turn) -> tuple[int, int, str, Special | None, str]:
    topic = turn.topic
    assert topic is not None and turn.word is not None
    return turn.leader, turn.level, topic.text, topic.special, turn.word


def _reveal(game: Game) -> Result:
    rows = (
        RevealedTurn(*_spoken(turn), tuple(filter(None, turn.picks)), turn.matched)
        for turn in game.turns
    )
    return Result(game.won, tuple(rows))
