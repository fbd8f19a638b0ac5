import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.corpora.bounds import read_bounds
from redraft.corpora.errors import RedraftError
from redraft.corpora.m2 import Block, TokenEdit, format_m2, parse_m2
from redraft.scoring import score
from tests.notation import m2, write_lines

GOLD = [*m2("a b", "0 1 x"), *m2("c d"), *m2("e f", "1 2")]
FILES = {
    "gold.m2": GOLD,
    "other.m2": [*m2("a b"), *m2("c z"), *m2("e f")],
    "wide.m2": m2("a b", "1 3 x"),
    "three.txt": ["a b", "c d", "e f"],
    "two.txt": ["x b", "c d"],
    "shifted.txt": ["a b", "c z", "e f"],
}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ("m2", "two.txt", "gold.m2"),
            r"two\.txt has 2 segments, but gold\.m2 has 3: gold\.m2, line 6 has no partner",
        ),
        (("gleu", "two.txt", "three.txt", "three.txt"), r"three\.txt, line 3 has no partner"),
        (
            ("errant", "other.m2", "gold.m2"),
            r"other\.m2, line 3: the source differs from that of gold\.m2, line 4",
        ),
        (("m2", "three.txt", "gold.m2", "shifted.txt"), r"shifted\.txt, line 2: the source differs"),
        (("m2", "gold.m2", "gold.m2"), r"gold\.m2, line 1: this is M2, but a hypothesis for m2 must be text"),
        (("gleu", "three.txt", "gold.m2", "three.txt"), r"gold\.m2, line 1: this is M2"),
        (("gleu", "three.txt", "three.txt"), "--src"),
        (("m2", "three.txt", "three.txt", "three.txt"), "m2 needs an M2 reference"),
        (("m2", "two.txt", "wide.m2"), r"wide\.m2, line 2: the span 1 3 does not fit"),
        (("m2", "none.txt", "gold.m2"), r"none\.txt: No such file"),
        (("bleu", "two.txt", "gold.m2"), "Did you mean 'gleu'"),
    ],
)
def test_files_that_do_not_belong_together_get_no_score(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name, lines in FILES.items():
        write_lines(tmp_path / name, lines)
    with pytest.raises(RedraftError, match=message):
        score(*arguments)


def test_files_saved_on_windows_and_a_line_separator_in_a_line(tmp_path):
    (tmp_path / "gold").write_text("\n".join(GOLD), encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "hyp").write_text("x b\nc\u2028d\ne", encoding="utf-8-sig", newline="\r\n")
    assert score("m2", tmp_path / "hyp", tmp_path / "gold").systems[0].counts == (2, 0, 0)


def test_an_annotator_who_is_not_listed_is_absent():
    reference = [*m2("a b", "0 1 x", ("1 2 y", 1)), *m2("c d", "0 1 z")]
    assert score("m2", ["a y", "c d"], [reference]).systems[0].counts == (1, 0, 1)


@pytest.mark.parametrize(
    "content", ["2\n3\n", "doc\tid\tsentences\n0\t\t2\n1\t\t3\n", "Essays\nSentences;Id\n2;a\n\n3;b"]
)
def test_bounds(tmp_path, content):
    (tmp_path / "bounds").write_text(content)
    assert read_bounds(tmp_path / "bounds") == [2, 3]


def test_bounds_must_fit():
    with pytest.raises(RedraftError, match="2 documents of 4 sentences, but reference 1 has 3"):
        score("m2", FILES["three.txt"], [GOLD], bounds=[2, 2])


token = st.sampled_from(["a", "S", "A", "|", "-", "é"])
edits = st.lists(
    st.builds(TokenEdit, st.integers(0, 1), st.integers(1, 2), token | st.just(""), st.just("R:X"))
)


@given(st.lists(token, min_size=2), st.dictionaries(st.integers(0, 3), edits, min_size=1), st.data())
def test_m2_reads_back_as_written_and_damage_gives_our_own_error(tokens, annotations, data):
    block = Block(tokens, annotations, 1)
    text = format_m2(block)
    assert parse_m2(text.split("\n"), "file") == [block]
    at = data.draw(st.integers(0, len(text)))
    with contextlib.suppress(RedraftError):
        parse_m2(
            (text[:at] + data.draw(st.sampled_from(["", "9", "|", "\n"])) + text[at + 1 :]).split("\n"),
            "file",
        )


def test_a_missing_reference_deletes_no_sentence_of_its_document():
    right = ["He goes to school daily .", "She runs in the park now ."]
    source = ["He go to school daily .", "She run in the park now ."]
    assert score("gleu", right, [right, [right[0], None], [None, None]], source, bounds=[2]).score == 1


def test_files_from_windows_in_a_bucket_score_as_clean_ones(bucket):
    texts = {"src": ["He go to the café .", "", "Fine ."], "ref": ["He goes to the café .", "", "Fine ."]}
    for (name, lines), encoding in zip(texts.items(), ("utf-16", "utf-8-sig"), strict=True):
        (bucket / name).write_bytes("\r\n".join(lines).encode(encoding))
    found = score("char-f", str(bucket / "ref"), str(bucket / "ref"), str(bucket / "src"))
    assert (
        found.systems[0].counts
        == score("char-f", texts["ref"], [texts["ref"]], texts["src"]).systems[0].counts
        == (1, 0, 0)
    )
