"""Normalising and detokenising keep edits right."""

import unicodedata
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.corpora.detokenising import detokenisations
from redraft.corpora.documents import Document
from redraft.corpora.edits import Edit, apply_edits, spans_of
from redraft.corpora.normalising import normalisations
from redraft.corpora.rewriting import rewrite
from tests.corpora.reading import corrected
from tests.notation import ORIGIN, edited_texts, parse

ODD = [
    "e",
    "\u0301",
    "\u0323",
    "ｶ",
    "ﾞ",
    "か",
    "\u3099",
    "㍻",
    "Ａ",
    "ﬁ",
    "\u1100",
    "\u1161",
    "\u11a8",
    "가",
    "ㅏ",
    "\u0b47",
    "\u0b3e",
    "\u212b",
    "𝐀",
    "\U0002f800",
    " ",
    "\n",
    "¨",
]
TOKENS = ["a", "s", " ", " ", " ,", " n't", '"', " ' ", "( ", "``", "\n", "雨"]


def rewritten(marked, changes):
    text, edits = parse(marked)
    return rewrite(Document(ORIGIN, None, text, {0: edits}), changes)


@pytest.mark.parametrize(
    ("tokenised", "written"),
    [
        ("I ca n't go , Tom 's here ( again ) !", "I can't go, Tom's here (again)!"),
        ('He said , " It costs $ 5 or 10 % . " Then " no " .', 'He said, "It costs $5 or 10%." Then "no".'),
        (
            "`` Hi , '' my parents ' cat said ' yes ' - or .5 ...",
            "\"Hi,\" my parents' cat said 'yes' - or .5...",
        ),
        ("雨 が 降る 。 Visual Studio を 使う", "雨が降る。Visual Studioを使う"),
    ],
)
def test_detokenising(tokenised, written):
    assert apply_edits(tokenised, detokenisations(tokenised)) == written


@pytest.mark.parametrize(
    ("marked", "changes", "expected"),
    [
        ("Well [>, ]I do [>n't ]like it [, >]too .", detokenisations, "Well[>,] I do[>n't] like it[,>] too."),
        (
            "㍻１２年に[ｶﾞｲｺｸ>外国]へ[行く>?]",
            partial(normalisations, "NFKC"),
            "平成12年に[ガイコク>外国]へ[行く>?]",
        ),
        ("（[１>1]）Ａ[ｂ>ｃ]", partial(normalisations, "half-width"), "（1）A[b>c]"),
        ("a cafe[>\u0301]", partial(normalisations, "NFC"), "a [cafe>café]"),
    ],
)
def test_edits_move_with_the_text(marked, changes, expected):
    document = rewritten(marked, changes)
    assert (document.text, document.annotations[0]) == parse(expected)


@given(st.lists(st.sampled_from(ODD), max_size=10).map("".join), st.sampled_from(["NFC", "NFKC"]))
def test_the_replacements_are_unicodes_normalisation(text, form):
    assert apply_edits(text, normalisations(form, text)) == unicodedata.normalize(form, text)


@pytest.mark.parametrize(
    ("alphabet", "changes"), [(ODD, partial(normalisations, "NFKC")), (TOKENS, detokenisations)]
)
@given(data=st.data())
def test_moved_edits_lead_from_the_rewritten_source_to_the_rewritten_target(alphabet, changes, data):
    texts = st.lists(st.sampled_from(alphabet), max_size=12).map("".join)
    text = data.draw(texts)
    places = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=8)))
    edits = [
        Edit(a, b, data.draw(texts | st.none())) for a, b in zip(places[::2], places[1::2], strict=False)
    ]
    target = apply_edits(text, edits)
    document = rewrite(Document(ORIGIN, None, text, {0: edits}), changes)
    assert document.text == apply_edits(text, changes(text))
    assert corrected(document) == apply_edits(target, changes(target))
    corrections = [edit for edit in document.annotations[0] if edit.text is not None]
    assert all(a.end <= b.start for a, b in pairwise(corrections))
    assert all(0 <= edit.start <= edit.end <= len(document.text) for edit in document.annotations[0])


@given(edited_texts())
def test_a_diff_spells_both_texts(case):
    text, edits = case
    spans = list(spans_of(text, edits))
    assert "".join(part for kind, part, _ in spans if kind != "added") == text
    assert "".join(part for kind, part, _ in spans if kind != "removed") == apply_edits(text, edits)
