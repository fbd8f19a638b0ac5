"""Self-contained HTML pages about corpora and models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redraft.reports.corpus_page import write_corpus_page
    from redraft.reports.evaluation_page import write_evaluation_page

__all__ = ["write_corpus_page", "write_evaluation_page"]


def __getattr__(name: str) -> Any:
    """The page about a corpus must not need the libraries that a model does."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"redraft.reports.{name.removeprefix('write_')}"), name)
