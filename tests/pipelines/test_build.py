import gzip
import hashlib
import json

import apache_beam as beam
import datasets
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from redraft.corpora.corpus import Corpus
from redraft.corpora.edits import Edit
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import pieces
from redraft.corpora.levels import read_documents
from redraft.pipelines import Recipe, Source, build, chunks, reading, transforms
from redraft.scoring.tables import TableTest
from tests.notation import article, essay, write_lines

ARTICLES = [article(f"雨{i}だ。しかし、行く。", f"雪{i}だ。", name=f"Q{i}") for i in range(40)]


def column(corpus, table, name):
    return [row[name] for row in corpus.rows(table, "train")]


def rejects(corpus):
    lines = [
        line for name in corpus.manifest.rejects for line in (corpus.path / name).read_bytes().splitlines()
    ]
    return [json.loads(line) for line in lines]


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 1)
    monkeypatch.setattr(chunks, "PIECE_BYTES", 300)
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", 2)


def test_the_demo_corpus_opens_in_datasets_and_matches_its_manifest(tmp_path):
    corpus = build("demo", tmp_path / "corpus")
    for name, table in corpus.manifest.tables.items():
        loaded = datasets.load_dataset(str(corpus.path), name, cache_dir=str(tmp_path / "cache"))
        assert loaded.num_rows == {split: found.counts.kept for split, found in table.splits.items()}
        assert loaded["train"].to_list() == list(corpus.rows(name, "train"))
    for shard in corpus.manifest.shards():
        assert hashlib.sha256((corpus.path / shard.path).read_bytes()).hexdigest() == shard.sha256
        assert pq.read_metadata(corpus.path / shard.path).row_group(0).column(0).compression == "ZSTD"
    tags = {name: column(corpus, name, "switches")[0] for name in corpus.manifest.tables}
    assert tags["essays-document"] == ["[gec_on]", "[ci_off]", "[other_off]"]
    assert tags["articles_ja-ci"] == ["[gec_off]", "[ci_on]", "[other_off]"]
    assert tags["revisions-whole"] == ["[gec_on]", "[ci_on]", "[other_on]"]


def test_context_never_crosses_documents_or_depends_on_chunks(build_from, small_chunks):
    essays = [essay("Ant one. Ant two. Ant three."), essay("Bee one. Bee two.")]
    corpus = build_from("bea", essays, {"document": {"context": 1}})
    assert len(corpus.manifest.shards()) == 2
    assert column(corpus, "s-document", "context") == [[], ["Ant one."], ["Ant two."], [], ["Bee one."]]


def test_two_answers_with_one_id_are_two_documents(build_from):
    corpus = build_from("bea", [essay("I went [to>] home .", "same"), essay("Bye.", "same")], {"whole": None})
    assert column(corpus, "s-whole", "target") == ["I went home .", "Bye."]
    assert len(set(column(corpus, "s-whole", "doc_id"))) == 2
    assert column(corpus, "s-whole", "record_id") == ["same", "same"]


def test_odd_paragraphs_are_kept_whole_or_rejected(build_from):
    nul, huge, tokens = "前半。\0しかし、後半。", "雨" * 2_000_000, "[gec_off]と<sep>だ。しかし、文字だ。"
    corpus = build_from("wiki40b", [article("前。", nul, huge, tokens, "後。")], {"ci": {}, "unpaired": {}})
    assert column(corpus, "s-unpaired", "source") == ["前。", nul, "後。"]
    assert column(corpus, "s-ci", "source") == ["[gec_off]と<sep>だ。文字だ。"]
    assert corpus.split("s-ci", "train").counts.totals() == (5, 1, 3, 1)
    assert {(reject["reason"], reject["content"]) for reject in rejects(corpus)} == {("too long", huge)}


def test_one_broken_line_is_rejected_and_a_mostly_broken_file_fails(build_from, tmp_path):
    lines = [essay(f"Essay {i}.") for i in range(20)]
    lines[6] = '{"text": "cut'
    corpus = build_from("bea", lines, {"whole": {}})
    assert corpus.split("s-whole", "train").counts.totals() == (20, 19, 0, 1)
    [reject] = rejects(corpus)
    assert (reject["record"], reject["reason"], reject["content"]) == (7, "not JSON", lines[6])
    assert reject["file"] == str(tmp_path / "train.jsonl")
    with pytest.raises(RedraftError, match=r"train\.jsonl: 11 of 20 records .* record 1: not JSON"):
        build_from("bea", ["{"] * 11 + lines[11:], {"whole": {}})
    assert len(list(Corpus.open(corpus.path).rows("s-whole", "train"))) == 19


def test_unusable_edits_are_counted_and_saved(build_from):
    record = {"text": "I goes.", "edits": [[0, [[2, 6, "go"], [0, 1, "I"], [5, 99, "x"]]]]}
    corpus = build_from("bea", [record], {"whole": {}})
    assert corpus.manifest.sources["s"]["train"].edits.totals() == (3, 1, 1, 1)
    assert [reject["reason"] for reject in rejects(corpus)] == ["outside the text"]


def test_limits_pick_by_seed_and_unpaired_takes_what_ci_leaves(build_from):
    def picks(seed, limit):
        views = {"ci": {"limit": {"train": limit}}, "unpaired": {}}
        corpus = build_from("wiki40b", ARTICLES, views, overrides={"seed": seed})
        assert corpus.split("s-ci", "train").counts.skipped == {
            "no connective": 40,
            "over the limit": 40 - limit,
        }
        used, unused = (set(column(corpus, table, "target")) for table in ("s-ci", "s-unpaired"))
        assert (len(used), len(unused), used & unused) == (limit, 80 - limit, set())
        return used

    assert picks(0, 5) < picks(0, 10) != picks(1, 10)


def test_a_repeated_paragraph_is_not_in_both_views(build_from):
    corpus = build_from("wiki40b", ARTICLES[:1] * 3, {"ci": {"limit": {"train": 1}}, "unpaired": {}})
    assert set(column(corpus, "s-unpaired", "target")) == {"雪0だ。"}


def test_a_limit_keeps_documents_whole(build_from):
    corpus = build_from(
        "bea", [essay(f"One. Two. Three {i}.") for i in range(9)], {"document": {"limit": {"train": 10}}}
    )
    assert column(corpus, "s-document", "position") == [0, 1, 2] * 3


def test_workers_and_chunks_change_no_row(build_from, request):
    views = {"ci": {"limit": {"train": 30}, "keep_unchanged": 0.5}, "unpaired": {"limit": {"train": 30}}}
    one = build_from("wiki40b", ARTICLES, views, out="one")
    request.getfixturevalue("small_chunks")
    two = build_from("wiki40b", ARTICLES, views, out="two", workers=2)
    assert len(two.manifest.shards()) > len(one.manifest.shards())
    for table in one.manifest.tables:
        assert list(one.rows(table, "train")) == list(two.rows(table, "train"))
        assert one.split(table, "train").counts == two.split(table, "train").counts


def test_a_rebuild_leaves_only_the_new_rows_and_every_other_file(build_from, small_chunks):
    folder = build_from("wiki40b", ARTICLES, {"ci": {}, "unpaired": {}}).path
    (mine := folder / "s-unpaired/train/notes.txt").write_text("mine")
    build_from("wiki40b", ARTICLES[:2], {"ci": {}})
    assert sum(pq.read_metadata(path).num_rows for path in folder.rglob("*.parquet")) == 2
    assert mine.read_text() == "mine"


def test_a_build_overwrites_no_strangers_file_and_shares_no_folder(build_from, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(RedraftError, match=r"README\.md: the build would overwrite"):
        build_from("wiki40b", ARTICLES, {"ci": {}}, out=".")
    assert (tmp_path / "README.md").read_text() == "mine"
    with FileLock(tmp_path / "busy/.redraft/lock"), pytest.raises(RedraftError, match="another build"):
        build_from("wiki40b", ARTICLES, {"ci": {}}, out="busy")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl.gz", gzip.compress(str(list(range(999))).encode())[:600], r"a\.jsonl\.gz: .*cut short"),
        ("a.jsonl", b"version https://git-lfs.github.com/spec/v1\n", r"a\.jsonl: .*Git LFS pointer"),
        ("a.jsonl", b"", r"a\.jsonl: no bea records"),
        ("a.parquet", b"PAR1", r"a\.parquet: .*cannot be read"),
        ("b.jsonl", b"{}", r"sources\.s\.files\.train: no file matches"),
    ],
    ids=["gzip", "pointer", "empty", "parquet", "glob"],
)
def test_an_unusable_file_fails_and_nothing_is_published(tmp_path, name, content, message):
    (folder := tmp_path / "data [v2]").mkdir()
    (folder / name).write_bytes(content)
    source = Source(format="bea", language="en", files={"train": folder / "a.*"}, views={"whole": {}})
    with pytest.raises(RedraftError, match=message) as caught:
        build(Recipe(sources={"s": source}), tmp_path / "corpus")
    assert "while running" not in str(caught.value)
    assert [path.name for path in (tmp_path / "corpus").iterdir()] == [".redraft"]


def test_the_transforms_work_in_a_pipeline_of_ones_own(tmp_path):
    path = write_lines(tmp_path / "wiki.jsonl", ARTICLES[:2])
    source = Source(format="wiki40b", language="ja", files={"train": path})
    with beam.Pipeline("FnApiRunner") as pipeline:
        (
            pipeline
            | transforms.ReadDocuments("wiki", source)
            | transforms.SplitParagraphs()
            | transforms.DeleteConjunctions()
            | transforms.TagSwitches(["gec", "ci"], on=["ci"])
            | transforms.WriteShards(tmp_path / "out")
        )
    rows = pq.read_table(tmp_path / "out/train").to_pylist()
    assert [(row["source"], row["switches"]) for row in rows] == [
        (f"雨{i}だ。行く。", ["[gec_off]", "[ci_on]"]) for i in range(2)
    ]


def test_shards_of_ones_own_pipeline_neither_replace_others_nor_join_older_ones(tmp_path):
    def run():
        with beam.Pipeline("FnApiRunner") as pipeline:
            branches = []
            for name, articles in ("a", ARTICLES[:2]), ("b", ARTICLES[2:5]):
                path = write_lines(tmp_path / f"{name}.jsonl", articles)
                source = Source(format="wiki40b", language="ja", files={"train": path})
                paragraphs = pipeline | name >> (
                    transforms.ReadDocuments(name, source) | transforms.SplitParagraphs()
                )
                branches.append(paragraphs | f"{name} ci" >> transforms.DeleteConjunctions())
                branches.append(paragraphs | f"{name} unpaired" >> transforms.KeepUnpaired())
            branches | beam.Flatten() | transforms.WriteShards(tmp_path / "out")

    run()
    with pytest.raises(RedraftError, match=r"out: it holds part-.*Empty the folder"):
        run()
    assert pq.read_table(tmp_path / "out/train").num_rows == 5 + 10


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_named_as_the_cause(tmp_path, indent):
    (path := tmp_path / "a.json").write_text(json.dumps([{"source": "a", "target": "b"}], indent=indent))
    source = Source(format="pairs", language="en", files={"train": path}, views={"whole": {}})
    with pytest.raises(RedraftError, match=r"a\.json: .*JSON Lines.*not an array.*converts one$"):
        build(Recipe(sources={"s": source}), tmp_path / "corpus")


def test_tokenised_text_must_be_marked_and_can_be_detokenised(build_from):
    pairs = [
        {"source": f"Well , he do n't go {i} .", "target": f"Well , he does n't go {i} ."} for i in range(12)
    ]
    with pytest.raises(RedraftError, match="Set `tokenised: true`"):
        build_from("pairs", pairs, {"sentence": {}})
    corpus = build_from("pairs", pairs, {"sentence": {}}, overrides={"sources.s.tokenised": True})
    assert corpus.table("s-sentence").tokenised
    corpus = build_from("pairs", pairs, {"sentence": {}}, overrides={"sources.s.detokenise": True})
    row = next(corpus.rows("s-sentence", "train"))
    assert (row["source"], row["target"]) == ("Well, he don't go 0.", "Well, he doesn't go 0.")
    assert not corpus.table("s-sentence").tokenised


def test_a_reference_with_a_gap_is_absent_from_its_document(build_from):
    rows = [
        {"d": 1, "source": "He go.", "target": ["He goes.", ""]},
        {"d": 1, "source": "Hi", "target": ["Hi.", "Hi!"]},
    ]
    columns = {"sources.s.columns.document": "d"}
    [[[row]]] = read_documents(
        build_from("pairs", rows, {"sentence": {}}, overrides=columns), "s-sentence", "train", "document"
    )
    assert (row["source"], row["target"]) == ("He go.\nHi", "He goes.\nHi.")
    rows[1]["target"][0] = ""
    with pytest.raises(RedraftError, match="no annotator has all its sentences"):
        next(
            read_documents(
                build_from("pairs", rows, {"sentence": {}}, overrides=columns),
                "s-sentence",
                "train",
                "document",
            )
        )


def test_closing_up_the_spaces_of_a_tokenised_table_is_no_edit(build_from):
    pair = {"source": "Well , he do n't go .", "target": "Well , he does n't go ."}
    test = TableTest(
        build_from("pairs", [pair], {"sentence": {}}, overrides={"sources.s.tokenised": True}),
        "s-sentence",
        "train",
    )
    output = {"model": [[Edit(0, len(pair["source"]), "Well, he doesn't go.")]]}
    assert [test.score(metric, "sentence", output).score for metric in ("m2", "gleu")] == [1, 1]
