"""`redraft build` at the papers' sizes, with the default checks on, and its unchanged rerun.

Usage: python -m benchmarks.build_large
"""

import tempfile
from pathlib import Path

from benchmarks import varied_essays, varied_wikipedia
from benchmarks.measure import REDRAFT, measure, reference_data

HELD_OUT = {"wiki": "ja/wikipedia/test.parquet", "clc": "en/fce/xml/*.xml"}
SOURCES = {
    "wiki": "format: wiki40b, language: ja, views: {ci: {}, unpaired: {}}, files: {train: input",
    "clc": "format: clc-xml, language: en, views: {sentence: {}, document: {}}, files: {train: input/*.xml",
}


def write_input(name: str, folder: Path) -> None:
    data = reference_data()
    if name == "wiki":
        varied_wikipedia.write_varied(data / "ja/wikipedia", folder / "input.parquet", copies=40)
    else:
        # Some of the sentences join, which leaves 2.0 million.
        varied_essays.write_varied(data, folder / "input", documents=206_000, sentences=2_200_000)
    source = SOURCES[name] + ".parquet" * (name == "wiki")
    (folder / "recipe.yaml").write_text(
        f"sources: {{{name}: {{{source}, test: '{data / HELD_OUT[name]}'}}}}}}"
    )


def main() -> None:
    for name in SOURCES:
        with tempfile.TemporaryDirectory() as scratch:
            write_input(name, folder := Path(scratch))
            command = REDRAFT, "build", folder / "recipe.yaml", "--out", folder / "corpus"
            first, again = measure(*command), measure(*command)
        print(
            f"{name}: {first.seconds:.0f} s, {first.megabytes:.0f} MB; unchanged rerun {again.seconds:.1f} s"
        )


if __name__ == "__main__":
    main()
