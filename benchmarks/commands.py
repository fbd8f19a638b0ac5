"""Each command and its Python call, from start to exit, on the bundled sample and on the reference data."""

import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import materials
from benchmarks.measure import REDRAFT, Result, measure
from redraft.scoring.export import export
from redraft.training import Model
from redraft.training.bart import save_as_bart


class Job(NamedTuple):
    """Templates. They write only to `scratch`, and `{size}` also names a corpus."""

    command: str
    call: str
    peer: str = ""  # a name, and then its command
    sizes: tuple[str, ...] = ("tiny", "large")


def build(name: str, peer: str = "") -> Job:
    recipe = f"{name}-{{size}}.yaml"
    return Job(
        f"build {recipe} --out scratch",
        f"from redraft.pipelines import build; build('{recipe}', 'scratch')",
        peer,
    )


def write(table: str, split: str, layout: str, peer: str = "") -> Job:
    call = f"from redraft.scoring.export import *; export('{{size}}', '{table}', '{split}', '{layout}', 'scratch/x')"
    return Job(f"export {{size}} {table} --split {split} --format {layout} --out scratch/x", call, peer)


def train(recipe: str, peer: str) -> Job:
    call = f"from redraft.training import train; train('{recipe}', '{{size}}', 'scratch')"
    return Job(f"train {recipe} --corpus {{size}} --out scratch", call, peer)


def correct(model: str, text: str, beam: int, peer: str = "") -> Job:
    call = f"from redraft.training import Corrector; Corrector('{model}', beam={beam}).correct(open('{text}').read())"
    return Job(f"correct {model} {text} --beam {beam}", call, peer)


def score(metric: str, peer: str = "") -> Job:
    source, target = "{size}-ja/source.txt", "{size}-ja/target.0.txt"
    call = f"from redraft.scoring import score; score('{metric}', '{target}', '{target}', '{source}')"
    return Job(f"score {metric} --src {source} --hyp {target} --ref {target}", call, peer)


JOBS = {
    "--help": Job("--help", "", sizes=("tiny",)),
    "init": Job("init scratch/corpus.yaml", "", sizes=("tiny",)),
    "demo": Job("demo --out scratch", "", sizes=("tiny",)),
    "build, English ci": build("english-ci", "plain spaCy: {peers} english_ci {english}"),
    "build, English errors": build("english-errors"),
    "build, Japanese errors": build("japanese-errors"),
    "build, long pairs": build("long-pairs", "difflib: {peers} align {pairs}"),
    "export jsonl": write(
        "kyoto-sentence", "train", "jsonl", "datasets: {peers} to_json {size} kyoto-sentence"
    ),
    "export parallel": write("kyoto-sentence", "train", "parallel"),
    "export m2": write(
        "wi-sentence",
        "test",
        "m2",
        "errant: {bin}/errant_parallel -tok -orig {size}-en/source.txt -cor {size}-en/target.0.txt -out scratch/x",
    ),
    "inspect --verify": Job(
        "inspect {size} --verify", "from redraft.corpora.corpus import Corpus; Corpus.open('{size}').verify()"
    ),
    "inspect --html": Job(
        "inspect {size} --html scratch/x",
        "from redraft.reports import write_corpus_page as write; write('{size}', 'scratch/x')",
    ),
    "learn-errors": Job(
        "learn-errors {size} kyoto-sentence --out scratch/x",
        "from redraft.corpora.corruption.learned import LearnedErrors as L; L.learn('{size}', 'kyoto-sentence')",
    ),
    "learn a vocabulary": Job(
        "",
        "from redraft.corpora.corpus import Corpus; from redraft.training.vocabulary import *; "
        "s = VocabularySettings(); Vocabulary.learn(sample_targets(Corpus.open('{size}'), ['kyoto-sentence'], s), s)",
        "sentencepiece: {peers} sentencepiece {size} kyoto-sentence",
    ),
    "train, one step": train("first-step.yaml", "transformers: {peers} first_step {size} kyoto-sentence"),
    "train, one step of BART": train(
        "first-bart-step.yaml", "transformers: {peers} first_step {size} kyoto-sentence facebook/bart-base"
    ),
    "correct, BART": correct(
        "{bart}", "{size}-en.txt", 1, "transformers: {peers} correct as-bart {size}-en.txt"
    ),
    "correct, beam 4 with copying": correct("pointer", "{size}-ja.txt", 4),
    "tune": Job(
        "tune scratch/pointer --corpus {size} --table typos-sentence",
        "from redraft.training.tuning import tune; tune('scratch/pointer', '{size}', 'typos-sentence')",
    ),
    "evaluate": Job(
        "evaluate pointer --corpus {size} --table typos-whole --split validation --rows 1000",
        "from redraft.training.evaluation import evaluate; "
        "evaluate('pointer', '{size}', 'typos-whole', 'validation', rows=1000)",
    ),
    "experiment": Job(
        "experiment experiment.yaml --corpus {size} --out scratch/x",
        "from redraft.training.experiment import run_experiment as run; run('experiment.yaml', '{size}', 'scratch/x')",
    ),
    "score char-f": score("char-f"),
    "score c-f1": score("c-f1"),
    "score gleu, characters": score(  # with one reference, the peer's other 499 draws would add only time
        "gleu",
        "gleu: {bin}/gleu -i 1 -t char -s {size}-ja/source.txt -o {size}-ja/target.0.txt -r {size}-ja/target.0.txt",
    ),
}
INPUTS = {
    "tiny": {
        "english": "sample/articles_en.train.jsonl",
        "few_english": "sample/articles_en.train.jsonl",
        "japanese": "sample/articles_ja.train.jsonl",
        "pairs": "sample/revisions.train.jsonl",
    },
    "large": {
        "english": "en/wikipedia/train.parquet",
        "few_english": "en/wikipedia/validation.parquet",
        "japanese": "ja/wikipedia/train.parquet",
        "pairs": "articles.parquet",
    },
}
# Each recipe's input, and the rest of its one source.
SOURCES = {
    "english-ci": ("english", {"format": "wiki40b", "language": "en", "views": {"ci": {}}}),
    "english-errors": (
        "few_english",
        {"format": "wiki40b", "language": "en", "corrupt": {}, "views": {"whole": {}}},
    ),
    "japanese-errors": (
        "japanese",
        {"format": "wiki40b", "language": "ja", "corrupt": {}, "views": {"whole": {}}},
    ),
    "long-pairs": ("pairs", {"format": "pairs", "language": "en", "views": {"whole": {}}}),
}
SENTENCES = {"tiny": {"en": 1, "ja": 1}, "large": {"en": 300, "ja": 1000}}  # to correct
PARAGRAPHS = 20_000  # to score; the `gleu` package needs over 15 GB for all


def prepare(folder: Path, size: str) -> None:
    corpus = materials.corpus(size)
    for name, (given, source) in SOURCES.items():
        recipe = {"sources": {"text": source | {"files": {"train": INPUTS[size][given]}}}}
        (folder / f"{name}-{size}.yaml").write_text(json.dumps(recipe))
    export(corpus, "wi-sentence", "test", "parallel", folder / f"{size}-en")
    export(corpus, "typos-whole", "train", "parallel", folder / f"{size}-ja")
    for path in (folder / f"{size}-ja").iterdir():
        path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:PARAGRAPHS]))
    export(corpus, "typos-sentence", "validation", "parallel", folder / f"{size}-typos")
    for language, texts in ("en", "en"), ("ja", "typos"):
        lines = (folder / f"{size}-{texts}/source.txt").read_text(encoding="utf-8").splitlines(keepends=True)
        (folder / f"{size}-{language}.txt").write_text(
            "".join(lines[: SENTENCES[size][language]]), encoding="utf-8"
        )


def results() -> Iterator[Result]:
    folder, bart, pointer = materials.folder(), materials.english_model(), materials.japanese_model()
    save_as_bart(Model.load(bart), folder / "as-bart")
    peers = shlex.join([sys.executable, str(materials.HERE / "peers.py")])
    for size in INPUTS:
        prepare(folder, size)

    def seconds(template: str, size: str, *front: str | Path, split: bool = True) -> float:
        shutil.rmtree(folder / "scratch", ignore_errors=True)
        shutil.copytree(pointer / "model", folder / "scratch/pointer") if "scratch/" in template else None
        line = template.format(size=size, bart=bart, peers=peers, bin=REDRAFT.parent, **INPUTS[size])
        return measure(*front, *(shlex.split(line) if split else [line]), folder=folder).seconds

    for name, job in JOBS.items():
        for size in job.sizes:
            peer, _, theirs = job.peer.partition(": ")
            called = job.call and seconds(job.call, size, sys.executable, "-c", split=False)
            ours = seconds(job.command, size, REDRAFT) if job.command else called
            remark = f"{called:.2f} s from Python" if job.command and job.call else ""
            yield Result(f"{name}, {size}", ours, peer, seconds(theirs, size) if peer else None, remark)
