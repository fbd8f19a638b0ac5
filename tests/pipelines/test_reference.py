"""Every reference corpus, built by one recipe and held against its published figures."""

import re
from collections import defaultdict
from pathlib import Path

import datasets
import pytest

from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.lines import read_lines
from redraft.corpora.m2 import apply_token_edits, parse_m2
from redraft.corpora.settings import load_settings
from redraft.pipelines import Recipe, build
from redraft.scoring.export import export

RECIPE = Path(__file__).parents[2] / "benchmarks/reference.yaml"


@pytest.fixture(scope="module")
def corpus(reference, tmp_path_factory):
    return build(load_settings(Recipe, RECIPE).relative_to(reference), tmp_path_factory.mktemp("corpus"))


@pytest.mark.parametrize(
    ("source", "split", "documents", "sentences"),
    [("wi", "train", 3000, 34308), ("fce", "train", 2116, 28350), ("fce", "validation", 159, 2191), ("conll14", "test", 50, 1312)],
)  # fmt: skip
def test_counts_match_the_published_ones(corpus, source, split, documents, sentences):
    whole, by_sentence = (corpus.split(f"{source}-{view}", split).counts for view in ("whole", "sentence"))
    annotators = 2 if source == "conll14" else 1
    assert corpus.manifest.sources[source][split].documents.kept == whole.read / annotators == documents
    assert by_sentence.read / annotators == pytest.approx(sentences, rel=0.03)
    assert whole.kept > 0.95 * whole.read  # the rest are duplicates and leaks


def test_document_rows_spell_every_held_out_document(corpus):
    checked = 0
    for table in corpus.manifest.tables.values():
        for split in table.splits.keys() - {"train"} if table.view == "document" else ():
            spelled = defaultdict(lambda: ["", ""])
            for row in corpus.rows(f"{table.source}-document", split):
                assert apply_edits(row["source"], [Edit(**edit) for edit in row["edits"]]) == row["target"]
                for i, side in enumerate(("source", "target")):
                    spelled[row["doc_id"], row["annotator"]][i] += row[f"{side}_gap"] + row[side]
            wholes = corpus.rows(f"{table.source}-whole", split)
            assert spelled == {
                (w["doc_id"], w["annotator"]): [w["source"].rstrip(), w["target"].rstrip()] for w in wholes
            }
            checked += len(spelled)
    assert checked > 3000


def test_fce_xml_gives_the_texts_of_its_json(corpus):
    json, xml = (
        {(r["source"], r["target"]) for r in corpus.rows(t, "validation")}
        for t in ("fce-whole", "fcexml-whole")
    )
    assert json == xml
    assert len(json) == 159


def test_learner_corrections_add_no_bad_spacing(corpus):
    for table, split in ("wi-whole", "train"), ("fce-whole", "train"), ("conll14-whole", "test"):
        for row in corpus.rows(table, split):
            for fault in "  +", " [,.;:!?]":
                assert len(re.findall(fault, row["target"])) <= len(re.findall(fault, row["source"]))


def test_datasets_opens_every_table_and_no_marker_is_in_a_row(corpus, tmp_path):
    for name, table in corpus.manifest.tables.items():
        loaded = datasets.load_dataset(str(corpus.path), name, cache_dir=str(tmp_path))
        assert loaded.num_rows == {split: found.counts.kept for split, found in table.splits.items()}
        for split in loaded.values():
            assert not re.search("_START_|_NEWLINE_", "".join(split.data["target"].to_pylist()))


@pytest.mark.parametrize(
    ("table", "path", "sentences"),
    [
        ("wim2-sentence", "en/wi/dev.m2", 3396),
        ("conllm2-document", "en/conll14/official-2014.combined.m2", 1312),
    ],
)
def test_official_m2_comes_back_from_its_table(corpus, reference, tmp_path, table, path, sentences):
    export(corpus, table, "test", "m2", tmp_path / "out.m2", types="table")
    ours, theirs = (parse_m2(read_lines(file), "") for file in (tmp_path / "out.m2", reference / path))
    assert [block.tokens for block in ours] == [block.tokens for block in theirs] and len(ours) == sentences
    for own, block in zip(ours, theirs, strict=True):
        for annotator, edits in block.annotations.items():
            sure = [edit for edit in edits if edit.type != "Um"]
            assert apply_token_edits(own.tokens, own.annotations[annotator]) == apply_token_edits(
                block.tokens, sure
            )


def test_jfleg_has_its_lines_and_four_references(corpus, reference):
    rows = list(corpus.rows("jfleg-sentence", "test"))
    for annotator in range(4):
        lines = [line.strip() for line in read_lines(reference / f"en/jfleg/test.ref{annotator}")]
        assert [row["target"] for row in rows if row["annotator"] == annotator] == lines


def test_the_manuals_are_split_by_their_files(corpus):
    splits = corpus.manifest.sources["manuals"]
    assert sum(split.documents.read for split in splits.values()) == 263 + 1907
    paths = [{row["record_id"] for row in corpus.rows("manuals-whole", split)} for split in splits]
    assert all(paths) and sum(map(len, paths)) == len(set().union(*paths))
