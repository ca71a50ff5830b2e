"""The rules of play, for both editions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from matchme.game import errors
from matchme.game.actions import Action, Choose, Play, Redraw, Say
from matchme.game.cards import Deck, Subject, Topic
from matchme.game.clues import legal_clue
from matchme.game.deal import Deal
from matchme.game.text import clean_text, fold

Phase = Literal["clue", "pick", "finished"]


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    leader: int
    level: int
    held: tuple[Subject, ...]
    """What the turn player drew: one card in `think`, two in `select`."""
    picks: tuple[str | None, ...]
    redrawn: bool = False
    chosen: int | None = None
    word: str | None = None

    @property
    def subject(self) -> Subject | None:
        """The card that lies face up."""
        if len(self.held) == 1:
            return self.held[0]
        return None if self.chosen is None else self.held[self.chosen]

    @property
    def topic(self) -> Topic | None:
        subject = self.subject
        return subject.topic(self.level) if subject else None

    @property
    def can_redraw(self) -> bool:
        return not self.redrawn and self.chosen is None and self.word is None

    @property
    def matched(self) -> bool:
        return None not in self.picks and len(set(self.picks)) == 1


@dataclass(frozen=True, slots=True)
class Game:
    """The whole state, secrets included. Seats and bots get a `SeatView` instead."""

    deck: Deck
    deal: Deal
    turns: tuple[Turn, ...]
    drawn: int
    """How many subject cards have left the pile."""

    @classmethod
    def start(cls, deck: Deck, deal: Deal) -> Self:
        # In `select` the start player holds a card already, as if it had been passed to them.
        passed = deal.pile[:1] if deal.clue_mode == "select" else ()
        return cls(deck, deal, (), len(passed))._begin_turn(passed)

    @classmethod
    def replay(cls, deck: Deck, deal: Deal, moves: Iterable[tuple[int, Action]]) -> Self:
        """Rebuild a game from accepted moves."""
        game = cls.start(deck, deal)
        for seat, action in moves:
            game = game.accept(seat, action)
        return game

    def accept(self, seat: int, action: Action) -> Self:
        """Apply a move that was accepted before, a `Say` with the word as the table saw it.

        Clues are not judged again, so a stored game outlives a change to the ban.
        """
        return self._with(word=action.word) if isinstance(action, Say) else self.apply(seat, action)

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def phase(self) -> Phase:
        if self.turn.word is None:
            return "clue"
        return "pick" if None in self.turn.picks else "finished"

    @property
    def won(self) -> bool:
        """One mismatch loses."""
        return all(turn.matched for turn in self.turns)

    def hand(self, seat: int, before_turn: int | None = None) -> tuple[str, ...]:
        """What the seat holds now, or held when the given turn began."""
        turns = self.turns if before_turn is None else self.turns[: before_turn - 1]
        played = [turn.picks[seat] for turn in turns]
        return tuple([card for card in self.deal.hand if card not in played])

    def legal_actions(self, seat: int) -> tuple[Action, ...]:
        turn = self.turn
        if turn.word is not None:
            if turn.picks[seat] is not None:
                return ()
            return tuple([Play(turn.number, card) for card in self.hand(seat)])
        if seat != turn.leader:
            return ()
        redraw = (Redraw(turn.number),) if turn.can_redraw else ()
        if turn.topic is None:
            return (Choose(turn.number, 0), Choose(turn.number, 1), *redraw)
        words = self.deal.names if turn.topic.special == "player" else ("",)
        return (*(Say(turn.number, word) for word in words), *redraw)

    def apply(self, seat: int, action: Action) -> Self:
        """The game after the action: this very object for a repeat. Raises a `Refusal`."""
        if not 1 <= action.turn <= len(self.turns):
            raise errors.TooEarly(
                f"This is turn {self.turn.number}, not turn {action.turn}.",
                reason="turn",
                turn=self.turn.number,
            )
        turn = self.turns[action.turn - 1]
        if isinstance(action, Play):
            return self._play(turn, seat, self.deck.card(action.card).id)
        if seat != turn.leader:
            name = self.deal.names[turn.leader]
            raise errors.NotYourTurn(f"{name} leads turn {turn.number}.", name=name)
        match action:
            case Redraw():
                return self._redraw(turn)
            case Choose():
                return self._choose(turn, action.index)
            case Say():
                return self._say(turn, action.word)

    def _redraw(self, turn: Turn) -> Self:
        if turn.redrawn:
            return self
        if not turn.can_redraw:
            raise errors.StepTaken(
                "The subject is settled, so it is too late to redraw.", reason="redraw"
            )
        drawn = self.drawn + len(turn.held)
        game = self._with(held=self.deal.pile[self.drawn : drawn], redrawn=True)
        return replace(game, drawn=drawn)

    def _choose(self, turn: Turn, index: int) -> Self:
        if len(turn.held) == 1:
            raise errors.NothingToChoose("This game has one subject card a turn. Say a word.")
        if index not in (0, 1):
            raise errors.UnknownSubject("You hold two subject cards: choose 0 or 1.")
        if turn.chosen == index:
            return self
        if turn.chosen is not None:
            raise errors.StepTaken(
                "You have already chosen the other subject card.", reason="choose"
            )
        topic = turn.held[index].topic(turn.level)
        # A special topic is an instruction, not a word: the turn player still has to follow it.
        return self._with(chosen=index, word=None if topic.special else topic.text)

    def _say(self, turn: Turn, word: str) -> Self:
        if turn.word is not None:
            if fold(clean_text(word, "clue")) == fold(turn.word):
                return self
            raise errors.StepTaken(
                f"The word of turn {turn.number} has already been said.", reason="say"
            )
        if turn.topic is None:
            raise errors.TooEarly("Choose one of your two subject cards.", reason="choose")
        return self._with(word=legal_clue(word, self.deck, turn.topic, self.deal.names))

    def _play(self, turn: Turn, seat: int, card: str) -> Self:
        if turn.word is None:
            raise errors.TooEarly("Wait for the word before you play a card.", reason="word")
        if turn.picks[seat] == card:
            return self
        if turn.picks[seat] is not None:
            raise errors.StepTaken(
                f"You have already played a card in turn {turn.number}.", reason="play"
            )
        if card not in self.hand(seat):
            name = self.deck.card(card).name
            raise errors.CardNotInHand(f"{name} is not in your hand.", card=name)
        picks = (*turn.picks[:seat], card, *turn.picks[seat + 1 :])
        game = self._with(picks=picks)
        if None in picks or turn.number == len(self.deal.levels):
            return game
        return game._begin_turn(() if turn.chosen is None else (turn.held[1 - turn.chosen],))

    def _begin_turn(self, passed: tuple[Subject, ...]) -> Self:
        done, seats = len(self.turns), len(self.deal.names)
        clockwise = (self.deal.start_seat + done) % seats
        leader, word = self.deal.script[done] if self.deal.script else (clockwise, None)
        turn = Turn(
            number=done + 1,
            leader=leader,
            level=self.deal.levels[done],
            held=(*passed, self.deal.pile[self.drawn]),
            picks=(None,) * seats,
            word=word,
        )
        return replace(self, turns=(*self.turns, turn), drawn=self.drawn + 1)

    def _with(self, **changes: Any) -> Self:
        """This game with its current turn changed."""
        turns = (*self.turns[:-1], replace(self.turn, **changes))
        return type(self)(self.deck, self.deal, turns, self.drawn)
