"""Works out from the recorded costs and times to each bug what `auto` and equal splits catch and spend."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high

# In CPU seconds. The defaults are 1 and 60.
FLOOR = 1 / 30
CAP = 1.0
RECENT_COSTS = 5


@dataclass(frozen=True)
class Trial:
    """The run of the property that a change touched. Times are executions at that property's CPU cost."""

    change: int  # 0 is the start, where every property runs.
    seed: int
    service: str
    fresh: float  # The whole of the fresh search.
    has_bug: bool = False  # And no stored input catches it.
    to_bug: float | None = None  # Over both searches. None if the cap was not enough.

    @property
    def warm_to_bug(self) -> float | None:
        """For an equal split, which gets the fresh search's finds for nothing."""
        if self.to_bug is None or self.to_bug <= self.fresh:
            return self.to_bug
        return self.to_bug - self.fresh


@dataclass(frozen=True)
class Point:
    seconds: float  # For the whole history, as a mean over the seeds.
    caught: int


class Score:
    def __init__(self, trials: list[Trial]) -> None:
        self._trials = sorted(trials, key=lambda trial: (trial.seed, trial.change))
        self._seeds = len({trial.seed for trial in trials})
        self._runs = len({trial.service for trial in trials}) * sum(trial.change > 0 for trial in trials)
        self._times = sorted(t.warm_to_bug for t in trials if t.has_bug and t.warm_to_bug is not None)
        self.bugs = sum(trial.has_bug for trial in trials)

    def auto(self, factor: float = 1) -> Point:
        """The product's formula, with prices times `factor`. An untouched property costs what it last did."""
        costs: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        seconds, caught = 0.0, 0

        def budget(history: list[float]) -> float:
            price = max(history[-1], median_high(history[-RECENT_COSTS - 1 : -1] or [0]))
            return history[-1] + min(max(factor * price, FLOOR), CAP - history[-1])

        for trial in self._trials:
            histories = costs[trial.seed]
            histories[trial.service].append(trial.fresh)
            if trial.change == 0:
                continue
            budgets = {service: budget(history) for service, history in histories.items()}
            if trial.to_bug is not None and trial.to_bug <= budgets[trial.service]:
                caught += trial.has_bug
                budgets[trial.service] = trial.to_bug
                if trial.to_bug <= trial.fresh:
                    histories[trial.service].pop()  # The bug ended the search before it had a price.
            seconds += sum(budgets.values())
        return Point(seconds / self._seeds, caught)

    def equal_split(self, each: float) -> Point:
        """Every property gets `each`, and one that meets its bug stops there."""
        saved = [each - time for time in self._times if time <= each]
        return Point((each * self._runs - sum(saved)) / self._seeds, len(saved))

    def table(self) -> str:
        lines = [
            f"| Budget | Caught, of {self.bugs} | CPU seconds | Shortest equal split that catches as many |",
            "|---|---|---|---|",
        ]
        for factor in (1, 2, 4, 8, 16):
            point = self.auto(factor)
            match = self.equal_split(self._times[point.caught - 1] if point.caught else 0)
            name = f"`auto`, prices times {factor}"
            lines.append(f"| {name} | {point.caught} | {point.seconds:.1f} | {match.seconds:.1f} |")
        for each in (FLOOR, CAP / 8, CAP):
            point = self.equal_split(each)
            lines.append(f"| {each * 1000:.0f} ms each | {point.caught} | {point.seconds:.1f} | |")
        return "\n".join(lines)

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure  # type: ignore  # Debian's carries no type information.

        splits = [self.equal_split(each) for each in [*self._times, CAP]]
        auto = self.auto()
        figure = Figure(figsize=(6, 3.5), layout="constrained")
        axes = figure.subplots()
        axes.step([p.seconds for p in splits], [p.caught for p in splits], where="post", label="equal split")
        axes.plot(auto.seconds, auto.caught, "o", label="auto")
        axes.set(xscale="log", xlabel="CPU seconds for the whole history", ylim=(0, self.bugs * 1.05))
        axes.set_ylabel(f"Bugs caught, of {self.bugs}")
        axes.legend(loc="lower right", frameon=False)
        figure.savefig(path, dpi=90)
