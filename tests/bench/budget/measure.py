"""Replays a git history under `auto` budgets, and compares them with equal splits."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from history import HISTORIES, Change, History
from repository import Repository
from score import CAP, FLOOR, Score, Trial
from sources import Services

AUTO = ["--budget", "auto", "--min-budget", f"{FLOOR:.4f}", "--max-budget", str(CAP)]


def try_change(repository: Repository, index: int, change: Change, seed: int) -> Iterator[Trial]:
    """Each seed has its own database. A search with the whole cap starts from a copy, and so teaches it nothing."""
    database, search_seed = f"{seed}.db", 1000 * seed + index
    failures = {}
    for name in change.failing_services:
        repository.copy_database(database, "copy.db")
        (said,) = repository.run(search_seed, "copy.db", ["--property", name, "--budget", str(CAP)])
        if said["failures"]:
            failures[name] = said["failures"][0]
    for said in repository.run(search_seed, database, AUTO):
        failure = failures.get(said["name"])
        yield Trial(
            change=index,
            seed=seed,
            service=said["name"],
            runs_change=said["name"] in change.function.services,
            may_fail=said["name"] in change.failing_services,
            is_stored=failure is not None and not failure["found_after_executions"],
            to_bug=failure["found_after_seconds"] if failure else None,
            auto_seconds=said["search_seconds"],
            auto_caught=bool(said["failures"]),
        )


def measure(repository: Repository, history: History, seeds: range) -> list[Trial]:
    services = Services(history)
    repository.merge(services.code())
    repository.propose(services.code())
    for seed in seeds:
        repository.run(seed, f"{seed}.db", AUTO)
    trials: list[Trial] = []
    for index, change in enumerate(history.changes(), 1):
        print(f"change {index} of {history.length}: {change.function.name}", file=sys.stderr, flush=True)
        services.apply(change)
        repository.propose(services.code(change))
        for seed in seeds:
            trials += try_change(repository, index, change, seed)
        repository.merge(services.code())
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help="an installed Coppice")
    parser.add_argument("--output", type=Path, required=True, help="a folder for the trials and the plot")
    parser.add_argument("--history", choices=HISTORIES, default="tuning")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()

    history = HISTORIES[arguments.history]
    with tempfile.TemporaryDirectory() as folder:
        repository = Repository(Path(folder), arguments.prefix.resolve(), history)
        trials = measure(repository, history, range(1, arguments.seeds + 1))
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / f"{arguments.history}.json").write_text(json.dumps([asdict(t) for t in trials]))
    score = Score(trials)
    print(score.table(), flush=True)
    score.plot(arguments.output / f"{arguments.history}.png")


if __name__ == "__main__":
    main()
