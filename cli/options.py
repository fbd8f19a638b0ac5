"""Options that several commands share."""

from typing import Annotated

import typer

Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Replace a recipe value, by dotted key. Repeatable."),
]
Workers = Annotated[int | None, typer.Option(min=1, help="Processes to use.", show_default="all cores")]
