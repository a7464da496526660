"""Medians over seeds, and the score that compares a contender with the best peer."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .runs import Result

FLOOR_SECONDS = 0.02  # Below this, start-up is all that a time measures.
MISS_SECONDS = 10.0


@dataclass(frozen=True)
class Cell:
    """The runs of one contender on one subject."""

    results: Sequence[Result]
    cap_seconds: int

    @property
    def finds(self) -> list[Result]:
        return [result for result in self.results if result.found and result.cpu_seconds <= self.cap_seconds]

    @property
    def misses(self) -> int:
        return len(self.results) - len(self.finds)

    @property
    def median_executions(self) -> float:
        return statistics.median([find.executions for find in self.finds] + [math.inf] * self.misses)

    @property
    def median_seconds(self) -> float:
        return self._median_seconds(math.inf)

    @property
    def scored_seconds(self) -> float:
        return max(FLOOR_SECONDS, self._median_seconds(max(MISS_SECONDS, self.cap_seconds)))

    def _median_seconds(self, miss_seconds: float) -> float:
        return statistics.median([find.cpu_seconds for find in self.finds] + [miss_seconds] * self.misses)


Column = Mapping[str, Cell]  # By the subject's name.


def leads(column: Column, peers: Iterable[Column]) -> dict[str, float]:
    """For each subject, the best peer's median time over this contender's."""
    peers = list(peers)
    return {
        subject: min(peer[subject].scored_seconds for peer in peers) / cell.scored_seconds
        for subject, cell in column.items()
    }


def score(column: Column, peers: Iterable[Column]) -> float:
    return statistics.geometric_mean(leads(column, peers).values())


def runs_found(column: Column) -> str:
    return f"{sum(len(c.finds) for c in column.values())}/{sum(len(c.results) for c in column.values())}"
