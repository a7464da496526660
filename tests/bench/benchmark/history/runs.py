"""One tool's run of one property, kept on disk until what it depends on changes."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from ..workspace import progress


@dataclass(frozen=True)
class Run:
    seconds: float  # CPU time of all processes, from the start to the end or the catch.
    caught: bool  # It failed on an input that passes on the base.
    old_bugs: int  # Failures that fail on the base too, or did not repeat.
    replay_seconds: float = 0  # This and the rest are as Coppice reports them.
    search_seconds: float = 0
    reason: str = ""
    keyframes: int | None = None  # The base's derived key-frames.
    lost: int = 0
    regained: int = 0


def digest(files: Iterable[Path], *settings: object) -> str:
    state = hashlib.sha256(repr(settings).encode())
    for file in sorted(files):
        state.update(file.read_bytes())
    return state.hexdigest()[:16]


def kept(folder: Path, title: str, key: str, measure: Callable[[], Run]) -> Run:
    path = folder / f"{title}-{key}.json"
    if not path.exists():
        run = measure()
        old_bugs = f", {run.old_bugs} old bugs" if run.old_bugs else ""
        progress(f"{title}: {'caught' if run.caught else 'nothing new'} in {run.seconds:.1f} s{old_bugs}")
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(run)))
    return Run(**json.loads(path.read_text()))
