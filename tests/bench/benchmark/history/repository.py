"""The scratch git repository: the base on `main`, and each change on a branch of its own."""

import shutil
from pathlib import Path

from ..process import Command, output_of
from ..real.libraries import LIBRARIES, REAL
from .changes import MENDS, Change
from .properties import HISTORY, INCLUDE, PROPERTIES, Property, in_repository

BASE = "main"
ENTRY = HISTORY / "entry.cpp"

# With a fixed author and date, equal trees make equal commits, and so stored databases stay valid.
_GIT_SETTINGS = {
    "GIT_CONFIG_GLOBAL": "/dev/null",
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "Bench"), ("EMAIL", "bench@example.com"), ("DATE", "2024-01-01T00:00:00Z"))
    },
}


def _declaration(target: Property) -> str:
    words = [target.name, target.include, *target.sources]
    if target.seeds:
        words += ["SEED_CORPUS", in_repository(target.seeds)]
    if target.library.link:
        words += ["LIBRARIES", *target.library.link]
    return f"add_harness({' '.join(map(str, words))})\n"


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._inputs: dict[Property, frozenset[Path]] = {}
        self._branches = {BASE}
        shutil.rmtree(folder, ignore_errors=True)
        self._write_base()
        self._git("init", f"--initial-branch={BASE}")
        self._commit("Start")

    def _write_base(self) -> None:
        for library in LIBRARIES.values():
            library.copy_to(self.folder / INCLUDE)
        for mend in MENDS:
            mend.apply(self.folder / INCLUDE)
        files = [ENTRY, REAL / "harness.hpp"]
        for target in PROPERTIES.values():
            files += [target.harness, *(target.seeds.iterdir() if target.seeds else ())]
        for file in files:
            copy = self.folder / in_repository(file)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        shutil.copyfile(HISTORY / "CMakeLists.txt", self.folder / "CMakeLists.txt")
        (self.folder / "properties.cmake").write_text("".join(map(_declaration, PROPERTIES.values())))

    def _git(self, *words: str) -> str:
        return output_of(["git", "-C", self.folder, *words], _GIT_SETTINGS).strip()

    def _commit(self, message: str) -> None:
        self._git("add", ".")
        self._git("commit", "-m", message)

    def check_out(self, change: Change | None) -> str:
        """Returns the commit. Without a change, it is the base."""
        if change is None or change.name in self._branches:
            self._git("checkout", change.name if change else BASE)
        else:
            self._git("checkout", "-b", change.name, BASE)
            for step in change.steps:
                step.apply(self.folder / INCLUDE)
            self._commit(change.name)
            self._branches.add(change.name)
        return self._git("rev-parse", "HEAD")

    def units(self, target: Property) -> list[Command]:
        """A compiler's arguments for each of the property's sources."""
        return [
            ["-I", self.folder / target.include, "-xc" if source.suffix == ".c" else "-std=c++20", self.folder / source]
            for source in (in_repository(ENTRY), *target.sources)
        ]

    def inputs(self, target: Property) -> frozenset[Path]:
        """The repository's files that are compiled into a property. No change adds an #include."""
        if target not in self._inputs:
            rules = "".join(output_of(["clang++", "-M", *unit]) for unit in self.units(target))
            paths = {Path(word).resolve() for word in rules.split() if word.startswith(f"{self.folder}/")}
            self._inputs[target] = frozenset(paths)
        return self._inputs[target]

    def touches(self, change: Change, target: Property) -> bool:
        """Whether a build system would rebuild the property."""
        return any(self.folder / INCLUDE / step.file in self.inputs(target) for step in change.steps)
