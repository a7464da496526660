"""The command line of scripts/bench."""

import argparse
import sys
from pathlib import Path

from . import ablation, bugs, history, memory, real, throughput
from .errors import BenchError
from .workspace import ROOT, Workspace

# Each module has a one-line docstring, add_options(parser) and run(workspace, options).
BENCHMARKS = (real, history, bugs, ablation, throughput, memory)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Measures Coppice beside other tools.")
    commands = parser.add_subparsers(required=True, metavar="BENCHMARK")
    for benchmark in BENCHMARKS:
        name = benchmark.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=benchmark.__doc__, description=benchmark.__doc__)
        command.set_defaults(run=benchmark.run)
        command.add_argument(
            "--build-dir", type=Path, default=ROOT / "build-bench", help="for builds and reports"
        )
        command.add_argument(
            "--prefix", type=Path, help="use the Coppice installed here instead of building it"
        )
        command.add_argument("--jobs", type=int, default=1, help="compilers at once; runs never overlap")
        benchmark.add_options(command)
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    for name in ("jobs", "seeds", "peer_seeds", "cap", "peer_cap"):
        if getattr(options, name, 1) < 1:
            parser.error(f"--{name.replace('_', '-')} must be at least 1")
    try:
        options.run(Workspace(options.build_dir, options.prefix, options.jobs), options)
    except BenchError as error:
        print(f"scripts/bench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
