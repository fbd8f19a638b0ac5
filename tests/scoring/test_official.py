"""Our figures against what the official tools printed for published systems."""

import gzip
import re
from collections import defaultdict

import numpy as np
import pytest

from redraft.corpora.lines import read_lines
from redraft.corpora.m2 import parse_m2
from redraft.pipelines import Recipe, build
from redraft.scoring import score
from redraft.scoring.annotator import find_edits
from redraft.scoring.counts import total
from redraft.scoring.export import export

CONLL = "en/conll14/official-2014.combined.m2"


def blocks(path):
    return parse_m2(read_lines(path), str(path))


def figures(counts):
    return [*counts, *(round(x, 4) for x in (counts.precision, counts.recall, counts.f(0.5)))]


def test_every_figure_of_errant_compare(reference):
    runs = (reference / "en/errant_compare.txt").read_text().split("$ errant_compare ")[1:]
    assert len(runs) == 25
    for run in runs:
        command, *lines = run.splitlines()
        _, hypothesis, _, gold, *flags = command.split()
        mode = {"-ds": "span-detection", "-dt": "token-detection"}.get("".join(flags), "correction")
        [system] = score(
            "errant", reference / "en" / hypothesis, reference / "en" / gold, mode=mode, types="full"
        ).systems
        [overall] = [line for line in lines if re.match(r"\d+\t", line)]
        assert figures(system.counts) == list(map(float, overall.split()))
        if "-cat" in flags:
            groups = defaultdict(list)
            for kind, counts in system.types.items():  # -cat 2 cuts two characters off any type
                groups[kind[2:] if flags[1] == "2" else kind].append(counts)
            rows = [line for line in lines if re.match(r".{14} \d+ +\d+ ", line)]
            printed = {row[:14].strip(): list(map(float, row[14:].split())) for row in rows}
            assert {kind: figures(total(group)) for kind, group in groups.items()} == printed


@pytest.mark.parametrize(("name", "counts"), [("AMU", (421, 858, 2689)), ("GECToR-2024", (1024, 646, 2144))])
def test_errant_by_document(reference, name, counts):
    folder = reference / "en/conll14"
    report = score(
        "errant", folder / f"outputs/{name}.errant.m2", reference / CONLL, bounds=folder / "bounds.tsv"
    )
    assert report.systems[0].counts == counts


@pytest.mark.parametrize(
    "name",
    [
        "wi/outputs/GECToR-2024",
        "wi/outputs/UEDIN-restricted",
        "conll14/outputs/AMU",
        "conll14/outputs/GECToR-2024",
    ],
)
def test_sentence_edits_and_types_are_errants(errant, reference, name):
    theirs, lines = blocks(reference / f"en/{name}.errant.m2"), read_lines(reference / f"en/{name}.txt")
    ours = find_edits([(tuple(b.tokens), tuple(line.split())) for b, line in zip(theirs, lines, strict=True)])
    assert ours == [block.annotations[0] for block in theirs]


def test_document_score_from_text(errant, reference):
    folder = reference / "en/wi"
    hypotheses = {
        kind: folder / f"outputs/UEDIN-restricted.documents.{kind}" for kind in ("txt", "errant.m2")
    }
    ours, theirs = score("errant", hypotheses, folder / "dev.documents.m2").systems
    assert ours.score == pytest.approx(theirs.score, abs=0.001)


@pytest.mark.parametrize(
    ("name", "correct", "proposed", "gold"),
    [
        ("AMU", 509, 1223, 2378),
        ("IITB", 28, 91, 2010),
        ("GECToR-2024", 1218, 1625, 2726),
        ("UEDIN-restricted", 1034, 1375, 2509),
    ],
)
def test_m2_totals_and_every_sentence(reference, name, correct, proposed, gold):
    path = reference / f"en/conll14/outputs/{name}.txt"
    [system] = score("m2", path, reference / CONLL).systems
    assert system.counts == (correct, proposed - correct, gold - correct)
    # The official log has, for each sentence and annotator, the totals so far.
    log = gzip.decompress(path.with_suffix(".m2scorer.txt.gz").read_bytes()).decode()
    before, official = np.zeros(3), []
    for entry, chosen in re.findall(r"(.*?)>> Chosen Annotator for line \d+ : (\d+)", log, re.DOTALL):
        totals = re.search(
            rf">> Annotator: {chosen}\n.*?# correct +: (\d+).*?: (\d+).*?: (\d+)", entry, re.DOTALL
        )
        tp, made, wanted = np.array(totals.groups(), float) - before
        official.append([tp, made - tp, wanted - tp])
        before += (tp, made, wanted)
    assert system.segments.tolist() == official


@pytest.mark.parametrize("name", ["doc_longest", "doc_median", "rep2"])
def test_m2_on_hard_inputs(reference, name):
    folder = reference / "en/conll14/hard"
    [system] = score("m2", folder / f"{name}.hyp.txt", folder / f"{name}.gold.m2").systems
    assert figures(system.counts)[3:] == [
        float(line.split()[-1]) for line in read_lines(folder / f"{name}.out.txt")
    ]


def test_gleu(reference):
    folder = reference / "en/jfleg"
    hypotheses = {name: folder / f"outputs/{name}.txt" for name in ("NAACL18", "UEDIN-restricted")}
    report = score("gleu", hypotheses, sorted(folder.glob("test.ref*")), folder / "test.src")
    assert [round(found.score, 6) for found in (report.source, *report.systems)] == [
        0.405430,
        0.597967,
        0.610590,
    ]


SETS = {
    "wi": ("bea", "en/wi/*.dev.json", "en/wi/dev.documents.m2"),
    "fce": ("bea", "en/fce/fce.dev.json", "en/fce/dev.documents.m2"),
    "conll": ("nucle-sgml", "en/conll14/*.sgml", "en/conll14/documents.m2"),
}


@pytest.fixture(scope="module")
def corpus(reference, tmp_path_factory):
    common = {"language": "en", "views": {"whole": {}}}
    sources = {
        name: {"format": kind, "files": {"test": reference / files}, **common}
        for name, (kind, files, _) in SETS.items()
    }
    return build(Recipe(sources=sources), tmp_path_factory.mktemp("corpus"))


def at_characters(path):
    """Each edit by its place among the characters that are not whitespace, so that tokens do not matter."""
    found = set()
    for i, block in enumerate(blocks(path)):
        for annotator, edits in block.annotations.items():
            for start, end, correction, _ in edits:
                place = (len("".join(block.tokens[:at])) for at in (start, end))
                found.add((i, annotator, *place, correction.replace(" ", "")))
    return found


@pytest.mark.parametrize("name", SETS)
def test_exported_documents_agree_with_the_gec_papers(errant, reference, corpus, tmp_path, name):
    export(corpus, f"{name}-whole", "test", "m2", tmp_path / "ours.m2")
    ours, theirs = at_characters(tmp_path / "ours.m2"), at_characters(reference / SETS[name][2])
    assert len(ours & theirs) >= 0.99 * max(len(ours), len(theirs))


@pytest.mark.parametrize("name", SETS)
def test_raw_sources_have_no_edits(reference, corpus, name):
    sources = [row["source"] for row in corpus.rows(f"{name}-whole", "test") if row["annotator"] == 0]
    report = score("m2", sources, reference / SETS[name][2], raw=True)
    assert report.systems[0].counts[:2] == (0, 0)
