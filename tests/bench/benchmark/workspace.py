"""Where sources and build products are, and incremental builds of them."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .process import Command, output_of

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parents[1]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Toolchain:
    """How a user builds the code under test."""

    name: str
    compiler: str
    optimisation: str

    @property
    def c_compiler(self) -> str:
        return {"clang++": "clang", "g++": "gcc"}[self.compiler]


CLANG_O2 = Toolchain("clang-O2", "clang++", "-O2")
TOOLCHAINS = {
    toolchain.name: toolchain
    for toolchain in (CLANG_O2, Toolchain("gcc-O2", "g++", "-O2"), Toolchain("clang-O0", "clang++", "-O0"))
}


class Workspace:
    def __init__(self, folder: Path, installed_prefix: Path | None, build_jobs: int) -> None:
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._installed_prefix = installed_prefix
        self._build_jobs = build_jobs
        self._built: set[Path] = set()

    @cached_property
    def prefix(self) -> Path:
        """An installed Coppice. It is built on first use, so measuring the peers alone needs none."""
        if self._installed_prefix:
            return self._installed_prefix.resolve()
        progress("building Coppice")
        tree, prefix = self.folder / "coppice", self.folder / "install"
        self._configure(ROOT, tree, {"CMAKE_BUILD_TYPE": "Release", "BUILD_TESTING": "OFF"})
        output_of(["cmake", "--build", tree, "--parallel", str(self._build_jobs)])
        output_of(["cmake", "--install", tree, "--prefix", prefix])
        return prefix

    @property
    def runner(self) -> Path:
        return self.prefix / "bin" / "coppice"

    def property_test(
        self,
        project: Path,
        target: str,
        toolchain: Toolchain = CLANG_O2,
        variant: str = "auto",
        variables: Mapping[str, str] | None = None,
    ) -> Path:
        """Builds one target of a CMake project that uses the installed Coppice. `variant` names `variables`."""
        tree = self.folder / f"{project.name}-{toolchain.name}-{variant}"
        if tree not in self._built:
            settings = {
                "CMAKE_CXX_COMPILER": toolchain.compiler,
                "CMAKE_CXX_FLAGS": toolchain.optimisation,
                "CMAKE_PREFIX_PATH": str(self.prefix),
                **(variables or {}),
            }
            self._configure(project, tree, settings)
            self._built.add(tree)
        binary = tree / target
        if binary not in self._built:
            output_of(["cmake", "--build", tree, "--target", target, "--parallel", str(self._build_jobs)])
            self._built.add(binary)
        return binary

    def compile(
        self,
        name: str,
        command: Command,
        sources: Iterable[Path],
        environment: Mapping[str, str] | None = None,
    ) -> Path:
        """Runs a compiler, unless neither `command` nor `sources` changed since it last made `name`."""
        product, stamp = self.folder / "peers" / name, self.folder / "peers" / f"{name}.stamp"
        recipe = repr((list(map(str, command)), environment, [s.stat().st_mtime_ns for s in sorted(sources)]))
        if not (product.exists() and stamp.exists() and stamp.read_text() == recipe):
            progress(f"building {name}")
            product.parent.mkdir(exist_ok=True)
            output_of([*command, "-o", product], environment)
            stamp.write_text(recipe)
        return product

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=self.folder) as folder:
            yield Path(folder)

    def publish(self, name: str, report: str) -> None:
        """Prints a Markdown report and keeps a copy."""
        (self.folder / f"{name}.md").write_text(report + "\n")
        print(report)

    @staticmethod
    def _configure(source: Path, tree: Path, settings: Mapping[str, str]) -> None:
        # Coppice_DIR is dropped because the cached one would outlive a change of --prefix.
        command: list[str | Path] = ["cmake", "-G", "Ninja", "-S", source, "-B", tree, "-UCoppice_DIR"]
        if shutil.which("ccache"):
            command += [f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache" for language in ("C", "CXX")]
        output_of([*command, *(f"-D{name}={value}" for name, value in settings.items())])
