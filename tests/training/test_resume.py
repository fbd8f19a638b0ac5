import json
import math
import os
import signal
import subprocess
import sys

import pytest
import torch

from redraft.corpora.errors import RedraftError
from redraft.corpora.places import copy, files_under, name_in
from redraft.training import Model, train
from redraft.training.events import StageEnded, Stepped
from redraft.training.fitting import Stopped
from redraft.training.optimiser import Optimiser
from tests.training.toys import COPIES

RECIPE = """
extends: recipe.yaml
model: {context: decoder, copying: true, switches: true, dropout: 0.2, attention_dropout: 0.1}
stages:
  first: {tables: [t-unpaired], steps: 4, optimiser: radam, validation: {every: 3}}
  second:
    tables: {copy: 0.5, gec-document: 2}
    steps: 8
    batch_rows: 8
    learning_rate: 0.5
    validation: {every: 2, patience: 3, average: 2}
"""
KILLED = """
import os, sys
from redraft.training import train
def report(event):
    if (type(event).__name__, getattr(event, "stage", 0), getattr(event, "step", 0)) == ("Stepped", "second", 3):
        os.kill(os.getpid(), 9)
train(*sys.argv[1:], report=report)
"""


@pytest.fixture
def job(recipe, write_corpus):
    (path := recipe.with_name("long.yaml")).write_text(RECIPE)
    splits = {"train": COPIES[:20], "validation": COPIES[20:30]}
    return path, write_corpus(
        {"t-unpaired": splits, "copy": splits, "gec-document": {"train": [("ab", "c", "d")] * 3}}
    ).path


def outcome(folder):
    log = [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]
    events = [
        {**event, "seconds": None}
        for event in log
        if event["event"] in ("Stepped", "Validated", "StageEnded")
    ]
    return events, (folder / "model/model.safetensors").read_bytes()


def stop_after(steps, action):
    seen = []

    def report(event):
        seen.extend([event] * isinstance(event, Stepped | StageEnded))
        if len(seen) == steps and seen[-1] is event:
            action()

    return report


def crash():
    raise MemoryError


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_run_broken_at_any_step_ends_as_the_unbroken_one(job, tmp_path, precision):
    settings = {"precision": precision}
    train(*job, tmp_path / "straight", settings)
    expected = outcome(tmp_path / "straight")
    assert sum(event["event"] == "Stepped" for event in expected[0]) == 12
    for steps in range(1, 15) if precision == "float32" else [8]:
        with pytest.raises(MemoryError):
            train(*job, tmp_path / str(steps), settings, report=stop_after(steps, crash))
        train(*job, tmp_path / str(steps), settings)
        assert outcome(tmp_path / str(steps)) == expected


def test_kill_and_sigterm(job, tmp_path):
    train(*job, tmp_path / "straight")
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, *job, tmp_path / "killed"], env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    assert killed.returncode == -9
    with pytest.raises(Stopped, match="step 4 of stage second"):
        train(*job, tmp_path / "ended", report=stop_after(8, lambda: os.kill(os.getpid(), signal.SIGTERM)))
    for name, steps in ("killed", [3, 4, 5, 6, 7, 8]), ("ended", [5, 6, 7, 8]):
        with pytest.raises(RedraftError, match=r"stages\.second\.batch_rows was 8, now 9"):
            train(*job, tmp_path / name, {"stages.second.batch_rows": 9})
        events = []
        train(*job, tmp_path / name, {"runtime.checkpoint_minutes": 0}, report=events.append)
        assert [event.step for event in events if isinstance(event, Stepped)] == steps
        assert outcome(tmp_path / name) == outcome(tmp_path / "straight")


def test_a_finished_run_is_returned_and_another_corpus_is_refused(job, out, write_corpus):
    first, events = train(*job, out), []
    assert train(*job, out, report=events.append).validations == first.validations
    assert not events
    tables = {
        name: {"train": COPIES, "validation": COPIES} for name in ("t-unpaired", "copy", "gec-document")
    }
    with pytest.raises(RedraftError, match="corpus was"):
        train(job[0], write_corpus(tables), out)


def test_a_loss_that_is_not_finite_leaves_the_last_good_checkpoint(job, tmp_path, monkeypatch):
    step = Optimiser.step

    def spoil():
        monkeypatch.setattr(Optimiser, "step", lambda self, batches, _: step(self, batches, math.inf))

    with pytest.raises(RedraftError, match=r"not finite at step 4.*start_from"):
        train(*job, tmp_path / "run", report=stop_after(7, spoil))
    monkeypatch.undo()
    assert all(p.isfinite().all() for p in Model.load(tmp_path / "run/checkpoint").network.parameters())
    again = train(*job, tmp_path / "again", {"start_from": str(tmp_path / "run"), "stages.first.skip": True})
    assert math.isfinite(again.validations[-1].loss)


# A thread of the group that is left when Python ends aborts it, but only now and then.
LEAVING_NO_THREAD = """
import runpy
from pathlib import Path

try:
    runpy.run_module("redraft.cli")
finally:
    assert not any("gloo" in path.read_text() for path in Path("/proc/self/task").glob("*/comm"))
"""


def test_two_processes_match_one_with_the_double_batch(job, tmp_path):
    (tmp_path / "command.py").write_text(LEAVING_NO_THREAD)
    command = [
        *(sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"),
        *("--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"),
        *(tmp_path / "command.py", "train", job[0], "--corpus", job[1], "--out", tmp_path / "two"),
        *("--set=stages.second.learning_rate=0.001", "--set=stages.second.batch_rows=2"),
    ]
    subprocess.run(command, check=True, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, timeout=120)
    overrides = {
        "stages.second.learning_rate": 0.001,
        "stages.second.batch_rows": 2,
        "stages.*.accumulate": 2,
    }
    one = train(*job, tmp_path / "one", overrides)
    figures = [
        [e[key] for e in outcome(tmp_path / name)[0] for key in ("loss", "tokens") if key in e]
        for name in ("one", "two")
    ]
    assert figures[0] == pytest.approx(figures[1], rel=1e-5)
    torch.testing.assert_close(
        Model.load(tmp_path / "two").network.state_dict(), one.model.network.state_dict(), atol=1e-4, rtol=0
    )


def test_a_run_in_a_bucket_resumes_on_another_machine(job, bucket, tmp_path, monkeypatch):
    recipe, corpus = job
    for path in files_under(corpus):
        copy(path, bucket / "corpus" / name_in(corpus, path))
    arguments = recipe, str(bucket / "corpus"), str(bucket / "run")
    with pytest.raises(Stopped, match="stopped at step 4 of stage second"):
        train(*arguments, report=stop_after(8, lambda: os.kill(os.getpid(), signal.SIGTERM)))
    monkeypatch.setenv("REDRAFT_CACHE", str(tmp_path / "another machine"))
    with pytest.raises(RedraftError, match="run: holds a run with other settings: seed"):
        train(*arguments, {"seed": 1})
    steps = []
    run = train(
        *arguments,
        {"runtime.tensorboard": True},
        report=lambda event: steps.extend([event] * isinstance(event, Stepped)),
    )
    assert steps[0].step == 5
    assert outcome(run.path) == outcome(train(recipe, corpus, tmp_path / "local").path)
    assert not files_under(run.path / "checkpoint") and files_under(run.path / "tensorboard")
    assert Model.load(str(run.path)).config == run.model.config

    again = train(recipe, arguments[1], str(bucket / "next"), {"start_from": str(run.path)})
    assert again.validations[0].loss != run.validations[0].loss
    assert (
        train(*arguments, {"seed": 1}, overwrite=True).model.config
        == Model.load(run.path).config
        != run.model.config
    )
