"""Inputs past the stated limits are refused by a process that may take only 1 GB."""

import gzip
import io
import json
import sys
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.servers import ROOT, run

READ_ALL = """
import json, resource, sys, time
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
from redraft.corpora.errors import RedraftError
from tests.corpora.reading import read
for name, (layout, settings) in json.loads(sys.argv[1]).items():
    try:
        outcome = [getattr(item, "reason", "read") for item in read(layout, f"{sys.argv[2]}/{name}", **settings)]
    except RedraftError as error:
        outcome = str(error)
    print(json.dumps([name, outcome]))
"""
ZEROS = gzip.compress(bytes(1 << 24))


def zipped(name, megabytes):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(megabytes << 20))
    return content.getvalue()


def tar_bomb(kind):
    info = tarfile.TarInfo("a.csv")
    info.size, info.type = 1 << 32, kind
    return gzip.compress(info.tobuf()) + ZEROS * 256


def parquet_bomb(megabytes=64, rows=1):
    pq.write_table(
        pa.table(
            {
                "source": pa.DictionaryArray.from_arrays([0] * rows, ["a" * (megabytes << 20)]),
                "target": ["b"] * rows,
            }
        ),
        content := io.BytesIO(),
        compression="zstd",
        store_schema=False,
        dictionary_pagesize_limit=1 << 30,
    )
    return content.getvalue()


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
CASES = {
    "line.jsonl": ("pairs", lambda: b"[" * (80 << 20), "line 1: over the limit of 16 MiB"),
    "nested.jsonl": ("pairs", lambda: b"[" * (1 << 20), "not JSON"),
    "lists.jsonl": ("pairs", lambda: b"[" + b"[]," * (5 << 20) + b"0]", "not a JSON object"),
    "long.jsonl": (
        "pairs",
        lambda: json.dumps({"source": "a " * 600_000, "target": "b"}).encode(),
        "too long",
    ),
    "cell.csv": (
        "pairs",
        lambda: b'source,target\n"' + (b"a" * 99 + b"\n") * 200_000,
        "line 2: over the limit",
    ),
    "block.m2": ("m2", lambda: b"S a\n" + b"\n" * (1 << 20), "line 1: over the limit"),
    "line.txt.gz": ("text", lambda: ZEROS * 256, "over the limit"),
    "lines.jsonl.gz": (
        "pairs",
        lambda: gzip.compress((b" " * 999 + b"\n") * 10_000) * 400,
        "expands to over 200 times",
    ),
    "bomb.zip": ("pairs", lambda: zipped("a.csv", 64), "expands to over 200 times"),
    "bomb.xlsx": ("pairs", lambda: zipped("xl/sharedStrings.xml", 64), "expands to over 200 times"),
    "bomb.tgz": ("pairs", lambda: tar_bomb(tarfile.REGTYPE), "expands to over 200 times"),
    "header.tgz": ("pairs", lambda: tar_bomb(tarfile.XHDTYPE), "header is over the limit"),
    "bomb.parquet": ("pairs", parquet_bomb, "expands to over 200 times"),
    "repeats.parquet": ("pairs", lambda: parquet_bomb(8, 300), "expands to over 200 times"),
    "deep.xml": ("clc-xml", lambda: b"<a>" * (1 << 20), "nest deeper than the limit of 64"),
    "wide.xml": (
        "clc-xml",
        lambda: b"<coded_answer>" + b"<a/>" * (8 << 20),
        "answer 1: over the limit of 4 MiB",
    ),
    "laughs.xml": (
        "clc-xml",
        lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>'.encode(),
        "declares XML entities",
    ),
    "outside.xml": (
        "clc-xml",
        lambda: b'<!DOCTYPE a [<!ENTITY e SYSTEM "long.jsonl">]><coded_answer><p>&e;</p></coded_answer>',
        "declares XML entities",
    ),
    "dtd.xml": (
        "clc-xml",
        lambda: b'<!DOCTYPE a SYSTEM "laughs.xml"><coded_answer><p>&e0;</p></coded_answer>',
        "undefined entity",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_each_limit_refuses(tmp_path):
    for name, (_, content, _) in CASES.items():
        (tmp_path / name).write_bytes(content())
    cases = json.dumps({name: [layout, {}] for name, (layout, *_) in CASES.items()})
    printed = run(
        sys.executable, "-c", READ_ALL, cases, tmp_path, cwd=ROOT, env={"OPENBLAS_NUM_THREADS": "1"}
    )
    outcomes = dict(json.loads(line) for line in printed.splitlines() if line.startswith("["))
    assert {
        name: outcomes[name] for name, (*_, expected) in CASES.items() if expected not in outcomes[name]
    } == {}
