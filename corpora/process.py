"""Settings for a process of our own that only works on text."""

import gc
import sys


def tune_for_text() -> None:
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]  # spaCy would import it, to no purpose
    gc.set_threshold(200_000)  # the work makes millions of tuples without cycles
