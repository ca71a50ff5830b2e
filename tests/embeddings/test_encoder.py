import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import snapshot_download

from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import Cue
from matchme_embeddings.encoder import Encoder, EncoderUnavailable, store, worker
from matchme_embeddings.encoder.model import GRAPH, MODEL, REVISION
from matchme_embeddings.similarity import load_sentence_transformer, stock_vectors
from matchme_embeddings.training.graph import tower_graph
from tests.decks import COLOR

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def published_model(encoder):
    return Path(snapshot_download(MODEL, revision=REVISION))


@pytest.fixture
def copy(encoder, tmp_path):
    """The converted model, to be damaged. Files are only ever replaced, so links will do."""
    folder = tmp_path / "copy"
    try:
        shutil.copytree(store.default_folder(), folder, copy_function=os.link)
    except shutil.Error:
        shutil.copytree(store.default_folder(), folder, dirs_exist_ok=True)
    yield folder
    shutil.rmtree(folder)


def names_in(folder):
    return {file.name for file in folder.iterdir()} - {"lock"}


def replace_file(path, content):
    path.unlink()
    path.write_bytes(content)


def test_the_vectors_are_those_of_stock_siglip_padded_to_64_tokens(encoder):
    texts = ["pikachu", "a rainy day in são paulo, isn't it?", "very " * 80, "消防車", "клубника"]
    model = load_sentence_transformer(MODEL, REVISION)
    padded = {"text": {"padding": "max_length", "max_length": 64}}
    reference = model.encode(texts, processing_kwargs=padded, normalize_embeddings=True)
    assert (encoder.encode(texts).result() * reference).sum(1).min() > 0.999
    assert np.allclose(stock_vectors(model.encode, texts), reference)


def test_the_shipped_graph_is_the_one_that_the_code_builds():
    assert GRAPH.read_bytes() == tower_graph()


def test_a_texts_vector_does_not_depend_on_its_company(encoder):
    alone, together = encoder.encode(["owl"]).result(), encoder.encode(["a zoo", "OWL"]).result()
    assert np.allclose(alone[0], together[1], atol=2e-3)


def test_playing_imports_no_torch(encoder):
    code = (
        "import sys; from matchme_embeddings.encoder import Encoder\n"
        "Encoder().encode(['owl']).result(); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_only_the_damaged_steps_are_downloaded_again(encoder, copy):
    weights = (copy / "3.mlp.fc1.weight").read_bytes()
    replace_file(copy / "3.mlp.fc1.weight", weights[:-1] + bytes([weights[-1] ^ 1]))
    replace_file(copy / "tokens7.sha256", b'{"tokens7.wei')
    (copy / "tower.onnx").unlink()
    seen = []
    store.prepare(copy, None, lambda done, total: seen.append(total - done))
    assert seen == [3, 2, 1, 0]
    assert (copy / "3.mlp.fc1.weight").read_bytes() == weights
    assert names_in(copy) == names_in(store.default_folder())


def test_a_download_that_was_stopped_goes_on_from_there(copy, published_model):
    for step in ("tokens0", "tokens1", "tokens2"):
        (copy / f"{step}.sha256").unlink()

    def stop_before_the_last(done, total):
        if total - done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.prepare(copy, published_model, stop_before_the_last)
    seen = []
    store.prepare(copy, published_model, lambda done, total: seen.append(total - done))
    assert seen == [1, 0]


def test_the_converted_model_is_under_300_mb(encoder):
    assert sum(file.stat().st_size for file in store.default_folder().iterdir()) < 300e6


def test_a_games_word_overtakes_a_batch(encoder):
    order = []
    batch = encoder.encode([f"thing number {n}" for n in range(96)])
    word = encoder.encode(["one word"])
    for name, job in (("word", word), ("batch", batch)):
        job.add_done_callback(lambda _, name=name: order.append(name))
    assert batch.result().shape == (96, 768)
    assert order[0] == "word"


async def test_a_game_does_not_wait_out_a_slow_load():
    with closing(Encoder()) as encoder:
        [hurried] = await DefaultTeammate(encoder).guess(COLOR, [Cue("my big coal", timeout=0)])
    assert hurried.source == "parts"


async def test_without_a_model_the_lexicon_plays_on_until_the_encoder_recovers(
    copy, published_model, tmp_path, caplog, monkeypatch
):
    (copy / "tokens0.sha256").unlink()
    with closing(Encoder(str(tmp_path / "model"), copy)) as encoder:
        teammate, cues = DefaultTeammate(encoder), [Cue("coal"), Cue("my wet coal")]
        assert [g.source for g in await teammate.guess(COLOR, cues)] == ["lexicon", "parts"]
        assert "could not be loaded" in encoder.problem
        assert isinstance(encoder.encode(["more"]).exception(), EncoderUnavailable)
        (tmp_path / "model").symlink_to(published_model)
        monkeypatch.setattr(worker, "RETRY_SECONDS", 0)
        assert [g.source for g in await teammate.guess(COLOR, cues)] == ["lexicon", "encoder"]
        assert (encoder.state, encoder.problem) == ("ready", None)
    assert "could not be loaded" in caplog.text


def test_a_clue_that_needs_the_download_cannot_be_read_yet():
    encoder = Encoder()
    teammate, encoder.downloaded = DefaultTeammate(encoder), 40
    assert teammate.can_read(COLOR, "coal")
    assert not teammate.can_read(COLOR, "my wet coal")
