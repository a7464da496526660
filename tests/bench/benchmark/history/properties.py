"""The history's properties: the harnesses of the real libraries, and five more."""

from dataclasses import dataclass
from pathlib import Path

from ..real.libraries import LIBRARIES, Library
from ..workspace import BENCH

HISTORY = BENCH / "history"
INCLUDE = Path("include")  # Where the scratch repository has the libraries.


def in_repository(path: Path) -> Path:
    """Where the scratch repository has its copy of one of the benchmark's files."""
    return "tests" / path.relative_to(BENCH)


@dataclass(frozen=True)
class Property:
    name: str
    library: Library
    harness: Path
    seeds: Path | None = None

    @property
    def sources(self) -> list[Path]:
        return [in_repository(self.harness), *(INCLUDE / source for source in self.library.sources)]

    @property
    def include(self) -> Path:
        return INCLUDE / self.library.include


_FURTHER = {
    "rapidjson_number": "rapidjson",
    "rapidjson_pointer": "rapidjson",
    "stb_ds": "stb_image",
    "stb_image_write": "stb_image",
    "stb_rect_pack": "stb_image",
}

PROPERTIES = {
    **{name: Property(name, library, library.harness, library.seeds) for name, library in LIBRARIES.items()},
    **{
        name: Property(name, LIBRARIES[library], HISTORY / "harnesses" / f"{name}.cpp")
        for name, library in _FURTHER.items()
    },
}
