"""Coppice's `auto` budget on a change, as a CI job runs it."""

import json
import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

from ..process import Command, output_of, run_capped
from ..workspace import Toolchain, Workspace
from .builds import USUAL, Builds
from .changes import Change
from .libfuzzer import LibFuzzer
from .properties import Property
from .repository import BASE, Repository
from .runs import Run, digest, kept

ENVIRONMENT = {"CI": "true", "COPPICE_BASE": BASE}
HUNG_SECONDS = 300  # Beyond its budget.


class Auto:
    def __init__(
        self, workspace: Workspace, repository: Repository, judge: LibFuzzer, warm_up: int, cap: int
    ) -> None:
        self._workspace = workspace
        self._repository = repository
        self._judge = judge
        self._warm_up = warm_up
        self._cap = cap
        self._builds = Builds(workspace, repository)

    @cached_property
    def _folder(self) -> Path:
        """Each version of Coppice has its own databases and results."""
        product = (path for part in ("bin", "lib") for path in (self._workspace.prefix / part).rglob("*"))
        folder = self._workspace.folder / "history" / f"coppice-{digest(filter(Path.is_file, product))}"
        folder.mkdir(exist_ok=True)
        return folder

    def _run(self, binary: Path, database: Path, flags: Command, log: Path) -> tuple[float, dict[str, Any]]:
        with self._workspace.scratch() as folder:
            report = folder / "report.json"
            # libFuzzer does not shrink either.
            command: Command = [self._workspace.runner, "run", binary, "--db", database, "--no-shrink", *flags]
            limit = max(self._cap, self._warm_up) + HUNG_SECONDS
            outcome = run_capped([*command, "--json", report], limit, self._repository.folder, ENVIRONMENT)
            log.write_text(outcome.output)
            if outcome.status not in (0, 1) or outcome.interrupted_at_seconds is not None:
                raise outcome.error("Coppice gave no verdict")
            (said,) = json.loads(report.read_text())["properties"]
        return outcome.reaped_seconds, said

    def _database(self, target: Property, seed: int) -> Path:
        key = digest((), self._repository.check_out(None), self._warm_up)
        title = f"auto-base-{target.name}-{seed}"
        database = self._folder / f"{title}-{key}.db"

        def warm_up() -> Run:
            """A budget is wall time, so on a busy machine it takes several runs to spend the CPU time."""
            binary = self._builds.binary(target)
            spent, runs = 0.0, 0
            with self._workspace.scratch() as folder:
                while runs == 0 or spent < 0.95 * self._warm_up:
                    runs += 1
                    budget = f"{1000 * (self._warm_up - spent):.0f}ms"
                    flags = ["--budget", budget, "--keep-going", "--seed", str(100 * runs + seed)]
                    seconds, said = self._run(binary, folder / "db", flags, self._folder / f"{title}.log")
                    spent += seconds
                output_of([self._workspace.runner, "export", database, "--db", folder / "db"])
            return Run(spent, False, len(said["failures"]))

        kept(self._folder, title, key, warm_up)
        return database

    def run(
        self, change: Change | None, target: Property, seed: int, warm: bool, toolchain: Toolchain = USUAL
    ) -> Run:
        stored = self._database(target, seed) if warm else None
        key = digest((), self._repository.check_out(change), stored and stored.name, self._cap)
        title = f"auto-{'warm' if warm else 'cold'}-{change.name if change else toolchain.name}-{target.name}-{seed}"

        def measure() -> Run:
            binary = self._builds.binary(target, toolchain)
            with self._workspace.scratch() as folder:
                if stored:
                    shutil.copyfile(stored, folder / "db")
                flags = ["--seed", str(seed), "--max-budget", f"{self._cap}s"]
                seconds, said = self._run(binary, folder / "db", flags, self._folder / f"{title}.log")
            inputs = [bytes.fromhex(failure["input"]["data"]["hex"]) for failure in said["failures"]]
            is_new = [self._judge.is_new(change, target, data) for data in inputs]
            frames = said.get("derived_keyframes")
            lost = len(frames["lost"]) if frames else 0
            return Run(
                seconds,
                any(is_new),
                is_new.count(False),
                said["replay_seconds"],
                said["search_seconds"],
                said.get("budget_reason") or "",
                frames["held"] + frames["regained"] + lost if frames else None,
                lost,
                frames["regained"] if frames else 0,
            )

        return kept(self._folder, title, key, measure)
