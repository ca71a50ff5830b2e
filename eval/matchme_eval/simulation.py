"""`simulate`: whole games on the real engine, with one bot among people drawn from a log."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from matchme.decks import load_deck
from matchme.game.actions import Play, Say
from matchme.game.cards import Deck
from matchme.game.deal import deal
from matchme.game.options import HAND_SIZE, TURNS, agree_options
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.teammates.bot import Bot
from matchme.teammates.interface import Cue, Guess, Teammate
from matchme.teammates.roster import Roster, started_roster
from matchme_eval.asking import Tracker
from matchme_eval.benchmark import encoder_warnings
from matchme_eval.crowd import Crowd
from matchme_eval.errors import BadLog
from matchme_eval.estimates import Estimate, Rate, over_clusters
from matchme_eval.picks import Clue, Log
from matchme_eval.slices import ENOUGH_PEOPLE
from matchme_eval.studies.fetch import credits_for

ANOTHER_PERSON = "another person"


@dataclass(frozen=True)
class Settings:
    people: Sequence[int]
    games: int
    choices: int
    """How many words the turn player thinks of before saying the clearest."""
    seed: int


@dataclass(frozen=True)
class Outcome:
    teammate: str
    people: int
    games: int
    games_with_a_fallback: int
    """Not among `games`, and in no figure."""
    win_rate: Rate | None
    matched_turns: Estimate | None
    blind_picks: float | None
    """The share of people's cards played at random, because no logged pick was in hand."""


@dataclass(frozen=True)
class Simulated:
    log: str
    deck: str
    words: int
    fewest_people: int
    clues: list[str]
    cards: list[str]
    outcomes: list[Outcome]


@dataclass(frozen=True)
class Simulation:
    warnings: list[str]
    settings: Settings
    logs: list[Simulated]
    credits: list[str]


class _Remembered(Teammate):
    """Thousands of games put the same few questions."""

    def __init__(self, teammate: Teammate) -> None:
        self._teammate = teammate
        self._guesses: dict[tuple[str, Cue], Guess] = {}
        self.fallbacks = 0

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        reads_hand = self._teammate.reads_hand
        asked = [Cue(cue.word, cue.topic, cue.hand if reads_hand else None) for cue in cues]
        if new := [cue for cue in asked if (deck.id, cue) not in self._guesses]:
            for cue, guess in zip(new, await self._teammate.guess(deck, new), strict=True):
                self._guesses[deck.id, cue] = guess
        guesses = [self._guesses[deck.id, cue] for cue in asked]
        self.fallbacks += sum(guess.fallback is not None for guess in guesses)
        return guesses


async def simulate(
    logs: Sequence[Log], specs: Sequence[str], settings: Settings, track: Tracker
) -> Simulation:
    fewest, results = max(ENOUGH_PEOPLE, max(settings.people) + 2), []
    warnings = [note for log in logs for note in log.warnings]
    async with started_roster(specs) as roster:
        teammates = {spec: _Remembered(roster.teammate(spec)) for spec in specs}
        for log, deck in [(each, deck) for each in logs for deck in each.picks.deck.present()]:
            picks = log.picks.where(log.picks.deck.test(deck.__eq__))
            crowd = Crowd(load_deck(deck), picks, fewest)
            if min(len(crowd.clues), len(crowd.cards)) < TURNS:
                warnings.append(
                    f"{log.name} cannot fill a {deck} game. That takes {TURNS} cards, "
                    f"and {TURNS} legal clues with picks by {fewest} people each; it has "
                    f"{len(crowd.cards)} and {len(crowd.clues)}."
                )
                continue
            outcomes = [
                await _series(log.name, spec, roster, teammate, crowd, people, settings, track)
                for people in settings.people
                for spec, teammate in {**teammates, ANOTHER_PERSON: None}.items()
            ]
            clues, words = sorted(clue.text for clue in crowd.clues), len(picks.word.present())
            results.append(
                Simulated(log.name, deck, words, fewest, clues, [*crowd.cards], outcomes)
            )
        logged = (clue for log in logs for clue in log.picks.clue.values)
        warnings += encoder_warnings(roster, specs, logged)
    if not results:
        raise BadLog("\n".join(warnings))
    warnings += [
        f"{log.log}: {outcome.teammate} fell back in {outcome.games_with_a_fallback} games with "
        f"{outcome.people} at the table. They are left out."
        for log in results
        for outcome in log.outcomes
        if outcome.games_with_a_fallback
    ]
    return Simulation(warnings, settings, results, credits_for(log.path for log in logs))


async def _series(
    log: str,
    spec: str,
    roster: Roster,
    teammate: _Remembered | None,
    crowd: Crowd,
    people: int,
    settings: Settings,
    track: Tracker,
) -> Outcome:
    advance = track(f"{log}: {spec} with {people}", settings.games)
    bot = Bot(teammate, roster.leader) if teammate else None
    matched, blind = [], 0
    for number in range(settings.games):
        fallbacks = teammate and teammate.fallbacks
        game, blind_picks = await play(
            crowd, people, bot, settings.choices, f"{settings.seed} {number}"
        )
        if fallbacks == (teammate and teammate.fallbacks):
            matched.append(sum(turn.matched for turn in game.turns))
            blind += blind_picks
        advance(1)
        await asyncio.sleep(0)
    if not (games := len(matched)):
        return Outcome(spec, people, 0, settings.games, None, None, None)
    return Outcome(
        teammate=spec,
        people=people,
        games=games,
        games_with_a_fallback=settings.games - games,
        win_rate=Rate(matched.count(TURNS), games),
        matched_turns=over_clusters(range(games), np.array(matched, float), (0, TURNS)),
        blind_picks=blind / (games * TURNS * (people + (bot is None))),
    )


async def play(
    crowd: Crowd, people: int, bot: Bot | None, choices: int, seed: str
) -> tuple[Game, int]:
    """One game, and how many cards people played blind. The last seat is the bot's, or a person's.

    The deal and the words on offer have a generator of their own, so every teammate meets the same.
    """
    dealer, rng, deck = Random(seed), Random(f"{seed} seats"), crowd.deck
    options = agree_options(deck, clue_mode="think", subjects=[["Any word"]] * TURNS)
    hand = deck.hand(dealer.sample(crowd.cards, min(HAND_SIZE, len(crowd.cards))))
    dealt = deal(deck, options, [f"Seat {seat}" for seat in range(people + 1)], dealer)
    game = Game.start(deck, replace(dealt, hand=hand))
    choices = min(choices, len(crowd.clues) // TURNS)
    thought_of = dealer.sample(crowd.clues, choices * TURNS)
    persons, blind = range(people + (bot is None)), 0
    for turn in range(1, TURNS + 1):
        leader, hands = game.turn.leader, [game.hand(seat) for seat in persons]
        draws = {clue: crowd.draw(clue, hands, rng) for clue in thought_of[turn - 1 :: TURNS]}
        hunches = {clue: draw.expected for clue, draw in draws.items()}
        if bot and leader not in persons and choices > 1:
            cues = [Cue(clue.text, clue.topic, game.hand(leader)) for clue in draws]
            guesses = await bot.teammate.guess(deck, cues)
            hunches = {clue: g.probabilities for clue, g in zip(draws, guesses, strict=True)}
        clue = _clearest(hunches, game.hand(leader))
        game = game.apply(leader, Say(turn, clue.text))
        if bot:
            view = seat_view(game, people)
            view = replace(view, table=replace(view.table, topic=clue.topic))
            game = game.apply(people, (await bot.move(view, rng)).action)
        for seat, card in enumerate(draws[clue].cards):
            blind += card is None
            game = game.apply(seat, Play(turn, card or rng.choice(hands[seat])))
    return game, blind


def _clearest(hunches: Mapping[Clue, Mapping[str, float]], hand: tuple[str, ...]) -> Clue:
    return max(hunches, key=lambda clue: max(hunches[clue].get(card, 0) for card in hand))
