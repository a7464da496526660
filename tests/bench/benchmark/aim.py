"""How much sooner a pull request's bug is found with a stored corpus and a search aimed at the diff."""

import argparse
import json
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from math import log
from pathlib import Path
from statistics import geometric_mean

from .errors import BenchError
from .markdown import short, table
from .process import Command, output_of, run_capped
from .runs import Result
from .workspace import BENCH, Workspace, progress

LIBRARY = Path("/usr/include/nlohmann")
HUNG_CPU_SECONDS = 600


@dataclass(frozen=True)
class Bug:
    """A line that aborts on `condition`, put before the first `anchor` in a function of nlohmann_json 3.11."""

    name: str
    function: str
    anchor: str
    condition: str
    header: str = "binary_reader.hpp"


# These were written before any was measured, and none has been changed or dropped since.
BUGS = (
    Bug("surrogate pair", "scan_string", "codepoint = static_cast<int>(",
        "(codepoint1 & 0xF) == (codepoint2 & 0xF)", "lexer.hpp"),
    Bug("long exponent", "scan_number", "// unget the character after the number",
        "token_buffer.size() > 12 && token_buffer[0] == '-' && token_buffer[4] == 'E'", "lexer.hpp"),
    Bug("BSON binary", "get_bson_binary", "return get_binary(", "subtype >= 0x80 && len < 64 && len % 16 == 15"),
    Bug("BSON array", "parse_bson_array", "return sax->end_array()",
        "document_size > 16 && document_size < static_cast<int>(chars_read)"),
    Bug("CBOR chunks", "get_cbor_binary", "result.insert(", "result.size() > 4 && chunk.size() == 2 * result.size()"),
    Bug("CBOR map", "get_cbor_object", "return sax->end_object()", "len == 7"),
    Bug("BJData dimensions", "get_ubjson_ndarray_size", "dim.push_back(",
        "dim.size() == 2 && dimlen > 1 && dimlen == dim[0] + dim[1]"),
    Bug("BJData matrix", "get_ubjson_array", "return (sax->end_array() &&", "size_and_type.first == 6"),
    Bug("UBJSON object", "get_ubjson_object", "return sax->end_object()",
        "size_and_type.first == 3 && size_and_type.second == 0"),
    Bug("UBJSON decimal", "get_ubjson_high_precision_number", "return sax->number_float(",
        "number_string.size() > 6 && number_string[0] == '-'"),
)  # fmt: skip


@dataclass(frozen=True)
class Arm:
    name: str
    warm: bool
    aimed: bool


COLD, AIMED = Arm("Cold", False, False), Arm("Aimed", False, True)
WARM, BOTH = Arm("Corpus", True, False), Arm("Both", True, True)
ARMS = (COLD, AIMED, WARM, BOTH)


class Project:
    """A git repository whose `main` has no planted bug."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = workspace.folder / "aim"
        self._tree = self._folder / "build"
        shutil.rmtree(self._folder, ignore_errors=True)
        shutil.copytree(BENCH / "aim", self._folder)
        shutil.copytree(LIBRARY, self._folder / "include" / "nlohmann")
        (self._folder / ".gitignore").write_text("/build/\n")
        self._git("init", "--initial-branch=main")
        self._git("add", ".")
        self._git("commit", "-m", "Start")
        launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
        settings = ["-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_CXX_FLAGS=-O1", f"-DCMAKE_PREFIX_PATH={workspace.prefix}"]
        output_of(["cmake", "-G", "Ninja", "-S", self._folder, "-B", self._tree, *settings, *launcher])
        output_of(["cmake", "--build", self._tree])

    def _git(self, *words: str) -> None:
        author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
        output_of(["git", "-C", self._folder, *author, *words], {"GIT_CONFIG_GLOBAL": "/dev/null"})

    def commit(self, bug: Bug) -> None:
        """Builds a branch that is `main` and this one bug."""
        self._git("checkout", "-B", "change", "main")
        header = self._folder / "include/nlohmann/detail/input" / bug.header
        text = header.read_text()
        try:
            kind = "bool" if bug.header == "binary_reader.hpp" else "token_type"
            line = text.rindex("\n", 0, text.index(bug.anchor, text.index(f"{kind} {bug.function}(")))
        except ValueError as error:
            raise BenchError(f"{LIBRARY} has no place for the bug {bug.name!r}; it needs version 3.11") from error
        header.write_text(f"{text[:line]}\nif ({bug.condition}) __builtin_trap();{text[line:]}")
        self._git("commit", "-am", bug.name)
        output_of(["cmake", "--build", self._tree])

    def search(self, database: Path, seed: int, executions: int, flags: Command = ()) -> Result:
        """Every stored input counts as an execution, even if the bug was found before its turn."""
        report = database.with_suffix(".json")
        bounds = ["--seed", str(seed), "--runs", str(executions), "--no-shrink"]
        command: Command = [self._workspace.runner, "run", self._tree / "document_props", "--db", database]
        outcome = run_capped(
            [*command, *bounds, "--json", report, *flags], HUNG_CPU_SECONDS, database.parent, {"COPPICE_BASE": "main"}
        )
        if outcome.status not in (0, 1):
            raise outcome.error("Coppice could not search")
        (said,) = json.loads(report.read_text())["properties"]
        if any("SIGILL" not in failure["message"] for failure in said["failures"]):
            raise outcome.error("Coppice reported something other than a planted bug")
        stored = re.search(r"from ([\d,]+) stored input", outcome.output)
        loaded = int(stored[1].replace(",", "")) if stored else 0
        return Result(bool(said["failures"]), loaded + said["executions"], outcome.reaped_seconds)


Results = dict[tuple[Bug, Arm], list[Result]]


def _gains(means: dict[Arm, float]) -> list[str]:
    """The shares split the logarithm of the gain, averaged over the two orders of adding the two."""
    whole = means[COLD] / means[BOTH]
    from_aim = (log(means[COLD] / means[AIMED]) + log(means[WARM] / means[BOTH])) / 2 / log(whole)
    return [*(f"{means[COLD] / means[arm]:.2f}x" for arm in ARMS[1:]), f"{from_aim:.0%}", f"{1 - from_aim:.0%}"]


def _report(results: Results, options: argparse.Namespace) -> str:
    def cell(runs: list[Result]) -> str:
        misses = sum(not run.found for run in runs)
        return short(geometric_mean(run.executions for run in runs)) + (f" ({misses} missed)" if misses else "")

    pooled = {arm: [run for bug in BUGS for run in results[bug, arm]] for arm in ARMS}
    rows = [[bug.name, *(cell(results[bug, arm]) for arm in ARMS)] for bug in BUGS]
    rows.append(["All", *(cell(pooled[arm]) for arm in ARMS)])
    executions = {arm: geometric_mean(run.executions for run in pooled[arm]) for arm in ARMS}
    seconds = {arm: geometric_mean(run.cpu_seconds for run in pooled[arm]) for arm in ARMS}
    rows.append(["All, CPU time", *(f"{seconds[arm] * 1000:.0f} ms" for arm in ARMS)])
    names = [arm.name for arm in ARMS]
    gains = [["Executions", *_gains(executions)], ["CPU time", *_gains(seconds)]]
    return "\n\n".join(
        [
            f"Executions to the bug: geometric means over {options.seeds} seeds. A miss counts as the cap, "
            f"{short(options.cap)}. The corpus comes from {short(options.warm_up)} executions on main.",
            table(["Bug", *names], rows),
            table(["Sooner than cold", *names[1:], "Share of aiming", "Share of the corpus"], gains),
        ]
    )


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--cap", type=int, default=2_000_000, help="executions of one search")
    parser.add_argument("--warm-up", type=int, default=3_000_000, help="executions that make the corpus")


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    project = Project(workspace)
    seeds = range(1, options.seeds + 1)
    results: Results = defaultdict(list)
    with workspace.scratch() as corpora:
        for seed in seeds:
            progress(f"searching main, seed {seed}")
            project.search(corpora / f"{seed}.db", 1000 + seed, options.warm_up)
        for bug in BUGS:
            project.commit(bug)
            for arm, seed in product(ARMS, seeds):
                with workspace.scratch() as folder:
                    database = folder / "corpus.db"
                    if arm.warm:
                        output_of([workspace.runner, "export", database, "--db", corpora / f"{seed}.db"])
                    flags = [] if arm.aimed else ["--without", "aim"]
                    results[bug, arm].append(project.search(database, seed, options.cap, flags))
            progress(f"{bug.name}: {[[run.executions for run in results[bug, arm]] for arm in ARMS]}")
    workspace.publish("aim", _report(results, options))
