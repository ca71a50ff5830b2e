"""Learning a community's tastes from its picks.

People choose among the cards that they hold, in proportion to each card's appeal (Luce's choice
rule). Both stages are the usual fixed point for that rule: appeal = votes / chances.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from matchme.game.cards import Deck
from matchme.teammates.community import Evidence, Tastes, blend
from matchme_embeddings.spelling import key_of
from matchme_eval.picks import Floats, Ints, Mask, Picks, group_by, sum_by

_LEXICON_VOTES = np.array([3.0, 10.0, 30.0, 100.0])
"""How many people the lexicon may count as."""
_HABIT_VOTES = 10.0
"""How many words' worth of picks it takes to move a habit half way."""
_STRAY = 0.05
_HEAVIEST_PLAYER = 3
"""In the habits, as a multiple of the median player."""
_ROUNDS = 20


def one_vote_each(picks: Picks, word: Ints) -> Floats:
    """However often or heavily a player picks for a word, together that is one vote at most."""
    _, ballot = group_by(word, picks.player.codes)
    cast = np.maximum(sum_by(ballot, picks.weight), 1)[ballot]
    return np.where(picks.player.test(bool), picks.weight / cast, picks.weight)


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
    """`picks` are of this deck alone. `expected` is `default`'s spread for each of its clues."""
    size = len(deck.cards)
    word = picks.clue.map(lambda clue: key_of(clue.text))
    words, votes = len(word.values), one_vote_each(picks, word.codes)
    # Picks with the same clue and hand are alike in all but their card, so they are fitted as one.
    first_rows, situation = group_by(picks.clue.codes, picks.hand.codes)
    held = picks.holds[picks.hand.codes[first_rows], :size]
    priors, word_of = expected[picks.clue.codes[first_rows], :size], word.codes[first_rows]

    per_word = votes / np.maximum(sum_by(word.codes, votes), 1)[word.codes]
    shares = picks.tally(situation, len(first_rows), capped_by_player(picks, per_word))
    habits = _habits(priors, held, shares[:, :size])

    cast = sum_by(situation, votes)
    by_word = csr_array((np.ones(len(cast)), (word_of, np.arange(len(cast)))), (words, len(cast)))
    prior = np.asarray(by_word @ (cast[:, None] * (priors @ habits)))
    prior /= np.maximum(prior.sum(1, keepdims=True), 1e-300)
    counts = picks.tally(word.codes, words, votes)[:, :size]

    chances = np.asarray(by_word @ _chances(prior[word_of], held, cast))
    lexicon_votes = _lexicon_votes(prior, counts, chances)
    for _ in range(_ROUNDS):
        appeal = blend(prior, lexicon_votes[:, None], counts, chances)
        chances = np.asarray(by_word @ _chances(appeal[word_of], held, cast))

    return Tastes(
        cards=list(deck.card_ids),
        habits=habits.round(6).tolist(),
        words={
            word.values[at]: Evidence(
                votes=counts[at].round(4).tolist(),
                chances=chances[at].round(4).tolist(),
                lexicon_votes=round(lexicon_votes[at], 2),
            )
            for at in np.unique(word_of)
        },
    )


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
    # A heavy lexicon must earn its place, which a handful of picks cannot show.
    common = hunch = _LEXICON_VOTES[0] ** 2 / _LEXICON_VOTES**2
    for _ in range(_ROUNDS):
        belief = likelihood * common / (likelihood @ common)[:, None]
        common = hunch + belief[total > 0].sum(0)
    return np.asarray(np.exp(belief @ np.log(_LEXICON_VOTES)))


def _gamma_poisson(weight: float, prior: Floats, counts: Floats, chances: Floats) -> Floats:
    """The log likelihood of the counts, less the terms that do not depend on the weight."""
    shape = weight * prior
    ways = gammaln(shape + counts) - gammaln(shape)
    return np.asarray(ways + shape * np.log(weight) - (shape + counts) * np.log(weight + chances))


def _habits(priors: Floats, held: Mask, shares: Floats) -> Floats:
    """How the card that `default` expects turns into the card that is played."""
    size = priors.shape[1]
    habits = unchanged = (1 - _STRAY) * np.eye(size) + _STRAY / size
    for _ in range(_ROUNDS):
        appeal = priors @ habits
        votes = habits * (priors.T @ (shares / appeal))
        chances = priors.T @ _chances(appeal, held, shares.sum(1))
        habits = blend(unchanged, _HABIT_VOTES, votes, chances)
    return np.asarray(habits)


def _chances(appeal: Floats, held: Mask, votes: Floats) -> Floats:
    return np.asarray(held * (votes / (appeal * held).sum(1))[:, None])
