"""Runs, tests and tunes Ascend C kernels without an NPU.

>>> result = run("numBlocks=4", source="add.asc", inputs={"x": x, "y": y}, outputs=["z"])
>>> result.status, result.outputs["z"]

A scenario is the `key=value&key=value` text that the command `ascend-sim` and the page take. A kernel that
fails, and a scenario that cannot be read, give a result with that status. They raise nothing.
"""

from ._api import run, test, tune
from ._command import CommandError
from ._reference import Reference
from ._results import Candidate, Failure, Finding, RunResult, Status, TestResult, TuneResult

__all__ = [
    "Candidate",
    "CommandError",
    "Failure",
    "Finding",
    "Reference",
    "RunResult",
    "Status",
    "TestResult",
    "TuneResult",
    "run",
    "test",
    "tune",
]
