"""One library with its planted faults, built for each tool at -O1 with AddressSanitizer."""

import json
import shutil
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from ..errors import BenchError
from ..process import Command, output_of
from ..workspace import Toolchain, Workspace
from .faults import FAULTS, conditions_source
from .libraries import REAL, Library

CLANG = Toolchain("clang-O1", "clang++", "-O1")
GCC = Toolchain("gcc-O1", "g++", "-O1")


def _write_if_changed(path: Path, text: str) -> bool:
    if path.exists() and path.read_text() == text:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return True


class Builds:
    def __init__(self, workspace: Workspace, library: Library) -> None:
        self.workspace = workspace
        self.library = library
        self._folder = workspace.folder / "real" / library.name
        self.seed_corpus = self._folder / "seeds"  # Coppice's binary names it, so a run fills it.

    @cached_property
    def _copy(self) -> Path:
        copy = self._folder / "copy"
        edits = [fault.edit for fault in FAULTS if fault.library == self.library.name]
        stamp = self._folder / "edits"
        if not stamp.exists() or stamp.read_text() != repr((self.library, edits)):
            shutil.rmtree(copy, ignore_errors=True)
            self.library.copy_to(copy, edits)
            stamp.write_text(repr((self.library, edits)))
        return copy

    @cached_property
    def _probe(self) -> list[Path]:
        conditions = self.workspace.folder / "real" / "conditions.cpp"
        _write_if_changed(conditions, conditions_source())
        return [self._plain_object(source) for source in (REAL / "probe.cpp", conditions)]

    def _plain_object(self, source: Path) -> Path:
        command: Command = ["clang++", "-std=c++20", "-O2", "-fPIC", "-c", source]
        return self.workspace.compile(f"{source.stem}.o", command, [source])

    @property
    def _sources(self) -> list[Path]:
        return [self.library.harness, *(self._copy / source for source in self.library.sources)]

    def coppice(self, toolchain: Toolchain) -> Path:
        self.seed_corpus.mkdir(parents=True, exist_ok=True)
        settings = {
            "CMAKE_C_COMPILER": toolchain.c_compiler,
            "CMAKE_C_FLAGS": toolchain.optimisation,
            "BENCH_COPY": str(self._copy / self.library.include),
            "BENCH_SEEDS": str(self.seed_corpus),
            "BENCH_SOURCES": ";".join(map(str, self._sources)),
            "BENCH_PROBE": ";".join(map(str, self._probe)),
            "BENCH_LINK": ";".join(self.library.link),
        }
        return self.workspace.property_test(REAL, "harness", toolchain, self.library.name, settings)

    def _peer(
        self,
        suffix: str,
        compiler: str,
        flags: Command,
        environment: Mapping[str, str] | None = None,
        main: str | Path = "-fsanitize=fuzzer",
    ) -> Path:
        name = f"{self.library.name}.{suffix}"
        objects = []
        for source in (REAL / "entry.cpp", *self._sources):
            language = ["-x", "c"] if source.suffix == ".c" else ["-std=c++20"]
            includes: Command = ["-include", REAL / "probe.h", "-I", self._copy / self.library.include]
            command: Command = [compiler, "-O1", "-gline-tables-only", *flags, *includes, *language, "-c", source]
            inputs = [source, self._folder / "edits"]
            objects.append(self.workspace.compile(f"{name}.{source.name}.o", command, inputs, environment))
        objects += self._probe
        command = [compiler, *flags, main, *objects, *self.library.link]
        return self.workspace.compile(name, command, objects, environment)

    def libfuzzer(self) -> Path:
        return self._peer("libfuzzer", "clang++", ["-fsanitize=address,fuzzer"])

    def afl(self) -> Path:
        return self._peer("afl", "afl-clang-fast++", ["-fsanitize=address"])

    def cmplog(self) -> Path:
        return self._peer("cmplog", "afl-clang-fast++", [], {"AFL_LLVM_CMPLOG": "1"})

    def covered_branches(self, corpus: Path) -> int:
        """Outcomes of the library's own branches, by one build that no tool searched with."""
        flags = ["-O0", "-fprofile-instr-generate", "-fcoverage-mapping"]
        if self.library.folder.startswith("boost/"):
            flags.append("--no-system-header-prefix=boost/")  # Clang maps nothing that a system header includes.
        meter = self._peer("meter", "clang++", flags, main=self._plain_object(REAL / "meter.cpp"))
        with self.workspace.scratch() as folder:
            raw, merged = folder / "corpus.profraw", folder / "corpus.profdata"
            output_of([meter, corpus], {"LLVM_PROFILE_FILE": str(raw)})
            output_of(["llvm-profdata", "merge", raw, "-o", merged])
            export = output_of(["llvm-cov", "export", "-summary-only", f"-instr-profile={merged}", meter, self._copy])
        covered = int(json.loads(export)["data"][0]["totals"]["branches"]["covered"])
        if covered == 0:
            raise BenchError(f"llvm-cov saw no branch of {self.library.name} taken by {corpus}")
        return covered
