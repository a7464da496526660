#!/usr/bin/env python3
"""Measures breakpoints beside no coverage: the rate on zlib, and the calls to a heartbeat over-read.

It needs a build with -DCOPPICE_BENCHMARKS=ON, of the targets bench_zlib and bench_heartbeat.
"""

import argparse
import json
import math
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

KINDS = ("breakpoints", "none")


def children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def search(build: Path, target: str, kind: str, seed: int, runs: int, *flags: str) -> tuple[Any, float]:
    """What the runner reports of one property, and the CPU seconds of it and its workers."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = [str(build / "bin/coppice"), "run", str(build / "tests/bench/coverage" / target), *flags]
        command += ["--coverage", kind, "--seed", str(seed), "--runs", str(runs)]
        command += ["--db", "none", "--no-shrink", "--json", str(report)]
        before = children_seconds()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            raise SystemExit(done.stdout + done.stderr)
        return json.loads(report.read_text())["properties"][0], children_seconds() - before


def settled_rate(build: Path, kind: str, runs: int, *flags: str) -> float:
    """Executions per CPU second, after the first tenth of a search has seen most blocks."""
    early, whole = (search(build, "bench_zlib", kind, 1, count, *flags) for count in (runs // 10, runs))
    return float(whole[0]["executions"] - early[0]["executions"]) / (whole[1] - early[1])


def measure_rate(options: argparse.Namespace) -> None:
    """With the random strategy both kinds run the same inputs. With the default, each chooses its own."""
    search(options.build, "bench_zlib", "breakpoints", 1, 1)  # So that no timed run disassembles.
    for strategy in ("random", "default"):
        flags = ("--property", "pieces_do_not_matter", "--strategy", strategy)
        ratios = []
        for _ in range(options.rounds):
            guided, blind = (settled_rate(options.build, kind, options.runs, *flags) for kind in KINDS)
            ratios.append(guided / blind)
            print(f"{strategy}: {guided:,.0f}/s against {blind:,.0f}/s", flush=True)
        print(f"{strategy}: median {statistics.median(ratios):.0%}, {min(ratios):.0%} to {max(ratios):.0%}")


def measure_heartbeat(options: argparse.Namespace) -> None:
    """A call is one execution of the property. A miss counts as infinitely many."""
    for kind in KINDS:
        calls: list[float] = []
        for seed in range(1, options.seeds + 1):
            failures = search(options.build, "bench_heartbeat", kind, seed, options.runs)[0]["failures"]
            if any(failure["kind"] != "sanitizer" for failure in failures):
                raise SystemExit(f"seed {seed} found something else: {failures}")
            calls.append(failures[0]["found_after_executions"] if failures else math.inf)
        print(
            f"{kind}: {sum(map(math.isfinite, calls))} of {len(calls)} seeds within {options.runs:,} calls; "
            f"fewest {min(calls):,.0f}, median {statistics.median(calls):,.0f}, most {max(calls):,.0f}",
            flush=True,
        )


def main() -> None:
    measures = {"rate": measure_rate, "heartbeat": measure_heartbeat}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("build", type=Path)
    parser.add_argument("--runs", type=int, default=100_000, help="in each search; 500000 suits rate")
    parser.add_argument("--seeds", type=int, default=30, help="for heartbeat")
    parser.add_argument("--rounds", type=int, default=5, help="for rate")
    options = parser.parse_args()
    measures[options.measure](options)


if __name__ == "__main__":
    main()
