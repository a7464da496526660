"""The changes of changes.toml and the mends of mends.toml, as edits of the libraries' copies."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..errors import BenchError
from ..process import output_of
from ..real.libraries import Edit
from .properties import HISTORY


class Kind(StrEnum):
    REGRESSION = "regression"
    FEATURE = "feature"
    REFACTORING = "refactoring"
    REFORMAT = "reformat"
    MOVE = "move"
    COMMENT = "comment"
    UNRUN = "unrun"  # Code that no property runs.


@dataclass(frozen=True)
class Move:
    """Puts the text from `start` up to `until` in front of `before`."""

    file: str
    start: str
    until: str
    before: str

    def apply(self, copy: Path) -> None:
        text = (copy / self.file).read_text(errors="surrogateescape")
        if text.count(self.start) != 1 or self.until not in text.partition(self.start)[2]:
            raise BenchError(f"{self.file} does not hold {self.start!r} once, with {self.until!r} after it")
        start = text.index(self.start)
        moved = text[start : text.index(self.until, start + len(self.start))]
        Edit(self.file, moved, "").apply(copy)
        Edit(self.file, self.before, moved + self.before).apply(copy)


@dataclass(frozen=True)
class Reformat:
    file: str
    style: str

    def apply(self, copy: Path) -> None:
        style = f"--style={{BasedOnStyle: {self.style}, SortIncludes: false}}"
        output_of(["clang-format", "-i", style, copy / self.file])


@dataclass(frozen=True)
class Change:
    name: str
    kind: Kind
    steps: tuple[Edit | Move | Reformat, ...]
    seen_by: tuple[str, ...]  # The properties that can fail on its bug. None, if it is harmless.
    kept_aside: bool


def _change(fields: dict[str, Any]) -> Change:
    file = fields["file"]
    steps: list[Edit | Move | Reformat] = [Edit(file, old, new) for old, new in fields.get("edits", [])]
    if "move" in fields:
        steps.append(Move(file, **fields["move"]))
    if "style" in fields:
        steps.append(Reformat(file, fields["style"]))
    seen_by = tuple(fields.get("seen_by", []))
    return Change(fields["name"], Kind(fields["kind"]), tuple(steps), seen_by, fields.get("kept_aside", False))


def _read(name: str) -> list[dict[str, Any]]:
    return list(tomllib.loads((HISTORY / f"{name}s.toml").read_text())[name])


CHANGES = {change.name: change for change in map(_change, _read("change"))}
MENDS = [Edit(**fields) for fields in _read("mend")]
