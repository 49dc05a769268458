"""What a run, a test and a tuner give back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

Status = Literal["pass", "fail", "invalid", "unsupported", "over-budget"]


@dataclass(frozen=True)
class Finding:
    """One kind of fault. `ascend-sim explain CODE` says more of it."""

    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    hint: str
    file: str | None
    line: int | None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.file else ""
        return f"{place}{self.severity}[{self.code}]: {self.message}"


def _findings(holder: dict[str, Any]) -> list[Finding]:
    return [
        Finding(it["code"], it["severity"], it["message"], it["hint"], it.get("file"), it.get("line"))
        for it in holder["findings"]
    ]


@dataclass(frozen=True)
class RunResult:
    """One run. It is true if it passes."""

    status: Status
    #: The tensors that were asked for. A run that stops early has none.
    outputs: dict[str, NDArray[Any]]
    #: The command's JSON report.
    report: dict[str, Any] = field(repr=False)

    @property
    def findings(self) -> list[Finding]:
        """The root cause first."""
        return _findings(self.report)

    @property
    def verified(self) -> bool:
        """It passes, and every output was held against a reference."""
        return bool(self.report["basis"]["verified"])

    def __bool__(self) -> bool:
        return self.status == "pass"

    def __str__(self) -> str:
        return "\n".join([self.status, *(str(it) for it in self.findings if it.severity != "note")])


@dataclass(frozen=True)
class Failure:
    """A small scenario that fails for one cause."""

    #: The keys that the test chose.
    keys: str
    findings: list[Finding]
    #: All of it, with its source: `run` takes it as it is.
    scenario: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.keys}\n  {self.findings[0]}"


@dataclass(frozen=True)
class TestResult:
    """One test. It is true if it passes."""

    __test__ = False  # It is no test for pytest to collect.

    status: Status
    summary: str
    #: The command's JSON report.
    report: dict[str, Any] = field(repr=False)

    @property
    def tried(self) -> int:
        """How many runs it took."""
        return int(self.report["tried"])

    @property
    def failures(self) -> list[Failure]:
        """One for each cause."""
        return [Failure(it["keys"], _findings(it), it["scenario"]) for it in self.report["failures"]]

    @property
    def verified(self) -> bool:
        """Every output was held against a reference."""
        return bool(self.report["verified"])

    def __bool__(self) -> bool:
        return self.status == "pass"

    def __str__(self) -> str:
        return "\n".join([f"{self.status}: {self.summary}", *map(str, self.failures)])


@dataclass(frozen=True)
class Candidate:
    """One choice that passes."""

    #: The values of the keys that were varied, as in `numBlocks=8&const.TILE=512`.
    keys: str
    #: The estimate.
    total_us: float
    #: All of it, with its source: `run` takes it as it is.
    scenario: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.total_us:.2f} us  {self.keys}".rstrip()


@dataclass(frozen=True)
class TuneResult:
    """One search for the fastest choice. It is true if there is a candidate."""

    status: Status
    summary: str
    #: The command's JSON report.
    report: dict[str, Any] = field(repr=False)

    @property
    def candidates(self) -> list[Candidate]:
        """At most ten, the fastest first."""
        listed = self.report["candidates"]
        return [Candidate(it.get("keys", ""), it["totalUs"], it["scenario"]) for it in listed]

    @property
    def baseline_us(self) -> float | None:
        """The estimate for the scenario as it was given, if that passes."""
        time: float | None = self.report["baselineUs"]
        return time

    @property
    def verified(self) -> bool:
        """The candidates' outputs were held against a reference."""
        return bool(self.report.get("verified"))

    def __bool__(self) -> bool:
        return self.status == "pass"

    def __str__(self) -> str:
        return "\n".join([f"{self.status}: {self.summary}", *map(str, self.candidates)])
