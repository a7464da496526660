"""libFuzzer on a change, from its own corpus of the base. Its builds also judge every failure."""

import shutil
from pathlib import Path

from ..process import Command, output_of, run_capped
from ..workspace import Workspace, progress
from .changes import Change
from .properties import Property
from .repository import Repository
from .runs import Run, digest, kept

FLAGS = ("-O1", "-gline-tables-only", "-fsanitize=address,fuzzer")
LIMITS = ("-timeout=10", "-rss_limit_mb=2048")  # Coppice's defaults.
ENVIRONMENT = {"ASAN_OPTIONS": "symbolize=0"}
REPLAY_CAP_SECONDS = 30


class LibFuzzer:
    def __init__(self, workspace: Workspace, repository: Repository, warm_up: int, cap: int) -> None:
        self._workspace = workspace
        self._repository = repository
        self._warm_up = warm_up
        self._cap = cap
        self._folder = workspace.folder / "history" / "libfuzzer"
        self._folder.mkdir(parents=True, exist_ok=True)

    def _binary(self, change: Change | None, target: Property) -> Path:
        self._repository.check_out(change)
        binary = self._folder / f"{target.name}-{digest(self._repository.inputs(target), FLAGS)}"
        if binary.exists():
            return binary
        progress(f"building {target.name} for libFuzzer")
        with self._workspace.scratch() as folder:
            for number, unit in enumerate(self._repository.units(target)):
                output_of(["clang++", *FLAGS, "-c", *unit, "-o", folder / f"{number}.o"])
            output_of(["clang++", *FLAGS, *sorted(folder.iterdir()), *target.library.link, "-o", binary])
        return binary

    def _passes(self, change: Change | None, target: Property, data: bytes) -> bool:
        with self._workspace.scratch() as folder:
            (folder / "input").write_bytes(data)
            command: Command = [self._binary(change, target), *LIMITS, "input"]
            return run_capped(command, REPLAY_CAP_SECONDS, folder, ENVIRONMENT).status == 0

    def is_new(self, change: Change | None, target: Property, data: bytes) -> bool:
        """It must fail again, as an old bug that rests on uninitialised memory may pass anywhere."""
        return change is not None and self._passes(None, target, data) and not self._passes(change, target, data)

    def _search(self, change: Change | None, target: Property, corpus: Path, seed: int, cap: int) -> Run:
        """An old bug ends the process, so another goes on from the corpus."""
        binary = self._binary(change, target)
        seconds, old_bugs = 0.0, 0
        while seconds < cap:
            with self._workspace.scratch() as folder:
                options = [f"-seed={seed + 1000 * old_bugs}", "-verbosity=0", "-exact_artifact_path=failure"]
                outcome = run_capped([binary, *LIMITS, *options, corpus], cap - seconds, folder, ENVIRONMENT)
                if outcome.interrupted_at_seconds is not None:
                    break
                if not (folder / "failure").exists():
                    raise outcome.error("libFuzzer stopped before the cap without a failure")
                failure = (folder / "failure").read_bytes()
            seconds += outcome.reaped_seconds
            if self.is_new(change, target, failure):
                return Run(seconds, True, old_bugs)
            old_bugs += 1
            (self._folder / f"{target.name}.old-bug").write_bytes(failure)  # For whoever writes its mend.
        return Run(cap, False, old_bugs)

    def corpus(self, target: Property, seed: int) -> Path:
        binary = self._binary(None, target)
        key = digest(target.seeds.iterdir() if target.seeds else (), binary.name, self._warm_up)
        corpus = self._folder / f"{target.name}-corpus-{seed}-{key}"

        def warm_up() -> Run:
            shutil.rmtree(corpus, ignore_errors=True)
            shutil.copytree(target.seeds, corpus) if target.seeds else corpus.mkdir()
            return self._search(None, target, corpus, 100 + seed, self._warm_up)

        kept(self._folder, f"libFuzzer-base-{target.name}-{seed}", key, warm_up)
        return corpus

    def run(self, change: Change, target: Property, seed: int) -> Run:
        corpus, binary = self.corpus(target, seed), self._binary(change, target)

        def measure() -> Run:
            with self._workspace.scratch() as folder:
                return self._search(change, target, shutil.copytree(corpus, folder / "corpus"), seed, self._cap)

        key = digest((), binary.name, corpus.name, self._cap)
        return kept(self._folder, f"libFuzzer-{change.name}-{target.name}-{seed}", key, measure)
