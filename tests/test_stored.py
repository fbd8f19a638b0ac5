"""What each released format version stored still opens, whole. The folders of `stored/` are never made again."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from redraft.corpora import manifest
from redraft.corpora.corpus import Corpus
from redraft.corpora.corruption import learned
from redraft.training import Model, model_folder, run_folder, train
from redraft.training.data.framing import Example, Framing

STORED = Path(__file__).with_name("stored")


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda path: path.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_bytes())


def losses(model):
    """Of a few examples, through the vocabulary, the context, the switches and the pointer."""
    framing = Framing(model.vocabulary, model.config.model)
    source, target, context = model.vocabulary.encode(["He go home.", "He went home.", "It was late."])
    examples = [Example(source, target, framing.prefix(tasks), [context]) for tasks in (["gec"], [])]
    with torch.no_grad():
        return [model.network(framing.batch([example])).item() for example in examples]


def test_the_present_versions_are_kept():
    newest = max(module.FORMAT_VERSION for module in (manifest, learned, model_folder, run_folder))
    assert (STORED / f"version-{newest}").is_dir()


def test_a_corpus_has_its_rows(folder, expected):
    corpus = Corpus.open(folder / "corpus")
    assert corpus.verify() == []
    rows = corpus.rows("essays-document", "train")
    assert [
        {key: row[key] for key in then} for row, then in zip(rows, expected["rows"], strict=True)
    ] == expected["rows"]


def test_a_model_computes_what_it_did(folder, expected):
    assert losses(Model.load(folder / "model")) == pytest.approx(expected["losses"], rel=1e-4)


def test_a_stopped_run_goes_on_to_that_model(folder, expected):
    events = []
    run = train(folder / "training.yaml", folder / "corpus", folder / "run", report=events.append)
    assert [event.step for event in events if type(event).__name__ == "Stepped"] == [3, 4]
    assert losses(run.model) == pytest.approx(expected["losses"], rel=1e-3)


def test_learned_errors_keep_their_counts(folder):
    assert learned.LearnedErrors.load(folder / "errors.json").phrases["went"].wrong == {"go": 2}
