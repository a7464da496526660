"""Each tool's search of one library for a given CPU time. All go on past a bug."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..coppice import UNREACHED_BUDGET
from ..peers import AFL_SETTINGS
from ..process import Command, Outcome, Usage, run_capped
from ..workspace import Toolchain
from .builds import CLANG, GCC, Builds

TIMEOUT_SECONDS = 2
MEMORY_MEGABYTES = 2048
# AFL++ poisons the bytes after an input, where the other tools' heap block ends.
SAME_BUG = {"use-after-poison": "heap-buffer-overflow"}


class Watch:
    """Runs a tool's processes under one cap, and notes the CPU time at which the probe first names each bug."""

    def __init__(self, folder: Path, cap_seconds: float) -> None:
        self.folder = folder
        self.corpus = folder / "corpus"  # It holds the seeds at first, and the tool's corpus at last.
        self.corpus.mkdir()
        self.seconds = 0.0
        self.bugs: dict[str, float] = {}
        self._cap_seconds = cap_seconds
        self._tally, self._log = folder / "tally", folder / "log"
        self._tally.write_bytes(bytes(8))
        self._log.touch()

    @property
    def executions(self) -> int:
        return int.from_bytes(self._tally.read_bytes(), "little")

    def _note_bugs(self, seconds: float) -> bool:
        for name in self._log.read_text().splitlines():
            self.bugs.setdefault(SAME_BUG.get(name, name), self.seconds + seconds)
        return False

    def run(self, command: Command, environment: Mapping[str, str] | None = None) -> Outcome:
        def look(usage: Usage) -> bool:
            return self._note_bugs(usage.cpu_seconds)

        settings = {"PROBE_TALLY": str(self._tally), "PROBE_LOG": str(self._log), **(environment or {})}
        outcome = run_capped(command, self._cap_seconds - self.seconds, self.folder, settings, look)
        if outcome.interrupted_at_seconds is None:
            self._note_bugs(outcome.reaped_seconds)
        self.seconds += outcome.interrupted_at_seconds or outcome.reaped_seconds
        return outcome

    def run_to_cap(self, command: Command, environment: Mapping[str, str] | None = None) -> None:
        outcome = self.run(command, environment)
        if outcome.interrupted_at_seconds is None:
            raise outcome.error("the search stopped before the cap")


class Tool(Protocol):
    @property
    def name(self) -> str: ...

    def programs(self, builds: Builds) -> list[Path]: ...

    def search(self, builds: Builds, watch: Watch, seed: int) -> None: ...


@dataclass(frozen=True)
class Coppice:
    name: str
    toolchain: Toolchain
    flags: tuple[str, ...] = ()

    def programs(self, builds: Builds) -> list[Path]:
        return [builds.workspace.runner, builds.coppice(self.toolchain)]

    def search(self, builds: Builds, watch: Watch, seed: int) -> None:
        runner, binary = self.programs(builds)
        shutil.rmtree(builds.seed_corpus)
        watch.corpus.rename(builds.seed_corpus)
        search = f"--db none --seed {seed} --budget {UNREACHED_BUDGET} --keep-going --no-shrink"
        limits = f"--input-timeout {TIMEOUT_SECONDS}s --memory-limit {MEMORY_MEGABYTES}MB"
        words = f"{search} {limits}".split()
        watch.run_to_cap([runner, "run", binary, *words, *self.flags, "--dump-corpus", watch.corpus])


class LibFuzzer:
    name = "libFuzzer"

    def programs(self, builds: Builds) -> list[Path]:
        return [builds.libfuzzer()]

    def search(self, builds: Builds, watch: Watch, seed: int) -> None:
        """A bug ends its process, so another goes on from the corpus."""
        limits = [f"-timeout={TIMEOUT_SECONDS}", f"-rss_limit_mb={MEMORY_MEGABYTES}", "-verbosity=0"]
        while True:
            command: Command = [builds.libfuzzer(), f"-seed={seed}", *limits, watch.corpus]
            if watch.run(command, {"ASAN_OPTIONS": "symbolize=0"}).interrupted_at_seconds is not None:
                return
            seed += 1000


class AflPlusPlus:
    name = "AFL++"

    def programs(self, builds: Builds) -> list[Path]:
        return [builds.afl(), builds.cmplog()]

    def search(self, builds: Builds, watch: Watch, seed: int) -> None:
        binary, cmplog = self.programs(builds)
        if not any(watch.corpus.iterdir()):
            (watch.corpus / "zero").write_bytes(b"\0")  # It cannot start from nothing.
        options = f"-i corpus -o findings -s {seed} -t {1000 * TIMEOUT_SECONDS} -G 4096".split()
        watch.run_to_cap(["afl-fuzz", *options, "-c", cmplog, "--", binary], AFL_SETTINGS)
        shutil.rmtree(watch.corpus)
        shutil.copytree(watch.folder / "findings/default/queue", watch.corpus, ignore=shutil.ignore_patterns(".*"))


COPPICE = Coppice("Coppice", CLANG)
COPPICE_GCC = Coppice("GCC", GCC)
PEERS: tuple[Tool, ...] = (LibFuzzer(), AflPlusPlus())
