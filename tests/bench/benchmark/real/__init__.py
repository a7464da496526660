"""Coverage, speed and time to a bug in real libraries, beside libFuzzer and AFL++."""

import argparse

from ..workspace import Workspace
from .builds import Builds
from .libraries import LIBRARIES
from .runs import measure
from .tables import bug_table, coverage_table
from .tools import COPPICE, COPPICE_GCC, PEERS

TOOLS = {tool.name: tool for tool in (COPPICE, COPPICE_GCC, *PEERS)}
STARTS = ("nothing", "seeds")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--libraries", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS), help="GCC is Coppice with it")
    parser.add_argument("--starts", nargs="+", choices=STARTS, default=STARTS, help="what a search starts from")
    parser.add_argument("--seeds", type=int, default=5, help="runs of each tool on each library")
    parser.add_argument("--caps", nargs="+", type=int, default=[10, 60], help="CPU seconds for each run")
    parser.add_argument("--kept-aside", action="store_true", help="show the faults that tuning must not see")


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    builds = [Builds(workspace, LIBRARIES[name]) for name in options.libraries]
    seeds = range(1, options.seeds + 1)
    parts = []
    for cap in options.caps:
        for start in options.starts:
            results = {
                built.library.name: {
                    tool: [measure(built, TOOLS[tool], start == "seeds", cap, seed) for seed in seeds]
                    for tool in options.tools
                }
                for built in builds
            }
            parts += [
                f"From {start}, {cap} CPU seconds, medians of {options.seeds}. Branches; executions a second; inputs "
                "stored. Branches are set against the better peer's, and the other two against libFuzzer's.",
                coverage_table(results, options.tools),
                bug_table(results, options.tools, cap, options.kept_aside),
            ]
    workspace.publish("real", "\n\n".join(parts))
