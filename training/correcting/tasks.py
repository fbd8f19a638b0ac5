"""What a model was trained to do, and in what units."""

from collections.abc import Sequence

from redraft.corpora.errors import RedraftError, unknown
from redraft.training.model_folder import ModelConfig, TrainedOn


def _stages(config: ModelConfig) -> list[list[TrainedOn]]:
    """The tables that taught it to correct, last stage first."""
    stages = [[table for table in stage.values() if table.view != "unpaired"] for stage in config.trained_on]
    return [stage for stage in reversed(stages) if stage]


def choose_tasks(config: ModelConfig, asked: Sequence[str] | None) -> list[str]:
    """By default the widest set that some table had. A model without switches always does all that it learned."""
    sets = [table.tasks for stage in _stages(config) for table in stage]
    known = list(dict.fromkeys(task for tasks in sets for task in tasks))
    for task in asked or ():
        if task not in known:
            raise RedraftError(f"the model was not trained on this task: {unknown('task', task, known)}")
    if config.model.switches:
        return max(sets, key=len, default=[]) if asked is None else list(asked)
    if asked is not None and set(asked) != set(known):
        raise RedraftError(
            f"the model has no switches, so it cannot choose among its tasks: {', '.join(known)}."
        )
    return known


def reads_sentences(config: ModelConfig, tasks: Sequence[str]) -> bool:
    """As the last stage did for these tasks, or else for the most. Where that was in both units, sentences."""
    stages = _stages(config)
    if config.model.switches:
        exact = [[table for table in stage if set(table.tasks) == set(tasks)] for stage in stages]
        stages = [stage for stage in exact if stage] or stages
    last = stages[0] if stages else []
    widest = [table for table in last if len(table.tasks) == max(len(other.tasks) for other in last)]
    return not widest or any(table.view in ("sentence", "document") for table in widest)
