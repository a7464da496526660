"""A history's git repository, its build, and runs of its properties."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from history import History
from sources import fixed_files


class Repository:
    def __init__(self, folder: Path, prefix: Path, history: History) -> None:
        self._folder = folder
        self._source = folder / "source"
        self._runner = prefix / "bin" / "coppice"
        shutil.copytree(Path(__file__).parent / "project", self._source)
        for name, text in (fixed_files(history) | {"services.cpp": ""}).items():
            (self._source / name).parent.mkdir(parents=True, exist_ok=True)
            (self._source / name).write_text(text)
        self._call("git", "init", "--initial-branch=main")
        options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_CXX_FLAGS=-O2"]
        self._call("cmake", "-B", "build", "-G", "Ninja", *options)

    def _call(self, *words: str) -> None:
        subprocess.run(words, cwd=self._source, check=True, stdout=subprocess.DEVNULL)

    def propose(self, code: str) -> None:
        """Builds `code` as an uncommitted change."""
        (self._source / "services.cpp").write_text(code)
        self._call("cmake", "--build", "build", "--target", "services_props", "--parallel", "1")

    def merge(self, code: str) -> None:
        (self._source / "services.cpp").write_text(code)
        self._call("git", "add", "--all")
        self._call("git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit", "-m", "Change")

    def copy_database(self, database: str, copy: str) -> None:
        (self._folder / copy).unlink(missing_ok=True)
        self._call(str(self._runner), "export", str(self._folder / copy), "--db", str(self._folder / database))

    def run(self, seed: int, database: str, flags: list[str]) -> list[Any]:
        """Gives what --json says of each property."""
        environment = {name: text for name, text in os.environ.items() if not name.startswith("COPPICE_")}
        report = self._folder / "report.json"
        words = [str(self._runner), "run", str(self._source / "build" / "services_props"), "--no-shrink"]
        words += ["--seed", str(seed), "--db", str(self._folder / database), "--json", str(report)]
        done = subprocess.run(words + flags, env=environment | {"COPPICE_BASE": "main"}, capture_output=True)
        if done.returncode not in (0, 1):
            sys.exit((done.stdout + done.stderr).decode())
        return list(json.loads(report.read_text())["properties"])
