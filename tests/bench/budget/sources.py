"""The files of a history's repository, apart from those in project/."""

import json

from history import Bug, Change, Function, History, Service, Situation


def fixed_files(history: History) -> dict[str, str]:
    """The properties and their traces, by path."""
    lines = ['#include "dialogue.hpp"']
    files = {".gitignore": "/build/\n"}
    for service in history.services:
        name = service.name
        lines.append(f"extern const Service {name}_service;")
        lines.append(f"COPPICE_PROPERTY({name}, (source, coppice::gen::source())) {{")
        lines.append(f"  talk({name}_service, source);\n}}")
        trace = [f"stage {stage + 1}" for stage in range(service.depth)]
        files[f"regressions/services_props/{name}/story.json"] = json.dumps({"trace": trace})
    return files | {"properties.cpp": "\n".join(lines) + "\n"}


class Services:
    """services.cpp, as the changes so far have left it."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._numbers = {service.name: number for number, service in enumerate(history.services)}
        self._keys = dict(self._numbers)
        self._changes: dict[str, list[Change]] = {name: [] for name in history.functions}

    def apply(self, change: Change) -> None:
        self._changes[change.function.name].append(change)
        if change.new_key:
            self._keys[change.function.services[0]] = change.new_key

    def code(self, unmerged: Change | None = None) -> str:
        parts = ['#include "service.hpp"\n\nunsigned digest;\n']
        for function in self._history.functions.values():
            bug = unmerged.bug if unmerged and unmerged.function == function else None
            parts.append(self._function_code(function, bug))
        return "\n".join(parts + [self._service_code(service) for service in self._history.services])

    def _number_of(self, situation: Situation) -> int:
        return 16 * self._numbers[situation[0]] + situation[1]

    def _function_code(self, function: Function, bug: Bug | None) -> str:
        changes = self._changes[function.name]
        edition = len(changes)
        lines = [f"[[gnu::noinline]] bool in_{function.name}(unsigned situation, unsigned payload) {{"]
        lines.append(f"  digest += situation + payload + {edition};")
        if changes and changes[-1].branch_odds:
            lines.append(f"  if (scramble(payload, {edition}) % {changes[-1].branch_odds} == 0)")
            lines.append(f"    digest = rehash(digest + {edition});")
        verdict = "true"
        if bug:
            elsewhere = f"(situation ^ {self._number_of(bug.situation)}) << 12 | " if bug.situation else ""
            verdict = f"rehash({elsewhere}scramble(payload, {bug.salt}) % {bug.rarity}) != rehash(1)"
        return "\n".join([*lines, f"  return {verdict};", "}", ""])

    def _service_code(self, service: Service) -> str:
        name = service.name
        lines = [f"static bool {name}_handles(unsigned stage, unsigned payload) {{", "  switch (stage) {"]
        for stage in range(service.depth + 1):
            called = [each for each in self._history.functions.values() if (name, stage) in each.callers]
            calls = [f"in_{each.name}({self._number_of((name, stage))}, payload)" for each in called]
            lines.append(f"    case {stage}: return {' && '.join(calls)};")
        settings = f"{service.depth}, {service.fan}, {service.work}, {self._keys[name]}, {name}_handles"
        return "\n".join([*lines, "  }", "  return false;", "}", f"extern const Service {name}_service{{{settings}}};", ""])
