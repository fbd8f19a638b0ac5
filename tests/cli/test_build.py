import re

from tests.notation import article, write_lines

RECIPE = "sources: {w: {format: wiki40b, language: ja, files: {train: w.jsonl}, views: {ci: {}}}}"


def test_a_build_with_beam_options_ends_with_its_counts(redraft, tmp_path):
    write_lines(
        tmp_path / "w.jsonl", [article("雨だ。しかし、行く。", "雪だ。また、寒い。", "晴れだ。"), "{"]
    )
    (tmp_path / "r.yaml").write_text(RECIPE)
    limit = "sources.w.views.ci.limit.train=1"
    done = redraft("build", "r.yaml", "--out", "c", "--set", limit, "--", "--runner=FnApiRunner")
    assert done.returncode == 0, done.stderr
    assert re.search(r"w-ci +train +4 +1 +2 +1", done.stdout)
    assert "1 rejected (not JSON)" in done.stdout
    assert "WARNING" not in done.stderr


def test_a_mistake_gets_one_line_and_no_traceback(redraft, tmp_path):
    (tmp_path / "r.yaml").write_text(RECIPE)
    done = redraft("build", "r.yaml", "--out", "c")
    assert done.returncode == 1
    assert done.stderr == f"error: sources.w.files.train: no file matches {tmp_path / 'w.jsonl'}.\n"


def test_a_mistake_in_an_override_is_not_blamed_on_the_file_alone(redraft, tmp_path):
    (tmp_path / "r.yaml").write_text(RECIPE)
    done = redraft("build", "r.yaml", "--out", "c", "--set", "sources.v.language=en")
    assert done.stderr.endswith("That is the recipe after setting sources.v.language.\n")


def test_the_version(redraft):
    assert re.fullmatch(r"redraft \d+\.\d+\.\d+\n", redraft("--version").stdout)


def test_the_recipe_of_init_builds_and_inspect_shows_its_rows(redraft, tmp_path):
    rows = [
        f"I saw {i} cat. They was \x1b[2Jbig.,I saw {i} cats. They were \x1b[2Jbig." for i in range(2, 40)
    ]
    write_lines(tmp_path / "essays.csv", ["source,target", *rows])
    assert redraft("init").returncode == 0
    assert "exists already" in redraft("init").stderr
    assert redraft("build", "corpus.yaml", "--out", "c").returncode == 0
    shown = redraft("inspect", "c", "--table", "essays-document", "--rows", 11, "--html", "page.html").stdout
    assert re.search(
        r"\[gec_on\] \[ci_off\] \[other_off\]\n  context: I saw \d+ cat\.\n  They \[-was-\]\{\+were\+\} \\x1b",
        shown,
    )
    assert "essays-document" in (tmp_path / "page.html").read_text()
    assert "Did you mean 'essays-whole'" in redraft("inspect", "c", "--table", "essays-hole").stderr
