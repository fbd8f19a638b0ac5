"""The `corrupt` setting of a source."""

import pytest

from redraft.corpora.corruption.learned import LearnedErrors
from redraft.corpora.errors import RedraftError
from redraft.corpora.settings import check_settings
from redraft.pipelines import Recipe, build
from tests.notation import article, essay, write_lines

ARTICLES = [
    article(f"第{i}の町は山の中にある。しかし、道がよいので人がたくさん来る。", f"川は{i}本ある。")
    for i in range(30)
]


def test_paragraphs_become_marked_documents_with_the_switches_of_their_kinds(build_from):
    corrupt = {"sources.s.corrupt.kinds": {"connective": None, "deletion": 1}}
    corpus = build_from("wiki40b", [*ARTICLES, ARTICLES[0]], {"whole": {}, "document": {}}, overrides=corrupt)
    rows = list(corpus.rows("s-whole", "train"))
    assert len({row["doc_id"] for row in rows}) == 60 and corpus.split(
        "s-whole", "train"
    ).counts.rejected == {"duplicate": 2}
    assert rows[1]["target"] == "川は0本ある。" != rows[1]["source"]
    assert {edit["type"] for row in rows for edit in row["edits"]} == {"connective", "deletion"}
    assert {(row["synthetic"], *row["switches"]) for row in rows} == {
        (True, "[gec_on]", "[ci_on]", "[other_off]")
    }
    first, second, third = list(corpus.rows("s-document", "train"))[:3]
    assert (second["context"], third["context"]) == ([first["source"]], [])
    assert "s-whole (synthetic)" in (corpus.path / "README.md").read_text()


def test_tasks_choose_the_kinds(build_from):
    corpus = build_from("wiki40b", ARTICLES, {"whole": {}}, overrides={"sources.s.corrupt.scale": 4})
    kinds = {edit["type"] for row in corpus.rows("s-whole", "train") for edit in row["edits"]}
    assert (
        {"substitution", "deletion", "insertion"}
        <= kinds
        <= {"substitution", "deletion", "insertion", "kanji-conversion"}
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"corrupt": {"kinds": ["tence"]}}, "Did you mean 'tense'"),
        ({"corrupt": {"kinds": ["learned"]}}, "go together"),
        ({"corrupt": {}, "tasks": ["other"]}, "no kind belongs to the tasks other"),
        ({"corrupt": {}, "views": {"ci": {}}}, "has no view 'ci'"),
    ],
)
def test_mistakes(settings, message):
    source = {
        "format": "text",
        "language": "en",
        "files": {"train": "a.txt"},
        "views": {"whole": {}},
    } | settings
    with pytest.raises(RedraftError, match=message):
        check_settings(Recipe, {"sources": {"s": source}}, "recipe")


def test_errors_are_learned_from_training_rows_and_made_at_their_rates(tmp_path):
    marked = [
        "It depends [of>on] day {}.",
        "It is on shelf {}.",
        "We discuss [about >]plan {}.",
        "I saw [>the ]cat {}.",
    ]
    files = {
        "train": write_lines(
            tmp_path / "a.jsonl", [essay(text.format(i)) for text in marked for i in range(100)]
        ),
        "test": write_lines(tmp_path / "b.jsonl", [essay(f"The [secrit>secret] {i}.") for i in range(9)]),
    }
    source = {"format": "bea", "language": "en", "files": files, "views": {"sentence": {}}}
    learned = LearnedErrors.learn(build(Recipe(sources={"s": source}), tmp_path / "real"), "s-sentence")
    assert {right: (x.uses, x.wrong) for right, x in learned.phrases.items()} == {
        "on": (200, {"of": 100}),
        "plan": (100, {"about plan": 100}),
        "the": (100, {"": 100}),
    }

    learned.save(tmp_path / "errors.json")
    clean = write_lines(tmp_path / "clean.txt", [f"Put it on table {i}." for i in range(400)])
    corrupt = {"learned": tmp_path / "errors.json", "kinds": {"learned": None, "preposition": 1}}
    source = {
        "format": "text",
        "language": "en",
        "files": {"train": clean},
        "views": {"sentence": {}},
        "corrupt": corrupt,
    }
    words = [
        row["source"].split()[2]
        for row in build(Recipe(sources={"s": source}), tmp_path / "made").rows("s-sentence", "train")
    ]
    assert set(words) == {"on", "of"} and words.count("of") == pytest.approx(195, abs=30)


def test_a_sentence_borrowed_from_a_leak_is_a_leak(tmp_path):
    held_out = "この果物は秋になると赤く色づく。"
    files = {
        "train": write_lines(tmp_path / "a.txt", [held_out, "一だ。二だ。"]),
        "test": write_lines(tmp_path / "b.txt", [held_out]),
    }
    source = {
        "format": "text",
        "language": "ja",
        "files": files,
        "views": {"whole": {}},
        "corrupt": {"kinds": {"unrelated": 1}},
    }
    assert build(Recipe(sources={"s": source}), tmp_path / "corpus").split(
        "s-whole", "train"
    ).counts.rejected == {"leak": 2}
