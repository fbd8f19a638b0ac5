from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def errant():
    """The official package, as the independent answer."""
    if find_spec("en_core_web_sm") is None:
        pytest.skip("spaCy's English model is not installed")
    import errant

    return errant.load("en")
