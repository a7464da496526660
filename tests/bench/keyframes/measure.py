#!/usr/bin/env python3
"""Measures key-frames, traces and targets over many seeds, for docs/benchmarks.md."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
EXAMPLE = ROOT / "examples/replicated_log"
SAFETY = "keeps_committed_entries"
STORY_FORMS = ["in_steps", "without_more", "in_a_vector", "in_operations", "in_one_name"]

Report = dict[str, Any]
Env = dict[str, str] | None


def call(*command: str | Path, worst_status: int = 0, env: Env = None) -> int:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), check=False)
    if not 0 <= done.returncode <= worst_status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.returncode


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Bench:
    """An installation of one build tree, and the projects that are built against it."""

    def __init__(self, build: Path, seeds: int) -> None:
        self.build = build
        self.seeds = range(1, seeds + 1)
        self.work = build / "bench-keyframes"
        self.prefix = self.work / "prefix"
        call("cmake", "--install", build, "--prefix", self.prefix)
        shutil.copytree(EXAMPLE, self.work / "log", dirs_exist_ok=True)

    def fixture(self, name: str) -> Path:
        return self.build / "tests/keyframes" / name

    def project(self, source: Path, name: str, *options: str) -> Path:
        tree = self.work / name
        common = ("-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        call("cmake", "-S", source, "-B", tree, *common, *options)
        call("cmake", "--build", tree)
        return tree

    def log(self, *options: str, tree: str = "log-build") -> Path:
        """Builds the replicated log. What `options` does not set goes back to its default."""
        return self.project(self.work / "log", tree, "-UBUG_*", "-UELECTION_TICKS", *options) / "log_props"

    def keep_in_examples(self, *keys: str) -> None:
        """Leaves only these parts in the copy of the log's examples."""
        shutil.rmtree(self.work / "log/regressions", ignore_errors=True)
        for path in EXAMPLE.glob("regressions/**/*.json") if keys else []:
            example = json.loads(path.read_text())
            copy = self.work / "log" / path.relative_to(EXAMPLE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(json.dumps({key: example[key] for key in keys}))

    def run(self, binary: Path, name: str, *flags: str, env: Env = None) -> Report:
        path = self.work / "report.json"
        before = cpu_seconds()
        command = (self.prefix / "bin/coppice", "run", binary)
        status = call(*command, f"--property={name}", f"--json={path}", *flags, worst_status=1, env=env)
        report: Report = json.loads(path.read_text())["properties"][0]
        return report | {"cpu": cpu_seconds() - before, "exit": status}

    def row(self, title: str, binary: Path, name: str, *flags: str, env: Env = None) -> list[Report]:
        """Searches once for each seed, and prints what it took to find the failure."""
        reports = [self.run(binary, name, "--db=none", f"--seed={n}", *flags, env=env) for n in self.seeds]
        if any(report["executions"] == 0 for report in reports):
            sys.exit(f"{title}: an example failed, so there was no search")
        found = [report for report in reports if report["failures"]]
        counts = sorted(report["failures"][0]["found_after_executions"] for report in found)
        text = f"{title}: {len(found)} of {len(reports)}"
        if found:
            text += f"; median {statistics.median(counts):,.0f} executions, most {counts[-1]:,}"
            text += f"; at most {max(report['cpu'] for report in found):.2f} CPU s"
        print(text, flush=True)
        return reports


def story(bench: Bench) -> None:
    limit = ("--runs=200000", "--no-shrink")
    binary = bench.fixture("story_props")
    for form in STORY_FORMS:
        bench.row(f"{form}, from the trace", binary, form, *limit)
        bench.row(f"{form}, without the trace", binary, form, *limit, "--without=traces")
    bench.row("in_steps, a draw added", binary, "in_steps", *limit, env={"STORY_EDITION": "1"})
    bench.row("in_steps, other right choices", binary, "in_steps", *limit, env={"STORY_EDITION": "2"})
    bench.row("in_steps, without key-frames", bench.fixture("story_plain"), "in_steps", *limit)


def bugs(bench: Bench) -> None:
    bench.keep_in_examples()
    for option, name in [("BUG_EARLY_COMMIT", SAFETY), ("BUG_ENDLESS_ELECTION", "converges")]:
        reports = bench.row(f"{option}, no examples", bench.log(f"-D{option}=ON"), name, "--budget=1m")
        inputs = [failure["input"] for report in reports for failure in report["failures"]]
        print("  events after shrinking:", *sorted(len(each["network"]["event"]) for each in inputs))


def fixed(bench: Bench) -> None:
    bench.keep_in_examples("input", "trace")
    for name in [SAFETY, "converges"]:
        report = bench.run(bench.log(), name, "--db=none", "--seed=1", "--budget=1m")
        print(f"{name}: {report['status']} {report['executions']:,} executions in {report['cpu']:.0f} CPU s")


def retimed(bench: Bench) -> None:
    options = ("-DBUG_EARLY_COMMIT=ON", "-DELECTION_TICKS=16")
    eraser = ROOT / "tests/keyframes/fixtures/without_keyframes.hpp"
    erase = f'-DCMAKE_CXX_FLAGS=-I"{bench.prefix}/include" -include "{eraser}"'
    binary = bench.log(*options)
    plain = bench.log(*options, erase, tree="plain-build")
    cases: list[tuple[str, Path, list[str]]] = [
        ("input and trace", binary, ["input", "trace"]),
        ("trace alone", binary, ["trace"]),
        ("input, key-frames but no trace", binary, ["input"]),
        ("input, no key-frames", plain, ["input"]),
        ("no example, no key-frames", plain, []),
    ]
    for title, tested, keys in cases:
        bench.keep_in_examples(*keys)
        bench.row(title, tested, SAFETY, "--runs=10000", "--no-shrink")


def steering(bench: Bench) -> None:
    binary = bench.fixture("steering_props")
    limit = ("--runs=100000", "--no-shrink")
    cases: dict[str, list[str]] = {"quicksort, climbed": [], "quicksort, without": ["--without=targets"]}
    for title, flags in cases.items():
        reports = bench.row(title, binary, "quicksort_is_quick", *limit, *flags)
        print("  most comparisons:", *sorted(int(report["targets"]["comparisons"]) for report in reports))
    bench.row("needle, with an example near it", binary, "needle", *limit)
    bench.row("needle, without", binary, "needle_alone", *limit)


def cost(bench: Bench) -> None:
    binary = bench.project(HERE, "cost") / "cost_props"
    runs = 100

    def nanoseconds_a_turn(name: str) -> float:
        flags = ("--db=none", "--seed=1", "--strategy=random", f"--runs={runs}")
        return float(min(bench.run(binary, name, *flags)["cpu"] for _ in range(3))) / runs * 1000

    bare = nanoseconds_a_turn("bare")
    for name in ["never", "always"]:
        print(f"{name} true: {nanoseconds_a_turn(name) - bare:.1f} ns")


def auto(bench: Bench) -> None:
    bench.keep_in_examples("input", "trace")
    binary = bench.log()
    database = bench.work / "auto/corpus.db"
    shutil.rmtree(database.parent, ignore_errors=True)
    database.parent.mkdir()
    flags = (f"--db={database}", "--budget=auto", "--min-budget=50ms", "--max-budget=1s")
    reports = [bench.run(binary, SAFETY, *flags, f"--seed={seed}") for seed in range(100)]
    priced = sum(report["traces"][0]["reached_after_executions"] is not None for report in reports)
    green = sum(report["exit"] == 0 for report in reports)
    print(f"{green} of 100 green; the fresh search reached the trace in {priced}")


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        part.__name__: part for part in (story, bugs, fixed, retimed, steering, cost, auto)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a finished build of Coppice, with its tests")
    parser.add_argument("--only", action="append", choices=parts, help="may be repeated")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    bench = Bench(arguments.build.resolve(), arguments.seeds)
    for name in arguments.only or parts:
        print(f"== {name}", flush=True)
        parts[name](bench)


if __name__ == "__main__":
    main()
