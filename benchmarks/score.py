"""`redraft score` beside the official tools, as whole commands.

Usage: python -m benchmarks.score    (needs `pip install gleu`)
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.measure import REDRAFT, measure, reference_data


def redraft(*arguments: str | Path) -> float:
    return statistics.median(measure(REDRAFT, "score", *arguments).seconds for _ in range(3))


def errant(hypothesis: Path, reference: Path, folder: Path) -> float:
    sources = [line[2:] for line in reference.read_text().splitlines(keepends=True) if line.startswith("S ")]
    (folder / "source").write_text("".join(sources))
    find = ["errant_parallel", "-orig", folder / "source", "-cor", hypothesis, "-out", folder / "m2"]
    compare = ["errant_compare", "-hyp", folder / "m2", "-ref", reference]
    return sum(
        measure(REDRAFT.with_name(str(tool)), *arguments).seconds for tool, *arguments in (find, compare)
    )


def show(name: str, ours: float, theirs: float | None = None) -> None:
    beside = f", official {theirs:.2f} s, ratio {theirs / ours:.1f}" if theirs else ""
    print(f"{name}: redraft {ours:.2f} s{beside}", flush=True)


def main() -> None:
    wi, conll, jfleg = (reference_data() / "en" / name for name in ("wi", "conll14", "jfleg"))
    for level, suffix in ("sentences", ""), ("documents", ".documents"):
        hypothesis, reference = wi / f"outputs/UEDIN-restricted{suffix}.txt", wi / f"dev{suffix}.m2"
        with tempfile.TemporaryDirectory() as folder:
            theirs = errant(hypothesis, reference, Path(folder))
        show(f"errant, W&I-dev {level}", redraft("errant", "--hyp", hypothesis, "--ref", reference), theirs)

    source, hypothesis, references = (
        jfleg / "test.src",
        jfleg / "outputs/NAACL18.txt",
        sorted(jfleg.glob("test.ref*")),
    )
    command = [REDRAFT.with_name("gleu"), "-f", "-s", source, "-o", hypothesis, "-r", *references]
    theirs = statistics.median(measure(*command).seconds for _ in range(3))
    show(
        "gleu, JFLEG",
        redraft("gleu", "--src", source, "--hyp", hypothesis, *(f"--ref={r}" for r in references)),
        theirs,
    )

    for hypothesis in sorted(conll.glob("outputs/*.txt")):
        show(
            f"m2, {hypothesis.stem}",
            redraft("m2", "--hyp", hypothesis, "--ref", conll / "official-2014.combined.m2"),
        )
    for hypothesis in sorted(conll.glob("hard/*.hyp.txt")):
        name = hypothesis.name.removesuffix(".hyp.txt")
        show(
            f"m2, hard/{name}",
            redraft("m2", "--hyp", hypothesis, "--ref", hypothesis.with_name(f"{name}.gold.m2")),
        )


if __name__ == "__main__":
    main()
