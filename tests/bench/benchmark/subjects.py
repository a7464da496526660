"""The planted-bug subjects. A set is a folder of subjects/ that has a peers/ folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError
from .workspace import BENCH

SUBJECTS = BENCH / "subjects"
SUPPORT = SUBJECTS / "support"


@dataclass(frozen=True)
class Subject:
    set_name: str
    name: str

    @property
    def header(self) -> Path:
        return SUBJECTS / self.set_name / f"{self.name}.hpp"

    def harness(self, tool: str) -> Path:
        return SUBJECTS / self.set_name / "peers" / f"{tool}.cpp"


def set_names() -> list[str]:
    return sorted(peers.parent.name for peers in SUBJECTS.glob("*/peers"))


def select_subjects(set_name: str, names: Sequence[str]) -> list[Subject]:
    """The named subjects of a set, or all of them if none is named."""
    known = sorted(header.stem for header in (SUBJECTS / set_name).glob("*.hpp"))
    if unknown := sorted(set(names) - set(known)):
        raise BenchError(f"the set {set_name} has no {', '.join(unknown)}; it has {', '.join(known)}")
    return [Subject(set_name, name) for name in names or known]
