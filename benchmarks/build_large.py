"""`redraft build` at the papers' sizes, with the default checks on, and its unchanged rerun."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import varied_essays, varied_wikipedia
from benchmarks.measure import REDRAFT, Result, measure, reference_data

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


def results() -> Iterator[Result]:
    for name in SOURCES:
        with tempfile.TemporaryDirectory() as scratch:
            write_input(name, folder := Path(scratch))
            command = REDRAFT, "build", folder / "recipe.yaml", "--out", folder / "corpus"
            first, again = measure(*command), measure(*command)
        yield Result(f"build {name}, the paper's size", first.seconds, remark=f"{first.megabytes:,.0f} MB")
        yield Result(f"build {name}, unchanged rerun", again.seconds)
