import json
import re

from redraft.pipelines import build
from tests.notation import m2, write_lines


def test_json_and_the_table_of_several_systems(redraft, tmp_path):
    write_lines(tmp_path / "gold.m2", [*m2("a b", "0 1 x"), *m2("c d", "1 2 y")])
    write_lines(tmp_path / "one.txt", ["x b", "z d"])
    write_lines(tmp_path / "two.txt", ["x b", "c y"])
    printed = json.loads(redraft("score", "m2", "--hyp", "one.txt", "--ref", "gold.m2", "--json").stdout)
    assert [printed[key] for key in ("score", "tp", "fp", "fn", "precision", "recall")] == [
        0.5,
        1,
        1,
        1,
        0.5,
        0.5,
    ]
    assert (printed["source"]["score"], printed["settings"]["beta"]) == (0, 0.5)
    table = redraft("score", "m2", "--hyp", "one.txt", "--hyp", "two.txt", "--ref", "gold.m2").stdout
    assert re.search(r"unchanged source +0 +0 +2 ", table)
    assert re.search(r"two\.txt +\+0\.5000 ", table)


def test_an_exported_table_can_be_scored(redraft, tmp_path):
    build("demo", tmp_path / "c")
    done = redraft("export", "c", "articles_ja-ci", "--split", "train", "--format", "parallel", "--out", "t")
    assert done.returncode == 0, done.stderr
    scored = redraft(
        "score",
        "c-f1",
        "--hyp",
        "t/target.0.txt",
        "--ref",
        "t/target.0.txt",
        "--src",
        "t/source.txt",
        "--json",
    )
    printed = json.loads(scored.stdout)
    assert printed["tp"] > 10
    assert (printed["score"], printed["settings"]["language"]) == (1, "ja")
