"""The pages, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from redraft.corpora.edits import Edit
from redraft.pipelines import Recipe, build
from redraft.reports import write_corpus_page, write_evaluation_page
from redraft.reports.statistics import describe
from redraft.training import train
from redraft.training.evaluation import evaluate
from tests.notation import article, essay, write_lines

ATTACK = '</div></script><script>window.hit=1</script><img src=x onerror="window.hit=1">'
TRAINING = """
model: {width: 16, heads: 2, feed_forward: 16, encoder_layers: 1, decoder_layers: 1}
keep_bias: 0
stages: {only: {tables: e-document, steps: 4, validation: {every: 2, split: test}}}
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    hostile = {"id": ATTACK, "text": f"See {ATTACK} now.", "edits": [[0, [[0, 3, ATTACK, ATTACK]]]]}
    leaked = essay("She [have>has] a [dog>?].")
    essays = [
        *(essay(f"I [has>have] {i} cats. They [>do] [not >]bite.") for i in range(40)),
        hostile,
        leaked,
        ATTACK,
    ]
    files = {
        "train": write_lines(folder / "<b>.jsonl", essays),
        "test": write_lines(folder / "t.jsonl", [leaked, hostile | {"text": f"Saw {ATTACK} then."}]),
    }
    wiki = {"train": write_lines(folder / "w.jsonl", [article("雨だ。しかし、ＡＢＣへ行く。また、走る。")])}
    sources = {
        "e": {
            "format": "bea",
            "language": "en",
            "files": files,
            "views": {"document": {}},
            "licence": ATTACK,
        },
        "w": {"format": "wiki40b", "language": "ja", "files": wiki, "views": {"ci": {}, "unpaired": {}}},
    }
    return build(Recipe(sources=sources), folder / "corpus")


@pytest.fixture
def visit():
    """Opens a page, and afterwards checks that it ran no script of the corpus's, fetched nothing, and raised no error."""
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        page, requests, errors = browser.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        yield lambda path: (page.goto(path.as_uri()), page)[1]
        assert page.evaluate("[window.hit, document.scripts.length, document.images.length]") == [None, 1, 0]
        assert (len(requests), errors) == (1, [])


def test_the_figures_count_every_row(corpus):
    found = describe(corpus, "e-document")
    rows = [row for split in ("train", "test") for row in corpus.rows("e-document", split)]
    edits = [edit for row in rows for edit in row["edits"]]
    assert (found.rows, found.lengths.sum(), found.characters) == (
        len(rows),
        len(rows),
        sum(len(row["source"]) for row in rows),
    )
    assert (
        found.operations == {"replace": 43, "insert": 40, "delete": 40, "marked only": 1}
        and len(edits) == 124
    )
    assert describe(corpus, "w-ci").types == {"contrast": 1, "addition": 1}


def test_a_corpus_stays_text_and_can_be_searched(corpus, tmp_path, visit):
    page = visit(write_corpus_page(corpus, tmp_path / "page.html"))
    shown = page.locator("#items > li:visible")
    expect(shown).to_have_count(25)
    page.get_by_role("button", name="Show more").click()
    expect(shown).to_have_count(page.locator("#items > li").count())
    for query, count in {
        "HAVE 17 cats": 1,
        "has 17 cats": 2,
        "しかし、abc": 1,
        "no such words": 0,
        "<script>": 2,
    }.items():
        page.get_by_role("searchbox").fill(query)
        expect(shown).to_have_count(count)
    expect(shown.first.locator("ins")).to_have_text(ATTACK)
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Filter").select_option("w-ci")
    expect(shown.locator("ins")).to_have_text(["しかし、", "また、"])
    expect(page.locator("#leakage ~ .scroll").first).to_contain_text("e, test")


def test_models_are_compared_sentence_by_sentence(corpus, tmp_path, visit):
    (tmp_path / "training.yaml").write_text(TRAINING)
    run = train(tmp_path / "training.yaml", corpus, tmp_path / "run").path
    found = evaluate(
        {ATTACK: run, "second": run / "model"}, corpus, "e-document", "test", metrics=["char-f"], keep_bias=99
    )
    found.outputs["second"][0] = [Edit(4, 8, "has")]
    page = visit(write_evaluation_page(found, tmp_path / "page.html"))
    expect(page.locator(".scores").first).to_contain_text(f"{found.reports[0].score:.4f}")
    expect(page.locator(".totals")).to_contain_text(ATTACK)
    expect(page.locator("svg circle")).to_have_count(6)
    expect(page.locator("#items > li .about")).to_have_text(["reference", ATTACK, "second ✓"])
    page.get_by_label("Filter").select_option("right-1")
    expect(page.locator("#shown")).to_have_text("0 of 1")
