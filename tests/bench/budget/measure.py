"""Replays a git history and records what traces cost and how long each bug takes.

It counts executions, so that load on the machine does not matter.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from history import HISTORIES, History, fixed_files, revisions
from score import CAP, Score, Trial

CALIBRATION_RUNS = 10_000


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Project:
    def __init__(self, folder: Path, prefix: Path, history: History) -> None:
        self._folder = folder
        self._source = folder / "source"
        self._runner = prefix / "bin" / "coppice"
        self._execution_seconds: dict[str, float] = {}
        shutil.copytree(Path(__file__).parent / "project", self._source)
        for name, text in (fixed_files(history.services) | {"services.cpp": ""}).items():
            (self._source / name).parent.mkdir(parents=True, exist_ok=True)
            (self._source / name).write_text(text)
        self._call("git", "init", "--initial-branch=main")
        options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_CXX_FLAGS=-O2"]
        self._call("cmake", "-B", "build", "-G", "Ninja", *options)

    def _call(self, *words: str) -> None:
        subprocess.run(words, cwd=self._source, check=True, stdout=subprocess.DEVNULL)

    def commit(self, code: str) -> None:
        (self._source / "services.cpp").write_text(code)
        self._call("git", "add", "--all")
        author = ["-c", "user.name=bench", "-c", "user.email=bench@localhost"]
        self._call("git", *author, "commit", "-m", "Change")
        self._call("cmake", "--build", "build", "--target", "services_props")

    def _run(self, service: str, seed: int, database: str, flags: list[str]) -> Any:
        environment = {name: text for name, text in os.environ.items() if not name.startswith("COPPICE_")}
        report = self._folder / f"{service}-{seed}.json"
        binary = self._source / "build" / "services_props"
        words = [str(self._runner), "run", str(binary), "--property", service]
        words += ["--seed", str(seed), "--db", database, "--json", str(report), "--no-shrink", *flags]
        environment["COPPICE_BASE"] = "HEAD~1"
        done = subprocess.run(words, env=environment, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(done.stdout + done.stderr)
        return json.loads(report.read_text())["properties"][0]

    def calibrate(self, service: str) -> None:
        """Measures the CPU time of an execution, without start-up."""
        seconds = []
        for runs in (1, CALIBRATION_RUNS):
            before = children_cpu_seconds()
            self._run(service, 0, "none", ["--runs", str(runs)])
            seconds.append(children_cpu_seconds() - before)
        self._execution_seconds[service] = (seconds[1] - seconds[0]) / CALIBRATION_RUNS

    def trial(self, index: int, service: str, has_bug: bool, seed: int) -> Trial:
        """--runs has the phases of `auto`, but goes on to the cap. Each seed has a database of its own."""
        each = self._execution_seconds[service]
        flags = ["--runs", str(int(CAP / each))] if has_bug else ["--budget", "auto", "--min-budget", "50ms"]
        run = self._run(service, 1000 * seed + index, str(self._folder / f"{seed}.db"), flags)
        failure = run["failures"][0] if run["failures"] else None
        priced = [trace for trace in run["traces"] if not trace["provisional"]]
        costs = [trace["reached_after_executions"] or run["executions"] for trace in priced]
        fresh = min(max(costs, default=0) * each, CAP / 2)
        if not failure:
            return Trial(index, seed, service, fresh, has_bug)
        executions = failure["found_after_executions"]
        # The warm search runs the stored inputs before it counts another execution.
        by_stored_input = executions == max([0, *(t["reached_after_executions"] or 0 for t in priced)])
        return Trial(index, seed, service, fresh, not by_stored_input, executions * each)


def measure(prefix: Path, history: History, seeds: int, jobs: int) -> list[Trial]:
    trials: list[Trial] = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        project = Project(Path(folder), prefix, history)
        for index, (change, code) in enumerate(revisions(history)):
            project.commit(code)
            for service in [change.service] if change else [service.name for service in history.services]:
                if not change:
                    project.calibrate(service)
                has_bug = bool(change and change.bug)
                trials += pool.map(partial(project.trial, index, service, has_bug), range(1, seeds + 1))
                print(change, *trials[-seeds:], sep="\n  ", file=sys.stderr, flush=True)
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help="an installed Coppice")
    parser.add_argument("--output", type=Path, required=True, help="a folder for the trials and the plot")
    parser.add_argument("--history", choices=HISTORIES, default="tuning")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()

    history = HISTORIES[arguments.history]
    trials = measure(arguments.prefix.resolve(), history, arguments.seeds, arguments.jobs)
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / f"{arguments.history}.json").write_text(json.dumps([asdict(t) for t in trials]))
    score = Score(trials)
    print(score.table(), flush=True)
    score.plot(arguments.output / f"{arguments.history}.png")


if __name__ == "__main__":
    main()
