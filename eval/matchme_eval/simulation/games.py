"""`simulate`: whole games on the real engine, with one bot among people drawn from a log."""

import asyncio
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from matchme.game.actions import Play, Say
from matchme.game.cards import Deck
from matchme.game.deal import deal
from matchme.game.options import HAND_SIZE, TURNS, agree_options
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.teammates.bot import Bot
from matchme.teammates.interface import Cue, Guess, Teammate
from matchme.teammates.roster import Roster
from matchme_eval.benchmark.asking import FailureWatch, Tracker
from matchme_eval.benchmark.lineup import Entrant, started_lineup
from matchme_eval.community.fitted_picks import fitted_picks
from matchme_eval.errors import BadLog
from matchme_eval.logs.picks import Log, Picks, Prompt
from matchme_eval.metrics.baselines import ENOUGH_PEOPLE
from matchme_eval.metrics.estimates import Estimate, Proportion, over_clusters
from matchme_eval.simulation.crowd import Crowd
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
    win_rate: Proportion | None
    matched_turns: Estimate | None
    blind_picks: float | None
    """The share of people's cards played at random, because no logged pick was in hand."""


@dataclass(frozen=True)
class Simulated:
    log: str
    deck: str
    language: str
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


class _Cached(Teammate):
    """Thousands of games put the same few questions."""

    def __init__(self, teammate: Teammate, label: str) -> None:
        self._teammate, self.watch = teammate, FailureWatch(label)
        self._guesses: dict[tuple[Deck, Cue], Guess] = {}
        self.fallbacks = 0

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        reads_hand = self._teammate.reads_hand
        asked = [Cue(cue.word, cue.topic, cue.hand if reads_hand else None) for cue in cues]
        if new := [cue for cue in asked if (deck, cue) not in self._guesses]:
            started = time.perf_counter()
            for cue, guess in zip(new, await self._teammate.guess(deck, new), strict=True):
                self.watch.note(cue, guess, (time.perf_counter() - started) / len(new))
                self._guesses[deck, cue] = guess
        guesses = [self._guesses[deck, cue] for cue in asked]
        self.fallbacks += sum(guess.fallback is not None for guess in guesses)
        return guesses


async def simulate(
    logs: Sequence[Log], entrants: Mapping[str, Entrant], settings: Settings, track: Tracker
) -> Simulation:
    fewest, results = max(ENOUGH_PEOPLE, max(settings.people) + 2), []
    warnings = [note for log in logs for note in log.warnings]
    async with started_lineup(entrants) as lineup:
        roster = lineup.roster
        teammates = {label: _Cached(own, label) for label, own in lineup.teammates.items()}
        for log, deck, picks in _unseen_picks(logs, lineup.teammates, warnings):
            crowd = Crowd(deck, picks, fewest)
            if min(len(crowd.clues), len(crowd.cards)) < TURNS:
                warnings.append(
                    f"{log.name} cannot fill a {deck.id} game in {deck.language.id}. That takes "
                    f"{TURNS} cards, and {TURNS} legal clues with picks by {fewest} people each; "
                    f"it has {len(crowd.cards)} and {len(crowd.clues)}."
                )
                continue
            outcomes = [
                await _series(log.name, label, roster, teammate, crowd, people, settings, track)
                for people in settings.people
                for label, teammate in {**teammates, ANOTHER_PERSON: None}.items()
            ]
            clues, words = sorted(clue.text for clue in crowd.clues), len(picks.word.present())
            results.append(
                Simulated(
                    log.name,
                    deck.id,
                    deck.language.id,
                    words,
                    fewest,
                    clues,
                    [*crowd.cards],
                    outcomes,
                )
            )
        for cached in teammates.values():
            cached.watch.finish()
        warnings += lineup.encoder_warnings(p for log in logs for p in log.picks.prompt.present())
    if not results:
        raise BadLog("\n".join(warnings))
    warnings += [
        f"{log.log}: {outcome.teammate} fell back in {outcome.games_with_a_fallback} games with "
        f"{outcome.people} at the table. They are left out."
        for log in results
        for outcome in log.outcomes
        if outcome.games_with_a_fallback
    ]
    return Simulation(warnings, settings, results, credits_for(logs))


def _unseen_picks(
    logs: Sequence[Log], teammates: Mapping[str, Teammate], warnings: list[str]
) -> Iterator[tuple[Log, Deck, Picks]]:
    """Each log's picks by deck and language, without any that a teammate was fitted on."""
    for log in logs:
        unseen = np.ones(len(log.picks), bool)
        for label, teammate in teammates.items():
            fitted_on, doubt = fitted_picks(teammate, log)
            unseen &= ~fitted_on
            if fitted_on.any():
                doubt = f"was fitted on {fitted_on.sum():,} picks, so nobody plays them."
            warnings += [f"{log.name}: {label} {doubt}"] if doubt else []
        decks = log.picks.prompt.map(lambda prompt: prompt.deck)
        for deck in decks[unseen].present():
            yield log, deck, log.picks.where(unseen & (decks.codes == decks.values.index(deck)))


async def _series(
    log: str,
    label: str,
    roster: Roster,
    teammate: _Cached | None,
    crowd: Crowd,
    people: int,
    settings: Settings,
    track: Tracker,
) -> Outcome:
    advance = track(f"{log}: {label} with {people}", settings.games)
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
        return Outcome(label, people, 0, settings.games, None, None, None)
    return Outcome(
        teammate=label,
        people=people,
        games=games,
        games_with_a_fallback=settings.games - games,
        win_rate=Proportion(matched.count(TURNS), games),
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
        expectations = {clue: draw.expected for clue, draw in draws.items()}
        if bot and leader not in persons and choices > 1:
            cues = [Cue(clue.text, clue.topic, game.hand(leader)) for clue in draws]
            guesses = await bot.teammate.guess(deck, cues)
            expectations = {clue: g.probabilities for clue, g in zip(draws, guesses, strict=True)}
        clue = _clearest(expectations, game.hand(leader))
        game = game.apply(leader, Say(turn, clue.text))
        if bot:
            view = seat_view(game, people)
            view = replace(view, table=replace(view.table, topic=clue.topic))
            game = game.apply(people, (await bot.move(view, rng)).action)
        for seat, card in enumerate(draws[clue].cards):
            blind += card is None
            game = game.apply(seat, Play(turn, card or rng.choice(hands[seat])))
    return game, blind


def _clearest(expectations: Mapping[Prompt, Mapping[str, float]], hand: tuple[str, ...]) -> Prompt:
    return max(expectations, key=lambda clue: max(expectations[clue].get(card, 0) for card in hand))
