"""`score`: from files or lines to a report."""

import os
from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import numpy as np

from redraft.corpora.bounds import read_bounds
from redraft.corpora.documents import Level
from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.languages import LANGUAGES
from redraft.corpora.places import locate
from redraft.scoring import significance
from redraft.scoring.comparison import Mode, Tier, by_tier
from redraft.scoring.inputs import Input, Text
from redraft.scoring.metrics import METRICS, Measured, Options, Unit
from redraft.scoring.report import Report, Score
from redraft.scoring.segments import Segments, fill_gaps, guess_language


def score(
    metric: str,
    hypotheses: Text | Mapping[str, Text],
    references: str | Path | Sequence[Text],
    source: Text | None = None,
    *,
    raw: bool = False,
    bounds: str | Path | Sequence[int] | None = None,
    by: Level | None = None,
    mode: Mode = "correction",
    types: Tier = "main",
    beta: float | None = None,
    unit: Unit | None = None,
    language: str | None = None,
    lexicon: str | Path | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Report:
    """Score one hypothesis, or several by name, with `errant`, `m2`, `gleu`, `char-f` or `c-f1`.

    A text is a file or a list of its lines; `references` is one file or a list of texts. `bounds` gives each
    document's number of sentences. docs/scoring.md describes the options, which are those of `redraft score`.
    """
    choices: dict[str, Collection[str]] = {
        "metric": METRICS,
        "language": LANGUAGES,
        "by": get_args(Level),
        "mode": get_args(Mode),
    }
    choices |= {"types": get_args(Tier), "unit": get_args(Unit)}
    for (kind, known), value in zip(choices.items(), (metric, language, by, mode, types, unit), strict=True):
        if value is not None and value not in known:
            raise RedraftError(unknown(kind, value, known))
    chosen = METRICS[metric]
    for option, is_given in (
        ("mode", mode != "correction"),
        ("beta", beta),
        ("unit", unit),
        ("lexicon", lexicon),
    ):
        if is_given and option not in chosen.options:
            raise RedraftError(f"--{option} does not apply to {metric}.")
    if beta is not None and not 0 < beta <= 1000:
        raise RedraftError(f"--beta must be over 0 and at most 1000, but it is {beta}.")

    if not isinstance(hypotheses, Mapping):
        hypotheses = {str(hypotheses) if isinstance(hypotheses, str | Path) else "hypothesis": hypotheses}
    texts = [references] if isinstance(references, str | Path) else references
    if not isinstance(references, str | Path) and any(
        isinstance(t, str) and not (t.startswith(("gs://", "s3://")) or os.path.exists(t)) for t in texts
    ):
        raise RedraftError(
            f"no such file in {texts!r:.200}. A reference is a file or a list of lines: [[line, ...]]."
        )
    systems = [Input.load(text, name) for name, text in hypotheses.items()]
    golds = [Input.load(text, f"reference {number}") for number, text in enumerate(texts, 1)]
    original = None if source is None else Input.load(source, "source")
    _check_kinds(metric, original, golds, systems)

    language = language or guess_language((original or golds[0]).lines)
    sizes = read_bounds(locate(bounds)) if isinstance(bounds, str | Path) else bounds
    by = _level(by, sizes, golds[0], str(bounds) if isinstance(bounds, str | Path) else "bounds")
    unit = unit or ("char" if language == "ja" and not golds[0].blocks else "word")
    by_words = "raw" in chosen.options and (metric != "gleu" or unit == "word")
    if by == "document" and sizes:
        separator = "" if language == "ja" and not by_words else " "
        golds = fill_gaps(golds, sizes)
        systems, golds = ([text.joined(sizes, separator) for text in group] for group in (systems, golds))
        original = original and original.joined(sizes, separator)
    segments = Segments.gather(original, golds, systems)
    if by_words and raw:
        segments = segments.tokenised(language)
    elif by_words:
        segments.require_tokenised([*golds, *filter(None, [original])])
        if original and segments.gold:
            original.require_source_of(golds[0])

    options = Options(
        beta or chosen.beta, mode, unit, language, locate(lexicon) if lexicon else None, workers
    )
    measured = chosen.measure(segments, options)
    documents = sizes if by == "sentence" and sizes else [1] * len(segments.sources)
    scores = _judge(["source", *hypotheses], measured, documents, chosen.formula(options.beta), types, seed)
    given = {**vars(options), "raw": raw and by_words, "lexicon": str(lexicon or "bundled")}
    settings = {name: given[name] for name in chosen.options} | dict(chosen.constants)
    settings |= {
        "by": by or "line",
        "segments": len(segments.sources),
        "references": [gold.name for gold in golds],
    }
    settings |= {"resampled_units": len(documents), "resamples": significance.RESAMPLES, "seed": seed}
    annotated = metric == "errant" and not all(text.blocks for text in (*systems, *golds))
    return Report(metric, scores[1:], scores[0], settings, _versions(metric, annotated, raw and by_words))


def _check_kinds(metric: str, source: Input | None, references: list[Input], hypotheses: list[Input]) -> None:
    if not references or not hypotheses:
        raise RedraftError("scoring needs at least one hypothesis and one reference.")
    if source:
        source.require_text("the source")
    for reference in [] if METRICS[metric].reads_m2 else references:
        reference.require_text(f"a reference for {metric}")
    for hypothesis in [] if metric == "errant" else hypotheses:
        hypothesis.require_text(f"a hypothesis for {metric}")


def _level(by: Level | None, sizes: Sequence[int] | None, reference: Input, name: str) -> Level | None:
    """Without bounds, a line is scored as it stands, be it a sentence or a document."""
    if sizes is None:
        if by == "document":
            raise RedraftError(
                "--by document needs --bounds. Files that have a document a line need neither."
            )
        return by
    if not sizes or min(sizes) < 1:
        raise RedraftError(f"{name}: expected a positive number of sentences for each document.")
    if len(reference.lines) not in ((sum(sizes),) if by == "sentence" else (sum(sizes), len(sizes))):
        raise RedraftError(
            f"{name} has {len(sizes):,} documents of {sum(sizes):,} sentences, "
            f"but {reference.name} has {len(reference.lines):,} segments."
        )
    return by or "document"


def _judge(
    names: list[str],
    measured: list[Measured],
    sizes: Sequence[int],
    formula: significance.Formula,
    tier: Tier,
    seed: int,
) -> list[Score]:
    """Add intervals, and to each hypothesis after the first, its difference from that one."""
    documents = [np.add.reduceat(system.segments, np.cumsum([0, *sizes[:-1]])) for system in measured]
    samples = significance.bootstrap(documents, formula, seed) if len(sizes) > 1 else None
    scores = []
    for i, (name, system) in enumerate(zip(names, measured, strict=True)):
        difference = None
        if i > 1:
            difference = significance.Difference(system.score - measured[1].score, None, None, None)
        if difference and samples:
            resampled, own = samples[i] - samples[1], formula(documents[i]) - formula(documents[1])
            tests = (
                significance.interval(resampled),
                significance.bootstrap_p(resampled),
                significance.t_test_p(own),
            )
            difference = significance.Difference(difference.score, *tests)
        interval = significance.interval(samples[i]) if samples else None
        types = by_tier(system.types, tier)
        scores.append(Score(name, system.score, interval, system.counts, types, system.segments, difference))
    return scores


def _versions(metric: str, annotated: bool, tokenised: bool) -> dict[str, str]:
    tools = ["redraft"]
    if annotated or tokenised or metric == "c-f1":
        tools.append("spacy")
    if metric == "c-f1":
        tools += ["fugashi", "unidic-lite"]
    if annotated:
        tools += ["errant", "en_core_web_sm"]
    return {tool: version(tool) for tool in tools}
