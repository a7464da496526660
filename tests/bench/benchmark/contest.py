"""Runs contenders over subjects and seeds, one run at a time: what `bugs` and `ablation` share."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from .peers import PEERS
from .runs import Contender, Result, Trial, append_run, read_runs
from .score import Cell, Column
from .subjects import Subject, select_subjects, set_names
from .workspace import Workspace, progress


def add_contest_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", choices=set_names(), default="tuned", help="the set of subjects")
    parser.add_argument("--subjects", nargs="+", default=[], metavar="NAME", help="only these of the set")
    parser.add_argument("--seeds", type=int, default=15, help="runs of Coppice on each subject")
    parser.add_argument(
        "--first-seed", type=int, default=1, help="of Coppice, to check a result on other seeds"
    )
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="none if left empty")
    parser.add_argument("--peer-seeds", type=int, default=5, help="runs of each peer on each subject")
    parser.add_argument(
        "--peers-from", type=Path, metavar="LOG", help="reuse its peer runs; make any it lacks"
    )
    parser.add_argument("--quick", action="store_true", help="stop a peer once most of its seeds have missed")
    parser.add_argument("--log", type=Path, help="append runs here, not to a new file in the build folder")


class Contest:
    def __init__(self, workspace: Workspace, options: argparse.Namespace, planted: bool = True) -> None:
        self.subjects = select_subjects(options.set, options.subjects)
        self._workspace = workspace
        self._options = options
        self._planted = planted
        self._log: Path = options.log or workspace.folder / time.strftime("runs-%Y%m%d-%H%M%S.jsonl")
        self._earlier = read_runs(options.peers_from) if options.peers_from else {}
        self._reused = 0

    def run_peers(self, cap_seconds: int) -> dict[str, Column]:
        columns: dict[str, dict[str, Cell]] = {name: {} for name in self._options.peers}
        for subject in self.subjects:
            for name, column in columns.items():
                column[subject.name] = self._run_peer(PEERS[name], subject, cap_seconds)
        return dict(columns)

    def run_ours(self, contenders: Sequence[Contender], cap_seconds: int) -> dict[str, Column]:
        """They take turns on each seed, so that a change in the machine's speed meets all alike."""
        seeds = range(self._options.first_seed, self._options.first_seed + self._options.seeds)
        columns: dict[str, dict[str, Cell]] = {contender.name: {} for contender in contenders}
        for subject in self.subjects:
            trials = [Trial(subject, seed, cap_seconds, self._planted) for seed in seeds]
            rounds = [[self._run(contender, trial) for contender in contenders] for trial in trials]
            for contender, results in zip(contenders, zip(*rounds)):
                cell = Cell(list(results), cap_seconds)
                columns[contender.name][subject.name] = _announced(contender, subject, cell)
        return dict(columns)

    def provenance(self) -> str:
        notes = [f"Every run made is in {self._log}."]
        if self._reused:
            notes.append(
                f"{self._reused} peer runs were not made alongside, but read from {self._options.peers_from}."
            )
        if self._options.quick:
            notes.append("A peer was stopped on a subject once most of its seeds had missed.")
        return " ".join(notes)

    def _run_peer(self, peer: Contender, subject: Subject, cap_seconds: int) -> Cell:
        results: list[Result] = []
        for seed in range(1, self._options.peer_seeds + 1):
            trial = Trial(subject, seed, cap_seconds, self._planted)
            if earlier := self._earlier.get((peer.name, trial)):
                self._reused += 1
            elif self._options.quick and 2 * Cell(results, cap_seconds).misses > self._options.peer_seeds:
                break
            results.append(earlier or self._run(peer, trial))
        return _announced(peer, subject, Cell(results, cap_seconds))

    def _run(self, contender: Contender, trial: Trial) -> Result:
        result = contender.run(self._workspace, trial)
        append_run(self._log, contender.name, trial, result)
        return result


def _announced(contender: Contender, subject: Subject, cell: Cell) -> Cell:
    found = f"{len(cell.finds)}/{len(cell.results)}"
    progress(f"{subject.name}, {contender.name}: {found}, median {cell.median_seconds:.3f} s")
    return cell
