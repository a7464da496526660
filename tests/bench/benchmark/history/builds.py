"""The checked-out revision's properties under Coppice, through CMake as a user builds them."""

import shutil
from pathlib import Path

from ..process import output_of
from ..workspace import Toolchain, Workspace
from .properties import Property
from .repository import Repository

USUAL = Toolchain("clang-O1", "clang++", "-O1")
OTHERS = (Toolchain("gcc-O1", "g++", "-O1"), Toolchain("clang-O0", "clang++", "-O0"))


class Builds:
    def __init__(self, workspace: Workspace, repository: Repository) -> None:
        self._workspace = workspace
        self._repository = repository
        self._folder = workspace.folder / "history"
        self._configured: set[Toolchain] = set()
        # A cache that other builds cannot evict, so that a newer Coppice only relinks. It goes by the sources'
        # bytes, since debug information holds their checksums, and trusts files that git has only just written.
        self._cache = {
            "CCACHE_DIR": str(self._folder / "ccache"),
            "CCACHE_DEPEND": "1",
            "CCACHE_SLOPPINESS": "include_file_mtime,include_file_ctime",
        }

    def _configure(self, tree: Path, toolchain: Toolchain) -> None:
        settings = [f"-DCMAKE_PREFIX_PATH={self._workspace.prefix}", "-UCoppice_DIR"]
        for language, compiler in (("C", toolchain.c_compiler), ("CXX", toolchain.compiler)):
            settings.append(f"-DCMAKE_{language}_COMPILER={compiler}")
            settings.append(f"-DCMAKE_{language}_FLAGS={toolchain.optimisation}")
            if shutil.which("ccache"):
                settings.append(f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache")
        output_of(["cmake", "-G", "Ninja", "-S", self._repository.folder, "-B", tree, *settings], self._cache)

    def binary(self, target: Property, toolchain: Toolchain = USUAL) -> Path:
        tree = self._folder / toolchain.name
        if toolchain not in self._configured:
            self._configure(tree, toolchain)
            self._configured.add(toolchain)
        output_of(["cmake", "--build", tree, "--target", target.name, "--parallel", "1"], self._cache)
        return tree / target.name
