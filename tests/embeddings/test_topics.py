"""Bots give only true examples of a topic, and have some for every printed one."""

import pytest

from matchme.decks import load_deck
from matchme.game.clues import card_named_in
from matchme_embeddings.training.labels import read_categories
from tests.decks import COLOR, SHAPE, SODA

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("language", ["en", "ja", "es"])
@pytest.mark.parametrize(("deck_id", "fewest"), [("color", 15), ("shape", 2)])
async def test_every_printed_topic_has_legal_clues(default, deck_id, fewest, language):
    deck, short = load_deck(deck_id, language), {}
    topics = {topic for side in deck.subjects.values() for card in side for topic in card.topics}
    for topic in topics:
        if topic.special in (None, "humming"):
            examples = await default.candidates(deck, topic.text)
            legal = sum(not card_named_in(word, deck) for word in examples.words) if examples else 0
            if legal < fewest:
                short[topic.text] = legal
    assert short == {}


@pytest.mark.parametrize("language", ["en", "ja", "es"])
def test_every_printed_shape_topic_is_a_known_word(default, language):
    deck = load_deck("shape", language)
    topics = {t.text for side in deck.subjects.values() for card in side for t in card.topics}
    assert [topic for topic in topics if not default.knows(deck, topic)] == []


def test_at_least_1500_categories_are_listed():
    assert len({category.names[0].lower() for category in read_categories()}) >= 1500


@pytest.mark.parametrize("deck", [COLOR, SHAPE, SODA])
@pytest.mark.parametrize(
    ("topic", "member", "stranger"),
    [
        ("Dog breeds", "Poodle", "leash"),
        ("breeds of dogs", "Poodle", "leash"),
        ("Programming languages", "Python", "hindi"),
        ("Types of sharks", "Hammerhead", "dolphin"),
        ("Stuff in grandma's attic", "Cobweb", "grandma"),
        ("Houseplants I have killed", "Cactus", "killed"),
        ("Fruits and vegetables", "Banana", "supermarket"),
    ],
)
async def test_an_own_topic_gets_its_members(default, deck, topic, member, stranger):
    words = [word.lower() for word in (await default.candidates(deck, topic)).words]
    assert any(member.lower() in word for word in words)
    assert stranger not in words


@pytest.mark.parametrize(
    "topic",
    ["Uncle Pete's hobbies", "Things we regret eating", "Things a shark eats for tea", "qzxv"],
)
async def test_a_topic_that_is_not_listed_gets_no_neighbours(default, topic):
    assert await default.candidates(COLOR, topic) is None
