import pytest

from matchme.teammates.default import DefaultTeammate
from matchme_embeddings.encoder import Encoder
from tests.needs import missing


@pytest.fixture(scope="package")
def encoder():
    """The real one, which is downloaded on first use."""
    encoder = Encoder()
    if encoder.encode(["ready"]).exception():
        missing(encoder.problem)
    yield encoder
    encoder.close()


@pytest.fixture(scope="package")
def default(encoder):
    return DefaultTeammate(encoder)
