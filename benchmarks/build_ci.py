"""`redraft build` of `ci` and `unpaired` beside a plain fugashi script, at one and ten times `ja/wikipedia`.

Usage: python -m benchmarks.build_ci
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import REDRAFT, measure, reference_data
from benchmarks.varied_wikipedia import write_varied

RECIPE = """
sources:
  wiki: {format: wiki40b, language: ja, files: {train: wiki.parquet}, views: {ci: {}, unpaired: {}}}
"""


def main() -> None:
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_varied(reference_data() / "ja/wikipedia", folder / "wiki.parquet", copies)
            (folder / "recipe.yaml").write_text(RECIPE)
            ours = measure(REDRAFT, "build", folder / "recipe.yaml", "--out", folder / "corpus")
            peer = measure(
                sys.executable, "-m", "benchmarks.plain_ci", folder / "wiki.parquet", folder / "plain"
            )
        print(
            f"{copies:>2} x ja/wikipedia: redraft {ours.seconds:.1f} s, {ours.megabytes:.0f} MB; "
            f"plain script {peer.seconds:.1f} s, {peer.megabytes:.0f} MB; "
            f"ratio {peer.seconds / ours.seconds:.1f}"
        )


if __name__ == "__main__":
    main()
