import json

import pytest
from hypothesis import given, settings

from redraft.corpora.annotations import annotated_document
from redraft.corpora.edits import apply_edits
from redraft.corpora.errors import RedraftError
from redraft.corpora.lines import read_lines
from redraft.corpora.m2 import apply_token_edits, parse_m2
from redraft.pipelines import build
from redraft.scoring import score
from redraft.scoring.export import export
from redraft.scoring.token_edits import to_block
from redraft.scoring.tokens import TYPOGRAPHY
from tests.notation import ORIGIN, document, edited_texts, essay, write_lines


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return build("demo", tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def essays(tmp_path_factory):
    folder = tmp_path_factory.mktemp("essays")
    second = essay("I [has>have] a cat.")
    second["edits"].append([1, []])
    write_lines(
        folder / "a.json", [essay("I like walking[. Because> because] it [are>is] calm.\n[Bye>?]"), second]
    )
    (folder / "r.yaml").write_text(
        "sources: {e: {format: bea, language: en, files: {test: a.json}, views: {document: , whole: }}}"
    )
    return build(folder / "r.yaml", folder / "corpus")


def blocks(path):
    return parse_m2(read_lines(path), str(path))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("two cat[>s] ran", [(1, 2, "cats")]),
        ("an e[->]mail", [(1, 4, "email")]),
        ("we [do>did]n't go", [(1, 2, "did")]),
        ("a [h>H]ous[e>es] here", [(1, 2, "Houses")]),
        ("[the big cat>the big cats] ran", [(2, 3, "cats")]),
        ("it[’>']s fine.[> ]Go", []),
        ("we [go home>?] now", [(1, 3, "go home")]),
    ],
)
def test_edits_become_minimal_edits_of_whole_tokens(marked, expected):
    found = document(marked)
    assert [edit[:3] for edit in to_block(found.text, found.annotations, "en").annotations[0]] == expected


@settings(max_examples=300)
@given(edited_texts())
def test_token_edits_spell_the_corrected_text(edited):
    found = annotated_document(ORIGIN, None, edited[0], {0: edited[1]})
    target = apply_edits(found.text, found.annotations[0])
    for language, expected in ("en", target.translate(TYPOGRAPHY)), ("ja", target):
        block = to_block(found.text, found.annotations, language)
        assert "".join(apply_token_edits(block.tokens, block.annotations[0])) == "".join(expected.split())


@pytest.mark.parametrize("table", ["e-whole", "e-document"])
def test_either_view_gives_the_same_document_m2_with_errants_types(errant, essays, tmp_path, table):
    export(essays, table, "test", "m2", tmp_path / "a.m2", level="document")
    assert [block.annotations for block in blocks(tmp_path / "a.m2")] == [
        {0: [(3, 5, "because", "U:PUNCT"), (6, 7, "is", "R:VERB:SVA"), (9, 10, "Bye", "UNK")]},
        {0: [(1, 2, "have", "R:VERB:SVA")], 1: []},
    ]


def test_parallel_text_has_a_line_a_segment_and_a_blank_for_a_missing_annotator(essays, tmp_path):
    export(essays, "e-whole", "test", "parallel", tmp_path)
    assert read_lines(tmp_path / "target.0.txt") == [
        "I like walking because it is calm. Bye",
        "I have a cat.",
    ]
    assert read_lines(tmp_path / "target.1.txt") == ["", "I has a cat."]
    (tmp_path / "target.2.txt").write_text("old")
    with pytest.raises(RedraftError, match=r"target\.2\.txt: it is from another export"):
        export(essays, "e-document", "test", "parallel", tmp_path)
    assert len(read_lines(tmp_path / "source.txt")) == 2


@pytest.mark.parametrize("level", ["sentence", "document"])
def test_every_table_exports_and_its_targets_score_one(demo, tmp_path, level):
    for table in demo.manifest.tables:
        arguments = demo, table, "train"
        done = export(*arguments, "m2", tmp_path / "a.m2", level=level, types="table", workers=1)
        export(*arguments, "parallel", tmp_path / "text", level=level, tokenise=True)
        export(*arguments, "jsonl", tmp_path / "a.jsonl", level=level)
        bounds = tmp_path / "a.bounds.tsv" if level == "sentence" else None
        report = score(
            "m2",
            tmp_path / "text/target.0.txt",
            tmp_path / "a.m2",
            tmp_path / "text/source.txt",
            bounds=bounds,
        )
        assert report.score > 0.97, table
        assert len({json.loads(line)["id"] for line in read_lines(tmp_path / "a.jsonl")}) == done.segments
