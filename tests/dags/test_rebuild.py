"""The real DAG under `airflow dags test`, in an environment that has neither Redraft, Beam nor torch."""

import json

import pytest

from redraft.corpora.corpus import Corpus
from redraft.pipelines import build
from tests.notation import essay, write_lines
from tests.servers import BIN, ROOT, other_environment, run

RECIPE = """
seed: 7
sources:
  a: {format: bea, language: en, files: {train: a.jsonl, test: b.jsonl}, views: {sentence: {limit: {train: 9}}}}
  b: {format: bea, language: en, files: {train: a.jsonl}, views: {whole: {}}}
"""
TRAINING = """
model: {width: 16, heads: 2, feed_forward: 16, encoder_layers: 1, decoder_layers: 1}
keep_bias: 0
stages: {only: {tables: a-sentence, steps: 50}}
"""


@pytest.fixture(scope="module")
def trigger(tmp_path_factory):
    programs = other_environment("airflow")
    assert "No module named" in run(programs / "python", "-c", "import apache_beam", fails=True)
    env = {
        "AIRFLOW_HOME": str(tmp_path_factory.mktemp("airflow")),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "REDRAFT_COMMAND": str(BIN / "redraft"),
    }
    run(programs / "airflow", "db", "migrate", env=env)
    return lambda **conf: run(
        programs / "airflow", "dags", "test", "redraft_rebuild", "--conf", json.dumps(conf), env=env
    )


def test_settings_and_paths_arrive_as_typed_and_a_rerun_adds_no_rows(trigger, tmp_path):
    write_lines(tmp_path / "a.jsonl", [essay(f"I [has>have] {i % 6} cats. Bye {i % 6}.") for i in range(12)])
    write_lines(tmp_path / "b.jsonl", [essay("She [have>has] a dog.")])
    (recipe := tmp_path / "my recipe.yaml").write_text(RECIPE)
    (tmp_path / "training.yaml").write_text(TRAINING)
    out = tmp_path / "a b $(x) {{ ds }}"
    conf = {"recipe": str(recipe), "out": str(out), "seed": 0, "dedup": False}
    expected = build(recipe, tmp_path / "by hand", overrides={"seed": 0, "clean.duplicates": False})
    assert expected.fingerprint != build(recipe, tmp_path / "defaults").fingerprint

    log = trigger(**conf)
    assert Corpus.open(out).manifest == expected.manifest
    assert "--only=a" in log and "--only=b" in log and "shards match the manifest" in log

    model = {
        "train_recipe": str(tmp_path / "training.yaml"),
        "train_set": {"stages.only.steps": 2},
        "run": str(tmp_path / "run"),
    }
    log = trigger(**conf, **model, evaluate_table="a-sentence")
    assert Corpus.open(out).manifest == expected.manifest and Corpus.open(out).verify() == []
    assert "ended at step 2" in log and expected.fingerprint in log
