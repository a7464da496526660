"""Draws the time to each bug."""

from collections.abc import Mapping
from pathlib import Path

from .score import Column

MARKERS = "osD^vP<X>*"


def plot_times(columns: Mapping[str, Column], cap_seconds: int, path: Path) -> None:
    """A row for each subject, with a faint mark for each run and a solid one for each median."""
    # Imported late, because it takes a CPU second. Debian's matplotlib carries no type information.
    from matplotlib.figure import Figure  # type: ignore

    subjects = list(next(iter(columns.values())))
    missed_at = 2 * cap_seconds
    figure = Figure(figsize=(10, 1.5 + len(subjects) * (0.2 + 0.08 * len(columns))), layout="constrained")
    axes = figure.subplots()
    for index, (name, column) in enumerate(columns.items()):
        style = {"color": f"C{index}", "marker": MARKERS[index % len(MARKERS)], "linestyle": ""}
        rows = [row - 0.4 + 0.8 * (index + 0.5) / len(columns) for row in range(len(subjects))]
        cells = [column[subject] for subject in subjects]
        for row, cell in zip(rows, cells):
            times = [find.cpu_seconds for find in cell.finds] + [missed_at] * cell.misses
            axes.plot(times, [row] * len(times), markersize=3, alpha=0.3, **style)
        axes.plot([min(cell.median_seconds, missed_at) for cell in cells], rows, label=name, **style)
    for row in range(0, len(subjects), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    axes.axvline(cap_seconds, color="0.4", linestyle=":")
    axes.set_xscale("log")
    axes.set_xlabel("CPU seconds to the bug. Solid marks are medians; misses stand beyond the dotted cap.")
    axes.set_yticks(range(len(subjects)), subjects)
    axes.set_ylim(len(subjects) - 0.5, -0.5)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.savefig(path, dpi=120)
