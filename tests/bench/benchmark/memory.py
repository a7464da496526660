"""Memory and the database over a long search of a real library, and a warm start from what it stored."""

import argparse
import json
import shutil

from .coppice import UNREACHED_BUDGET
from .errors import BenchError
from .markdown import table
from .process import Command, Usage, run_capped
from .real.builds import CLANG, Builds
from .real.libraries import LIBRARIES
from .workspace import Workspace

ROWS = 10


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", choices=LIBRARIES, default="duktape")
    parser.add_argument("--cap", type=int, default=600, help="CPU seconds of search")


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    builds = Builds(workspace, LIBRARIES[options.library])
    binary = builds.coppice(CLANG)
    shutil.copytree(builds.library.seeds, builds.seed_corpus, dirs_exist_ok=True)
    rows: list[list[str]] = []
    with workspace.scratch() as folder:

        def sample(usage: Usage) -> bool:
            if usage.cpu_seconds >= options.cap * (len(rows) + 1) / ROWS - 1:
                runner, *workers = usage.resident_bytes
                stored = sum(file.stat().st_size for file in folder.glob("corpus.db*"))
                rows.append([f"{usage.cpu_seconds:.0f}", *(f"{n / 1e6:.0f}" for n in (runner, sum(workers), stored))])
            return False

        command: Command = [workspace.runner, "run", binary, "--db", "corpus.db", "--keep-going", "--no-shrink"]
        run_capped([*command, "--seed", "1", "--budget", UNREACHED_BUDGET], options.cap, folder, stop_when=sample)
        warm = run_capped([*command, "--runs", "1", "--json", "warm.json"], options.cap, folder)
        (said,) = json.loads((folder / "warm.json").read_text())["properties"]
    if said["corpus_replayed"] == 0:
        raise BenchError("the search stored no input")
    workspace.publish(
        "memory",
        f"{table(['CPU seconds', 'Runner MB', 'Worker MB', 'Database MB'], rows)}\n\n"
        f"A warm start takes {warm.wall_seconds:.2f} s ({warm.reaped_seconds:.2f} s of CPU), of which "
        f"{said['replay_seconds']:.2f} s replay {said['corpus_replayed']:,} inputs.",
    )
