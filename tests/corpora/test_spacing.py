import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.corpora.annotations import annotated_document
from redraft.corpora.edits import Edit, apply_edits
from tests.notation import ORIGIN, document, edited_texts


def corrected(found):
    return apply_edits(found.text, found.annotations[0])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("I went [to>] home .", "I went home ."),
        ("I went home [now>].", "I went home."),
        ("I went home [now>] .", "I went home ."),
        ("[So>] we [did>] [do>] go.", "we go."),
        ("a [b>][>c] d", "a c d"),
        ("the number [>of]guests", "the number of guests"),
        ("I work at[>an] office", "I work at an office"),
        ("Well [>,]we go", "Well, we go"),
        ("tea [and>,] milk", "tea, milk"),
        ("tea[,>and] milk", "tea and milk"),
        ("life[, >]without it", "life without it"),
        ("in[ our days>nowadays] we go", "in nowadays we go"),
        ("take [>an] exam", "take an exam"),
        ("One.  [Too>Two]  days", "One.  Two  days"),
        ("One.  [So>] we go", "One.  we go"),
        ("it [do>is]n't", "it isn't"),
        ("we do[n't>not] go", "we do not go"),
        ("on it['s>s] way", "on its way"),
        ("two cat[>s] ran", "two cats ran"),
        ("an e[->]mail", "an email"),
        ("[any way>anyway] we go", "anyway we go"),
        ("We go.[> ]Then", "We go. Then"),
        ("We go.[then>Then] stop", "We go.Then stop"),
        ("trips[ \n>]are fun", "trips are fun"),
        ("One.\n\n[Two.>]\n\nThree.", "One.\n\nThree."),
        ("One. [Two.>]\nThree.", "One.\nThree."),
        ("it is 3[,>.]5 m", "it is 3.5 m"),
        ("worse[, we>.We] go", "worse. We go"),
        ("雨だ。行く[>よ]", "雨だ。行くよ"),
        ("([the>] cat)", "(cat)"),
        ("we go[ so>.  So , then] it", "we go. So, then it"),
    ],
)
def test_whitespace_is_fitted(marked, expected):
    assert corrected(document(marked)) == expected


@settings(max_examples=400)
@given(edited_texts())
def test_fitting_changes_only_whitespace_and_keeps_edits_apart(edited):
    text, edits = edited
    found = annotated_document(ORIGIN, None, text, {0: edits})
    assert "".join(corrected(found).split()) == "".join(apply_edits(text, edits).split())
    places = [at for edit in found.annotations[0] if edit.text is not None for at in edit[:2]]
    assert places == sorted(places)
    assert len(found.annotations[0]) + len(found.unused_edits) == len(edits)


@settings(max_examples=300)
@given(st.data())
def test_word_edits_of_tidy_text_give_tidy_text(data):
    words = data.draw(st.lists(st.sampled_from(["cat", "ran", "home"]), min_size=2, max_size=6))
    text = " ".join(words) + "."
    edits = []
    for word in list(re.finditer(r"\w+", text))[1:]:
        sloppy = st.sampled_from(["", "Z", " Z", "Z ", " Z ", ",", ", "])
        choices = [(word.start(), word.start()), word.span(), (word.end(), word.end()), None]
        if span := data.draw(st.sampled_from(choices)):
            edits.append(Edit(*span, data.draw(sloppy)))
    result = corrected(annotated_document(ORIGIN, None, text, {0: edits}))
    assert not re.search(r"  | [,.]|\wZ|Z\w|,\w", result)


def test_unusable_edits_get_reasons_and_corrections_inside_a_null_span_stay():
    edits = [Edit(0, 7, None), Edit(2, 7, "go"), Edit(4, 9, "x"), Edit(8, 12, "home"), Edit(3, 99, "y")]
    found = annotated_document(ORIGIN, None, "I goess home", {0: edits})
    assert found.annotations[0] == [Edit(0, 7, None), Edit(2, 7, "go")]
    reasons = {unused.reason for unused in found.unused_edits}
    assert reasons == {"overlaps another edit", "changes nothing", "outside the text"}
