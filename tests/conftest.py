import pytest
from hypothesis import settings

from tests import tiny
from tests.studies import Checkout

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return tiny.save(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture(scope="session")
def finished(tmp_path_factory, tiny_folder):
    """A copy of the project in which a tiny study has run."""
    checkout = Checkout.create(tmp_path_factory.mktemp("finished"), tiny_folder)
    checkout.log = checkout.snakemake("--cores", "8")
    return checkout
