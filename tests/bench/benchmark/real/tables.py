"""What a set of runs says, beside the better peer."""

from collections.abc import Callable, Mapping, Sequence
from statistics import geometric_mean, median

from ..markdown import short, table
from .faults import FAULTS
from .runs import Run
from .tools import COPPICE, COPPICE_GCC, PEERS

Results = Mapping[str, Mapping[str, Sequence[Run]]]  # By library and tool.

LEAST_SECONDS = 0.1  # Two looks at the probe's log.


def _ratios(results: Results, ratio: Callable[[Mapping[str, Sequence[Run]]], float]) -> list[float]:
    values = [ratio(by_tool) for by_tool in results.values()]
    return [*values, geometric_mean(values)]


def _branches(runs: Sequence[Run]) -> float:
    return median(run.branches for run in runs)


def _inputs(runs: Sequence[Run]) -> float:
    return median(run.inputs for run in runs)


def _rate(runs: Sequence[Run]) -> float:
    return median(run.rate for run in runs)


def coverage_table(results: Results, tools: Sequence[str]) -> str:
    ours, libfuzzer = COPPICE.name, PEERS[0].name
    peers = [peer.name for peer in PEERS if peer.name in tools]
    columns = {}
    if ours in tools and peers:
        columns["Branches"] = _ratios(results, lambda r: _branches(r[ours]) / max(_branches(r[p]) for p in peers))
    if ours in tools and libfuzzer in tools:
        columns["Rate"] = _ratios(results, lambda r: _rate(r[ours]) / _rate(r[libfuzzer]))
        columns["Inputs"] = _ratios(results, lambda r: _inputs(r[ours]) / _inputs(r[libfuzzer]))
    if ours in tools and COPPICE_GCC.name in tools:
        columns["GCC to Clang"] = _ratios(results, lambda r: _branches(r[COPPICE_GCC.name]) / _branches(r[ours]))
    rows = [
        [library, *(f"{_branches(r[t]):,.0f}; {short(_rate(r[t]))}; {_inputs(r[t]):,.0f}" for t in tools)]
        for library, r in results.items()
    ]
    rows.append(["Geometric mean", *("" for _ in tools)])
    for values in columns.values():
        for row, value in zip(rows, values):
            row.append(f"{value:.2f}")
    return table(["Library", *tools, *columns], rows)


def bug_table(results: Results, tools: Sequence[str], cap: int, shows_kept_aside: bool) -> str:
    """A miss counts as the cap. A bug is left out where every tool's median is a miss."""
    planted = {(fault.library, fault.name): fault for fault in FAULTS}
    peers = [peer.name for peer in PEERS if peer.name in tools]
    rows = []
    gains: dict[str, list[float]] = {}
    for library, by_tool in results.items():
        for bug in sorted({bug for tool in tools for run in by_tool[tool] for bug in run.bugs}):
            fault = planted.get((library, bug))
            kind = "real" if fault is None else "kept aside" if fault.kept_aside else "planted"
            times = {t: median(min(run.bugs.get(bug, cap), cap) for run in by_tool[t]) for t in tools}
            if min(times.values()) >= cap or (kind == "kept aside" and not shows_kept_aside):
                continue
            rows.append([library, bug, kind, *(f"{t:.2f}" if t < cap else "none" for t in times.values())])
            if COPPICE.name in tools and peers and min(times[t] for t in (COPPICE.name, *peers)) < cap:
                gain = max(min(times[p] for p in peers), LEAST_SECONDS) / max(times[COPPICE.name], LEAST_SECONDS)
                for group in ("all", kind):
                    gains.setdefault(group, []).append(gain)
    means = "; ".join(f"{group}, {geometric_mean(g):.2f} over {len(g)}" for group, g in gains.items())
    return f"{table(['Library', 'Bug', 'Kind', *tools], rows)}\n\nTimes sooner than each bug's better peer: {means}."
