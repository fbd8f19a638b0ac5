import json
import random

import pytest

from redraft.corpora.errors import RedraftError
from redraft.pipelines import Recipe, build
from tests.notation import article, essay, write_lines

rng = random.Random(0)
WORDS = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(3, 7))) for _ in range(3000)]


def english(words=60):
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def japanese(length=120):
    return "".join(chr(0x4E00 + rng.randrange(900)) for _ in range(length)) + "。"


def retouched(text):
    at = rng.randrange(5, len(text) - 5)
    return text[:at] + "9" + text[at + 1 :]


@pytest.fixture
def build_sources(tmp_path):
    """Each source is its format, its views, and its records by split."""

    def run(sources, extra=None, **settings):
        recipe = {}
        for name, (layout, views, splits) in sources.items():
            files = {
                split: write_lines(tmp_path / f"{name}-{split}.jsonl", rows) for split, rows in splits.items()
            }
            language = "ja" if name.startswith("ja") else "en"
            recipe[name] = {
                "format": layout,
                "language": language,
                "files": files,
                "views": views,
                **(extra or {}),
            }
        return build(Recipe(sources=recipe, **settings), tmp_path / "corpus", workers=1)

    return run


def rejects(corpus, table):
    files = [name for name in corpus.manifest.rejects if name.startswith(f"rejects/{table}/")]
    return [json.loads(line) for name in files for line in (corpus.path / name).read_bytes().splitlines()]


def values(corpus, table, split, column):
    return [row[column] for row in corpus.rows(table, split)]


def test_every_planted_leak_is_found_and_nothing_else(build_sources):
    tests = [{"source": english(), "target": english()} for _ in range(40)]
    paragraphs = [japanese() for _ in range(40)]
    plant = [str, str.upper, retouched, lambda text: f"{english(8)}\n{retouched(text)}\n{english()}"]
    leaked = [plant[i % 4](pair["source" if i < 20 else "target"]) for i, pair in enumerate(tests)]
    sound = [f"Dear Sir,\n{english()}" for _ in range(40)]
    corpus = build_sources(
        {
            "held": (
                "pairs",
                {"whole": {}},
                {"test": [*tests, *tests, {"source": f"Dear Sir,\n{english()}", "target": "x"}]},
            ),
            "essays": ("bea", {"document": {}}, {"train": [essay(text) for text in leaked + sound]}),
            "jaheld": (
                "jwtd",
                {"sentence": {}},
                {"validation": [{"pre_text": text, "post_text": text + "よ"} for text in paragraphs]},
            ),
            "jawiki": (
                "wiki40b",
                {"unpaired": {}},
                {"train": [article(plant[i % 3](text), japanese()) for i, text in enumerate(paragraphs)]},
            ),
        }
    )
    assert values(corpus, "essays-document", "train", "source")[1::2] == [
        text.split("\n")[1] for text in sound
    ]
    assert values(corpus, "jawiki-unpaired", "train", "position") == [1] * 40
    assert corpus.split("held-whole", "test").counts.totals() == (81, 81, 0, 0)
    dropped = rejects(corpus, "essays-document")
    assert {reject["reason"] for reject in dropped} == {"leak", "near leak"}
    for reject in dropped:
        assert reject["file"].endswith("essays-train.jsonl")
        assert f"held-test.jsonl:{reject['record']}:0:0 of held-whole" in reject["detail"]
    assert len(dropped) == sum(corpus.split("essays-document", "train").counts.rejected.values())


def test_of_duplicates_the_first_stays_and_a_limit_is_filled_from_the_rest(build_sources):
    texts = [english() for _ in range(30)]
    records = [essay(text) for text in (*texts, *texts[:10], *map(retouched, texts[10:20]))]
    sources = {"e": ("bea", {"whole": {}, "sentence": {"limit": {"train": 25}}}, {"train": records})}
    corpus = build_sources(sources)
    assert values(corpus, "e-whole", "train", "source") == texts
    assert corpus.split("e-whole", "train").counts.rejected == {"duplicate": 10, "near duplicate": 10}
    assert corpus.split("e-sentence", "train").counts.totals() == (50, 25, 5, 20)
    assert json.loads(rejects(corpus, "e-whole")[0]["content"])["source"] == texts[0]
    assert build_sources(sources, clean={"similarity": 1}).split("e-whole", "train").counts.kept == 40
    assert build_sources(sources, clean={"duplicates": False}).split("e-whole", "train").counts.kept == 50


def test_a_split_by_author_is_stable_and_parts_no_authors_essays(build_sources):
    records = [essay(english(9)) | {"userid": i % 100} for i in range(400)]

    def authors(rows, seed):
        split = {"split": {"by": "author", "shares": {"train": 0.7, "test": 0.3}}}
        corpus = build_sources({"e": ("bea", {"whole": {}}, {"all": rows})}, split, seed=seed)
        by_text = {row["text"]: row["userid"] for row in rows}
        assert sum(found.counts.kept for found in corpus.table("e-whole").splits.values()) == len(rows)
        return [
            {by_text[text] for text in values(corpus, "e-whole", name, "source")}
            for name in ("train", "test")
        ]

    train, test = authors(records, 0)
    assert (train & test, 18 < len(test) < 42) == (set(), True)
    assert authors(records[:199:-1], 1) == [train, test]
    with pytest.raises(RedraftError, match="no author"):
        build_sources(
            {"e": ("pairs", {"whole": {}}, {"all": [{"source": "a", "target": "b"}]})},
            {"split": {"by": "author"}},
        )


def test_filters_touch_training_rows_only(build_sources):
    def pairs(mark):
        special = [(f"{mark}", "b"), (mark * 60, "b"), (f"abcdef{mark}", "uvwxyz")]
        rows = [
            *special,
            (f"{mark} fine one", f"{mark} fine ones"),
            *((f"{mark} same {i}",) * 2 for i in range(200)),
        ]
        return [{"source": source, "target": target} for source, target in rows]

    filters = {"min_length": 2, "max_length": 50, "max_edit_ratio": 0.5, "unchanged": 0.25}
    corpus = build_sources(
        {"p": ("pairs", {"whole": {"filter": filters}}, {"train": pairs("q"), "test": pairs("r")})}
    )
    skipped = corpus.split("p-whole", "train").counts.skipped
    assert skipped == {
        "under min_length": 1,
        "over max_length": 1,
        "over max_edit_ratio": 1,
        "unchanged": pytest.approx(150, abs=20),
    }
    assert values(corpus, "p-whole", "train", "target")[0] == "q fine ones"
    assert corpus.split("p-whole", "test").counts.kept == 204


def test_short_pairs_are_duplicates_only_if_they_are_the_same_on_both_sides(build_from):
    pairs = [
        ("thank you", "Thank you."),
        ("Thank you.", "Thank you."),
        ("thank you", "Thanks."),
        ("thank you", "Thank you."),
    ]
    corpus = build_from("pairs", [{"source": a, "target": b} for a, b in pairs], {"whole": {}})
    assert [(row["source"], row["target"]) for row in corpus.rows("s-whole", "train")] == pairs[:3]
