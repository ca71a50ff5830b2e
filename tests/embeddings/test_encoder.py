"""With the real SigLIP, which is downloaded on first use."""

import asyncio
import os
from contextlib import closing

import numpy as np
import pytest

from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import Cue
from matchme_embeddings import weights
from matchme_embeddings.encoder import MODEL, Encoder, EncoderUnavailable
from matchme_embeddings.hub import load_sentence_transformer, stock_vectors
from tests.decks import COLOR, SHAPE
from tests.needs import missing

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def encoder():
    encoder = Encoder()
    if encoder.encode(["ready"]).exception():
        missing(encoder.problem)
    yield encoder
    encoder.close()


def test_the_vectors_are_those_of_stock_siglip_padded_to_64_tokens(encoder):
    texts = ["pikachu", "A rainy  afternoon in São Paulo, isn't it?", "very " * 80 + "long"]
    model = load_sentence_transformer(MODEL)
    padded = {"text": {"padding": "max_length", "max_length": 64}}
    reference = model.encode(texts, processing_kwargs=padded, normalize_embeddings=True)
    assert (encoder.encode(texts).result() * reference).sum(1).min() > 0.9999
    assert np.allclose(stock_vectors(model, texts), reference)


@pytest.mark.parametrize(
    ("deck", "phrase", "card"),
    [
        (COLOR, "a bowl of ripe strawberries", "red"),
        (COLOR, "freshly mown football pitch", "green"),
        (COLOR, "grandpa's old leather armchair", "brown"),
        (SHAPE, "an ancient Egyptian pyramid tomb", "triangle"),
    ],
)
async def test_an_unseen_phrase_gets_a_card_and_its_neighbours(encoder, deck, phrase, card):
    [guess] = await DefaultTeammate(encoder).guess(deck, [Cue(phrase)])
    assert guess.source == "encoder"
    assert next(iter(guess.within(deck.card_ids))) == card
    assert guess.leaned_on
    assert sum(guess.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("word", ["香蕉", "клубника", "موز", "?!?!"])
async def test_a_script_that_it_cannot_read_comes_out_unsure(encoder, word):
    [guess] = await DefaultTeammate(encoder).guess(COLOR, [Cue(word)])
    assert guess.source == "unsure"
    assert max(guess.probabilities.values()) < 0.15


def test_the_copy_of_the_weights_is_reused_and_made_again_if_cut_short(
    encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(weights, "HF_ASSETS_CACHE", str(tmp_path))
    head = weights.text_weights(MODEL)["head.weight"]
    [copy] = tmp_path.glob("*/*")
    whole = copy.stat().st_size
    os.truncate(copy, whole // 2)
    weights.text_weights(MODEL)
    assert copy.stat().st_size == whole
    monkeypatch.delattr(weights, "load_sentence_transformer")
    assert weights.text_weights(MODEL)["head.weight"].equal(head)


@pytest.mark.parametrize("place", ["new", "a-file"])
def test_a_first_start_works_whether_or_not_a_copy_can_be_kept(
    encoder, tmp_path, monkeypatch, place
):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / place))
    with closing(Encoder()) as first:
        vector = first.encode(["pikachu"]).result()
    assert np.allclose(vector, encoder.encode(["pikachu"]).result(), atol=1e-5)


def test_a_games_word_overtakes_a_batch(encoder):
    batch = encoder.encode([f"thing number {n}" for n in range(48)])
    encoder.encode(["one word"]).result()
    assert not batch.done()
    assert batch.result().shape == (48, 768)


async def test_a_game_does_not_wait_out_a_slow_load_and_survives_the_encoders_death():
    encoder = Encoder()
    teammate = DefaultTeammate(encoder)
    [hurried] = await teammate.guess(COLOR, [Cue("a very big banana", timeout=0)])
    assert (encoder.state, hurried.source) == ("loading", "parts")
    while encoder.process is None:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    encoder.process.kill()
    [later] = await teammate.guess(COLOR, [Cue("another big banana")])
    assert (encoder.state, later.source) == ("failed", "parts")


async def test_without_a_model_the_lexicon_plays_on_and_the_user_is_told(tmp_path, caplog):
    encoder = Encoder(str(tmp_path))
    known, phrase = await DefaultTeammate(encoder).guess(COLOR, [Cue("coal"), Cue("my wet coal")])
    assert (known.source, phrase.source) == ("lexicon", "parts")
    assert "could not be had" in caplog.text
    assert isinstance(encoder.encode(["more"]).exception(), EncoderUnavailable)
