"""One run of one contender on one subject, and the JSON-lines log that keeps runs."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

from .errors import BenchError
from .subjects import Subject
from .workspace import Workspace


@dataclass(frozen=True)
class Trial:
    """The conditions of a run."""

    subject: Subject
    seed: int
    cap_seconds: int
    planted: bool

    @property
    def environment(self) -> dict[str, str]:
        return {"PLANTED": str(int(self.planted))}


@dataclass(frozen=True)
class Result:
    """Counts stop at the first failure or at the cap."""

    found: bool
    executions: int
    cpu_seconds: float


class Contender(Protocol):
    """A tool with its settings: one column of a table."""

    @property
    def name(self) -> str:
        ...

    def run(self, workspace: Workspace, trial: Trial) -> Result:
        ...


def append_run(log: Path, contender: str, trial: Trial, result: Result) -> None:
    with log.open("a") as lines:
        print(json.dumps({"contender": contender, **asdict(trial), "result": asdict(result)}), file=lines)


def read_runs(log: Path) -> dict[tuple[str, Trial], Result]:
    """Of two runs under the same conditions, the later one counts."""
    runs = {}
    try:
        for run in map(json.loads, log.read_text().splitlines()):
            trial = Trial(Subject(**run["subject"]), run["seed"], run["cap_seconds"], run["planted"])
            runs[run["contender"], trial] = Result(**run["result"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BenchError(f"cannot read {log} as a log of runs: {error!r}") from error
    return runs
