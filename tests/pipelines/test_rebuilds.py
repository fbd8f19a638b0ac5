import itertools
import os
import random
import shutil
import subprocess
import sys
import time

import datasets
import psutil
import pytest

from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import MANIFEST
from redraft.pipelines import build, provenance
from redraft.scoring.export import export
from tests.notation import article, essay, write_lines

RECIPE = """
sources:
  e: {format: bea, language: en, files: {train: e.jsonl, test: t.jsonl}, views: {document: {}}}
  w: {format: wiki40b, language: ja, files: {train: w.jsonl}, views: {ci: {limit: {train: 5}}, unpaired: {}}}
"""


@pytest.fixture
def recipe(tmp_path):
    write_lines(tmp_path / "e.jsonl", [*(essay(f"I [has>have] {i % 8} cats. Bye.") for i in range(10)), "{"])
    write_lines(tmp_path / "t.jsonl", [essay("I [has>have] 3 cats. Bye.")])
    write_lines(tmp_path / "w.jsonl", [article(f"雨{i}だ。しかし、行く。", f"雪{i}だ。") for i in range(9)])
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    return tmp_path / "recipe.yaml"


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".redraft" not in path.parts
    }


def work_done(recipe, out, overrides=None):
    totals = {}
    build(recipe, out, 1, overrides, progress=lambda job, _, total: totals.update({job: total}))
    return totals


def test_a_rerun_redoes_only_what_changed(recipe, tmp_path, monkeypatch):
    out = tmp_path / "corpus"
    assert work_done(recipe, out) == {"extract": 3, "select": 1, "publish": 4}
    assert work_done(recipe, out) == {}
    limit = {"sources.w.views.ci.limit.train": 3}
    assert work_done(recipe, out, limit) == {"select": 1, "publish": 2}
    write_lines(tmp_path / "t.jsonl", [essay("I [has>have] 4 cats. Bye.")])
    assert work_done(recipe, out, limit) == {"extract": 2, "select": 1, "publish": 2}
    assert contents(out) == contents(build(recipe, tmp_path / "fresh", 1, limit).path)
    monkeypatch.setitem(provenance.versions(), "code", "another")
    assert work_done(recipe, out, limit)["extract"] == 3
    assert len(list(out.glob(".redraft/extracted/*"))) == 2


def test_datasets_gives_the_new_rows_after_a_rebuild(recipe, tmp_path):
    found = []
    for seed in 0, 1:
        corpus = build(recipe, tmp_path / "out", overrides={"seed": seed})
        found.append(
            datasets.load_dataset(str(corpus.path), "w-ci", cache_dir=str(tmp_path / "cache"))[
                "train"
            ].to_list()
        )
        assert found[-1] == list(corpus.rows("w-ci", "train"))
    assert found[0] != found[1]


def test_a_rebuild_follows_tasks_that_only_spell_out_the_default(recipe, tmp_path):
    corrupted = {"sources.w.corrupt": {"kinds": ["connective"]}, "sources.w.views": {"whole": {}}}
    for overrides, on in (corrupted, "[ci_on]"), (corrupted | {"sources.w.tasks": ["gec"]}, "[gec_on]"):
        assert (
            on
            in next(build(recipe, tmp_path / "out", overrides=overrides).rows("w-whole", "train"))["switches"]
        )


def test_documents_that_lost_sentences_are_not_exported_as_whole(recipe, tmp_path):
    corpus = build(recipe, tmp_path / "out", overrides={"sources.e.views.document.filter": {"unchanged": 0}})
    assert export(corpus, "e-document", "test", "jsonl", tmp_path / "x", level="document").segments == 1
    with pytest.raises(RedraftError, match=r"sentences were skipped \(unchanged\)"):
        export(corpus, "e-document", "train", "jsonl", tmp_path / "x", level="document")


def test_verify_names_each_fault_and_a_rebuild_mends_what_it_wrote(recipe, tmp_path):
    corpus = build(recipe, tmp_path / "corpus")
    sound, (changed, missing, *_) = (
        contents(corpus.path),
        [corpus.path / shard.path for shard in corpus.manifest.shards()],
    )
    assert corpus.verify() == []
    changed.write_bytes(changed.read_bytes()[:-9])
    missing.rename(stray := missing.with_name("stray.parquet"))
    assert corpus.verify() == [
        f"{missing}: missing",
        f"{changed}: changed since the build",
        f"{stray}: not in the manifest",
    ]
    stray.unlink()
    assert contents(build(recipe, corpus.path).path) == sound


class Killed(BaseException):
    pass


def test_a_build_killed_at_any_write_leaves_no_half_corpus_and_resumes(recipe, tmp_path, monkeypatch):
    """Every file appears by a rename or a link, and the build cleans nothing up, so this is what a kill leaves."""
    old = build(recipe, tmp_path / "old", 1, {"seed": 1}).path
    real, writes, fatal = {name: getattr(os, name) for name in ("replace", "link")}, itertools.count(), [None]

    def dying(name):
        def write(*arguments, **options):
            if fatal[0] is not None and next(writes) >= fatal[0]:
                raise Killed
            return real[name](*arguments, **options)

        return write

    for name in real:
        monkeypatch.setattr(os, name, dying(name))
    fatal[0] = 10**6
    expected = contents(build(recipe, shutil.copytree(old, tmp_path / "unbroken"), 1).path)
    total = next(writes)
    for point in [*random.Random(0).sample(range(total - 10), 14), *range(total - 11, total, 2)]:
        out, writes, fatal[0] = (
            shutil.copytree(old, tmp_path / str(len(list(tmp_path.iterdir())))),
            itertools.count(),
            point,
        )
        with pytest.raises((Killed, RuntimeError)):  # Beam wraps some
            build(recipe, out, 1)
        fatal[0] = None
        assert contents(out) == contents(old) or not (out / MANIFEST).exists()
        assert contents(build(recipe, out, 1).path) == expected


def test_a_stopped_build_reads_only_the_chunks_that_are_left(recipe, tmp_path):
    def stop(job, done, _):
        if done == 2:
            raise Killed

    with pytest.raises(Killed):
        build(recipe, tmp_path / "corpus", 1, progress=stop)
    with pytest.raises(RedraftError, match="not a finished corpus"):
        Corpus.open(tmp_path / "corpus")
    assert work_done(recipe, tmp_path / "corpus")["extract"] == 1


def test_workers_open_no_port_and_a_dead_one_fails_the_build(recipe, tmp_path):
    def kill_a_worker(job, done, _):
        if (job, done) == ("extract", 3):
            workers = [
                child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())
            ]
            assert not [connection for worker in workers for connection in worker.net_connections()]
            workers[0].kill()
            time.sleep(0.2)

    with pytest.raises(RedraftError, match="a worker died"):
        build(recipe, tmp_path / "corpus", 2, progress=kill_a_worker)


def test_workers_end_with_a_killed_launcher():
    code = """
import os
from redraft.corpora.workers import process_pool
with process_pool(2) as pool:
    print(pool.submit(os.getpid).result(), flush=True)
    os.kill(os.getpid(), 9)
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as launcher:
        assert int(launcher.communicate(timeout=60)[0])  # which waits for every process that holds the pipe


def test_a_file_edited_during_a_build_leaves_no_rows_under_its_old_hash(recipe, tmp_path):
    original = (tmp_path / "t.jsonl").read_bytes()

    def edit(job, done, _):
        if (job, done) == ("extract", 0):
            write_lines(tmp_path / "t.jsonl", [essay("I [has>have] a dog.")])

    with pytest.raises(RedraftError, match=r"t\.jsonl: it changed while it was being read"):
        build(recipe, tmp_path / "corpus", 1, progress=edit)
    (tmp_path / "t.jsonl").write_bytes(original)
    assert next(build(recipe, tmp_path / "corpus", 1).rows("e-document", "test"))["source"] == "I has 3 cats."


def test_a_reader_of_the_old_corpus_never_gets_the_new_ones_rows(recipe, tmp_path):
    old = build(recipe, tmp_path / "corpus", 1)
    build(recipe, old.path, 1, {"clean.duplicates": False})
    with pytest.raises(RedraftError, match="rebuilt since it was opened"):
        list(old.rows("e-document", "train"))


def test_a_rebuild_restores_the_card_and_the_rejects_and_names_lost_work(recipe, tmp_path):
    corpus = build(recipe, tmp_path / "corpus", 1)
    sound = contents(corpus.path)
    (corpus.path / "README.md").unlink()
    (corpus.path / corpus.manifest.rejects[0]).write_bytes(b"")
    assert contents(build(recipe, corpus.path, 1).path) == sound
    next(corpus.path.glob(".redraft/extracted/**/*.keys.npy")).unlink()
    with pytest.raises(RedraftError, match=r"Delete the corpus's \.redraft folder"):
        build(recipe, corpus.path, 1, {"clean.leaks": False})
