"""The history's results as Markdown. Counts and seconds are means over the seeds."""

from collections.abc import Mapping, Sequence
from statistics import mean

from ..markdown import table
from .runs import Run
from .score import COLD, LIBFUZZER, WARM, Trial, catches, equal_time


def _summary(trials: Sequence[Trial], tools: Sequence[str], seeds: int, cap: int) -> dict[str, str]:
    def count(number: int) -> str:
        return f"{number / seeds:.3g}"

    by_any = catches(trials, *tools)
    rows = {
        "Changes": count(len(trials)),
        "Regressions": count(sum(bool(trial.change.seen_by) for trial in trials)),
        "Caught by any tool": count(by_any),
    }
    if LIBFUZZER in tools:
        rows[f"Caught by libFuzzer in {cap} s"] = count(catches(trials, LIBFUZZER))
    for tool in (tool for tool in (WARM, COLD) if tool in tools):
        caught, seconds = catches(trials, tool), sum(trial.seconds(tool) for trial in trials)
        rows[f"Caught by `auto`, {tool}"] = count(caught) + (f" ({caught / by_any:.0%})" if by_any else "")
        rows[f"Seconds of `auto`, {tool}"] = f"{seconds / seeds:.0f}"
        if LIBFUZZER in tools:
            least = equal_time(trials, caught)
            each, over, under = (cap, "over ", "under ") if least is None else (least, "", "")
            total = sum(trial.libfuzzer_seconds(each) for trial in trials)
            rows[f"libFuzzer's seconds for as many as {tool}"] = f"{over}{total / seeds:.0f} ({each:.1f} each)"
            rows[f"Share of that time, {tool}"] = f"{under}{seconds / total:.2f}" if total else "-"
    return rows


def summary_table(trials: Sequence[Trial], tools: Sequence[str], seeds: int, cap: int) -> str:
    groups = {
        "Tuning": [trial for trial in trials if not trial.change.kept_aside],
        "Kept aside": [trial for trial in trials if trial.change.kept_aside],
    }
    columns = {name: _summary(group, tools, seeds, cap) for name, group in groups.items() if group}
    labels = next(iter(columns.values()))
    return table(["", *columns], ([label, *(column[label] for column in columns.values())] for label in labels))


def _cell(trials: Sequence[Trial], tool: str) -> str:
    change = trials[0].change
    runs = [(name, run) for trial in trials for name, run in trial.runs[tool].items()]
    if not runs:
        return "-"
    words = [] if tool == LIBFUZZER else [f"{mean(trial.seconds(tool) for trial in trials):.1f} in all"]
    if change.seen_by:
        times = [trial.catch_seconds(tool) for trial in trials]
        words.append(", ".join("missed" if time is None else f"caught at {time:.1f}" for time in times))
    if any(run.caught and name not in change.seen_by for name, run in runs):
        words.append("**an unexpected failure**")
    if any(run.old_bugs for _, run in runs):
        words.append("**met an old bug**")
    return "; ".join(words)


def change_table(trials: Sequence[Trial], tools: Sequence[str]) -> str:
    rows = []
    for change in dict.fromkeys(trial.change for trial in trials):
        own = [trial for trial in trials if trial.change == change]
        name = change.name + (" (kept aside)" if change.kept_aside else "")
        rows.append([name, change.kind, str(len(own[0].touched)), *(_cell(own, tool) for tool in tools)])
    return table(["Change", "Kind", "Properties touched", *tools], rows)


def idle_table(groups: Mapping[str, Sequence[Run]]) -> str:
    rows = (
        [
            name,
            str(len(runs)),
            f"{mean(run.seconds for run in runs):.1f}",
            f"{max(run.seconds for run in runs):.1f}",
            f"{mean(run.replay_seconds for run in runs):.1f}",
            f"{max(run.search_seconds for run in runs):.1f}",
        ]
        for name, runs in groups.items()
        if runs
    )
    return table(["The change is in", "Runs", "Mean CPU", "Most CPU", "Mean replay", "Longest search"], rows)


def keyframe_table(groups: Mapping[str, Sequence[Run]]) -> str:
    def cells(runs: Sequence[Run]) -> list[str]:
        total = sum(run.keyframes or 0 for run in runs)
        if total == 0:
            return ["none reported", "-", "-"]
        counts = sum(run.lost for run in runs), sum(run.regained for run in runs)
        return [str(total), *(f"{count} ({count / total:.2%})" for count in counts)]

    rows = ([name, str(len(runs)), *cells(runs)] for name, runs in groups.items() if runs)
    return table(["After", "Runs", "Derived key-frames", "Lost", "Lost and regained"], rows)
