"""The histories: which services there are, and what each change does to them."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Service:
    name: str
    depth: int
    fan: int
    work: int
    has_trace: bool = True


@dataclass(frozen=True)
class Bug:
    """At one stage, one payload in `rarity` fails."""

    stage: int
    rarity: int
    salt: int


@dataclass(frozen=True)
class Change:
    """Each also takes out the bug of the change before it."""

    service: str
    new_key: int | None  # Other requests become the right ones, so stored inputs no longer get far.
    bug: Bug | None


@dataclass(frozen=True)
class History:
    services: Sequence[Service]
    length: int
    seed: int

    def changes(self) -> Iterator[Change]:
        """Drawn, not chosen: every other change has a bug, in each service in turn, at any stage."""
        draw = random.Random(self.seed)
        victims = draw.sample(self.services, len(self.services))
        for index in range(self.length):
            new_key = draw.getrandbits(31) if draw.random() < 0.5 else None
            if index % 2 == 0:
                yield Change(draw.choice(self.services).name, new_key, None)
                continue
            victim = victims[index // 2 % len(victims)]
            bug = Bug(draw.randint(0, victim.depth), 2 ** draw.randint(8, 12), draw.getrandbits(31))
            yield Change(victim.name, new_key, bug)


HISTORIES = {
    "tuning": History(
        [
            Service("ping", 1, 2, 0, has_trace=False),
            Service("echo", 1, 4, 20, has_trace=False),
            Service("lookup", 2, 4, 50, has_trace=False),
            Service("login", 2, 8, 20),
            Service("upload", 3, 4, 100),
            Service("search", 3, 16, 50),
            Service("checkout", 4, 8, 100),
            Service("backup", 5, 16, 100),
            Service("handshake", 6, 32, 100),
            Service("migration", 8, 32, 300),
            Service("election", 10, 64, 300),
            Service("recovery", 12, 64, 600),
        ],
        length=24,
        seed=1,
    ),
    # Written after the formula was settled.
    "held-out": History(
        [
            Service("status", 1, 8, 10, has_trace=False),
            Service("rename", 2, 16, 40),
            Service("lease", 4, 4, 200),
            Service("compact", 5, 48, 60),
            Service("rebalance", 7, 24, 400),
            Service("failover", 11, 96, 150),
        ],
        length=12,
        seed=2,
    ),
}


def fixed_files(services: Sequence[Service]) -> dict[str, str]:
    """The properties and their traces, by path."""
    lines = ['#include "dialogue.hpp"']
    files = {".gitignore": "/build/\n"}
    for service in services:
        name = service.name
        lines.append(f"extern const Service {name}_service;")
        lines.append(f"COPPICE_PROPERTY({name}, (source, coppice::gen::source())) {{")
        lines.append(f"  talk({name}_service, source);\n}}")
        if service.has_trace:
            trace = [f"stage {stage + 1}" for stage in range(service.depth)]
            files[f"regressions/services_props/{name}/story.json"] = json.dumps({"trace": trace})
    return files | {"properties.cpp": "\n".join(lines) + "\n"}


def service_code(service: Service, key: int, bug: Bug | None, edition: int) -> str:
    name = service.name
    fault = ""
    if bug:
        is_rare = f"scramble(payload, {bug.salt}) % {bug.rarity} == 1"
        fault = f"  if (stage == {bug.stage} && {is_rare}) return false;\n"
    return (
        f"unsigned {name}_requests;\n"
        f"static bool {name}_handles(unsigned stage, unsigned payload) {{\n"
        f"{fault}  {name}_requests += stage + payload + {edition};\n  return true;\n}}\n"
        f"extern const Service {name}_service"
        f"{{{service.depth}, {service.fan}, {service.work}, {key}, {name}_handles}};\n"
    )


def revisions(history: History) -> Iterator[tuple[Change | None, str]]:
    """services.cpp at the start, and after each change."""
    keys = {service.name: index for index, service in enumerate(history.services)}
    editions = dict.fromkeys(keys, 0)
    for change in [None, *history.changes()]:
        if change:
            editions[change.service] += 1
            keys[change.service] = change.new_key or keys[change.service]
        parts = ['#include "service.hpp"\n']
        for service in history.services:
            bug = change.bug if change and change.service == service.name else None
            parts.append(service_code(service, keys[service.name], bug, editions[service.name]))
        yield change, "\n".join(parts)
