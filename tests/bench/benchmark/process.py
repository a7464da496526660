"""Runs a program under a cap on the CPU time of its whole process tree."""

import ctypes
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError

Command = Sequence[str | Path]

POLL_SECONDS = 0.05
GRACE_SECONDS = 60
PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Usage:
    """What a running process tree has used so far."""

    cpu_seconds: float
    resident_bytes: tuple[int, ...]  # One for each process, the root first.


@dataclass(frozen=True)
class Outcome:
    command: Command
    status: int
    output: str
    wall_seconds: float
    reaped_seconds: float  # Exact, but lacks any descendant that its parent did not wait for.
    interrupted_at_seconds: float | None  # The tree's CPU time, if it did not end by itself.

    def error(self, reason: str) -> BenchError:
        words = " ".join(map(str, self.command))
        return BenchError(f"{reason}: {words}\nexit status {self.status}\n{self.output[-3000:]}")


def _children(pid: int) -> Iterator[int]:
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            yield from map(int, (thread / "children").read_text().split())


def _tree(pid: int) -> Iterator[int]:
    yield pid
    for child in _children(pid):
        yield from _tree(child)


def _usage(root: int) -> Usage:
    ticks = 0
    resident = []
    for pid in _tree(root):
        with suppress(OSError):
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))  # utime, stime, cutime and cstime: see proc(5).
            resident.append(int(fields[21]) * os.sysconf("SC_PAGE_SIZE"))
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), tuple(resident))


def _ends_within(pid: int, seconds: float) -> bool:
    handle = os.pidfd_open(pid)
    try:
        return bool(select.select([handle], [], [], seconds)[0])
    finally:
        os.close(handle)


def _interrupt(pid: int) -> None:
    """SIGINT lets a tool write its results and release its shared memory."""
    os.kill(pid, signal.SIGINT)
    if not _ends_within(pid, GRACE_SECONDS):
        os.kill(pid, signal.SIGKILL)


def _adopt_orphans() -> None:
    """Makes descendants that outlive their parent ours to end. afl-fuzz leaves a stopped one behind."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1)) != 0:
        raise BenchError("the kernel refused PR_SET_CHILD_SUBREAPER")


def _end_orphans() -> None:
    while orphans := list(_children(os.getpid())):
        for orphan in orphans:
            os.kill(orphan, signal.SIGKILL)
            os.waitpid(orphan, 0)


def run_capped(
    command: Command,
    cap_seconds: float,
    folder: Path,
    environment: Mapping[str, str] | None = None,
    stop_when: Callable[[Usage], bool] = lambda usage: False,
) -> Outcome:
    """Runs `command` in `folder` until it ends, reaches the cap, or `stop_when` says so."""
    _adopt_orphans()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COPPICE_")}
    with tempfile.TemporaryFile() as output:
        started = time.monotonic()
        child = subprocess.Popen(
            command,
            cwd=folder,
            env={**inherited, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        interrupted_at = None
        try:
            while interrupted_at is None and not _ends_within(child.pid, POLL_SECONDS):
                usage = _usage(child.pid)
                if usage.cpu_seconds >= cap_seconds or stop_when(usage):
                    interrupted_at = _usage(child.pid).cpu_seconds
        finally:
            if not _ends_within(child.pid, 0):
                _interrupt(child.pid)
            _, status, used = os.wait4(child.pid, 0)
            wall_seconds = time.monotonic() - started
            child.returncode = os.waitstatus_to_exitcode(status)
            _end_orphans()
        output.seek(0)
        text = output.read().decode(errors="replace")
    return Outcome(
        command, child.returncode, text, wall_seconds, used.ru_utime + used.ru_stime, interrupted_at
    )


def output_of(command: Command, environment: Mapping[str, str] | None = None) -> str:
    """Runs a tool that is not being measured and must succeed."""
    try:
        done = subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            errors="replace",
        )
    except FileNotFoundError as error:
        raise BenchError(f"{command[0]} is not installed; scripts/setup installs the tools") from error
    if done.returncode != 0:
        raise BenchError(f"failed: {' '.join(map(str, command))}\n{(done.stdout + done.stderr)[-6000:]}")
    return done.stdout
