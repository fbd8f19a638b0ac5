import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.corpora.alignment import align
from redraft.corpora.edits import apply_edits
from tests.notation import parse, texts


@pytest.mark.parametrize(
    "marked",
    [
        "She [go>goes] to [>the ]school[>.]",
        "I hurt [my self>myself].",
        "Two[ >] spaces",
        "私[わ>は]学生です。[>しかし、]働く。",
        "No change.",
    ],
)
def test_the_edits_are_the_natural_ones(marked):
    source, edits = parse(marked)
    found = align(source, apply_edits(source, edits))
    assert [(e.end - e.start, e.text) for e in found] == [(e.end - e.start, e.text) for e in edits]


@given(texts | st.text(), texts | st.text())
def test_the_edits_give_the_target_exactly(source, target):
    edits = align(source, target)
    assert apply_edits(source, edits) == target
    assert all(source[edit.start : edit.end] != edit.text for edit in edits)


def test_a_long_text_with_two_changes_has_two_edits():
    words = [f"w{i}" for i in range(100_000)]
    changed = ["x" if i in (10, 99_000) else word for i, word in enumerate(words)]
    assert [edit.text for edit in align(" ".join(words), " ".join(changed))] == ["x", "x"]
