from random import Random

from pytest import approx

from matchme_eval.logs.reading import read_picks
from matchme_eval.simulation.crowd import Crowd
from tests.decks import COLOR, SODA, SODA_FOLDER

CARDS = ["red", "yellow", "green", "blue", "black"]
HAND = "|".join(CARDS)


def log_of(picks):
    rows = [
        f"color,{word},{card},{HAND},p{n}"
        for word, cards in picks.items()
        for n, card in enumerate(cards)
    ]
    return "\n".join(["deck,word,pick,hand,player", *rows])


def test_a_crowd_of_one_mind_always_wins_with_a_teammate_that_shares_it(figures, write):
    words = dict(zip(["blood", "banana", "grass", "sapphire", "coal"], CARDS, strict=True))
    picks = {word: [card] * 8 for word, card in words.items()}
    log = write("log.csv", log_of(picks | {"goldfish": ["red"] * 8, "rare": ["red"]}))
    [result] = figures("simulate", log, "--games=20", "--people=1", "--people=5")["logs"]
    assert (result["clues"], result["words"], result["cards"]) == (sorted(words), 7, CARDS)
    assert [(o["teammate"], o["people"], o["win_rate"]) for o in result["outcomes"]] == [
        (teammate, people, 1) for people in (1, 5) for teammate in ("default", "another person")
    ]


def test_a_random_teammate_matches_one_turn_in_a_game_of_five_cards(figures, write):
    log = write("log.csv", log_of({f"w{n}": CARDS * 2 for n in range(20)}))
    args = ("simulate", log, "--teammate=random", "--people=1")
    outcome = figures(*args, "--games=800")["logs"][0]["outcomes"][0]
    assert outcome["matched_turns"] == approx(1, abs=0.12)
    assert outcome["win_rate_interval"][0] < 1 / 120 < outcome["win_rate_interval"][1]
    assert figures(*args, "--games=30") == figures(*args, "--games=30")
    assert figures(*args, "--games=30")["logs"] != figures(*args, "--games=30", "--seed=1")["logs"]


def test_nobody_sits_in_two_seats_or_informs_the_hunch_about_themselves(write):
    picks, _ = read_picks([write("log.csv", log_of({"thing": CARDS}))])
    crowd = Crowd(COLOR, picks, 5)
    draw = crowd.draw(crowd.clues[0], [CARDS] * 4 + [["pink"]], Random(0))
    [unseated] = set(CARDS) - set(draw.cards)
    assert draw.cards[-1] is None and draw.expected[unseated] == 1


def test_games_with_a_fallback_are_left_out(cli, figures, write):
    write(
        "mine.py",
        "from matchme.teammates.interface import Guess, Teammate\n"
        "class Shy(Teammate):\n"
        "    async def guess(self, deck, cues):\n"
        "        why = {'w0': 'No.'}\n"
        "        return [Guess({'red': 1}, 'llm', fallback=why.get(c.word)) for c in cues]\n",
    )
    log = write("log.csv", log_of({f"w{n}": CARDS for n in range(10)}))
    args = ("simulate", log, "--teammate=python:mine:Shy", "--games=40", "--people=1")
    outcome = figures(*args, "--choices=1")["logs"][0]["outcomes"][0]
    assert 10 < outcome["games"] == 40 - outcome["games_with_a_fallback"] < 30
    table = cli(*args).stdout
    assert "fell back in" in table and "covers 10 clues" in table


def test_a_log_too_thin_for_a_game_says_what_it_lacks(cli, write):
    result = cli("simulate", write("log.csv", log_of({"thing": CARDS})))
    assert result.exit_code == 1 and "5 legal clues" in result.stderr


def test_an_own_deck_is_played_in_each_of_a_logs_languages(figures, write):
    rows = [
        f"w{n},{card},{language}"
        for n in range(5)
        for card in SODA.card_ids
        for language in ("en", "es", "de")
    ]
    log = write("log.csv", "\n".join(["word,pick,language", *rows]))
    played = figures("simulate", log, "--deck", SODA_FOLDER, "--teammate=r=random", "--games=3")
    assert [(each["deck"], each["language"]) for each in played["logs"]] == [
        ("7up", language) for language in ("en", "es", "de")
    ]
    assert played["logs"][0]["outcomes"][0]["teammate"] == "r"
