"""Branches of real libraries that Coppice's and libFuzzer's corpora cover, by one llvm-cov build."""

import argparse
import json
import shutil
import statistics
from pathlib import Path

from .coppice import search
from .errors import BenchError
from .markdown import table
from .process import output_of
from .workloads import LIBRARIES, Workload
from .workspace import Workspace, progress


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workloads", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    parser.add_argument("--seeds", type=int, default=3, help="runs of each tool on each workload")
    parser.add_argument("--cap", type=int, default=30, help="CPU seconds for each run")


def covered_branches(workspace: Workspace, workload: Workload, corpus: Path) -> int:
    """Counts within the library's own headers."""
    if not any(corpus.iterdir()):
        raise BenchError(f"the search left no corpus in {corpus}")
    # Clang maps no coverage in what it takes for system headers.
    flags = ["-O0", "-fprofile-instr-generate", "-fcoverage-mapping"]
    meter = workload.fuzzer(
        workspace, "meter", [*flags, f"--no-system-header-prefix={workload.include_folder}/"]
    )
    with workspace.scratch() as folder:
        raw, merged = folder / "corpus.profraw", folder / "corpus.profdata"
        output_of([meter, "-runs=0", f"-artifact_prefix={folder}/", corpus], {"LLVM_PROFILE_FILE": str(raw)})
        output_of(["llvm-profdata", "merge", raw, "-o", merged])
        export = json.loads(
            output_of(["llvm-cov", "export", "-summary-only", f"-instr-profile={merged}", meter])
        )
    files = [
        file
        for file in export["data"][0]["files"]
        if f"/include/{workload.include_folder}/" in file["filename"]
    ]
    if not files:
        raise BenchError(f"llvm-cov saw no header of {workload.include_folder}")
    return sum(file["summary"]["branches"]["covered"] for file in files)


def _empty_corpus(workspace: Workspace, name: str) -> Path:
    """Corpora are kept, to show which inputs one tool has and the other lacks."""
    folder = workspace.folder / "corpora" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def _describe(counts: list[int]) -> str:
    return f"{statistics.median(counts):g} ({min(counts)}-{max(counts)})"


def _compare(workspace: Workspace, workload: Workload, seeds: int, cap: int) -> list[str]:
    ours, theirs = [], []
    for seed in range(1, seeds + 1):
        corpus = _empty_corpus(workspace, f"{workload.name}-coppice-{seed}")
        search(workspace, workload.property_test(workspace), seed, cap, ["--dump-corpus", corpus])
        ours.append(covered_branches(workspace, workload, corpus))
        corpus = _empty_corpus(workspace, f"{workload.name}-libfuzzer-{seed}")
        workload.fuzz(workspace, seed, cap, [corpus])
        theirs.append(covered_branches(workspace, workload, corpus))
        progress(f"{workload.name}, seed {seed}: Coppice {ours[-1]}, libFuzzer {theirs[-1]}")
    ratio = statistics.median(ours) / statistics.median(theirs)
    return [workload.name, _describe(ours), _describe(theirs), f"{ratio:.3f}"]


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    rows = [_compare(workspace, LIBRARIES[name], options.seeds, options.cap) for name in options.workloads]
    caption = (
        f"Branches covered after {options.cap} CPU seconds from nothing: "
        f"median (range) of {options.seeds} runs."
    )
    workspace.publish(
        "coverage", f"{caption}\n\n{table(['Workload', 'Coppice', 'libFuzzer', 'Ratio'], rows)}"
    )
