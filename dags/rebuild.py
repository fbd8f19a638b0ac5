"""Rebuild a Redraft corpus, verify it, and optionally train and evaluate a model on it.

Each task runs the `redraft` command, or the one that the variable `REDRAFT_COMMAND` in the workers' environment
names, so Airflow's own environment needs neither Beam nor torch. A task that is cleared and rerun resumes.
"""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from airflow.sdk import Param, dag, task
from airflow.sdk.exceptions import AirflowSkipException

Params = Mapping[str, Any]


def _optional(kind: str, description: str, **schema: Any) -> Param:
    return Param(None, type=["null", kind], description=description, **schema)


PARAMS = {
    "recipe": Param("demo", type="string", description="A corpus recipe: a file, or a bundled name."),
    "out": Param("out/corpus", type="string", description="The corpus folder: local, gs:// or s3://."),
    "seed": _optional("integer", "In place of the recipe's."),
    "dedup": _optional("boolean", "Whether to drop duplicates, in place of the recipe's choice."),
    "set": _optional("object", "Other recipe values, by dotted key."),
    "workers": _optional("integer", "Processes for each local task.", minimum=1),
    "beam_options": _optional("array", "Such as --runner=DataflowRunner.", items={"type": "string"}),
    "train_recipe": _optional("string", "A training recipe. Without one, nothing is trained."),
    "train_set": _optional("object", "Its values, by dotted key."),
    "run": _optional(
        "string", "The run folder. By default each run of the DAG has its own, beside the corpus."
    ),
    "evaluate_table": _optional("string", "A table to evaluate the run on."),
    "evaluate_split": Param("test", type="string"),
}


def _redraft(*arguments: str) -> str:
    """No shell sees the arguments. What the command prints goes to the task's log."""
    command = [*shlex.split(os.environ.get("REDRAFT_COMMAND", "redraft")), *arguments]
    print(shlex.join(command))
    lines = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            for line in process.stdout or ():
                print(line, end="")
                lines.append(line)
            process.wait()
        finally:
            process.terminate()  # if the task was stopped
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return "".join(lines)


def _assignments(values: Params | None) -> list[str]:
    """JSON is YAML, so each value keeps its type."""
    return [f"--set={key}={json.dumps(value, ensure_ascii=False)}" for key, value in (values or {}).items()]


def _build(params: Params, *options: str) -> str:
    named = {"seed": params["seed"], "clean.duplicates": params["dedup"]}
    values = (params["set"] or {}) | {key: value for key, value in named.items() if value is not None}
    workers = [f"--workers={params['workers']}"] if params["workers"] else []
    rest: Sequence[str] = params["beam_options"] or ()
    return _redraft(
        "build",
        f"--out={params['out']}",
        *_assignments(values),
        *workers,
        *options,
        "--",
        params["recipe"],
        *rest,
    )


def _run(params: Params, run_id: str | None) -> str:
    name = re.sub(r"[^\w.-]", "_", run_id or "")
    return str(params["run"] or f"{params['out'].rstrip('/')}-runs/{name}")


@dag(
    schedule=None,
    max_active_runs=1,
    params=PARAMS,
    default_args={"retries": 2, "retry_delay": timedelta(minutes=1)},
    doc_md=__doc__,
)
def redraft_rebuild() -> None:
    @task(retries=0)
    def sources(params: Any = None) -> list[str]:
        return _build(params, "--list-sources").split()

    @task
    def extract(source: str, params: Any = None) -> None:
        _build(params, f"--only={source}")

    @task
    def select_and_publish(params: Any = None) -> None:
        _build(params)

    @task(retries=0)
    def verify(params: Any = None) -> None:
        _redraft("inspect", "--verify", "--", params["out"])

    @task
    def train(params: Any = None, run_id: str | None = None) -> None:
        if not params["train_recipe"]:
            raise AirflowSkipException("no train_recipe")
        places = f"--corpus={params['out']}", f"--out={_run(params, run_id)}"
        _redraft("train", *places, *_assignments(params["train_set"]), "--", params["train_recipe"])

    @task(trigger_rule="none_failed")
    def evaluate(params: Any = None, run_id: str | None = None) -> Any:
        if not params["evaluate_table"]:
            raise AirflowSkipException("no evaluate_table")
        table = f"--table={params['evaluate_table']}", f"--split={params['evaluate_split']}"
        return json.loads(
            _redraft("evaluate", f"--corpus={params['out']}", *table, "--json", "--", _run(params, run_id))
        )

    extract.expand(source=sources()) >> select_and_publish() >> verify() >> train() >> evaluate()


redraft_rebuild()
