"""Corpus recipes, Beam transforms and the build."""

from redraft.pipelines.quiet import import_beam

import_beam()

from redraft.pipelines.builder import build, extract_source  # noqa: E402
from redraft.pipelines.recipe import Recipe  # noqa: E402
from redraft.pipelines.source import Source  # noqa: E402

__all__ = ["Recipe", "Source", "build", "extract_source"]
