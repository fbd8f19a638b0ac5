"""`redraft build` of `ci` and `unpaired` beside datatrove and a plain fugashi script, on copies of `ja/wikipedia`.

Usage: python -m benchmarks.build_ci [COPIES ...]
"""

import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.measure import REDRAFT, measure, reference_data
from benchmarks.varied_wikipedia import write_varied

RECIPE = """
sources:
  wiki: {format: wiki40b, language: ja, files: {train: wiki.parquet}, views: {ci: {}, unpaired: {}}}
"""


def main() -> None:
    for copies in map(int, sys.argv[1:] or (1, 10)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_varied(reference_data() / "ja/wikipedia", wiki := folder / "wiki.parquet", copies)
            (folder / "recipe.yaml").write_text(RECIPE)
            articles = pq.read_table(wiki)
            (folder / "halves").mkdir()  # datatrove shares out whole files
            for i, half in enumerate((articles[: len(articles) // 2], articles[len(articles) // 2 :])):
                pq.write_table(half, folder / f"halves/{i}.parquet", row_group_size=1000)
            build = REDRAFT, "build", folder / "recipe.yaml", "--out"
            commands = {
                "redraft": (*build, folder / "two"),
                "redraft, one worker": (*build, folder / "one", "--workers", "1"),
                "datatrove": (
                    sys.executable,
                    "-m",
                    "benchmarks.datatrove_ci",
                    folder / "halves",
                    folder / "trove",
                ),
                "plain script": (sys.executable, "-m", "benchmarks.plain_ci", wiki, folder / "plain"),
            }
            costs = {}
            for tool, command in commands.items():
                seconds, megabytes = costs[tool] = measure(*command)
                ratio = seconds / costs["redraft"].seconds
                print(
                    f"{copies} x, {tool}: {seconds:.1f} s, {megabytes:.0f} MB, ratio {ratio:.2f}", flush=True
                )


if __name__ == "__main__":
    main()
