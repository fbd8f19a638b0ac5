"""The corrector around a scripted decoder, so that each test chooses what the model writes."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.errors import RedraftError
from redraft.training import Corrector, Model
from redraft.training.correcting import corrector as corrector_module
from redraft.training.correcting.files import correct_file
from redraft.training.correcting.guards import CUT_SHORT, NO_END, TOO_LONG
from redraft.training.correcting.tasks import reads_sentences
from redraft.training.decoding.cursor import Output
from redraft.training.model_folder import TrainedOn
from redraft.training.vocabulary import Vocabulary, VocabularySettings
from tests.training.toys import small_model

VOCABULARY = Vocabulary.learn(
    ["田さんは島屋でを買ったわ。、雨だ降る"], VocabularySettings(kind="characters", min_count=1)
).with_switches(["gec", "ci"])


def model_of(language="en", tables=(("document", ["gec"]),), **options):
    model = small_model(VOCABULARY, **options)
    trained_on = [{str(i): TrainedOn(view=view, tasks=tasks) for i, (view, tasks) in enumerate(tables)}]
    return Model(
        model.config.model_copy(update={"language": language, "trained_on": trained_on}),
        VOCABULARY,
        model.network,
    )


def scripted(write, **options):
    """`write` turns a passage into its output, or into None if that does not end."""
    corrector = Corrector(model_of(**options), precision="float32", device="cpu")
    corrector.seen = []

    def decode(examples, keep_bias):
        corrector.seen += [tuple(map(VOCABULARY.decode, (*e.context, e.source))) for e in examples]
        outputs = [write(VOCABULARY.decode(example.source)) for example in examples]
        return [None if output is None else Output(VOCABULARY.encode([output])[0], []) for output in outputs]

    corrector.decoder.decode = decode
    return corrector


def test_only_the_corrected_word_changes():
    text = 'I have two cat.  They don\'t bite!\r\n\r\n"Really?"'
    found = scripted(lambda source: source.replace("cat", "cats")).correct(text)
    assert (found.edits, found.text) == ([Edit(11, 14, "cats")], text.replace("cat", "cats"))


@pytest.mark.parametrize(
    ("text", "outputs", "expected"),
    [
        ("I walk. Because it is.", ["I walk.", "because it is."], "I walk because it is."),
        ("I walk.  Because it is.", ["I walk", "because it is."], "I walk because it is."),
        ("I walk.So it is.", ["I walk,", "so it is."], "I walk, so it is."),
        ("I walk. It is calm.", ["I walk,", ", which is calm."], "I walk, which is calm."),
        ("I walk! It is calm.", ["I walk,", "It is calm."], "I walk! It is calm."),
        ('He said "go." We went.', ['He said "go"', "We went"], 'He said "go." We went.'),
        ("I walk.\nBecause it is.", ["I walk", "because it is."], "I walk.\nBecause it is."),
        ("Because it is.", ["because it is."], "Because it is."),
        ("I walk. because it is.", ["I walk.", "because it is."], "I walk. because it is."),
        ("I walk. because it is.", ["I walk", "because it is."], "I walk because it is."),
        (
            "I left the U.S. Because it is.",
            ["I left the U.S.", "because it is."],
            "I left the U.S. because it is.",
        ),
        ("I walk. Iphones ring.", ["I walk.", "iPhones ring."], "I walk. iPhones ring."),
        ("It loops. Because it is.", [None, "because it is."], "It loops. Because it is."),
        ("It takes\nCare of us.", ["It takes", "care of us."], "It takes\ncare of us."),
    ],
)
def test_the_second_sentence_decides_a_join(text, outputs, expected):
    written = iter(outputs)
    assert scripted(lambda _: next(written)).correct(text).text == expected


@pytest.mark.parametrize("output", ["田さんは島屋でを買った。", "𠮸田さんは\ufffd島屋で🍤を買った。"])
def test_characters_outside_the_vocabulary_come_out_as_themselves(output):
    found = scripted(lambda _: output, language="ja").correct("𠮷田さんわ髙島屋で🍣を買った。")
    assert [character in found.text for character in "𠮷髙🍣𠮸\ufffd🍤"] == [True] * 3 + [False] * 3


def test_a_latin_letter_in_a_japanese_sentence_is_no_join():
    text = "今日は晴れです。変数xを使う。"
    assert scripted(str, language="ja").correct(text).text == text


def test_a_long_wrapped_paragraph_is_not_cut_at_a_wrap():
    corrector = scripted(str, tables=[("whole", ["gec"])])
    corrector.correct("It was a very\nlong way to the sea, and we walked all of it. " * 40)
    assert len(corrector.seen) > 2 and all(passage.endswith(".") for (passage,) in corrector.seen)


def test_wrapped_lines_are_one_sentence_and_breaks_and_tabs_stay():
    full = "This line is as long as a wrapped one usually is, and so"
    text = f"Dear Sir,\n1.\tWe has to\r\n  goes\xa0far for\nit.\n{full}\nI stop.\na) one\nb) two"
    corrector = scripted(
        lambda source: source.replace("has to goes", "must now go").replace("for it", "away")
    )
    assert corrector.correct(text).text == text.replace("has to\r\n  goes", "must\r\n  now go")
    assert [passage for (passage,) in corrector.seen] == [
        "Dear Sir,",
        "1. We has to goes far for it.",
        f"{full} I stop.",
        "a) one",
        "b) two",
    ]


def test_an_edit_beside_an_unknown_character_stays():
    assert (
        scripted(lambda _: "田さんは買った。", language="ja").correct("𠮷田さんわ買った。").text
        == "𠮷田さんは買った。"
    )


def test_no_ending_is_ever_lost():
    long, looping, halved = (
        "word " * 180 + "end.",
        "It loops.",
        "This sentence loses the second half of its words.",
    )
    outputs = {looping: None, halved: "This sentence.", "Fine.": "Good."}
    text = " ".join([long, looping, halved, "Fine."])
    found = scripted(outputs.get).correct(text)
    assert found.text == text.replace("Fine", "Good")
    assert [(text[a:b], why) for a, b, why in found.flags] == [
        (long, TOO_LONG),
        (looping, NO_END),
        (halved, CUT_SHORT),
    ]


def test_a_paragraph_model_gets_paragraphs_and_a_long_one_in_runs_of_sentences():
    corrector = scripted(
        lambda source: source.replace("わ", "は"), language="ja", tables=[("whole", ["gec"])]
    )
    text = "雨だ。雨わ降る。\n" + "雨わ降る。" * 1000
    found = corrector.correct(text)
    assert (found.text, found.flags) == (text.replace("わ", "は"), [])
    assert corrector.seen[0] == ("雨だ。雨わ降る。",)
    assert all(300 < len(passage) < 512 and passage.endswith("。") for (passage,) in corrector.seen[1:-1])


def test_context_stays_within_a_document_and_crosses_the_stretches_of_a_stream(monkeypatch):
    corrector = scripted(str, context="decoder", context_sentences=2)
    expected = [("Ant.",), ("Ant.", "Bee."), ("Ant.", "Bee.", "Cat."), ("Bee.", "Cat.", "Dog.")]
    list(corrector.correct_all(["Ant. Bee.\nCat. Dog.", "Elk."]))
    assert corrector.seen == [*expected, ("Elk.",)]
    corrector.seen.clear()
    monkeypatch.setattr(corrector_module, "CHARACTERS_AT_ONCE", 1)
    assert len(list(corrector.correct_stream(["Ant. Bee.\n", "\n", "Cat. Dog."]))) == 3
    assert corrector.seen == expected


def test_context_can_be_shuffled_or_withheld():
    text = " ".join(f"Word{i}." for i in range(9))
    seen = {}
    for use in "given", "shuffled", "none":
        corrector = scripted(str, context="encoder")
        list(corrector.correct_all([text], use))
        seen[use] = [passage[:-1] for passage in corrector.seen]
    assert seen["shuffled"] != seen["given"] == sorted(seen["shuffled"])
    assert not any(seen["none"])


@pytest.mark.parametrize("context", ["concat", "decoder"])
def test_a_short_text_is_corrected_alike_alone_and_beside_a_long_one(context):
    corrector = Corrector(
        model_of(context=context, copying=True, max_length=64), keep_bias=1, precision="float32", device="cpu"
    )
    texts = [
        "A long first sentence that fills the context nearly up. And a long second one comes after it here.",
        "Hi .",
    ]
    assert list(corrector.correct_all(texts)) == [corrector.correct(text) for text in texts]


def test_tasks():
    tables = [("ci", ["ci"]), ("whole", ["gec", "ci"]), ("unpaired", [])]
    assert Corrector(model_of(tables=tables, switches=True)).tasks == ["gec", "ci"]
    with pytest.raises(RedraftError, match=r"unknown task 'other'.*Known: ci, gec"):
        Corrector(model_of(tables=tables, switches=True), ["other"])
    with pytest.raises(RedraftError, match="has no switches"):
        Corrector(model_of(tables=tables), ["ci"])


identity = scripted(str)
shouting = scripted(lambda source: source.replace("a", "AA"))
pieces = st.sampled_from(
    ["a", "We", " ", "\r\n", "\n", ". ", "?", '"', ",", "\ufeff", "\u2028", "\0", "🍣", "\x1b", "\t", "\xa0"]
)


@settings(max_examples=150)
@given(st.lists(pieces, max_size=20).map("".join), st.sampled_from(["text", "lines"]))
def test_a_file_comes_back_byte_for_byte_and_offsets_point_into_it(text, layout):
    def run(corrector):
        return [
            found.to_dict()
            for found in correct_file(corrector, io.StringIO(text, newline=""), "file", layout, "text")
        ]

    assert "".join(record["text"] for record in run(identity)) == text
    records = run(shouting)
    assert apply_edits(text, [Edit(**edit) for r in records for edit in r["edits"]]) == "".join(
        r["text"] for r in records
    )


def test_json_lines():
    lines = [json.dumps({"id": 7, "Text": "a cat"}), "", json.dumps({"text": "We"}), "{"]
    found = [
        x.to_dict()
        for x in correct_file(
            shouting, io.StringIO("\ufeff" + "\r\n".join(lines[:3]), newline=""), "f", "jsonl", "text"
        )
    ]
    assert [(x["line"], x.get("id"), x["text"]) for x in found] == [(1, 7, "AA cAAt"), (3, None, "We")]
    with pytest.raises(RedraftError, match="f, line 4: not JSON"):
        list(correct_file(shouting, io.StringIO("\n".join(lines)), "f", "jsonl", "text"))


@pytest.mark.parametrize(("tasks", "expected"), [(["gec"], True), (["gec", "ci"], False)])
def test_a_model_of_sentences_and_paragraphs_reads_as_it_did_for_the_most_tasks(tasks, expected):
    tables = {"a": TrainedOn(view="sentence", tasks=["gec"]), "b": TrainedOn(view="whole", tasks=tasks)}
    assert reads_sentences(identity.config.model_copy(update={"trained_on": [tables]}), tasks) == expected
