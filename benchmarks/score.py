"""`redraft score` beside the official tools, as whole commands."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import REDRAFT, Result, measure, reference_data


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


def results() -> Iterator[Result]:
    wi, conll, jfleg = (reference_data() / "en" / name for name in ("wi", "conll14", "jfleg"))
    for level, suffix in ("sentences", ""), ("documents", ".documents"):
        hypothesis, reference = wi / f"outputs/UEDIN-restricted{suffix}.txt", wi / f"dev{suffix}.m2"
        with tempfile.TemporaryDirectory() as folder:
            theirs = errant(hypothesis, reference, Path(folder))
        ours = redraft("errant", "--hyp", hypothesis, "--ref", reference)
        yield Result(f"errant, W&I-dev {level}", ours, "errant", theirs)

    source, hypothesis = jfleg / "test.src", jfleg / "outputs/NAACL18.txt"
    references = sorted(jfleg.glob("test.ref*"))
    command = [REDRAFT.with_name("gleu"), "-f", "-s", source, "-o", hypothesis, "-r", *references]
    theirs = statistics.median(measure(*command).seconds for _ in range(3))
    ours = redraft("gleu", "--src", source, "--hyp", hypothesis, *(f"--ref={r}" for r in references))
    yield Result("gleu, JFLEG", ours, "gleu", theirs)

    tests = dict.fromkeys(conll.glob("outputs/*.txt"), conll / "official-2014.combined.m2")
    tests |= {x: x.with_name(x.name.replace("hyp.txt", "gold.m2")) for x in conll.glob("hard/*.hyp.txt")}
    for hypothesis, reference in sorted(tests.items()):
        yield Result(
            f"m2, {hypothesis.name.partition('.')[0]}", redraft("m2", "--hyp", hypothesis, "--ref", reference)
        )
