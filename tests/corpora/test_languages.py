import json

import pytest

from redraft.corpora.documents import Document, Skip
from redraft.corpora.edits import apply_edits
from redraft.corpora.errors import RedraftError
from redraft.corpora.languages import LANGUAGES, japanese
from redraft.corpora.languages.lexicon import Entry, Lexicon
from redraft.corpora.paragraphs import ConjunctionView, conjunction_example
from tests.notation import ORIGIN


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "I went home.| Then I slept!| Did you?"),
        ("en", "I went home.|Then I slept .| it was late.|so late"),
        ("en", "Mr. Brown met Dr. Li at 5 p.m. in the U.S.A. on Monday."),
        ("en", "We ate figs, etc.| Then we left.| So did I.| Fine."),
        ("en", '"Why?" he asked.| "I see."| She left... and came back.'),
        ("en", "It costs 3.50 at www.example.com today."),
        ("en", "Dear Sir,|\r\n\r\n1. Come early.|\u2028Bye"),
        ("ja", "雨だ。|行くか？|　行く！"),
        ("ja", "彼は「雨だ。行こう。」と言った。|「はい。」|私は答えた。"),
        ("ja", "寺（旧名は不明。後述。）本堂は古い。|値は３．５だ．|次。"),
        ("ja", "「閉じない。|それでも切る。"),
    ],
)
def test_sentences(language, marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in LANGUAGES[language].sentences(text)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


def ci(text, language="ja", position=0, seed=0, **settings):
    view = ConjunctionView(**settings)
    paragraph = Document(ORIGIN, None, text, position=position)
    example = conjunction_example(paragraph, language, view, Lexicon.choose(view.lexicon, language), seed)
    if not isinstance(example, Skip):
        assert apply_edits(example.source, example.edits) == example.target == text
    return example


@pytest.mark.parametrize(
    ("text", "source", "classes"),
    [
        ("雨だ。しかし、Visual Studio\tを　使う。 ", "雨だ。Visual Studio\tを　使う。 ", ["contrast"]),
        ("雨だ。しかしながら、行く。", "雨だ。行く。", ["contrast"]),
        ("雨だ。そのため、休む。", "雨だ。休む。", ["result"]),
        ("雨だ。または雪だ。", "雨だ。雪だ。", ["alternative"]),
        ("雨だ。その一方で、暑い。例えば今日だ。", "雨だ。暑い。今日だ。", ["contrast", "example"]),
        ("しかし、雨だ。また、寒い。", "しかし、雨だ。寒い。", ["addition"]),
        ("a\0b。しかし、後\0半。", "a\0b。後\0半。", ["contrast"]),
    ],
)
def test_whole_japanese_connectives_go_with_their_comma(text, source, classes):
    example = ci(text)
    assert (example.source, [edit.type for edit in example.edits]) == (source, classes)


@pytest.mark.parametrize(
    "text",
    [
        "雨だ。またたく間に晴れた。",
        "駅に着いた。そのための切符を買った。",
        "雨だ。一方的に決めた。",
        "雨だ。さらに大きな雲が来た。",
        "石を選ぶ。こうして選ばれた石を積む。",
        "雨だ。ただ単に寒い。",
        "彼は発った。それから三年後に戻った。",
        "彼は「雨だ。しかし、行く。」と言った。",
        "「雨だ。」では、通じない。",
        "雨または雪だ。",
        "雨だ。しかし、",
    ],
)
def test_japanese_look_alikes_make_no_pair(text):
    assert ci(text) == Skip("no connective")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("It rained. However, we left. As a result, I got wet.", "It rained. We left. I got wet."),
        ("It broke. Also, iPhones are dear. But élan counts.", "It broke. iPhones are dear. Élan counts."),
        ('He spoke. Then, "no" was all.', 'He spoke. "No" was all.'),
        ("It rained. However hard it fell, we left. So many came. Butter melts.", None),
        ("However, it rained.", None),
    ],
)
def test_english_connectives_need_their_punctuation_and_leave_a_capital(text, source):
    example = ci(text, "en")
    assert example == Skip("no connective") if source is None else example.source == source


def test_settings_widen_what_is_deleted():
    text = "しかし、雨および雪だ。そのため、休む。"
    assert ci(text, first_sentence=True).source == "雨および雪だ。休む。"
    assert ci(text, delete="unidic").source == "雨雪だ。そのため、休む。"


def test_a_seeded_share_of_unchanged_paragraphs_is_kept():
    def kept(seed):
        return {
            i for i in range(400) if not isinstance(ci("雨だ。", "ja", i, seed, keep_unchanged=0.25), Skip)
        }

    assert 70 < len(kept(0)) < 130
    assert kept(0) == kept(0) != kept(1)


def test_a_lexicon_can_be_replaced_by_one_saved_from_a_spreadsheet(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_bytes("\ufeffMy list\r\nClass;Form;Comma;Note\r\n\r\nReveal;実は;Required\r\n".encode())
    assert Lexicon.load(path).entries == {"実は": Entry("reveal", "required")}
    assert ci("雨だ。実は、雪だ。しかし、行く。", lexicon=path).source == "雨だ。雪だ。しかし、行く。"
    path.write_text("form\tclass\tcomma\n実は\treveal\tsometimes\n", encoding="utf-8")
    with pytest.raises(RedraftError, match=r"mine\.csv, line 2: unknown comma rule"):
        Lexicon.load(path)


def test_japanese_openers_against_annotated_corpora(reference):
    with (reference / "ja/connectives/gold.jsonl").open(encoding="utf-8") as file:
        texts = [json.loads(line) for line in file]
    lexicon = Lexicon.bundled("ja")
    spans = [(i, s) for i, text in enumerate(texts) for s in text["connectives"] + text["adverb_connectives"]]
    known = {span["form"] for _, span in spans}
    gold = {(i, span["start"], span["form"]) for i, span in spans if span["initial"]}
    hits = [(i, hit) for i, text in enumerate(texts) for hit in japanese.connectives(text["text"], lexicon)]
    found = {(i, hit.start, hit.form) for i, hit in hits if hit.form in known}
    assert len(gold & found) >= 0.97 * len(gold) > 0
    assert len(gold & found) >= 0.97 * len(found)
