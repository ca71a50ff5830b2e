"""Learning a community's tastes from its picks.

People choose among the cards that they hold, in proportion to each card's probability (Luce's
choice rule). Both stages are the usual fixed point for that rule: probability = votes / chances.
"""

import math
from dataclasses import replace

import numpy as np

from matchme.game.cards import Deck
from matchme.teammates.community import Evidence, Tastes, blend
from matchme_eval.logs.picks import Column, Floats, Ints, Mask, Picks, group_by, sum_by, sum_rows_by

_LEXICON_VOTES = np.array([3.0, 10.0, 30.0, 100.0])
"""How many people the lexicon may count as."""
_HABIT_VOTES = 10.0
"""How many words' worth of picks it takes to move a habit half way."""
_STRAY = 0.05
"""The share of picks that a habit starts by giving to any card at all."""
_HEAVIEST_PLAYER = 3
"""In the habits, as a multiple of the median player."""
KEYLESS_PLAYERS = 3
"""What all who played without a key weigh together, since one visitor could be all of them."""
_ROUNDS = 20

_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def one_vote_each(picks: Picks, word: Ints) -> Floats:
    """However often or heavily a player picks for a word, together that is one vote at most."""
    _, ballot = group_by(word, picks.player.codes)
    cast = np.maximum(sum_by(ballot, picks.weight), 1)[ballot]
    votes = np.where(picks.player.test(bool), picks.weight / cast, picks.weight)
    keyless = np.maximum(sum_by(word, votes * picks.keyless) / KEYLESS_PLAYERS, 1)[word]
    return np.where(picks.keyless, votes / keyless, votes)


def _keyless_as_one(picks: Picks) -> Picks:
    players = picks.player
    codes = np.where(picks.keyless, len(players.values), players.codes)
    return replace(picks, player=Column([*players.values, "keyless"], codes))


def capped_by_player(picks: Picks, votes: Floats) -> Floats:
    """Nobody weighs more than a few typical players, nor more than everyone else together."""
    named = picks.player.test(bool)
    totals = sum_by(picks.player.codes, votes * named)
    if not totals.any() or np.isclose(totals.max(), votes.sum()):
        return votes
    allowed = np.minimum(totals, _HEAVIEST_PLAYER * np.median(totals[totals > 0]))
    allowed = np.minimum(allowed, allowed.sum() + votes[~named].sum() - allowed)
    kept = np.divide(allowed, totals, out=np.ones_like(totals), where=totals > 0)
    return np.asarray(votes * kept[picks.player.codes])


def fit_tastes(deck: Deck, picks: Picks, expected: Floats) -> Tastes:
    """`picks` are of this deck alone. `expected` is `default`'s answer to each of its prompts."""
    size = len(deck.cards)
    word = picks.prompt.map(lambda p: (p.deck.language.id, p.deck.language.key(p.text)))
    words, votes = len(word.values), one_vote_each(picks, word.codes)
    # Picks with the same prompt and hand differ only in their card, so they are fitted as one.
    first_rows, situation = group_by(picks.prompt.codes, picks.hand.codes)
    held = picks.holds[picks.hand.codes[first_rows], :size]
    priors, word_of = expected[picks.prompt.codes[first_rows], :size], word.codes[first_rows]

    per_word = votes / np.maximum(sum_by(word.codes, votes), 1)[word.codes]
    capped = capped_by_player(_keyless_as_one(picks), per_word)
    habits = _habits(priors, held, picks.tally(situation, len(first_rows), capped)[:, :size])

    cast = sum_by(situation, votes)
    prior = sum_rows_by(word_of, cast[:, None] * (priors @ habits), words)
    prior /= np.maximum(prior.sum(1, keepdims=True), 1e-300)
    counts = picks.tally(word.codes, words, votes)[:, :size]

    chances = sum_rows_by(word_of, _chances(prior[word_of], held, cast), words)
    lexicon_votes = _lexicon_votes(prior, counts, chances)
    for _ in range(_ROUNDS):
        probabilities = blend(prior, lexicon_votes[:, None], counts, chances)
        chances = sum_rows_by(word_of, _chances(probabilities[word_of], held, cast), words)

    languages: dict[str, dict[str, Evidence]] = {}
    for at in np.unique(word_of):
        language, key = word.values[at]
        languages.setdefault(language, {})[key] = Evidence(
            votes=counts[at].round(4).tolist(),
            chances=chances[at].round(4).tolist(),
            lexicon_votes=round(lexicon_votes[at], 2),
        )
    return Tastes(cards=list(deck.card_ids), habits=habits.round(6).tolist(), languages=languages)


def _lexicon_votes(prior: Floats, counts: Floats, chances: Floats) -> Floats:
    """For each word, how many people the lexicon counts as, by how well it foretold the votes.

    Where people bear it out, luck does not sway it; where they do not, it gives way. A word with
    few picks follows the community's other words.
    """
    prior, total = prior.clip(1e-12), counts.sum(1)
    # The chance of the counts given their total: Dirichlet-multinomial, if all hands were whole.
    fits = np.array(
        [
            _gamma_poisson(weight, prior, counts, chances).sum(1)
            - _gamma_poisson(weight, np.ones_like(total), total, total)
            for weight in _LEXICON_VOTES
        ]
    ).T
    likelihood = np.exp(fits - fits.max(1, keepdims=True))
    # The prior favours a light lexicon: a handful of picks cannot justify a heavy one.
    common = pseudocounts = _LEXICON_VOTES[0] ** 2 / _LEXICON_VOTES**2
    for _ in range(_ROUNDS):
        belief = likelihood * common / (likelihood @ common)[:, None]
        common = pseudocounts + belief[total > 0].sum(0)
    return np.asarray(np.exp(belief @ np.log(_LEXICON_VOTES)))


def _gamma_poisson(weight: float, prior: Floats, counts: Floats, chances: Floats) -> Floats:
    """The log likelihood of the counts, less the terms that do not depend on the weight."""
    shape, ways, picked = weight * prior, np.zeros_like(counts), counts > 0
    ways[picked] = _log_gamma((shape + counts)[picked]) - _log_gamma(shape[picked])
    return np.asarray(ways + shape * np.log(weight) - (shape + counts) * np.log(weight + chances))


def _habits(priors: Floats, held: Mask, counts: Floats) -> Floats:
    """How the card that `default` expects turns into the card that is played."""
    size = priors.shape[1]
    habits = unchanged = (1 - _STRAY) * np.eye(size) + _STRAY / size
    for _ in range(_ROUNDS):
        probabilities = priors @ habits
        votes = habits * (priors.T @ (counts / probabilities))
        chances = priors.T @ _chances(probabilities, held, counts.sum(1))
        habits = blend(unchanged, _HABIT_VOTES, votes, chances)
    return np.asarray(habits)


def _chances(probabilities: Floats, held: Mask, votes: Floats) -> Floats:
    return np.asarray(held * (votes / (probabilities * held).sum(1))[:, None])
