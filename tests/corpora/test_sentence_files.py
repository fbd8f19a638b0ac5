"""M2 and parallel text."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from redraft.corpora.documents import Skip
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import pieces
from redraft.corpora.m2 import Block, TokenEdit, apply_token_edits, format_m2
from redraft.corpora.views import PARTLY_SEEN, document_examples, sentence_examples, whole_examples
from tests.corpora.reading import corrected, pairs_of, read
from tests.notation import m2, write_lines


def test_case_8_lines_stay_paired_and_unequal_files_are_refused(tmp_path):
    source, target = tmp_path / "a.src", tmp_path / "a.ref"
    source.write_bytes("One\u2028two go.\r\n\r\nThree\x0c\x85 go.\r\n".encode("utf-8-sig"))
    target.write_bytes("One two goes.\n\nThree go.".encode("utf-16"))
    first, blank, last = read("parallel", source, target)
    assert pairs_of([first, last]) == [
        ("One\u2028two go.", "One two goes."),
        ("Three\x0c\x85 go.", "Three go."),
    ]
    assert blank == Skip("blank line") and last.origin.record == 3
    target.write_text("a\nb\nc\nd\n\n")
    with pytest.raises(RedraftError, match=r"a\.src has 3 lines, but .*a\.ref has 5"):
        read("parallel", source, target)
    with pytest.raises(RedraftError, match="list one source file first"):
        read("parallel", tmp_path / "a.*")


def test_a_line_is_a_row_and_a_reference_with_a_gap_gives_no_document(tmp_path):
    files = {
        "src": ["He go. She go.", "Fine"],
        "ref0": ["He goes. She goes.", "Fine."],
        "ref1": ["", "Fine"],
        "bounds": ["2"],
    }
    *paths, bounds = (write_lines(tmp_path / name, lines) for name, lines in files.items())
    [document] = read("parallel", *paths, bounds={"train": bounds})
    assert [(x.annotator, x.position, x.target) for x in sentence_examples(document, "en")] == [
        (0, 0, "He goes. She goes."),
        (0, 1, "Fine."),
        (1, 1, "Fine"),
    ]
    first, second, left_out = document_examples(document, "en", 2)
    assert (first.context, second.context, left_out) == ([], ["He go. She go."], PARTLY_SEEN)
    assert [getattr(x, "target", x) for x in whole_examples(document)] == [
        "He goes. She goes.\nFine.",
        PARTLY_SEEN,
    ]


def test_m2_has_every_annotator_and_a_broken_block_costs_itself(tmp_path):
    lines = [
        *m2("He go to to home .", "1 2 goes||went", "2 4 -NONE-", ("0 1 ?", 1), ("6 6 Yes .", 1)),
        *m2("Bad span", "1 9 x"),
        *m2("Fine .", "-1 -1 -NONE-"),
        *m2("Also , fine", ("1 2 ", 1)),
    ]
    path = write_lines(tmp_path / "a.m2", lines)
    first, broken, fine, last = read("m2", path)
    assert [corrected(first, x) for x in (0, 1)] == ["He goes home .", "He go to to home . Yes ."]
    assert first.annotations[0][0] == (3, 5, "goes", "R:OTHER") and first.annotations[1][0] == (
        0,
        2,
        None,
        "UNK",
    )
    assert (broken.origin.record, broken.reason) == (7, "broken M2") and broken.detail.startswith(
        "line 8: the span"
    )
    assert (list(fine.annotations), list(last.annotations)) == ([0], [1])

    bounds = write_lines(tmp_path / "bounds.csv", ["Document;Sentences", "a;2", "b;2"])
    document = read("m2", path, bounds={"train": bounds})[-1]
    assert [corrected(document, x) for x in (0, 1)] == ["Fine .\nAlso , fine", "Fine .\nAlso fine"]
    for sizes, total in (["2", "1"], 3), (["2", "3", "1"], 6):
        with pytest.raises(RedraftError, match=f"has 4 sentences, but its bounds add up to {total}"):
            read("m2", path, bounds={"train": write_lines(bounds, sizes)})


def test_shares_of_a_file_give_each_document_once(tmp_path, monkeypatch):
    lines = [f"雨 {i} ." for i in range(90)]
    blocks = write_lines(tmp_path / "a.m2", [x for line in lines for x in m2(line)])
    texts = [write_lines(tmp_path / name, lines) for name in ("a.src", "a.ref")]
    bounds = {"train": write_lines(tmp_path / "bounds", ["9"] * 10)}
    monkeypatch.setattr(pieces, "PIECE_BYTES", 50)
    for found in (
        read("m2", blocks, bounds=bounds, least_pieces=8),
        read("parallel", *texts, bounds=bounds, least_pieces=8),
    ):
        assert [document.text for document in found] == ["\n".join(lines[i : i + 9]) for i in range(0, 90, 9)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_edits_of_tokens_become_the_same_edits_of_text(tmp_path, data):
    words = st.lists(st.sampled_from(["a", "bb", ",", "雨"]), max_size=6)
    tokens = data.draw(words.filter(bool))
    places = sorted(data.draw(st.lists(st.integers(0, len(tokens)), max_size=8)))
    edits = [
        TokenEdit(a, b, " ".join(data.draw(words)), "R")
        for a, b in zip(places[::2], places[1::2], strict=False)
    ]
    (path := tmp_path / "a.m2").write_text(format_m2(Block(tokens, {0: edits})))
    assert pairs_of(read("m2", path)) == [(" ".join(tokens), " ".join(apply_token_edits(tokens, edits)))]


def test_a_block_without_edits_adds_no_annotator_and_two_sets_are_not_references(tmp_path):
    path = write_lines(tmp_path / "a.m2", [*m2("He go .", ("1 2 goes", 1)), *m2("Fine .")])
    [document] = read("m2", path, bounds={"train": write_lines(tmp_path / "bounds", ["2"])})
    assert list(document.annotations) == [1]
    with pytest.raises(RedraftError, match="Another set is another source"):
        read(
            "parallel",
            *(write_lines(tmp_path / name, ["a"]) for name in ("d.src", "d.ref", "t.src", "t.ref")),
        )
