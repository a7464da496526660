"""Coppice as a contender, always measured through `coppice run`."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .process import Command, Usage, run_capped
from .runs import Result, Trial
from .subjects import SUBJECTS, Subject
from .workspace import CLANG_O2, Toolchain, Workspace

# A budget is wall time, so the CPU cap has to be what ends a search.
UNREACHED_BUDGET = "10h"


@dataclass(frozen=True)
class Search:
    """What `coppice run` said of a binary's one property, and what it cost."""

    result: Result
    wall_seconds: float
    techniques: tuple[str, ...]


def search(
    workspace: Workspace,
    binary: Path,
    seed: int,
    cap_seconds: float,
    flags: Command = (),
    environment: Mapping[str, str] | None = None,
    expected_kind: str | None = None,
    stop_when: Callable[[Usage], bool] = lambda usage: False,
) -> Search:
    """Searches from nothing until the first failure or the cap. Only `expected_kind` may be found."""
    with workspace.scratch() as folder:
        report = folder / "report.json"
        fixed = ["--db", "none", "--seed", str(seed), "--budget", UNREACHED_BUDGET, "--no-shrink"]
        command: Command = [workspace.runner, "run", binary, *fixed, "--json", report, *flags]
        outcome = run_capped(command, cap_seconds, folder, environment, stop_when)
        try:
            (said,) = json.loads(report.read_text())["properties"]
        except (OSError, ValueError) as error:
            raise outcome.error("Coppice did not report exactly one property") from error
    failures = said["failures"]
    if said["status"] == "error" or any(failure["kind"] != expected_kind for failure in failures):
        raise outcome.error("Coppice reported something other than a planted bug")
    if not failures and outcome.interrupted_at_seconds is None:
        raise outcome.error("Coppice stopped before the cap without a failure")
    executions = failures[0]["found_after_executions"] if failures else said["executions"]
    cpu_seconds = max(outcome.reaped_seconds, outcome.interrupted_at_seconds or 0)
    return Search(
        Result(bool(failures), executions, cpu_seconds), outcome.wall_seconds, tuple(said["techniques"])
    )


@dataclass(frozen=True)
class Coppice:
    name: str
    toolchain: Toolchain = CLANG_O2
    flags: Sequence[str] = ()
    coverage: str = "auto"
    on_harness: bool = False  # Runs the subject's libFuzzer harness instead of its property.

    def binary(self, workspace: Workspace, subject: Subject) -> Path:
        target = f"{subject.set_name}_{subject.name}{'_harness' if self.on_harness else ''}"
        variables = {"BENCH_COVERAGE": self.coverage}
        return workspace.property_test(SUBJECTS, target, self.toolchain, self.coverage, variables)

    def search(self, workspace: Workspace, trial: Trial) -> Search:
        return search(
            workspace,
            self.binary(workspace, trial.subject),
            trial.seed,
            trial.cap_seconds,
            [*self.flags, "--coverage", self.coverage],
            {**trial.environment, "CAP_SECONDS": "0"},
            expected_kind="exit" if self.on_harness else "check",
        )

    def run(self, workspace: Workspace, trial: Trial) -> Result:
        return self.search(workspace, trial).result
