"""One recipe gives the same shards wherever it is built."""

import json
import shutil
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from redraft.corpora import locks
from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import pieces
from redraft.corpora.places import copy, files_under, name_in
from redraft.pipelines import Recipe, build, chunks, extract, extract_source
from redraft.pipelines.recipe import BUNDLED
from tests.notation import article, write_lines
from tests.servers import BIN, ROOT, free_port, other_environment, run, serving

DATAFLOW = [
    "--runner=DataflowRunner",
    "--project=demo-project",
    "--region=us-central1",
    "--temp_location=gs://bucket/tmp",
    "--no_auth",
    "--sdk_location=container",
    "--sdk_container_image=example.invalid/redraft:1",
    "--dry_run=true",
]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return build("demo", tmp_path_factory.mktemp("one-worker"), workers=1)


def assert_same(corpus, expected):
    assert corpus.manifest.tables == expected.manifest.tables
    assert corpus.verify() == []


def test_the_workers_packages_build_without_torch(tmp_path, expected):
    worker = other_environment("worker")
    assert "No module named 'torch'" in run(worker / "python", "-c", "import torch", fails=True)
    run(worker / "redraft", "build", "demo", "--out", tmp_path, "--workers", 2)
    assert_same(Corpus.open(tmp_path), expected)


def test_the_image_has_the_pinned_beam():
    [pin] = [
        line for line in (ROOT / "constraints.txt").read_text().split() if line.startswith("apache-beam==")
    ]
    assert f"ARG BEAM={pin.partition('==')[2]}\n" in (ROOT / "Dockerfile").read_text()


def test_a_dask_cluster_of_two_processes(tmp_path, expected):
    port, options = free_port(), ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    address = f"tcp://127.0.0.1:{port}"
    worker = [BIN / "dask", "worker", address, "--no-nanny", "--nthreads=2", *options]
    ask = f"from distributed import Client; client = Client({address!r}); "
    with (
        serving([BIN / "dask", "scheduler", f"--port={port}", *options], port),
        serving(worker),
        serving(worker),
    ):
        run(sys.executable, "-c", ask + "client.wait_for_workers(2)")
        run(
            BIN / "redraft",
            "build",
            "demo",
            "--out",
            tmp_path,
            "--",
            "--runner=DaskRunner",
            f"--dask_client_address={address}",
        )
        done = ask + "print(list(client.run(lambda dask_worker: dask_worker.state.executed_count).values()))"
        assert min(json.loads(run(sys.executable, "-c", done))) > 0
    assert_same(Corpus.open(tmp_path), expected)


def test_a_build_from_a_bucket_into_a_bucket_and_its_rebuild(bucket, expected):
    for path in files_under(BUNDLED):
        copy(path, bucket / "in" / name_in(BUNDLED, path))
    recipe, out = str(bucket / "in/demo.yaml"), str(bucket / "corpus")
    assert_same(corpus := build(recipe, out, workers=1), expected)
    assert list(corpus.rows("essays-whole", "test")) == list(expected.rows("essays-whole", "test"))
    build(recipe, out, progress=lambda *_: pytest.fail("nothing changed"))

    small = {
        "sources": {
            "e": {
                "format": "bea",
                "language": "en",
                "files": {"train": "sample/essays*.test.json*"},
                "views": {"whole": {}},
            }
        }
    }
    corpus = build(recipe, out, 1, small, beam_options=["--runner=FnApiRunner"])
    names = {name_in(corpus.path, path) for path in files_under(corpus.path)}
    assert {name for name in names if not name.startswith(".redraft")} == {
        "README.md",
        "manifest.json",
        "e-whole/train/part-00000-00000.parquet",
    }
    assert len({name.split("/")[2] for name in names if name.startswith(".redraft/extracted")}) == 1


def test_dataflow_accepts_each_graph_and_a_dry_run_marks_nothing_done(buckets, tmp_path):
    out, launch = "gs://bucket/dry", [other_environment("worker") / "redraft", "build", "demo", "--out"]
    assert "accepts the graph of the extract job" in run(*launch, out, "--", *DATAFLOW)
    assert "cannot write to this machine" in run(*launch, tmp_path, "--", *DATAFLOW, fails=True)
    script = f"""
from functools import partial
from redraft.pipelines import Recipe, build, publish, runners, select, workspace
from redraft.pipelines.provenance import Provenance
seen = []
corpus = build("demo", {out!r}, 1, progress=lambda job, *_: seen.append(job))
assert "extract" in seen
recipe = Recipe.load("demo")
work = workspace.Workspace(corpus.path / ".redraft", Provenance.of(recipe, corpus.path / ".redraft", print).source_keys, "key")
parts = [publish.Publication(staged, corpus.path / "part") for staged in work.staged_parts(recipe)]
for job, items in (select.select, [recipe]), (publish.publish, parts):
    try:
        runners.run_job(job.__name__, partial(job, workspace=work), items, {DATAFLOW!r})
    except runners.DryRun as outcome:
        print(len(items) > 0, outcome)
"""
    assert run(other_environment("worker") / "python", "-c", script).count("True Dry run") == 2


def test_remote_workers_read_local_inputs_from_the_bucket(bucket, tmp_path):
    sample = shutil.copytree(BUNDLED, tmp_path / "recipes")
    recipe = Recipe.load(sample / "demo.yaml")

    def vanish(job, done, _):
        if (job, done) == ("extract", 0):
            shutil.rmtree(sample)

    read = extract_source(recipe, bucket, "essays", beam_options=["--runner=FnApiRunner"], progress=vanish)
    assert read["train"].documents.kept > 0 and read["train"].files[0].path.startswith(str(sample))


def test_sources_extracted_beforehand_are_not_read_again(tmp_path, expected):
    for source in Recipe.load("demo").sources:
        extract_source("demo", tmp_path, source, 1)
    jobs = set()
    assert_same(build("demo", tmp_path, 1, progress=lambda job, *_: jobs.add(job)), expected)
    assert jobs == {"select", "publish"}


def test_a_worker_with_other_code_makes_no_rows(tmp_path, monkeypatch):
    ours, calls = extract.versions(), iter([{"code": "older"}])
    monkeypatch.setattr(extract, "versions", lambda: ours | next(calls, {}))
    with pytest.raises(RedraftError, match="the machine that started the build has older"):
        build("demo", tmp_path, 1)


@pytest.mark.parametrize("name", ["one-row-group.parquet", "lines.jsonl"])
def test_one_large_file_spreads_over_workers(tmp_path, monkeypatch, name):
    articles = [article(f"雨{i}だ。しかし、行く。") for i in range(700)]
    write_lines(tmp_path / "lines.jsonl", articles)
    pq.write_table(pa.Table.from_pylist(articles), tmp_path / "one-row-group.parquet")
    source = {"format": "wiki40b", "language": "ja", "files": {"train": tmp_path / name}, "views": {"ci": {}}}
    recipe = Recipe(sources={"w": source})
    whole = list(build(recipe, tmp_path / "whole").rows("w-ci", "train"))
    for module in pieces, chunks:
        monkeypatch.setattr(module, "PIECE_BYTES", 4000)
    spread = build(recipe, tmp_path / "spread", 1)
    assert len(spread.split("w-ci", "train").shards) > 4
    assert list(spread.rows("w-ci", "train")) == whole and len(whole) == 700


def test_a_lock_in_a_bucket_refuses_a_second_holder_and_outlives_no_dead_one(bucket, monkeypatch):
    monkeypatch.setattr(locks, "BEAT_SECONDS", 0.1)
    with locks.hold(bucket / "lock", "busy"), pytest.raises(locks.Busy), locks.hold(bucket / "lock", "busy"):
        pass
    assert not (bucket / "lock").exists()
    (bucket / "lock").write_bytes(b"a killed holder")
    started = time.monotonic()
    monkeypatch.setattr(locks._Lease, "_beat", lambda _: None)
    with locks.hold(bucket / "lock", "busy") as check:
        assert time.monotonic() - started > 1
        check()
        (bucket / "lock").write_bytes(b"one who took over")
        with pytest.raises(locks.Busy):
            check()
    assert (bucket / "lock").exists()


def test_a_mistyped_beam_option_or_bucket_is_refused(tmp_path):
    with pytest.raises(RedraftError, match=r"unknown Beam option --runer\. Did you mean --runner"):
        build("demo", tmp_path, beam_options=["--runer=DaskRunner"])
    for out in "gs://", Path("gs://"), "az://container/corpus":
        with pytest.raises(RedraftError, match="expected a local path, or one in a bucket"):
            build("demo", out)
