"""What `auto` catches and costs over pull requests to real libraries, beside libFuzzer."""

import argparse

from ..errors import BenchError
from ..workspace import Workspace
from .auto import Auto
from .builds import OTHERS
from .changes import CHANGES, Change, Kind
from .libfuzzer import LibFuzzer
from .properties import PROPERTIES
from .repository import Repository
from .runs import Run
from .score import LIBFUZZER, TOOLS, WARM, Trial
from .tables import change_table, idle_table, keyframe_table, summary_table


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--changes", nargs="+", choices=CHANGES, metavar="NAME", help="from history/changes.toml")
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS, help="warm and cold are Coppice's")
    parser.add_argument("--seeds", type=int, default=1, help="runs of each tool on each change")
    parser.add_argument("--cap", type=int, default=60, help="seconds for one property on one change")
    parser.add_argument("--warm-up", type=int, default=20, help="CPU seconds for each property on the base")
    parser.add_argument("--kept-aside", action="store_true", help="also run the changes that tuning must not see")
    parser.add_argument(
        "--switch",
        nargs="*",
        choices=PROPERTIES,
        metavar="PROPERTY",
        help="also count the key-frames that GCC and -O0 lose on the base, for these properties or all",
    )


def _chosen(options: argparse.Namespace) -> list[Change]:
    if not options.changes:
        return [change for change in CHANGES.values() if options.kept_aside or not change.kept_aside]
    changes = [CHANGES[name] for name in dict.fromkeys(options.changes)]
    if not options.kept_aside and (hidden := [change.name for change in changes if change.kept_aside]):
        raise BenchError(f"kept aside, and so run only with --kept-aside: {', '.join(hidden)}")
    return changes


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    changes = _chosen(options)
    seeds = range(1, options.seeds + 1)
    repository = Repository(workspace.folder / "history" / "repository")
    libfuzzer = LibFuzzer(workspace, repository, options.warm_up, options.cap)
    auto = Auto(workspace, repository, libfuzzer, options.warm_up, options.cap)

    def measure(change: Change, seed: int) -> Trial:
        touched = [name for name, target in PROPERTIES.items() if repository.touches(change, target)]
        if not set(change.seen_by) <= set(touched):
            raise BenchError(f"{change.name} does not touch every property that is said to see it")
        runs = {
            tool: {name: libfuzzer.run(change, PROPERTIES[name], seed) for name in change.seen_by}
            if tool == LIBFUZZER
            else {name: auto.run(change, PROPERTIES[name], seed, warm=tool == WARM) for name in touched}
            for tool in options.tools
        }
        return Trial(change, touched, runs)

    trials = [measure(change, seed) for change in changes for seed in seeds]
    parts = [
        f"CPU seconds of all processes on the properties that each change touches; seeds: {options.seeds}.",
        summary_table(trials, options.tools, options.seeds, options.cap),
        change_table(trials, options.tools),
    ]

    def warm_runs(kind: Kind) -> list[Run]:
        return [run for trial in trials if trial.change.kind == kind for run in trial.runs[WARM].values()]

    if WARM in options.tools:
        # One change that no property compiles stands for every property that a change does not touch.
        elsewhere = [trial.change for trial in trials if not trial.touched][:1]
        untouched = [auto.run(change, target, 1, warm=True) for change in elsewhere for target in PROPERTIES.values()]
        idle = {
            "A comment": warm_runs(Kind.COMMENT),
            "Code that it compiles and never runs": warm_runs(Kind.UNRUN),
            "A file that it does not compile": untouched,
        }
        stable = {"A reformat": warm_runs(Kind.REFORMAT), "A moved function": warm_runs(Kind.MOVE)}
        if options.switch is not None:
            for toolchain in OTHERS:
                stable[f"A switch to {toolchain.name}"] = [
                    auto.run(None, PROPERTIES[name], 1, warm=True, toolchain=toolchain)
                    for name in options.switch or PROPERTIES
                ]
        parts += ["What a property costs when it runs no changed code.", idle_table(idle), keyframe_table(stable)]
    workspace.publish("history", "\n\n".join(parts))
