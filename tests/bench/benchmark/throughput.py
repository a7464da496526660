"""Executions of a near-empty property per CPU second beside libFuzzer's, and the cost of starting and stopping."""

import argparse
import re
import shutil
import statistics
from pathlib import Path

from .coppice import search
from .errors import BenchError
from .markdown import short, table
from .peers import PEER_FLAGS
from .process import Command, output_of, run_capped
from .workspace import BENCH, Workspace

NEAR_EMPTY = BENCH / "near_empty"
IDLE_RUNS = 21


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=3, help="runs of each tool")
    parser.add_argument("--cap", type=int, default=3, help="CPU seconds for each run")
    parser.add_argument("--scaling", action="store_true", help="compare two workers with one, in wall time")


def _libfuzzer_rate(workspace: Workspace, seed: int, cap: int) -> float:
    sources = [NEAR_EMPTY / "near_empty.cpp", NEAR_EMPTY / "harness.cpp"]
    command: Command = ["clang++", *PEER_FLAGS, "-fsanitize=fuzzer", *sources]
    fuzzer = workspace.compile("near_empty.libfuzzer", command, sources)
    with workspace.scratch() as folder:
        outcome = run_capped([fuzzer, f"-seed={seed}", "-print_final_stats=1"], cap, folder)
    executions = re.search(r"number_of_executed_units: *(\d+)", outcome.output)
    if not executions:
        raise outcome.error("libFuzzer printed no statistics")
    return int(executions[1]) / outcome.reaped_seconds


def _rates(workspace: Workspace, seeds: int, cap: int) -> list[str]:
    """The tools take turns, so that a change in load meets both."""
    ours, theirs = [], []
    for seed in range(1, seeds + 1):
        result = search(workspace, workspace.property_test(NEAR_EMPTY, NEAR_EMPTY.name), seed, cap).result
        ours.append(result.executions / result.cpu_seconds)
        theirs.append(_libfuzzer_rate(workspace, seed, cap))
    our_rate, their_rate = statistics.median(ours), statistics.median(theirs)
    return [short(our_rate), short(their_rate), f"{our_rate / their_rate:.2f}"]


def _scaling(workspace: Workspace, seeds: int, cap: int) -> str:
    """More workers gain wall time only, so this one figure needs an idle machine."""
    binary = workspace.property_test(NEAR_EMPTY, NEAR_EMPTY.name)

    def rate(jobs: int, seed: int) -> float:
        done = search(workspace, binary, seed, jobs * cap, ["--jobs", str(jobs)])
        return done.result.executions / done.wall_seconds

    pairs = [(rate(1, seed), rate(2, seed)) for seed in range(1, seeds + 1)]
    one, two = (statistics.median(rates) for rates in zip(*pairs))
    row = [NEAR_EMPTY.name, short(one), short(two), f"{two / one:.2f}"]
    return table(["Executions per wall second", "`--jobs 1`", "`--jobs 2`", "Ratio"], [row])


def _repository(workspace: Workspace) -> Path:
    """The project in a git repository of its own, so that the database is not the developer's."""
    folder = workspace.folder / "repository"
    shutil.copytree(NEAR_EMPTY, folder, dirs_exist_ok=True)
    shutil.rmtree(folder / ".git", ignore_errors=True)
    git = [
        "git",
        "-C",
        str(folder),
        "-c",
        "user.name=Benchmark",
        "-c",
        "user.email=benchmark@example.invalid",
    ]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Add the project"]):
        output_of([*git, *step])
    return folder


def _idle_cost(workspace: Workspace) -> str:
    repository = _repository(workspace)
    binary = workspace.property_test(repository, NEAR_EMPTY.name)
    first, *later = outcomes = [
        run_capped([workspace.runner, "run", binary, "--budget", "0"], 10, repository)
        for _ in range(1 + IDLE_RUNS)
    ]
    for outcome in outcomes:
        if outcome.status != 0:
            raise outcome.error("a run with nothing to do failed")
    if not (repository / ".git" / "coppice" / "corpus.db").exists():
        raise BenchError(f"the runs with nothing to do made no database in {repository}")
    rows = [
        [
            label,
            f"{1000 * statistics.median(outcome.wall_seconds for outcome in group):.1f}",
            f"{1000 * statistics.median(outcome.reaped_seconds for outcome in group):.1f}",
        ]
        for label, group in (
            ("first run, which makes the database", [first]),
            (f"median of {IDLE_RUNS} more", later),
        )
    ]
    return table(["`coppice run --budget 0` in a git repository", "Wall ms", "CPU ms"], rows)


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    parts = [
        f"Executions per CPU second, start-up included: medians of {options.seeds} runs of {options.cap} s.",
        table(["Coppice", "libFuzzer", "Ratio"], [_rates(workspace, options.seeds, options.cap)]),
        _idle_cost(workspace),
    ]
    if options.scaling:
        parts.append(_scaling(workspace, options.seeds, options.cap))
    workspace.publish("throughput", "\n\n".join(parts))
