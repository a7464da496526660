"""The programs without a planted bug, as built for Coppice and for libFuzzer."""

from dataclasses import dataclass
from pathlib import Path

from .peers import PEER_FLAGS
from .process import Command, Outcome, run_capped
from .workspace import BENCH, Workspace

WORKLOADS = BENCH / "workloads"


@dataclass(frozen=True)
class Workload:
    name: str
    harness: str
    include_folder: str = ""  # Of the library under test, within the system's headers.

    def property_test(self, workspace: Workspace) -> Path:
        return workspace.property_test(WORKLOADS, self.name)

    def fuzzer(self, workspace: Workspace, suffix: str = "libfuzzer", flags: Command = ()) -> Path:
        sources = [WORKLOADS / f"{self.name}.cpp", WORKLOADS / "entries" / f"{self.harness}_harness.cpp"]
        command: Command = ["clang++", *PEER_FLAGS, "-fsanitize=fuzzer", *flags, *sources]
        return workspace.compile(f"{self.name}.{suffix}", command, [*sources, WORKLOADS / "workload.hpp"])

    def fuzz(self, workspace: Workspace, seed: int, cap_seconds: float, arguments: Command) -> Outcome:
        """Runs libFuzzer up to the cap."""
        with workspace.scratch() as folder:
            outcome = run_capped([self.fuzzer(workspace), f"-seed={seed}", *arguments], cap_seconds, folder)
        if outcome.interrupted_at_seconds is None:
            raise outcome.error("libFuzzer stopped before the cap")
        return outcome


NEAR_EMPTY = Workload("near_empty", "pair")
MANY_EDGES = Workload("many_edges", "pair")
LIBRARIES = {
    workload.name: workload
    for workload in (
        Workload("nlohmann_text", "bytes", "nlohmann"),
        Workload("nlohmann_cbor", "bytes", "nlohmann"),
        Workload("rapidjson", "bytes", "rapidjson"),
        Workload("fmt", "bytes", "fmt"),
    )
}
