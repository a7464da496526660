"""Time to planted bugs, for Coppice beside libFuzzer, AFL++ and RapidCheck."""

import argparse
import math
from collections.abc import Iterator, Mapping

from .contest import Contest, add_contest_options
from .coppice import Coppice
from .errors import BenchError
from .markdown import short, table
from .plot import plot_times
from .score import FLOOR_SECONDS, MISS_SECONDS, Cell, Column, leads, runs_found, score
from .workspace import CLANG_O2, TOOLCHAINS, Workspace


def add_options(parser: argparse.ArgumentParser) -> None:
    add_contest_options(parser)
    parser.add_argument("--cap", type=int, default=10, help="CPU seconds for each run")
    parser.add_argument(
        "--unplanted", action="store_true", help="switch the bugs off; a find is then an error"
    )
    columns = parser.add_argument_group("columns of Coppice (all but --builds use clang-O2)")
    columns.add_argument(
        "--builds", nargs="*", choices=TOOLCHAINS, default=[CLANG_O2.name], help="none if empty"
    )
    columns.add_argument(
        "--coverage", nargs="+", default=[], metavar="KIND", help="built and run with each kind"
    )
    columns.add_argument(
        "--coppice-jobs", nargs="+", type=int, default=[], metavar="N", help="with N workers"
    )
    columns.add_argument("--harnesses", action="store_true", help="on the unchanged libFuzzer harnesses")


def _contenders(options: argparse.Namespace) -> Iterator[Coppice]:
    yield from (Coppice(f"Coppice {name}", TOOLCHAINS[name]) for name in options.builds)
    yield from (Coppice(f"Coppice {kind}", coverage=kind) for kind in options.coverage)
    yield from (Coppice(f"Coppice {jobs} jobs", flags=["--jobs", str(jobs)]) for jobs in options.coppice_jobs)
    if options.harnesses:
        yield Coppice("Coppice on harness", on_harness=True)


def _describe(cell: Cell) -> str:
    found = f"{len(cell.finds)}/{len(cell.results)}"
    if math.isinf(cell.median_seconds):
        return f"{found}, -, >{cell.cap_seconds}"
    return f"{found}, {short(cell.median_executions)}, {cell.median_seconds:.3f}"


def _scores(ours: Mapping[str, Column], peers: Mapping[str, Column]) -> str:
    rows = []
    for name, column in ours.items():
        losses = [f"{s} ({lead:.2f})" for s, lead in leads(column, peers.values()).items() if lead < 1]
        rows.append(
            [name, f"{score(column, peers.values()):.2f}", runs_found(column), ", ".join(losses) or "none"]
        )
    return (
        "The score is the geometric mean over subjects of the best peer's median time over Coppice's. "
        f"A miss counts as {MISS_SECONDS:g} s, and no median as less than {FLOOR_SECONDS:g} s.\n\n"
        + table(["Contender", "Score", "Runs found", "Slower than the best peer on"], rows)
    )


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    contest = Contest(workspace, options, planted=not options.unplanted)
    ours = contest.run_ours(list(_contenders(options)), options.cap)
    peers = contest.run_peers(options.cap)
    columns = {**ours, **peers}
    if not columns:
        raise BenchError("nothing to run: name a build or a peer")

    name = f"bugs-{options.set}{'-unplanted' if options.unplanted else ''}"
    picture = workspace.folder / f"{name}.png"
    rows = [[s.name, *(_describe(column[s.name]) for column in columns.values())] for s in contest.subjects]
    parts = [
        "Each cell: runs that found a bug, median executions, median CPU seconds "
        "(of all processes together, start-up included).",
        table(["Subject", *columns], [*rows, ["all", *map(runs_found, columns.values())]]),
    ]
    if ours and peers and not options.unplanted:
        parts.append(_scores(ours, peers))
    workspace.publish(name, "\n\n".join([*parts, f"{contest.provenance()} The plot is {picture}."]))
    plot_times(columns, options.cap, picture)

    results = (result for column in columns.values() for cell in column.values() for result in cell.results)
    if options.unplanted and any(result.found for result in results):
        raise BenchError("a failure was found with the bugs switched off")
