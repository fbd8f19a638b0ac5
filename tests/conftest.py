import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of real data, which is not part of the repository."""
    if "REDRAFT_REFERENCE_DATA" not in os.environ:
        pytest.skip("REDRAFT_REFERENCE_DATA is not set")
    return Path(os.environ["REDRAFT_REFERENCE_DATA"]).absolute()
