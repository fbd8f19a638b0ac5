import json
import shutil

import pytest

from redraft.corpora.errors import RedraftError
from redraft.corpora.settings import load_settings
from redraft.pipelines import Recipe as CorpusRecipe
from redraft.pipelines import build
from redraft.training import Corrector, experiment, recipe
from redraft.training.experiment import Experiment, run_experiment
from tests.notation import article, write_lines
from tests.servers import BIN, run

TINY = """
vocabulary: {kind: characters}
model: {width: 16, heads: 2, feed_forward: 16, encoder_layers: 1, decoder_layers: 1}
keep_bias: 99
runtime: {tensorboard: false}
stages: {only: {tables: s-whole, steps: 9}}
"""
PLAN = """
set: {stages.only.steps: 2}
systems:
  first: {recipe: tiny.yaml, compare: false}
  plain: {recipe: tiny.yaml, start_from: first}
  copying: {recipe: tiny.yaml, start_from: first, set: {model.copying: true}}
tests:
  connectives: {table: s-whole, metrics: [c-f1], always_insert: また、}
"""


@pytest.fixture
def job(tmp_path):
    files = {
        split: write_lines(
            tmp_path / f"{split}.jsonl",
            [article(f"{split}{i}だ。また、雨だ。しかし、行く。") for i in range(4)],
        )
        for split in ("train", "test")
    }
    source = {
        "format": "wiki40b",
        "language": "ja",
        "files": files,
        "views": {"whole": {}},
        "corrupt": {"kinds": "connective"},
    }
    (tmp_path / "tiny.yaml").write_text(TINY)
    (tmp_path / "plan.yaml").write_text(PLAN)
    return (
        tmp_path / "plan.yaml",
        build(CorpusRecipe(sources={"s": source}), tmp_path / "corpus").path,
        tmp_path / "out",
    )


def test_the_command_compares_systems_and_a_rerun_neither_trains_nor_decodes(job, monkeypatch):
    plan, corpus, out = job
    printed = run(BIN / "redraft", "experiment", plan, "--corpus", corpus, "--out", out)
    assert (
        "are synthetic" in printed
        and "against plain" in printed
        and "(synthetic)" in (out / "connectives.html").read_text()
    )
    stored = json.loads((out / "results.json").read_text())
    [by_document, _] = stored["tests"]["connectives"]["reports"]
    assert {system["name"]: system["score"] for system in by_document["systems"]} == {
        "plain": 0,
        "copying": 0,
        "always また、": 0.5,
    }
    outputs = {path.name: path.read_text().splitlines() for path in (out / "connectives.outputs").iterdir()}
    assert sorted(outputs) == ["1-plain.txt", "2-copying.txt", "3-always-また.txt"]
    assert outputs["3-always-また.txt"] == [f"test{i}だ。また、雨だ。また、行く。" for i in range(4)]
    assert json.loads((out / "plain/redraft-run.json").read_text())["start_from"] == str(out / "first")

    tuned = run_experiment(*job, {"tests.connectives.tune_on": "train"}).tests["connectives"].systems
    assert (
        abs(tuned["plain"]["keep_bias"])
        <= 5
        < stored["tests"]["connectives"]["systems"]["plain"]["keep_bias"]
    )
    monkeypatch.setattr(Corrector, "correct_all", None)
    assert run_experiment(*job, {"tests.connectives.tune_on": "train"}).tests["connectives"].systems == tuned
    assert json.loads(json.dumps(run_experiment(*job).to_dict())) == stored


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (
            {"systems.copying.set": {"stages.only.tables": "s-hole"}},
            "systems.copying: .*Did you mean 's-whole'",
        ),
        ({"systems.first.start_from": "plain"}, "unknown earlier system 'plain'"),
        ({"tests.connectives.split": "dev"}, "unknown split 'dev'"),
        ({"tests.connectives.tune_on": "test"}, "would inflate the score"),
        ({"tests.connectives.metrics": ["cf1"]}, "Did you mean 'c-f1'"),
    ],
)
def test_a_mistake_shows_before_any_training(job, overrides, message):
    with pytest.raises(RedraftError, match=message):
        run_experiment(*job, overrides)
    assert not job[2].exists()


@pytest.mark.parametrize("path", sorted(experiment.BUNDLED.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_system_of_a_bundled_experiment_is_another_valid_recipe(path):
    systems = load_settings(Experiment, path).systems.values()
    found = [
        load_settings(recipe.Recipe, recipe.BUNDLED / f"{x.recipe}.yaml", x.set, recipe.BUNDLED)
        for x in systems
    ]
    assert len({settings.model_dump_json() for settings in found}) == len(systems) > 3


def test_a_system_is_not_kept_once_the_one_that_it_started_from_is_another(job):
    run_experiment(*job)
    shutil.rmtree(job[2] / "first")
    with pytest.raises(
        RedraftError, match=r"plain: holds a run .* starting weights was .* Delete that folder"
    ):
        run_experiment(*job, {"systems.first.set": {"seed": 1}})
