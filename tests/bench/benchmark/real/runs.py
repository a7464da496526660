"""One measured search, kept on disk until its programs change."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass

from ..workspace import progress
from .builds import Builds
from .tools import Tool, Watch


@dataclass(frozen=True)
class Run:
    branches: int
    inputs: int
    rate: float  # Calls of the harness in a CPU second.
    bugs: dict[str, float]  # CPU seconds to each.


def search(builds: Builds, tool: Tool, from_seeds: bool, cap: int, seed: int) -> Run:
    tool.programs(builds)
    with builds.workspace.scratch() as folder:
        watch = Watch(folder, cap)
        if from_seeds:
            shutil.copytree(builds.library.seeds, watch.corpus, dirs_exist_ok=True)
        tool.search(builds, watch, seed)
        inputs = len(list(watch.corpus.iterdir()))
        return Run(builds.covered_branches(watch.corpus), inputs, watch.executions / watch.seconds, watch.bugs)


def measure(builds: Builds, tool: Tool, from_seeds: bool, cap: int, seed: int) -> Run:
    digest = hashlib.sha256()
    for path in (*tool.programs(builds), *sorted(builds.library.seeds.iterdir())):
        digest.update(path.read_bytes())
    title = f"{builds.library.name}-{tool.name}-{'seeds' if from_seeds else 'nothing'}-{cap}s-{seed}"
    kept = builds.workspace.folder / "real" / "runs" / f"{title}-{digest.hexdigest()[:16]}.json"
    if not kept.exists():
        run = search(builds, tool, from_seeds, cap, seed)
        progress(f"{title}: {run.branches} branches, {run.inputs} inputs, {run.rate:.0f} a second, {len(run.bugs)} bugs")
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(json.dumps(asdict(run)))
    return Run(**json.loads(kept.read_text()))
