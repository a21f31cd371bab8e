from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The real corpora, which cannot be committed: `shared/data` beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return folder
