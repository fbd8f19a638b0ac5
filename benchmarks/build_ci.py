"""`redraft build` of `ci` and `unpaired` beside datatrove and a plain fugashi script, on copies of `ja/wikipedia`."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.measure import REDRAFT, Result, measure, reference_data
from benchmarks.varied_wikipedia import write_varied

RECIPE = """
sources:
  wiki: {format: wiki40b, language: ja, files: {train: wiki.parquet}, views: {ci: {}, unpaired: {}}}
"""


def results() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wiki, build = folder / "wiki.parquet", (REDRAFT, "build", folder / "recipe.yaml", "--out")
        (folder / "recipe.yaml").write_text(RECIPE)
        write_varied(reference_data() / "ja/wikipedia", wiki, copies=1)
        seconds, megabytes = measure(*build, folder / "small")
        yield Result("build ci, one copy", seconds, remark=f"{megabytes:,.0f} MB")

        write_varied(reference_data() / "ja/wikipedia", wiki, copies=10)
        articles = pq.read_table(wiki)
        (folder / "halves").mkdir()  # datatrove shares out whole files
        for i, half in enumerate((articles[: len(articles) // 2], articles[len(articles) // 2 :])):
            pq.write_table(half, folder / f"halves/{i}.parquet", row_group_size=1000)
        peers = {
            "one worker": (*build, folder / "one", "--workers", "1"),
            "datatrove": (
                sys.executable,
                "-m",
                "benchmarks.datatrove_ci",
                folder / "halves",
                folder / "trove",
            ),
            "plain fugashi": (sys.executable, "-m", "benchmarks.plain_ci", wiki, folder / "plain"),
        }
        ours = measure(*build, folder / "two")
        for peer, command in peers.items():
            theirs = measure(*command)
            memory = f"{ours.megabytes:,.0f} MB against {theirs.megabytes:,.0f}"
            yield Result("build ci, ten copies", ours.seconds, peer, theirs.seconds, memory)
