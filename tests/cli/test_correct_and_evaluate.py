"""One small model that really learns: `is` becomes `was` after a sentence that says `Once`."""

import json
import random
import re
import subprocess

import pytest
import torch

from redraft.corpora.errors import RedraftError
from redraft.pipelines import build
from redraft.training import Model, train
from redraft.training.evaluation import evaluate
from redraft.training.events import StageEnded, Tuned
from redraft.training.tuning import search, tune
from tests.notation import essay, write_lines
from tests.servers import BIN

CORPUS = "clean: {duplicates: false, leaks: false}\nsources: {e: {format: bea, language: en, files: {train: a.json, validation: b.json, test: c.json}, views: {document: , sentence: }}}"
TRAINING = """
model: {width: 32, heads: 2, feed_forward: 64, encoder_layers: 1, decoder_layers: 1, context: decoder, copying: true}
precision: float32
stages:
  only: {tables: e-document, steps: 150, batch_tokens: 256, learning_rate: 0.01, warmup: 10, validation: {metric: m2, every: 50}}
"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    torch.set_num_threads(1)
    folder, rng = tmp_path_factory.mktemp("trained"), random.Random(0)
    for name, count in ("a", 300), ("b", 20), ("c", 40):
        stories = [
            ("Once we ran.", "[is>was]") if rng.random() < 0.5 else ("Now we run.", "is")
            for _ in range(count)
        ]
        write_lines(
            folder / f"{name}.json",
            [essay(f"{first} It {verb} {rng.choice(['fun', 'hot'])}.") for first, verb in stories],
        )
    (folder / "corpus.yaml").write_text(CORPUS)
    (folder / "training.yaml").write_text(TRAINING)
    events = []
    run = train(
        folder / "training.yaml",
        build(folder / "corpus.yaml", folder / "corpus"),
        folder / "run",
        report=events.append,
    )
    return run, folder / "corpus", events


def test_the_metric_picks_the_checkpoint_and_the_tuned_bias_is_stored(trained):
    run, _, events = trained
    [ended], [tuned] = (
        [event for event in events if isinstance(event, kind)] for kind in (StageEnded, Tuned)
    )
    best = max(run.validations[1:], key=lambda validation: validation.score)
    assert (ended.kept, best.score) == ([best.step], 1)
    config = Model.load(run.path).config
    assert (config.keep_bias, config.min_confidence) == (tuned.keep_bias, tuned.min_confidence)


@pytest.mark.parametrize("peak", [-2, 0, 1.5])
def test_the_search_climbs_to_the_best_bias(peak):
    tuned = search(lambda bias: {0: -abs(bias), 0.3: 3 - abs(bias - peak), 0.6: 3 - abs(bias - peak)})
    assert (tuned.keep_bias, tuned.min_confidence) == (peak, 0.3)


def test_the_search_goes_on_down_while_a_model_makes_no_edits():
    assert search(lambda bias: {0: {-2: 0.1, -2.5: 0.2}.get(bias, 0)}).keep_bias == -2.5


def test_a_slight_gain_above_zero_does_not_hide_a_greater_one_below():
    assert search(lambda bias: {0: {1: 0.24, -1: 0.27}.get(bias, 0.23)}).keep_bias == -1


def test_tuning_on_a_test_split_is_refused(trained):
    with pytest.raises(RedraftError, match="Use a validation split"):
        tune(trained[0].path, trained[1], "e-document", "test")


def test_context_is_worth_what_the_comparison_says(trained):
    found = evaluate(
        trained[0].path,
        trained[1],
        "e-document",
        "test",
        metrics=["m2"],
        contexts=["given", "shuffled", "none"],
    )
    assert [report.settings["by"] for report in found.reports] == ["document", "sentence"]
    for report in found.reports:
        given, shuffled, _ = report.systems
        assert (given.score, report.source.score) == (1, 0)
        assert shuffled.score < 0.8
        assert shuffled.difference.bootstrap_p < 0.01


def test_the_commands(trained, redraft, tmp_path):
    run, corpus, _ = trained
    (tmp_path / "in.txt").write_bytes("\ufeffOnce we ran.  It is fun.\r\n\r\nNow we run. It is hot.".encode())
    record = json.loads(redraft("correct", run.path, "in.txt", "--format", "jsonl").stdout)
    assert record["edits"] == [{"start": 18, "end": 20, "text": "was"}]
    assert (
        redraft("correct", run.path, stdin="Once we ran. It is hot.\n").stdout == "Once we ran. It was hot.\n"
    )
    assert (
        "It [-is-]{+was+} fun."
        in redraft("correct", run.path, "in.txt", "--format", "diff", "--beam", 3).stdout
    )
    table = redraft(
        "evaluate",
        run.path,
        run.path / "model",
        "--corpus",
        corpus,
        "--table",
        "e-document",
        "--split",
        "test",
    ).stdout
    assert re.search(r"errant by document.*\n.* 1\.0000 .*\n.*\nunchanged source", table)
    assert "gleu by sentence" in table
    assert "bootstrap p" in table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_from_windows_is_corrected_in_its_own_encoding(trained, tmp_path, encoding):
    text = "\ufeffOnce we ran. It is fun.\r\n\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    printed = subprocess.check_output([BIN / "redraft", "correct", trained[0].path, tmp_path / "a.txt"])
    assert printed == text.replace("is", "was").encode(encoding)
