"""Resident memory of the runner and its worker over a long search."""

import argparse

from .coppice import search
from .errors import BenchError
from .markdown import short, table
from .process import Usage
from .workloads import LIBRARIES
from .workspace import Workspace

ROWS = 15


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workload", choices=LIBRARIES, default="nlohmann_cbor")
    parser.add_argument("--cap", type=int, default=300, help="CPU seconds of search")


def _row(label: str, usage: Usage) -> list[str]:
    runner, *workers = usage.resident_bytes
    return [label, *(f"{size / 1e6:.1f}" for size in (runner, sum(workers), runner + sum(workers)))]


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    samples: list[Usage] = []

    def sample(usage: Usage) -> bool:
        samples.append(usage)
        return False

    binary = LIBRARIES[options.workload].property_test(workspace)
    result = search(workspace, binary, 1, options.cap, stop_when=sample).result
    if not samples:
        raise BenchError("the search ended before the first sample; raise --cap")
    marks: list[float] = [options.cap * row / ROWS for row in range(1, ROWS + 1)]
    shown = [min(samples, key=lambda usage: abs(usage.cpu_seconds - mark)) for mark in marks]
    rows = [_row(f"{usage.cpu_seconds:.1f}", usage) for usage in shown]
    rows.append(_row("peak", max(samples, key=lambda usage: sum(usage.resident_bytes))))
    caption = (
        f"Resident memory during {short(result.executions)} executions of {options.workload}. "
        "It includes the code under test and counts shared pages twice, so the engine's share is less."
    )
    workspace.publish(
        "memory", f"{caption}\n\n{table(['CPU seconds', 'Runner MB', 'Worker MB', 'Total MB'], rows)}"
    )
