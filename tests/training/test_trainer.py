import json
import math
import random

import pytest
import torch
import typer
from typer.testing import CliRunner

from redraft.cli.train import train as train_command
from redraft.corpora.errors import RedraftError
from redraft.training import Model, train
from redraft.training.batches import Batch
from redraft.training.events import StageStarted, Stepped
from redraft.training.token_cache import Example

RECIPE = """
vocabulary: {kind: characters}
model: {width: 32, heads: 2, feed_forward: 64, encoder_layers: 1, decoder_layers: 1, max_length: 16}
stages:
  - {name: first, tables: [copy], steps: 3, batch_tokens: 128, learning_rate: 1e-2, warmup: 20}
"""
_random = random.Random(0)
WORDS = list(dict.fromkeys("".join(_random.choices("abcdefgh", k=_random.randint(3, 5))) for _ in range(700)))
COPIES = [(word, word) for word in WORDS]


@pytest.fixture
def corpus(write_corpus):
    return write_corpus(
        {
            "copy": {"train": COPIES[60:], "validation": COPIES[:60]},
            "other": {"train": [("a", "b"), ("a" * 20, "b")], "test": [("b", "a"), ("b", "a" * 20)]},
            "ja-pairs": {"train": [("雨", "雪")]},
            "empty": {"train": []},
        },
        shard_rows=400,
    )


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    return tmp_path / "recipe.yaml"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_saved_model_copies_unseen_words(recipe, corpus, out):
    run = train(recipe, corpus.path, out, {"stages.0.steps": 300, "model.dropout": 0})
    # Without the source, a letter costs log 8, and three tokens in four or more are letters.
    assert run.validations[0].loss > 0.75 * math.log(8) > 3 * run.validations[-1].loss
    model = Model.load(out)
    batch = Batch.of([Example(ids, ids) for ids in model.vocabulary.encode(WORDS[:60])], model.vocabulary)
    assert (model.network.logits(batch).argmax(dim=1) == batch.labels).float().mean() > 0.95


def test_validation_loss_is_that_of_all_held_out_tokens_without_dropout(recipe, corpus, out):
    run = train(recipe, corpus, out)
    model = Model.load(out / "model")
    batch = Batch.of([Example(ids, ids) for ids in model.vocabulary.encode(WORDS[:60])], model.vocabulary)
    assert run.validations[-1].loss == pytest.approx(model.network(batch).item(), rel=1e-5)


def test_the_log_and_the_config_record_the_run(recipe, corpus, out):
    train(recipe, corpus, out, {"stages.0.validation.every": 2})
    log = [json.loads(line) for line in (out / "log.jsonl").read_text().splitlines()]
    assert [line["step"] for line in log if line["event"] == "Stepped"] == [1, 2, 3]
    assert [line["step"] for line in log if line["event"] == "Validated"] == [0, 2, 3]
    config = json.loads((out / "model" / "config.json").read_text())
    assert (config["format_version"], config["language"], config["model"]["width"]) == (1, "en", 32)
    assert config["corpus_fingerprint"] == corpus.fingerprint


def test_a_stage_starts_from_the_weights_that_the_last_one_left(recipe, corpus, out):
    second = {"name": "second", "tables": ["other"], "steps": 1, "validation": {"tables": ["copy"]}}
    stages = [{"name": "first", "tables": ["copy"], "steps": 2, "warmup": 0}, second]
    events = []
    run = train(recipe, corpus, out, {"stages": stages}, report=events.append)
    start, end, next_start, _ = (validation.loss for validation in run.validations)
    assert start > end == next_start
    assert StageStarted("second", 1, 1, 1, 60, 0) in events
    assert [event.tokens for event in events if isinstance(event, Stepped)][-1] == 4


@pytest.mark.parametrize("kind", ["bpe", "characters"])
def test_the_seed_alone_decides_the_weights(recipe, corpus, tmp_path, kind):
    def weights(name, overrides):
        torch.rand(1)
        train(recipe, corpus, tmp_path / name, {"vocabulary.kind": kind, **overrides})
        return (tmp_path / name / "model" / "model.safetensors").read_bytes()

    assert weights("a", {}) == weights("b", {"stages.0.validation.every": 1}) != weights("c", {"seed": 1})


def test_mixed_tables_train_once_the_language_is_named(recipe, corpus, out):
    run = train(recipe, corpus, out, {"stages.0.tables": ["copy", "ja-pairs"], "language": "ja"})
    assert run.model.config.language == "ja"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model.widht": 8}, "model: unknown key 'widht'. Did you mean 'width'"),
        ({"model.heads": 5}, "model: width 32 is not a multiple of heads 5"),
        ({"stages.0.steps": 0}, "stages.0.steps: .* greater than 0"),
        ({"stages.0.tables": ["cpy"]}, "stages.0.tables: .* Did you mean 'copy'"),
        ({"stages.0.tables": ["copy", "copy"]}, "stages.0.tables: 'copy' stands twice"),
        ({"stages": [{"name": "a", "tables": ["copy"], "steps": 1}] * 2}, "stages: 'a' stands twice"),
        ({"stages.0.tables": ["empty"]}, "stages.0.tables: .* has no rows"),
        ({"stages.0.validation.tables": ["other"]}, "stages.0.validation: .* unknown split 'validation'"),
        ({"stages.0.validation.split": "dev"}, "stages.0.validation: .* unknown split 'dev'"),
        ({"stages.0.tables": ["copy", "ja-pairs"]}, "language: the tables are in en and ja"),
        ({"language": "ja"}, "language: the tables are in en"),
    ],
)
def test_a_mistake_in_the_recipe_is_named_before_anything_is_written(recipe, corpus, out, overrides, message):
    with pytest.raises(RedraftError, match=f"recipe.yaml: {message}"):
        train(recipe, corpus, out, overrides)
    assert not out.exists()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model.max_length": 3}, r"stage first: all \d+ train examples of copy .* Raise model.max_length"),
        ({"stages.0.weight_decay": 1e30}, "stage first: the loss is nan at step 2"),
    ],
)
def test_a_run_that_cannot_learn_saves_no_model(recipe, corpus, out, overrides, message):
    with pytest.raises(RedraftError, match=message):
        train(recipe, corpus, out, overrides)
    assert not (out / "model").exists()


def test_an_earlier_run_is_replaced_only_on_request(recipe, corpus, out):
    train(recipe, corpus, out)
    (out / "model" / "notes.txt").write_text("mine")
    before = contents(out)
    with pytest.raises(RedraftError, match="holds an earlier run"):
        train(recipe, corpus, out, {"seed": 1})
    assert contents(out) == before
    train(recipe, corpus, out, {"seed": 1}, overwrite=True)
    assert Model.load(out).config.recipe["seed"] == 1
    assert (out / "log.jsonl").read_text().count("StageStarted") == 1
    assert (out / "model" / "notes.txt").read_text() == "mine"


def test_a_folder_of_other_files_is_never_touched(recipe, corpus, out):
    out.mkdir()
    (out / "log.jsonl").write_text("mine")
    with pytest.raises(RedraftError, match="not a run folder"):
        train(recipe, corpus, out, overwrite=True)
    assert contents(out) == {out / "log.jsonl": b"mine"}


def test_a_live_run_cannot_be_overwritten(recipe, corpus, out):
    with pytest.raises(RedraftError, match="another run is training here"):
        train(recipe, corpus, out, report=lambda _: train(recipe, corpus, out, overwrite=True))


def test_the_command_prints_losses_and_what_was_left_out(recipe, corpus, out):
    app = typer.Typer()
    app.command()(train_command)
    arguments = [
        str(recipe),
        "--corpus",
        str(corpus.path),
        "--out",
        str(out),
        "--set",
        "stages.0.tables=[other]",
    ]
    first = CliRunner().invoke(app, arguments)
    assert "1 training examples, no validation" in first.output
    second = CliRunner().invoke(app, [*arguments, "--overwrite", "--set", "stages.0.validation.split=test"])
    assert "max_length: 1 training and 1 validation examples" in second.output
    assert second.output.count("validation loss") == 2
    assert (first.exit_code, second.exit_code) == (0, 0)
