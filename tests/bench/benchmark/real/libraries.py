"""The libraries, as scratch copies of Debian's packages."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import BenchError
from ..workspace import BENCH

REAL = BENCH / "real"
INCLUDE = Path("/usr/include")


@dataclass(frozen=True)
class Edit:
    """Replaces text that a file of the copy holds exactly once."""

    file: str
    old: str
    new: str

    def apply(self, copy: Path) -> None:
        path = copy / self.file
        text = path.read_text(errors="surrogateescape")
        if text.count(self.old) != 1:
            raise BenchError(
                f"{self.file} holds {self.old!r} {text.count(self.old)} times; the edits are for Debian 12's version"
            )
        path.write_text(text.replace(self.old, self.new), errors="surrogateescape")


@dataclass(frozen=True)
class Library:
    name: str
    folder: str  # Within `root`, and within the copy.
    root: Path = INCLUDE
    include: str = ""  # The copy's folder for -I.
    sources: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    settings: tuple[Edit, ...] = ()

    @property
    def harness(self) -> Path:
        return REAL / "harnesses" / f"{self.name}.cpp"

    @property
    def seeds(self) -> Path:
        return REAL / "seeds" / self.name

    def copy_to(self, copy: Path, edits: Iterable[Edit] = ()) -> None:
        if not (self.root / self.folder).is_dir():
            raise BenchError(f"{self.root / self.folder} is missing; run scripts/setup --bench")
        shutil.copytree(self.root / self.folder, copy / self.folder, dirs_exist_ok=True)
        for edit in (*self.settings, *edits):
            edit.apply(copy)


# A script that never ends must cost milliseconds.
_DUKTAPE_LIMITS = (
    Edit("duktape/duk_config.h", "#undef DUK_USE_INTERRUPT_COUNTER", "#define DUK_USE_INTERRUPT_COUNTER"),
    Edit(
        "duktape/duk_config.h",
        "#undef DUK_USE_EXEC_TIMEOUT_CHECK",
        '#define DUK_USE_EXEC_TIMEOUT_CHECK has_timed_out\n#ifdef __cplusplus\nextern "C"\n#endif\n'
        "unsigned has_timed_out(void*);",
    ),
    Edit("duktape/duktape.c", "INTCTR_DEFAULT (256L * 1024L)", "INTCTR_DEFAULT 1024L"),
    Edit("duktape/duktape.c", "STEPS_LIMIT 1000000000L", "STEPS_LIMIT 100000L"),
)

LIBRARIES = {
    library.name: library
    for library in (
        Library("boost_icl", "boost/icl"),
        Library("boost_regex", "boost/regex", link=("-lboost_regex",)),
        Library("duktape", "duktape", Path("/usr/share"), "duktape", ("duktape/duktape.c",), (), _DUKTAPE_LIMITS),
        Library("fmt", "fmt"),
        Library("nlohmann", "nlohmann"),
        Library("rapidjson", "rapidjson"),
        Library("stb_image", "stb"),
        Library("toml", "toml++"),
    )
}
