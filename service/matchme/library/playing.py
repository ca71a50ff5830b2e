"""A game with bots, played from Python."""

from collections.abc import Iterable, Sequence
from random import Random

from matchme.blocking import wait_for
from matchme.game.actions import Action, Choose, Play, Redraw, Say
from matchme.game.cards import ClueMode, Side
from matchme.game.deal import deal
from matchme.game.options import TURNS, agree_options, check_seat_count
from matchme.game.rules import Game, Phase
from matchme.game.text import MAX_NAME_LENGTH, clean_text, skeleton
from matchme.game.view import Result, SeatView, seat_view
from matchme.library.asking import DeckLike, card_names, deck_of
from matchme.library.teammates import TeammateLike, session
from matchme.teammates.bot import Bot, ClueNote, Move, Reason
from matchme.teammates.bot.characters import bot_names, character_named

_YOUR_SEAT = 0


class SoloGame:
    """You hold seat 0. After each call it is your move again, or the game is over.

    The same `seed` and moves give the same game. Nothing is saved. A move that breaks the rules
    raises a `Refusal` and changes nothing.
    """

    def __init__(
        self,
        deck: DeckLike = "color",
        *,
        bots: int = 2,
        seed: int | str | None = None,
        language: str | None = None,
        name: str | None = None,
        teammate: TeammateLike = "default",
        characters: bool = True,
        human_like: bool = False,
        clue_mode: ClueMode | None = None,
        side: Side = "regular",
        level: int | None = None,
        hand_size: int | None = None,
        turns: int = TURNS,
        subjects: Sequence[str | Sequence[str]] = (),
        removed: Iterable[str] | None = None,
    ) -> None:
        self.deck = deck_of(deck, language)
        check_seat_count(1 + bots)
        options = agree_options(
            self.deck,
            clue_mode=clue_mode,
            side=side,
            level=level,
            hand_size=hand_size,
            turns=turns,
            subjects=[[card] if isinstance(card, str) else card for card in subjects],
            removed=card_names(removed),
        )
        you = clean_text(name or self.deck.language.you[0], "name", MAX_NAME_LENGTH)
        others = [n for n in bot_names(self.deck.language) if skeleton(n) != skeleton(you)][:bots]
        started, leader = wait_for(session().started(teammate)), session().roster.leader
        self._bots = {
            seat: Bot(started, leader, human_like, character_named(bot) if characters else None)
            for seat, bot in enumerate(others, 1)
        }
        self._rng = Random(seed)
        self._moves: list[tuple[int, Move]] = []
        self._go_on(Game.start(self.deck, deal(self.deck, options, [you, *others], self._rng)))

    @property
    def view(self) -> SeatView:
        """All that your seat may know."""
        return self._view

    @property
    def phase(self) -> Phase:
        return self._view.table.phase

    @property
    def finished(self) -> bool:
        return self.phase == "finished"

    @property
    def turn(self) -> int:
        return self._view.table.turn

    @property
    def names(self) -> tuple[str, ...]:
        return self._view.table.names

    @property
    def hand(self) -> tuple[str, ...]:
        return self._view.mine.hand

    @property
    def topic(self) -> str | None:
        return self._view.table.topic

    @property
    def word(self) -> str | None:
        return self._view.table.word

    @property
    def clue_note(self) -> ClueNote | None:
        """What a bot had to say about this turn's word."""
        said = (move for _, move in self._moves if move.action.turn == self.turn)
        return next((move.clue_note for move in said if isinstance(move.action, Say)), None)

    @property
    def choices(self) -> tuple[str, ...]:
        """The two topics that you must `choose` between, if any."""
        return tuple(card.topic(self._view.table.level).text for card in self._view.mine.choices)

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """A `Say` among them has an empty word, except under the Players card."""
        return self._view.mine.legal_actions

    @property
    def result(self) -> Result | None:
        return self._view.table.result

    @property
    def reasons(self) -> dict[tuple[int, int], Reason]:
        """Why each bot played its card, by turn and seat. Empty until the reveal."""
        moves = self._moves if self.finished else []
        return {(move.action.turn, seat): move.reason for seat, move in moves if move.reason}

    def say(self, word: str) -> None:
        self.act(Say(self.turn, word))

    def choose(self, index: int) -> None:
        self.act(Choose(self.turn, index))

    def redraw(self) -> None:
        self.act(Redraw(self.turn))

    def play(self, card: str) -> None:
        self.act(Play(self.turn, card))

    def act(self, action: Action) -> None:
        self._go_on(self._game.apply(_YOUR_SEAT, action))

    def __repr__(self) -> str:
        return f"<SoloGame {self.deck.id}, turn {self.turn}, {self.phase}, word {self.word!r}>"

    def _go_on(self, game: Game) -> None:
        if game.phase != "finished" and not game.legal_actions(_YOUR_SEAT):
            game, moves = wait_for(self._let_bots_move(game))
            self._moves += moves
        self._game: Game = game
        self._view: SeatView = seat_view(game, _YOUR_SEAT)

    async def _let_bots_move(self, game: Game) -> tuple[Game, list[tuple[int, Move]]]:
        moves = []
        while game.phase != "finished" and not game.legal_actions(_YOUR_SEAT):
            seat = next(seat for seat in self._bots if game.legal_actions(seat))
            move = await self._bots[seat].move(seat_view(game, seat), self._rng)
            before, game = game, game.apply(seat, move.action)
            if game is before:
                raise ValueError(f"The teammate repeated {move.action}.")
            moves.append((seat, move))
        return game, moves
