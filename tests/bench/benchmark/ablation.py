"""What each strategy and each technique is worth."""

import argparse
from collections.abc import Sequence

from .contest import Contest, add_contest_options
from .coppice import Coppice
from .errors import BenchError
from .markdown import table
from .runs import Trial
from .score import MISS_SECONDS, Column, leads, runs_found, score
from .subjects import Subject
from .workspace import Workspace

OTHER_STRATEGIES = ("random", "walk", "anneal", "uniform", "queue", "rare")
NOTABLE_FACTOR = 2  # A guess at what seeds and load alone seldom do to a median.


def add_options(parser: argparse.ArgumentParser) -> None:
    add_contest_options(parser)
    parser.add_argument("--cap", type=int, default=2, help="CPU seconds for each run of Coppice")
    parser.add_argument("--peer-cap", type=int, default=10, help="CPU seconds for each run of a peer")
    parser.add_argument(
        "--strategies",
        nargs="*",
        choices=OTHER_STRATEGIES,
        default=OTHER_STRATEGIES,
        help="beside the default",
    )
    parser.add_argument("--without", nargs="*", metavar="TECHNIQUE", help="only these, instead of every one")


def _techniques(workspace: Workspace, subjects: Sequence[Subject], cap_seconds: int) -> list[str]:
    searches = (
        Coppice("default").search(workspace, Trial(subject, 1, cap_seconds, True)) for subject in subjects
    )
    return sorted({technique for search in searches for technique in search.techniques})


def _effects(column: Column, default: Column) -> str:
    effects = [
        f"{subject} {max(lead, 1 / lead):.1f}x {'faster' if lead > 1 else 'slower'}"
        for subject, lead in sorted(leads(column, [default]).items(), key=lambda item: item[1])
        if max(lead, 1 / lead) >= NOTABLE_FACTOR
    ]
    return ", ".join(effects)


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    if not options.peers:
        raise BenchError("a score needs a peer: name one after --peers")
    contest = Contest(workspace, options)
    techniques = (
        _techniques(workspace, contest.subjects, options.cap) if options.without is None else options.without
    )
    variants = [("--strategy", name) for name in ("default", *options.strategies)]
    variants += [("--without", name) for name in techniques]
    contenders = [Coppice(" ".join(flags), flags=flags) for flags in variants]
    columns = contest.run_ours(contenders, options.cap)
    peers = contest.run_peers(options.peer_cap).values()

    default = columns[contenders[0].name]
    rows = [
        [f"`{name}`", f"{score(column, peers):.2f}", runs_found(column), _effects(column, default)]
        for name, column in columns.items()
    ]
    parts = [
        f"Coppice has {options.cap} CPU seconds a run and the peers {options.peer_cap}. "
        f"A miss counts as {MISS_SECONDS:g} s for all.",
        table(["Variant", "Score", "Runs found", "Against the default"], rows),
        contest.provenance(),
    ]
    workspace.publish(f"ablation-{options.set}", "\n\n".join(parts))
