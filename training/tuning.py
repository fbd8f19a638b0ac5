"""Choosing by decoded validation data: the keep bias, and a stage's best checkpoint."""

from collections.abc import Callable, Sequence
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

    def score(self, model: Model, machine: Machine, keep_bias: float) -> float:
        precision, device = machine.choice
        scores = []
        for test in [
            test for test in self._tests if test.table.language == model.config.language
        ] or self._tests:
            corrector = corrector_for(
                test, model, None, keep_bias=keep_bias, precision=precision, device=device
            )
            edits = [
                found.edits
                for found in corrector.correct_all(test.texts, "given" if self._context else "none")
            ]
            scores.append(
                test.score(self._metric or test.quick_metric, test.levels[0], {"model": edits}, 1).score
            )
        return fmean(scores)


def search_bias(score: Callable[[float], float]) -> Tuned:
    """Walk up from 0, and then down if that gained nothing, until two steps in a row find nothing better."""
    scores, best = {0.0: score(0.0)}, 0.0
    for direction in 1, -1:
        for bias in (direction * step * _STEP for step in range(1, _MOST_STEPS + 1)):
            scores[bias] = score(bias)
            best = bias if scores[bias] > scores[best] else best
            is_too_shy = direction < 0 and scores[best] < _NEXT_TO_NOTHING
            if abs(bias - best) >= _PATIENCE * _STEP and not is_too_shy:
                break
        if best:
            break
    return Tuned(best, sorted(scores.items()))


def tune(
    model: str | Location,
    corpus: str | Location | Corpus,
    table: str,
    split: str = ValidationSettings().split,
    rows: int = ValidationSettings().rows,
    metric: str | None = None,
) -> Tuned:
    """Find the keep bias that scores best on a validation split, and store it in the model's config."""
    if split == "test":
        raise RedraftError(
            "a bias tuned on the test split would inflate every later score. Use a validation split."
        )
    judge = Judge(Corpus.open(corpus), [table], split, rows, metric)
    loaded, machine = Model.load(model), Machine.choose()
    tuned = search_bias(lambda keep_bias: judge.score(loaded, machine, keep_bias))
    write_config(find_model(locate(model)), loaded.config.model_copy(update={"keep_bias": tuned.keep_bias}))
    return tuned
