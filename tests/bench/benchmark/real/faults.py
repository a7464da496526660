"""The faults of faults.toml, as edits of a library and as the probe's conditions."""

import tomllib
from dataclasses import dataclass

from .libraries import REAL, Edit


@dataclass(frozen=True)
class Fault:
    number: int
    library: str
    name: str
    file: str
    before: str  # The probe is called before this text, which starts a statement.
    values: list[str]  # Up to three expressions there.
    when: str  # Of those values, as a, b and c.
    kept_aside: bool = False

    @property
    def edit(self) -> Edit:
        values = ", ".join([*self.values, "0", "0", "0"][:3])
        return Edit(self.file, self.before, f"PLANTED_FAULT({self.number}, {values}); {self.before}")


FAULTS = [
    Fault(number, **fields)
    for number, fields in enumerate(tomllib.loads((REAL / "faults.toml").read_text()).get("fault", []))
]


def conditions_source() -> str:
    cases = "".join(f'case {f.number}: return ({f.when}) ? "{f.name}" : nullptr;\n' for f in FAULTS)
    return (
        "const char* fired_fault(int number, long long a, long long b, long long c) {\n"
        f"switch (number) {{\n{cases}}}\nreturn nullptr;\n}}\n"
    )
