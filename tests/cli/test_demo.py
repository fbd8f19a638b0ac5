import json
import re

import pytest
import torch
from typer.testing import CliRunner

from redraft.cli.main import app
from redraft.corpora.corpus import Corpus
from redraft.training import Model, recipe


@pytest.fixture
def short_recipes(tmp_path, monkeypatch):
    """The bundled training recipes, with fewer steps."""
    folder = tmp_path / "recipes"
    folder.mkdir()
    for path in recipe.BUNDLED.glob("demo-*.yaml"):
        (folder / path.name).write_text(re.sub(r"steps: \d+", "steps: 8", path.read_text()))
    monkeypatch.setattr(recipe, "BUNDLED", folder)
    torch.set_num_threads(1)


@pytest.mark.usefixtures("short_recipes")
def test_the_demo_builds_and_trains_and_can_be_run_again(tmp_path):
    out = tmp_path / "demo"
    for _ in range(2):
        result = CliRunner().invoke(app, ["demo", "--out", str(out)], catch_exceptions=False)
        assert result.exit_code == 0
    assert "toys" in result.output
    assert result.output.count("unchanged source") == 4

    corpus = Corpus.open(out / "corpus")
    assert not corpus.manifest.rejects
    for table in corpus.manifest.tables.values():
        assert all(table.splits[split].counts.kept for split in ("train", "validation", "test"))
    for language in ("en", "ja"):
        config = Model.load(out / language).config
        assert (config.language, config.corpus_fingerprint) == (language, corpus.fingerprint)
        log = map(json.loads, (out / language / "log.jsonl").read_text().splitlines())
        *_, before, after = (line["loss"] for line in log if line["event"] == "Validated")
        assert after < before
        assert f"{after:.3f}" in result.output
