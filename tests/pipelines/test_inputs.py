"""Downloads, the Hub and archives, against a server on loopback."""

import functools
import hashlib
import http.server
import io
import json
import re
import tarfile
import threading
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.pipelines import Recipe, build
from redraft.pipelines.recipe import BUNDLED
from tests.corpora.reading import pairs_of, read
from tests.corpora.test_formats import sgml
from tests.notation import article, essay, write_lines
from tests.servers import BIN, run

COMMIT = "c0ffee00" * 5
TABLE = b"source,target\na,b\n"


class Handler(http.server.SimpleHTTPRequestHandler):
    """Files, and as much of the Hub's API as its client needs for the data set in the folder `hub`."""

    def send_head(self):
        path = self.path.partition("?")[0]
        self.server.requests.append((self.command, path))
        hub = self.server.folder / "hub"
        if path.startswith("/api/datasets/"):
            names = {x.relative_to(hub).as_posix(): x.read_bytes() for x in hub.rglob("*.parquet")}
            tree = [
                {"type": "file", "path": name, "size": len(x), "oid": hashlib.sha1(x).hexdigest()}
                for name, x in names.items()
            ]
            about = {
                "id": "google/wiki40b",
                "sha": COMMIT,
                "siblings": [{"rfilename": name} for name in names],
            }
            return self.reply(json.dumps(tree if "/tree/" in path else about).encode())
        if "/resolve/" in path:
            return self.reply((hub / path.split("/", 6)[6]).read_bytes())
        if path == "/cut.csv":
            return self.reply(TABLE, length=99)
        return super().send_head()

    def reply(self, content, length=None):
        self.send_response(200)
        for key, value in {
            "Content-Length": length or len(content),
            "X-Repo-Commit": COMMIT,
            "ETag": f'"{hashlib.sha1(content).hexdigest()}"',
        }.items():
            self.send_header(key, str(value))
        self.end_headers()
        return io.BytesIO(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch, loopback_only):
    monkeypatch.setenv("REDRAFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    (folder := tmp_path / "served").mkdir()
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=folder)
    ) as running:
        running.folder, running.requests, running.url = folder, [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def write_tar(path, members, mode="w:gz"):
    with tarfile.open(path, mode) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname = tarfile.SYMTYPE, content
                archive.addfile(info)
            else:
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_the_gec_recipe_downloads_once_and_says_what_it_went_without(server, tmp_path):
    def essays(*names):
        return {name: json.dumps(essay(f"I [has>have] {name}.")).encode() for name in names}

    archives = {
        "fce_v2.1.bea19.tar.gz": essays(
            *(f"fce/json/fce.{split}.json" for split in ("train", "dev", "test"))
        ),
        "wi+locness_v2.1.bea19.tar.gz": essays(
            *(f"wi+locness/json/{x}.json" for x in ("A.train", "B.train", "A.dev", "N.dev"))
        ),
        "conll14st-test-data.tar.gz": {
            f"conll14st-test-data/{x}.sgml": sgml().encode()
            for x in ("noalt/official-2014.0", "noalt/official-2014.1", "alt/teama")
        },
    }
    for name, members in archives.items():
        write_tar(server.folder / name, members)
    text = re.sub(r"https://\S+/(?=[^/]+\.tar\.gz)", f"{server.url}/", (BUNDLED / "gec.yaml").read_text())
    (recipe := tmp_path / "gec.yaml").write_text(text)
    jobs = set()
    corpus = build(recipe, tmp_path / "corpus", 1, progress=lambda job, *_: jobs.add(job))
    assert "download fce_v2.1.bea19.tar.gz (kB)" in jobs and len(server.requests) == 3
    assert {x.path: x.sha256 for x in corpus.manifest.downloads} == {
        f"{server.url}/{name}": hashlib.sha256((server.folder / name).read_bytes()).hexdigest()
        for name in archives
    }
    assert [row["doc_id"] for row in corpus.rows("wi-whole", "test")] == [
        "wi/test/A.dev.json:1",
        "wi/test/N.dev.json:1",
    ]
    assert [row["annotator"] for row in corpus.rows("conll14-whole", "test")] == [0, 1]

    printed = run(BIN / "redraft", "build", recipe, "--out", tmp_path / "again")
    assert "Built without nucle, clc" in printed and "Licence of wi: W&I+LOCNESS" in printed
    assert len(server.requests) == 3 and Corpus.open(tmp_path / "again").fingerprint == corpus.fingerprint
    assert "non-commercial" in (corpus.path / "README.md").read_text()


def test_the_revision_recipe_reads_the_hub_and_takes_a_path_from_the_working_folder(server, tmp_path):
    for name in (
        "ja/train-00000-of-00002",
        "ja/train-00001-of-00002",
        "ja/validation-00000-of-00001",
        "ja/test-00000-of-00001",
        "en/train-0",
    ):
        (path := server.folder / f"hub/{name}.parquet").parent.mkdir(parents=True, exist_ok=True)
        row = {key: repr(value.encode()) for key, value in article(f"雨だ。しかし、{name}。").items()}
        pq.write_table(pa.Table.from_pylist([row]), path)
    write_lines(tmp_path / "typos.jsonl", [{"pre_text": "１２月にに", "post_text": "１２月に"}])
    env = {
        "HF_ENDPOINT": server.url,
        "HF_HOME": str(tmp_path / "hf"),
        "HF_HUB_CACHE": str(tmp_path / "hf/hub"),
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    printed = run(
        BIN / "redraft",
        "build",
        "revision",
        "--out",
        "corpus",
        "--set",
        "sources.jwtd.files.train=typos.jsonl",
        env=env,
        cwd=tmp_path,
    )
    corpus = Corpus.open(tmp_path / "corpus")
    assert "Built without essays" in printed and not [path for _, path in server.requests if "/en/" in path]
    assert [x.path for x in corpus.manifest.sources["wiki"]["test"].files] == [
        "hf://datasets/google/wiki40b/ja/test-00000-of-00001.parquet"
    ]
    assert corpus.split("wiki-ci", "train").counts.kept == 2
    assert [row["target"] for row in corpus.rows("jwtd-whole", "train")] == ["12月に"]


def test_a_failed_download_names_its_cause_and_stays_out_of_the_cache(server):
    (server.folder / "a.zip").write_text("<html>Please log in</html>")
    for name, message in {
        "none.csv": "404",
        "cut.csv": "the download failed",
        "a.zip/*.csv": "a.zip: this is a web page",
    }.items():
        with pytest.raises(RedraftError, match=message):
            read("pairs", f"{server.url}/{name}")
    write_zip(server.folder / "a.zip", {"a.csv": TABLE})
    assert pairs_of(read("pairs", f"{server.url}/a.zip/*.csv")) == [("a", "b")]
    with pytest.raises(ValueError, match="a password in a URL"):
        Recipe(
            sources={
                "s": {
                    "format": "pairs",
                    "language": "en",
                    "files": {"train": "https://me:secret@127.0.0.1/a.csv"},
                }
            }
        )


@pytest.mark.parametrize("name", ["a.ZIP", "a.tgz", "a.tar.xz"])
def test_an_archive_is_a_folder(tmp_path, name):
    members = {"./data/a.csv": TABLE, "__MACOSX/data/._a.csv": b"\0\5", "data/.DS_Store": b"\0"}
    path = (
        write_zip(tmp_path / name, members)
        if "ZIP" in name
        else write_tar(tmp_path / name, members, "w:xz" if "xz" in name else "w:gz")
    )
    for pattern in path, path / "data/a.csv", path / "**/*.csv":
        [document] = read("pairs", pattern)
        assert document.origin == (f"{path}/data/a.csv", 2)
    with pytest.raises(
        RedraftError, match=r"nothing in it matches a\.csv\. Its first files are: data/a\.csv"
    ):
        read("pairs", path / "a.csv")
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(RedraftError, match="damaged"):
        read("pairs", path)


def test_an_archive_reaches_nothing_outside(tmp_path, monkeypatch):
    monkeypatch.setenv("REDRAFT_CACHE", str(tmp_path / "cache"))
    (secret := tmp_path / "secret.csv").write_bytes(TABLE)
    for i, name in enumerate(["../../../out.csv", str(tmp_path / "out.csv"), "..\\..\\..\\out.csv"]):
        for path in (
            write_tar(tmp_path / f"{i}.tgz", {name: TABLE}),
            write_zip(tmp_path / f"{i}.zip", {name: TABLE}),
        ):
            with pytest.raises(RedraftError, match="points outside the archive"):
                read("pairs", path)
    linked = write_tar(
        tmp_path / "links.tgz",
        {"a.csv": str(secret), "up": str(tmp_path), "up/out.csv": b"source,target\nc,d\n"},
    )
    assert pairs_of(read("pairs", linked)) == [("c", "d")]
    assert not (tmp_path / "out.csv").exists()
