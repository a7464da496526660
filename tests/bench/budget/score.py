"""Works out from the recorded trials what each kind of budget catches and spends."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# In seconds: the defaults, divided by 60.
FLOOR = 1 / 60
CAP = 1.0


@dataclass(frozen=True)
class Trial:
    """One property, on one change with one seed. Times are seconds of search."""

    change: int
    seed: int
    service: str
    runs_change: bool
    may_fail: bool
    is_stored: bool  # A stored input catches the bug.
    to_bug: float | None  # Under a fixed budget. None if the cap was not enough.
    auto_seconds: float
    auto_caught: bool


@dataclass(frozen=True)
class Point:
    seconds: float  # For the whole history, as a mean over the seeds.
    caught: int


Outcome = tuple[float, bool]  # The time spent, and whether the bug was caught.
Policy = Callable[[Trial], Outcome]


def auto(trial: Trial) -> Outcome:
    return trial.auto_seconds, trial.auto_caught


def fixed(budget: float) -> Policy:
    """A property that meets the bug stops there."""
    return lambda trial: (budget, False) if trial.to_bug is None or trial.to_bug > budget else (trial.to_bug, True)


class Score:
    def __init__(self, trials: list[Trial]) -> None:
        self._trials = trials
        self._seeds = len({trial.seed for trial in trials})
        requests: dict[tuple[int, int], list[Trial]] = defaultdict(list)
        for trial in trials:
            if trial.may_fail:
                requests[trial.change, trial.seed].append(trial)
        self._bugs = [each for each in requests.values() if not any(trial.is_stored for trial in each)]
        times = ([trial.to_bug for trial in bug if trial.to_bug is not None] for bug in self._bugs)
        self._times = sorted(min(each) for each in times if each)

        services = list(dict.fromkeys(trial.service for trial in trials))
        shallow = services[: len(services) // 4]
        self._policies: dict[str, Policy] = {
            "`auto`": auto,
            "`auto`, if the shallowest quarter had no trace": lambda trial: (
                fixed(FLOOR)(trial) if trial.service in shallow else auto(trial)
            ),
            "The cap where the change runs, else the floor": lambda trial: (
                fixed(CAP if trial.runs_change else FLOOR)(trial)
            ),
        }

    def _point(self, policy: Policy) -> Point:
        seconds = sum(policy(trial)[0] for trial in self._trials) / self._seeds
        return Point(seconds, sum(any(policy(trial)[1] for trial in bug) for bug in self._bugs))

    def _shortest_split(self, caught: int) -> str:
        if caught > len(self._times):
            return "none"
        return f"{self._point(fixed(self._times[caught - 1] if caught else 0)).seconds:.0f}"

    def table(self) -> str:
        lines = [
            f"| Budget | Caught, of {len(self._bugs)} | Seconds | Shortest equal split that catches as many |",
            "|---|---|---|---|",
        ]
        for name, policy in self._policies.items():
            point = self._point(policy)
            lines.append(f"| {name} | {point.caught} | {point.seconds:.0f} | {self._shortest_split(point.caught)} |")
        for name, each in (("The floor", FLOOR), ("A quarter of the cap", CAP / 4), ("The cap", CAP)):
            point = self._point(fixed(each))
            lines.append(f"| {name} for every property | {point.caught} | {point.seconds:.0f} | |")
        return "\n".join(lines)

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure  # type: ignore  # Debian's carries no type information.

        splits = [self._point(fixed(each)) for each in [FLOOR, *(t for t in self._times if FLOOR < t < CAP), CAP]]
        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.subplots()
        axes.step([p.seconds for p in splits], [p.caught for p in splits], where="post", label="An equal split")
        for (name, policy), marker in zip(self._policies.items(), "os^"):
            point = self._point(policy)
            axes.plot(point.seconds, point.caught, marker, label=name.replace("`", ""))
        axes.set(xscale="log", xlabel="Seconds of search for the whole history", ylim=(0, len(self._bugs)))
        axes.set_ylabel(f"Bugs caught, of {len(self._bugs)}")
        axes.legend(loc="lower right", frameon=False)
        figure.savefig(path, dpi=90)
