"""What a history costs each tool. Both pay for every property that a change touches, until it ends or fails."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .changes import Change
from .runs import Run

WARM, COLD, LIBFUZZER = "warm", "cold", "libFuzzer"
TOOLS = (WARM, COLD, LIBFUZZER)


@dataclass(frozen=True)
class Trial:
    """One change under one seed."""

    change: Change
    touched: Sequence[str]
    runs: Mapping[str, Mapping[str, Run]]  # By tool and property. libFuzzer runs only those that can fail.

    def catch_seconds(self, tool: str) -> float | None:
        runs = self.runs[tool].items()
        return min((run.seconds for name, run in runs if run.caught and name in self.change.seen_by), default=None)

    def seconds(self, tool: str) -> float:
        return sum(run.seconds for run in self.runs[tool].values())

    def libfuzzer_seconds(self, each: float) -> float:
        caught = [run.seconds for run in self.runs[LIBFUZZER].values() if run.caught]
        return sum(min(each, seconds) for seconds in caught) + each * (len(self.touched) - len(caught))


def catches(trials: Sequence[Trial], *tools: str) -> int:
    """The regressions that any of the tools caught."""
    return sum(any(trial.catch_seconds(tool) is not None for tool in tools) for trial in trials)


def equal_time(trials: Sequence[Trial], wanted: int) -> float | None:
    """The least time for each touched property with which libFuzzer catches so many, if it does within the cap."""
    times = [seconds for trial in trials if (seconds := trial.catch_seconds(LIBFUZZER)) is not None]
    return [0.0, *sorted(times)][wanted] if wanted <= len(times) else None
