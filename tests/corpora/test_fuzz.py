"""Whatever is done to a file, reading it ends in documents, rejects, or an error of ours."""

import contextlib
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from redraft.corpora.bounds import read_bounds
from redraft.corpora.documents import Document, Reject
from redraft.corpora.errors import RedraftError
from redraft.corpora.languages.lexicon import Lexicon
from redraft.pipelines import Recipe
from redraft.pipelines.recipe import BUNDLED
from redraft.pipelines.shards import format_rejects
from tests.corpora.reading import corrected, read
from tests.corpora.test_formats import ARTICLE, XML, sgml, write_tfrecord
from tests.corpora.test_tables import CLEAN, table, workbook
from tests.notation import essay, m2
from tests.pipelines.test_inputs import write_tar, write_zip

NOISE = [
    b"",
    b"-",
    b"9",
    b"\xff",
    b"\xff\xfe",
    b"\0",
    b'"',
    b"<",
    b"\\",
    b"\\ud800",
    b"\n",
    b"\r",
    b"\t",
    b",",
    b"|||",
    b"null",
    b"[]",
    b"&#0;",
]
GROUPED = [{"doc": 1, "source": "a b", "target": ["a c", "a"]}] * 3
SAMPLES = {
    "bea.json": ("bea", json.dumps(essay("I [goes>go] home. [It>?] is [>a] town.")), {}),
    "wiki.json": ("wiki40b", json.dumps({key: repr(value.encode()) for key, value in ARTICLE.items()}), {}),
    "wiki": ("wiki40b", lambda path: write_tfrecord(path, [ARTICLE]), {}),
    "jwtd.json": (
        "jwtd",
        json.dumps({"pre_text": "a b", "post_text": "a c", "diffs": [{"pre_str": "b", "category": "x"}]}),
        {},
    ),
    "a.xml": ("clc-xml", XML, {}),
    "a.sgml": ("nucle-sgml", sgml((0, 0, 0, 3, "Nn", "Cats")), {}),
    "a.m2": ("m2", "\n".join(m2("He go to .", "1 2 goes", "2 3 ", ("0 1 ?", 1)) * 2), {}),
    "a.src": ("parallel", "He go .\n\nYes\n", {}),
    "a.txt": ("text", "One\ntwo.\n\n雨\n", {"wrapped": True}),
    "a.csv": ("pairs", table(CLEAN), {}),
    "a.tsv": ("pairs", table(CLEAN, "\t"), {}),
    "numbered.tsv": (
        "pairs",
        table(CLEAN, "\t"),
        {"columns": {"source": 1, "target": 2}, "encoding": "cp932"},
    ),
    "a.jsonl": ("pairs", "\n".join(map(json.dumps, GROUPED)), {"columns": {"document": "doc"}}),
    "a.parquet": ("pairs", lambda path: pq.write_table(pa.Table.from_pylist(GROUPED), path), {}),
    "a.xlsx": ("pairs", lambda path: workbook(path, data=CLEAN), {}),
    "a.zip": ("pairs", lambda path: write_zip(path, {"d/a.csv": table(CLEAN)}), {}),
    "a.tar.gz": ("pairs", lambda path: write_tar(path, {"d/a.csv": table(CLEAN).encode()}), {}),
}


def damaged(path, count):
    content, rng = path.read_bytes(), random.Random(path.name)
    for _ in range(count):
        changed = content
        for _ in range(rng.randint(1, 3)):
            at, noise = rng.randint(0, len(changed)), rng.choice(NOISE)
            changed = changed[:at] + noise + changed[at + rng.choice([0, len(noise), len(noise), 5]) :]
        path.write_bytes(changed)
        yield path


@pytest.mark.filterwarnings("ignore:invalid escape sequence")
@pytest.mark.parametrize("name", SAMPLES)
def test_corpora(name, tmp_path):
    layout, content, settings = SAMPLES[name]
    content(tmp_path / name) if callable(content) else (tmp_path / name).write_text(content)
    (tmp_path / "a.ref").write_text("He goes .\n\nYes\n")
    others, documents = [tmp_path / "a.ref"] * (layout == "parallel"), 0
    for path in damaged(tmp_path / name, 300):
        with contextlib.suppress(RedraftError):
            items = read(layout, path, *others, **settings)
            format_rejects([item for item in items if isinstance(item, Reject)])
            for item in (item for item in items if isinstance(item, Document)):
                documents += bool(item.text.encode())
                for annotator, edits in item.annotations.items():
                    assert all(0 <= edit.start <= edit.end <= len(item.text) for edit in edits)
                    corrected(item, annotator).encode()
    assert documents


@pytest.mark.parametrize(
    ("load", "text"),
    [
        (
            Recipe.load,
            "\n".join(
                x.partition("#")[0]
                for x in (BUNDLED / "starter.yaml").read_text().splitlines()
                if x.partition("#")[0].strip()
            ),
        ),
        (read_bounds, "doc\tsentences\n0\t5\n1\t7\n"),
        (Lexicon.load, "form,class,comma\nBut,contrast,optional\n"),
    ],
    ids=["recipe", "bounds", "lexicon"],
)
def test_settings(load, text, tmp_path):
    (tmp_path / "file").write_text(text)
    loaded = []
    for path in damaged(tmp_path / "file", 300):
        with contextlib.suppress(RedraftError):
            loaded.append(load(path))
    assert 0 < len(loaded) < 300
