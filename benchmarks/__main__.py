"""Run the benchmarks, and print one table.

Usage: python -m benchmarks [NAME ...]
"""

import sys
from importlib import import_module

from benchmarks.measure import Result

NAMES = "commands", "score", "training_speed", "decoding", "readers", "build_ci", "build_large"


def row(result: Result) -> str:
    work, ours, peer, theirs, remark, unit = result
    beside = [peer, f"{theirs:,.2f}", f"{theirs / ours:.2f}"] if theirs else [""] * 3
    return f"| {' | '.join([work, f'{ours:,.2f} {unit}', *beside, remark])} |"


def main(names: list[str]) -> None:
    if strangers := set(names) - set(NAMES):
        sys.exit(f"unknown benchmark {strangers.pop()}. Known: {', '.join(NAMES)}.")
    print("| work | Redraft | peer | its cost | ratio | remark |\n" + "|---" * 6 + "|")
    for name in names or NAMES:
        for result in import_module(f"benchmarks.{name}").results():
            print(row(result), flush=True)


main(sys.argv[1:])
