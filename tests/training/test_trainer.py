import json
import math

import pytest
import torch
import typer
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from typer.testing import CliRunner

from redraft.cli.train import train as train_command
from redraft.corpora.errors import RedraftError
from redraft.training import Model, train
from redraft.training.events import StageEnded, StageStarted, Stepped
from tests.training.toys import COPIES, accuracy, batch_of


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


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_saved_model_copies_unseen_words(recipe, corpus, out):
    run = train(recipe, corpus.path, out, {"stages.first.steps": 300, "model.dropout": 0})
    # Without the source, a letter costs log 8, and three tokens in four or more are letters.
    assert run.validations[0].loss > 0.75 * math.log(8) > 3 * run.validations[-1].loss
    assert accuracy(Model.load(out), COPIES[:60]) > 0.8


def test_validation_loss_is_that_of_all_held_out_tokens_without_dropout(recipe, corpus, out):
    run = train(recipe, corpus, out)
    batch = batch_of(Model.load(out / "model"), COPIES[:60])
    assert run.validations[-1].loss == pytest.approx(run.model.network(batch).item() / batch.size, rel=1e-5)


def test_tensorboard_reads_the_losses(recipe, corpus, out):
    run = train(recipe, corpus, out, {"runtime.tensorboard": True})
    plotted = EventAccumulator(str(out / "tensorboard/first")).Reload()
    assert [point.step for point in plotted.Scalars("loss/training")] == [1, 2, 3]
    assert [p.value for p in plotted.Scalars("loss/validation")] == pytest.approx(
        [v.loss for v in run.validations]
    )


def test_patience_ends_a_stage_with_the_mean_of_its_best_steps(recipe, write_corpus, tmp_path):
    # Learning to copy soon makes the opposite less likely.
    corpus = write_corpus({"copy": {"train": COPIES, "validation": [("abc", "hhhhhhh")]}})
    stage = {
        "tables": "copy",
        "steps": 500,
        "batch_tokens": 128,
        "learning_rate": 0.01,
        "schedule": "constant",
        "warmup": 0,
    }
    events = []
    validation = {"every": 1, "patience": 4, "average": 2}
    run = train(
        recipe,
        corpus,
        tmp_path / "run",
        {"stages.first": stage | {"validation": validation}},
        report=events.append,
    )
    ranked = [event.step for event in sorted(run.validations[1:], key=lambda event: event.loss)]
    [ended] = [event for event in events if isinstance(event, StageEnded)]
    assert (ended.stopped_early, ended.step, ended.kept) == (True, ranked[0] + 4, sorted(ranked[:2]))
    plain = [stage | {"steps": steps, "validation": {"tables": []}} for steps in ended.kept]
    one, two = (
        train(recipe, corpus, tmp_path / str(i), {"stages.first": x}).model.network.state_dict()
        for i, x in enumerate(plain)
    )
    torch.testing.assert_close(
        run.model.network.state_dict(), {name: (one[name] + two[name]) / 2 for name in one}
    )


def test_budgets_of_epochs_and_of_time(recipe, corpus, tmp_path):
    def steps(name, budget):
        events = []
        train(
            recipe,
            corpus,
            tmp_path / name,
            {"stages.first": {"tables": "copy", **budget}},
            report=events.append,
        )
        return [event for event in events if isinstance(event, Stepped)]

    rows = len(COPIES[60:])
    assert len(steps("epochs", {"epochs": 2, "batch_rows": 100, "accumulate": 2})) == math.ceil(rows / 100)
    timed = steps("time", {"minutes": 0.002, "batch_rows": 4})
    assert sum(event.seconds for event in timed[:-1]) < 0.12 <= sum(event.seconds for event in timed) + 1e-9


def test_the_log_and_the_config_record_the_run(recipe, corpus, out):
    train(recipe, corpus, out, {"stages.first.validation.every": 2})
    log = [json.loads(line) for line in (out / "log.jsonl").read_text().splitlines()]
    assert [line["step"] for line in log if line["event"] == "Stepped"] == [1, 2, 3]
    assert [line["step"] for line in log if line["event"] == "Validated"] == [0, 2, 3]
    config = json.loads((out / "model" / "config.json").read_text())
    assert (config["format_version"], config["language"], config["model"]["width"]) == (1, "en", 32)
    assert config["corpus_fingerprint"] == corpus.fingerprint


def test_a_stage_starts_from_the_weights_that_the_last_one_left(recipe, corpus, out):
    second = {"tables": ["other"], "steps": 1, "validation": {"tables": ["copy"]}}
    stages = {"first": {"tables": ["copy"], "steps": 2, "warmup": 0}, "second": second}
    events = []
    run = train(recipe, corpus, out, {"stages": stages}, report=events.append)
    start, end, next_start, _ = (validation.loss for validation in run.validations)
    assert start > end == next_start
    assert StageStarted("second", 0, 1, 1, 1, 60, 0) in events
    assert [event.tokens for event in events if isinstance(event, Stepped)][-1] == 4


@pytest.mark.parametrize("kind", ["bpe", "characters"])
def test_the_seed_alone_decides_the_weights(recipe, corpus, tmp_path, kind):
    def weights(name, overrides):
        torch.rand(1)
        train(recipe, corpus, tmp_path / name, {"vocabulary.kind": kind, **overrides})
        return (tmp_path / name / "model" / "model.safetensors").read_bytes()

    assert (
        weights("a", {}) == weights("b", {"stages.first.validation.tables": []}) != weights("c", {"seed": 1})
    )


def test_mixed_tables_train_once_the_language_is_named(recipe, corpus, out):
    run = train(recipe, corpus, out, {"stages.first.tables": ["copy", "ja-pairs"], "language": "ja"})
    assert run.model.config.language == "ja"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model.widht": 8}, "model: unknown key 'widht'. Did you mean 'width'"),
        ({"model.heads": 5}, "model: width 32 is not a multiple of heads 5"),
        ({"stages.first.steps": 0}, "stages.first.steps: .* greater than 0"),
        ({"stages.first.tables": ["cpy"]}, "stages.first.tables: .* Did you mean 'copy'"),
        ({"stages.first.tables": ["copy", "copy"]}, "stages.first.tables: 'copy' stands twice"),
        ({"stages.*.skip": True}, "stages: none is left"),
        ({"stages.first.steps": None}, "stages.first: give a budget"),
        ({"stages.first.masking": "mas"}, "stages.first.masking: .* Did you mean 'mass'"),
        ({"model.context": "decoder"}, "model.context: no stage trains it"),
        ({"stages.first.tables": ["empty"]}, "stages.first.tables: .* has no rows"),
        (
            {"stages.first.validation.tables": ["other"]},
            "stages.first.validation: .* unknown split 'validation'",
        ),
        ({"stages.first.validation.split": "dev"}, "stages.first.validation: .* unknown split 'dev'"),
        ({"stages.first.tables": ["copy", "ja-pairs"]}, "language: the tables are in en and ja"),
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
        (
            {"stages.first.weight_decay": 1e30},
            "stage first: the loss or its gradient is not finite at step 2",
        ),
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
    with pytest.raises(RedraftError, match="seed was 0, now 1"):
        train(recipe, corpus, out, {"seed": 1})
    with pytest.raises(RedraftError, match="run's own folder"):
        train(recipe, corpus, out, {"start_from": str(out)}, overwrite=True)
    assert contents(out) == before
    with pytest.raises(RedraftError, match="max_length"):
        train(recipe, corpus, out, {"model.max_length": 2}, overwrite=True)
    assert Model.load(out / "replaced-model").config.recipe["seed"] == 0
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
        "stages.first.tables=[other]",
    ]
    first = CliRunner().invoke(app, arguments)
    assert "1 training examples, no validation" in first.output
    second = CliRunner().invoke(
        app, [*arguments, "--overwrite", "--set", "stages.first.validation.split=test"]
    )
    assert "max_length: 1 training and 1 validation examples" in second.output
    assert second.output.count("  validation loss") == 2
    assert (first.exit_code, second.exit_code) == (0, 0)


def test_tokenised_and_raw_tables_are_not_mixed(recipe, write_corpus, out):
    corpus = write_corpus({"a": {"train": COPIES}, "b": {"train": COPIES}})
    corpus.manifest.tables["a"].tokenised = True
    with pytest.raises(RedraftError, match="a is tokenised and b is not"):
        train(recipe, corpus, out, {"stages.*.tables": ["a", "b"]})
