"""libFuzzer, AFL++ and RapidCheck as contenders. All are built by Clang at -O2, without sanitizers."""

import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .process import Command, run_capped
from .runs import Contender, Result, Trial
from .subjects import SUPPORT, Subject
from .workspace import Workspace

PEER_FLAGS = ("-std=c++20", "-O2")
AFL_SETTINGS = {
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
    "AFL_NO_AFFINITY": "1",
    "AFL_NO_UI": "1",
    "AFL_SKIP_CPUFREQ": "1",
}


def _build(
    workspace: Workspace,
    subject: Subject,
    suffix: str,
    harness: Path,
    flags: Command,
    compiler: str = "clang++",
    environment: Mapping[str, str] | None = None,
) -> Path:
    command: Command = [compiler, *PEER_FLAGS, f"-I{SUPPORT}", f"-DSUBJECT_{subject.name}", harness, *flags]
    sources = [harness, subject.header, *SUPPORT.glob("*pp")]
    return workspace.compile(f"{subject.set_name}_{subject.name}.{suffix}", command, sources, environment)


def _run_probed(
    workspace: Workspace, trial: Trial, command: Command, environment: Mapping[str, str]
) -> Result:
    """Runs a harness that keeps the cap and the count itself, through probe.hpp."""
    settings = {**trial.environment, "CAP_SECONDS": str(trial.cap_seconds), **environment}
    with workspace.scratch() as folder:
        outcome = run_capped(command, 2 * trial.cap_seconds, folder, settings)
    verdict = re.search(r"RESULT ([01]) (\d+)", outcome.output)
    if outcome.status != 0 or not verdict:
        raise outcome.error("the harness gave no result")
    return Result(verdict[1] == "1", int(verdict[2]), outcome.reaped_seconds)


@dataclass(frozen=True)
class LibFuzzer:
    name: str
    flags: tuple[str, ...] = ()

    def run(self, workspace: Workspace, trial: Trial) -> Result:
        harness = trial.subject.harness("libfuzzer")
        binary = _build(workspace, trial.subject, "libfuzzer", harness, ["-fsanitize=fuzzer"])
        return _run_probed(workspace, trial, [binary, f"-seed={trial.seed}", "-verbosity=0", *self.flags], {})


class RapidCheck:
    name = "RapidCheck"

    def run(self, workspace: Workspace, trial: Trial) -> Result:
        harness = trial.subject.harness("rapidcheck")
        binary = _build(workspace, trial.subject, "rapidcheck", harness, ["-lrapidcheck"])
        return _run_probed(
            workspace, trial, [binary], {"RC_PARAMS": f"seed={trial.seed} max_success=20000000"}
        )


class AflPlusPlus:
    """The libFuzzer harness under AFL++'s own driver: persistent mode, shared-memory inputs, CmpLog."""

    name = "AFL++"
    _TALLY = struct.Struct("QQ")  # See afl_tally.cpp.
    # Its timeout is in wall time, and a busy machine must not look like a hang.
    _TIMEOUT_MS = "10000"

    def run(self, workspace: Workspace, trial: Trial) -> Result:
        binary = self._build(workspace, trial.subject, "afl", {})
        cmplog = self._build(workspace, trial.subject, "cmplog", {"AFL_LLVM_CMPLOG": "1"})
        options = ["-i", "seeds", "-o", "findings", "-s", str(trial.seed), "-t", self._TIMEOUT_MS]
        with workspace.scratch() as folder:
            (folder / "seeds").mkdir()
            (folder / "seeds" / "zero").write_bytes(b"\0")  # It cannot start from nothing.
            tally = folder / "tally"
            tally.write_bytes(bytes(self._TALLY.size))
            outcome = run_capped(
                ["afl-fuzz", *options, "-c", cmplog, "--", binary],
                trial.cap_seconds,
                folder,
                {**trial.environment, **AFL_SETTINGS, "CAP_SECONDS": "0", "TALLY_FILE": str(tally)},
                stop_when=lambda usage: bool(self._TALLY.unpack(tally.read_bytes())[1]),
            )
            executions, found = self._TALLY.unpack(tally.read_bytes())
        if outcome.interrupted_at_seconds is None or executions == 0:
            raise outcome.error("afl-fuzz did not search")
        return Result(bool(found), executions, outcome.interrupted_at_seconds)

    @staticmethod
    def _build(workspace: Workspace, subject: Subject, suffix: str, environment: Mapping[str, str]) -> Path:
        source = SUPPORT / "afl_tally.cpp"
        tally = workspace.compile("afl_tally.o", ["clang++", *PEER_FLAGS, "-fPIC", "-c", source], [source])
        flags: Command = [
            tally,
            "-fsanitize=fuzzer",
            "-D_exit=tally_find",
            "-Wl,--wrap=LLVMFuzzerTestOneInput",
        ]
        return _build(
            workspace, subject, suffix, subject.harness("libfuzzer"), flags, "afl-clang-fast++", environment
        )


_ALL: tuple[Contender, ...] = (
    LibFuzzer("libFuzzer"),
    LibFuzzer("libFuzzer-vp", ("-use_value_profile=1",)),
    AflPlusPlus(),
    RapidCheck(),
)
PEERS = {peer.name: peer for peer in _ALL}
