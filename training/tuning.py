"""Choosing by decoded validation data: the keep bias, the least confidence, and a stage's best checkpoint."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location, locate
from redraft.scoring.annotator import require_model
from redraft.scoring.tables import TableTest
from redraft.training.evaluation import corrector_for
from redraft.training.events import Tuned
from redraft.training.machine import Machine
from redraft.training.model_folder import Model, find_model, write_config
from redraft.training.stage import ValidationSettings

CONFIDENCES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_STEP, _MOST_STEPS, _PATIENCE = 0.5, 10, 2
_NEXT_TO_NOTHING = 0.01  # a model that scores less may only be making no edits, so the search goes on down


class Judge:
    """The mean score of a model's greedy output on some tables. Without a `metric`, each table's quick one."""

    def __init__(
        self,
        corpus: Corpus,
        tables: Sequence[str],
        split: str,
        rows: int,
        metric: str | None,
        context: bool = True,
    ) -> None:
        if metric == "errant":
            require_model()
        self._tests = [TableTest(corpus, table, split, rows) for table in tables]
        self._metric, self._context = metric, context

    def scores(
        self, model: Model, machine: Machine, keep_bias: float, confidences: Sequence[float] = CONFIDENCES
    ) -> dict[float, float]:
        """By least confidence."""
        precision, device = machine.choice
        scores = []
        for test in [
            test for test in self._tests if test.table.language == model.config.language
        ] or self._tests:
            corrector = corrector_for(
                test, model, None, keep_bias=keep_bias, precision=precision, device=device
            )
            found = corrector.correct_at(confidences, test.texts, "given" if self._context else "none")
            systems = {
                str(number): [correction.edits for correction in corrections]
                for number, corrections in enumerate(zip(*found, strict=True))
            }
            report = test.score(self._metric or test.quick_metric, test.levels[0], systems, 1)
            scores.append([system.score for system in report.systems])
        return dict(zip(confidences, map(fmean, zip(*scores, strict=True)), strict=True))


def search(scores_at: Callable[[float], dict[float, float]]) -> Tuned:
    """Walk the bias up from 0 and then down, each until two steps in a row find nothing better than that walk has.

    Each bias is taken with its best confidence.
    """
    scores, confidences = {}, {}

    def try_out(bias: float) -> float:
        confidences[bias], scores[bias] = max(scores_at(bias).items(), key=lambda pair: pair[1])
        return scores[bias]

    try_out(0.0)
    for direction in 1, -1:
        best = 0.0
        for bias in (direction * step * _STEP for step in range(1, _MOST_STEPS + 1)):
            best = bias if try_out(bias) > scores[best] else best
            is_too_shy = direction < 0 and scores[best] < _NEXT_TO_NOTHING
            if abs(bias - best) >= _PATIENCE * _STEP and not is_too_shy:
                break
    best = max(scores, key=scores.__getitem__)
    return Tuned(
        best, confidences[best], [(bias, confidences[bias], scores[bias]) for bias in sorted(scores)]
    )


def tune(
    model: str | Location,
    corpus: str | Location | Corpus,
    table: str,
    split: str = ValidationSettings().split,
    rows: int = ValidationSettings().rows,
    metric: str | None = None,
) -> Tuned:
    """Find the keep bias and least confidence that do best on a validation split, and store them in the model."""
    if split == "test":
        raise RedraftError(
            "a bias tuned on the test split would inflate every later score. Use a validation split."
        )
    judge = Judge(Corpus.open(corpus), [table], split, rows, metric)
    loaded, machine = Model.load(model), Machine.choose()
    tuned = search(partial(judge.scores, loaded, machine))
    write_config(find_model(locate(model)), loaded.config.deciding(tuned.keep_bias, tuned.min_confidence))
    return tuned
