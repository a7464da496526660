"""The histories: which services there are, what code they share, and what each change does to it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Service:
    """A dialogue of `depth` stages. At each, one request in `fan` moves it on. See project/service.hpp."""

    name: str
    depth: int
    fan: int
    work: int


@dataclass(frozen=True)
class Library:
    """Its users call it at every stage from the part `start` of their depth on."""

    name: str
    users: Sequence[str]
    start: float = 0


Situation = tuple[str, int]  # A service, at a stage.


@dataclass(frozen=True)
class Function:
    name: str
    callers: tuple[Situation, ...]

    @property
    def services(self) -> list[str]:
        return list(dict.fromkeys(service for service, _ in self.callers))


@dataclass(frozen=True)
class Bug:
    """One payload in `rarity` fails, in one situation or in all. Coverage shows neither condition."""

    situation: Situation | None
    rarity: int
    salt: int


@dataclass(frozen=True)
class Change:
    """A pull request that rewrites one function. It is merged without its bug."""

    function: Function
    branch_odds: int | None  # It adds a harmless branch, which one payload in so many takes.
    new_key: int | None  # Other requests become the right ones, so stored inputs no longer get far.
    bug: Bug | None

    @property
    def failing_services(self) -> list[str]:
        if not self.bug:
            return []
        return [self.bug.situation[0]] if self.bug.situation else self.function.services


@dataclass(frozen=True)
class History:
    services: Sequence[Service]  # The shallowest first.
    libraries: Sequence[Library]
    length: int
    seed: int

    def _situations(self, names: Sequence[str], start: float = 0) -> tuple[Situation, ...]:
        users = [service for service in self.services if service.name in names]
        return tuple((s.name, stage) for s in users for stage in range(int(start * s.depth), s.depth + 1))

    @cached_property
    def functions(self) -> dict[str, Function]:
        """One that all services call, one for each library and service, and one for each stage of a service."""
        names = [service.name for service in self.services]
        functions = [Function("wire", self._situations(names))]
        functions += [Function(each.name, self._situations(each.users, each.start)) for each in self.libraries]
        functions += [Function(name, self._situations([name])) for name in names]
        functions += [Function(f"{name}_{stage}", ((name, stage),)) for name, stage in self._situations(names)]
        return {function.name: function for function in functions}

    def _targets(self, draw: random.Random) -> Iterator[Function]:
        """Of every six, one is in the code of all services and one in a library. Services take turns."""
        waiting: list[Service] = []
        while True:
            for kind in draw.sample(["all", "library", "service", "service", "stage", "stage"], 6):
                if kind in ("all", "library"):
                    yield self.functions["wire" if kind == "all" else draw.choice(self.libraries).name]
                    continue
                waiting = waiting or draw.sample(self.services, len(self.services))
                service = waiting.pop()
                stage = "" if kind == "service" else f"_{draw.randint(0, service.depth)}"
                yield self.functions[service.name + stage]

    def changes(self) -> Iterator[Change]:
        """Drawn, not chosen. Every other one has a bug, and they differ in nothing else."""
        draw = random.Random(self.seed)
        targets = [self._targets(draw), self._targets(draw)]
        for index in range(self.length):
            function = next(targets[index % 2])
            branch_odds = 2 ** draw.randint(1, 6) if draw.random() < 0.5 else None
            new_key = draw.getrandbits(31) if len(function.services) == 1 and draw.random() < 0.5 else None
            situation = draw.choice(function.callers) if draw.random() < 0.75 else None
            bug = Bug(situation, 2 ** draw.randint(8, 12), draw.getrandbits(31))
            yield Change(function, branch_odds, new_key, bug if index % 2 else None)


HISTORIES = {
    "tuning": History(
        [
            Service("ping", 1, 2, 0),
            Service("echo", 1, 4, 20),
            Service("lookup", 2, 4, 50),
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
        [
            Library("accounts", ["lookup", "login", "checkout", "handshake"]),
            Library("journal", ["upload", "backup", "migration", "election", "recovery"], start=0.5),
        ],
        length=36,
        seed=1,
    ),
    # Written after the formula was settled.
    "held-out": History(
        [
            Service("health", 1, 8, 10),
            Service("rename", 2, 16, 40),
            Service("invite", 3, 8, 0),
            Service("lease", 4, 4, 200),
            Service("compact", 5, 48, 60),
            Service("rebalance", 7, 24, 400),
            Service("upgrade", 9, 16, 50),
            Service("failover", 11, 96, 150),
        ],
        [
            Library("names", ["rename", "invite", "lease"]),
            Library("replicas", ["compact", "rebalance", "failover"], start=0.3),
        ],
        length=24,
        seed=3,
    ),
}
