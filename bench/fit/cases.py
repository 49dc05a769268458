"""The measurements of a manifest, and the simulator's estimates of them."""

import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

Constants = dict[str, float]

SECONDS_FOR_A_RUN = 120


@dataclass(frozen=True)
class Run:
    keys: str
    source: Path | None


@dataclass(frozen=True)
class Case:
    kernel: str
    """The fold that it belongs to."""
    measured_us: float
    full: Run
    small: Run
    """The same work, less of it. The fit runs this one."""
    scale: float
    """How many times longer the full run is."""
    is_held_out: bool
    """Whether its kernel gets a fold. Otherwise it is in every fit, and in no figure."""


def read_manifest(path: Path) -> list[Case]:
    """Reads tab-separated values. README.md names the columns."""

    def folder(name: str) -> Path | None:
        return path.parent / name if name else None

    with path.open(newline="") as file:
        return [
            Case(
                kernel=row["kernel"],
                measured_us=float(row["measured_us"]),
                full=Run(row["keys"], folder(row["source"])),
                small=Run(row["small_keys"] or row["keys"], folder(row["small_source"] or row["source"])),
                scale=float(row["scale"] or 1),
                is_held_out=row["use"] != "anchor",
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]


class Simulator:
    """Runs `ascend-sim`, and remembers its answers in a file. That file is good for one build."""

    def __init__(self, command: str, cache: Path | None) -> None:
        self.command = command
        self.cache = cache
        self.known: dict[str, float | None] = {}
        if cache and cache.exists():
            self.known = dict(json.loads(line) for line in cache.read_text().splitlines())

    def microseconds(self, run: Run, constants: Constants) -> float | None:
        """`None` if the run gives no estimate in time."""
        arguments = ["run", run.keys, "--json"]
        if run.source:
            arguments += ["--source", str(run.source)]
        arguments += [f"--try-constant={name}={cycles:.4g}" for name, cycles in constants.items()]
        question = " ".join(arguments)
        if question not in self.known:
            self.known[question] = self.ask(arguments)
            if self.cache:
                with self.cache.open("a") as file:
                    print(json.dumps([question, self.known[question]]), file=file)
        return self.known[question]

    def ask(self, arguments: list[str]) -> float | None:
        try:
            done = subprocess.run([self.command, *arguments], capture_output=True, timeout=SECONDS_FOR_A_RUN)
        except subprocess.TimeoutExpired:
            return None
        if not done.stdout:
            raise SystemExit(f"{self.command} gave no report: {done.stderr.decode()}")
        timing = json.loads(done.stdout)["timing"]
        return float(timing["totalUs"]) if timing else None
