import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.corpora.alignment import align
from redraft.corpora.documents import Document
from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.examples import Example
from redraft.corpora.views import Note, document_examples, sentence_examples
from tests.notation import ORIGIN, document, edited_texts, texts

JOINS = [
    # the text, its `document` targets, and its `sentence` targets
    ("I like walking[. Because> because] it is calm.", "I like walking|because it is calm.", "I like walking.|Because it is calm."),
    ("I ran[.>,] [So>so] I [is>was] hot.", "I ran,|so I was hot.", "I ran.|So I was hot."),
    ("We sang[.> and] [They>they] danced.", "We sang|and they danced.", "We sang.|They danced."),
    ("I like [walk. Becouse>walking because] it is.", "I like walking|because it is.", "I like walking.|Because it is."),
    ("I saw a dog[. It>, which] ran.", "I saw a dog,|which ran.", "I saw a dog.|It ran."),
    ("I ran[.>] [Becuse>because it] is calm.", "I ran|because it is calm.", "I ran.|Because it is calm."),
    ("I ran[.>,] [Teach>taught] and left.", "I ran,|taught and left.", "I ran.|Taught and left."),
    ("I ran[.>] [He go>and goes] on.", "I ran|and goes on.", "I ran.|He go on."),
    ("It takes[\nCare> care] of us.", "It takes|care of us.", "It takes|Care of us."),
]  # fmt: skip


def targets(examples):
    return "|".join(example.target for example in examples if isinstance(example, Example))


@pytest.mark.parametrize(("marked", "shared", "alone"), JOINS)
def test_a_join_is_shared_by_document_rows_and_left_out_of_sentence_rows(marked, shared, alone):
    assert targets(document_examples(document(marked), "en", 0)) == shared
    rows = list(sentence_examples(document(marked), "en"))
    assert targets(rows) == alone
    assert rows.count(Note("joins left out")) == 1


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("It rained[, we>. We] left. Bye.", "It rained. We left.|Bye."),
        ("My town[.>]\nIt is small.", "My town|It is small."),
        ("It is fun.\n[Conclution>Conclusion]\nWe go.", "It is fun.|Conclusion|We go."),
        ("One. [Two. >]Three.", "One.||Three."),
        ("One.[> Then] we go.\nTwo[>.]\nThree.", "One.|Then we go.|Two.|Three."),
        ("One[\n\nthen>.\n\nThen] two.", "One.|Then two."),
    ],
)
def test_other_edits_at_a_boundary_stay_in_both_views(marked, expected):
    assert targets(document_examples(document(marked), "en", 0)) == expected
    assert targets(sentence_examples(document(marked), "en")) == expected


def test_a_null_edit_is_shared_by_the_sentences_that_it_covers():
    rows = document_examples(document("We [go. They>?] stay. Fine."), "en", 0)
    assert [row.edits for row in rows] == [[Edit(3, 6, None)], [Edit(0, 4, None)], []]


def test_context_is_the_preceding_source_sentences_oldest_first():
    rows = document_examples(document("One [go>goes]. Two.\nThree. Four."), "en", 2)
    assert [row.context for row in rows] == [[], ["One go."], ["One go.", "Two."], ["Two.", "Three."]]


def test_a_japanese_join():
    source, target = "雨が降った。私は行く。", "雨が降ったが、私は行く。"
    pair = Document(ORIGIN, None, source, {0: align(source, target)})
    assert targets(document_examples(pair, "ja", 0)) == "雨が降ったが、|私は行く。"
    assert targets(sentence_examples(pair, "ja")) == "雨が降った。|私は行く。"


aligned_texts = st.builds(lambda a, b: (a, align(a, b)), texts.filter(str.strip), texts)


@settings(max_examples=600)
@given(edited_texts() | aligned_texts, st.sampled_from(["en", "ja"]))
def test_rows_spell_both_texts_and_their_edits_give_their_targets(edited, language):
    text, edits = edited
    whole = Document(ORIGIN, None, text, {0: edits})
    rows = list(document_examples(whole, language, 1))
    assert "".join(row.source_gap + row.source for row in rows) == text.rstrip()
    assert "".join(row.target_gap + row.target for row in rows) == apply_edits(text, edits).rstrip()
    alone = [row for row in sentence_examples(whole, language) if isinstance(row, Example)]
    assert [row.source for row in alone] == [row.source for row in rows]
    for row in rows + alone:
        assert apply_edits(row.source, row.edits) == row.target
        assert all(0 <= edit.start <= edit.end <= len(row.source) for edit in row.edits)
        assert not (row.source_gap + row.target_gap).strip()
