"""Settings for a process of our own that only works on text."""

import gc
import sys


class _NoTorch:
    """spaCy would import it, to no purpose. `None` in `sys.modules` would do as well, but SciPy trips over that."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "torch":
            raise ModuleNotFoundError("this process only works on text", name=name)


def tune_for_text() -> None:
    sys.meta_path.insert(0, _NoTorch())
    gc.set_threshold(200_000)  # the work makes millions of tuples without cycles
