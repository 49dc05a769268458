"""`run`, `test` and `tune`."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _command, _reference
from ._reference import Reference
from ._results import RunResult, TestResult, TuneResult

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


def run(
    scenario: str = "",
    *,
    source: Paths = (),
    include: Paths = (),
    inputs: Mapping[str, ArrayLike] | None = None,
    outputs: Sequence[str] = (),
    reference: Reference | Mapping[str, ArrayLike] | None = None,
) -> RunResult:
    """Runs a kernel once.

    Args:
        scenario: Such as `"chip=910B3&numBlocks=8"`, or a link.
        source: Ascend C files or an operator's folder. Without any, the scenario's kernel runs.
        include: Folders that `#include` looks in.
        inputs: Arrays by their tensors' names. They give the types and shapes too. Other inputs are random.
        outputs: The names of the tensors to get back.
        reference: What the outputs are verified against: arrays by their names, or a function of the inputs.
    """
    flags = _source_flags(source, include)
    names = [outputs] if isinstance(outputs, str) else list(outputs)
    arrays = {name: np.asarray(array) for name, array in (inputs or {}).items()}
    if reference is None or isinstance(reference, Mapping):
        return _run(scenario, flags, arrays, names, reference or {})

    # Only a run tells the names of the tensors, and what its random inputs are.
    first = _run(scenario, flags, arrays, names, {})
    basis = first.report["basis"]
    if first.report["values"]["hash"] is None:
        return first
    order = [tensor["name"] for tensor in basis["inputs"]]
    prefix = "input_" if "source" in first.report else ""
    written = [tensor["name"] for tensor in basis["outputs"]]
    random = [name for name in order if name not in arrays]
    saved = _run(scenario, flags, arrays, written + [prefix + name for name in random], {}).outputs
    arrays |= {name: saved[prefix + name] for name in random}
    widened = {name: _widened(arrays[name]) for name in order}
    pairs = (pair.partition("=") for pair in first.report["scenario"].split("&"))
    arguments = {
        key.removeprefix("arg."): unquote(value) for key, _, value in pairs if key.startswith("arg.")
    }
    golden = _reference.call(reference, widened, arguments, written)
    for name, result in golden.items():
        output = saved[name]
        _reference.check_shape(name, result, output.shape)
        # In the output's own type and shape, a golden file changes neither.
        golden[name] = result.astype(output.dtype).reshape(output.shape)
    return _run(scenario, flags, arrays, names, golden)


def test(
    scenario: str = "",
    *,
    source: Paths = (),
    include: Paths = (),
    reference: Reference | None = None,
    shapes: int | None = None,
    fail_fast: bool = False,
    junit: StrPath | None = None,
) -> TestResult:
    """Looks for the types, shapes and values on which a kernel fails.

    Args:
        scenario: Where to start, such as `"tensor.x=half:8x2048"`. Axes of equal extent change together.
        source: Ascend C files or an operator's folder. Without any, the scenario's kernel is tested.
        include: Folders that `#include` looks in.
        reference: Computes the outputs, where no `expect.` key does. If it raises on an input of the
            test's choosing, that input is set aside.
        shapes: How many shapes to try.
        fail_fast: End at the first failure, and do not shrink it.
        junit: A file to write the result to as JUnit XML.
    """
    flags = _source_flags(source, include)
    flags += [] if shapes is None else [f"--shapes={shapes}"]
    flags += [] if junit is None else [f"--junit={os.fspath(junit)}"]
    flags += ["--fail-fast"] if fail_fast else []
    flags += ["--ask-reference"] if reference else []
    report = _command.report(
        ["test", *flags], scenario, _reference.Oracle(reference).answer if reference else None
    )
    return TestResult(report["status"], report["summary"], report)


# It is no test for pytest to collect.
test.__test__ = False  # type: ignore[attr-defined]


def tune(
    scenario: str = "",
    *,
    vary: Mapping[str, str | Iterable[object]] | None = None,
    source: Paths = (),
    include: Paths = (),
    inputs: Mapping[str, ArrayLike] | None = None,
    reference: Reference | None = None,
) -> TuneResult:
    """Runs each combination of some keys' values, and ranks those that give the right result.

    Args:
        scenario: Where to start. The others have to give its outputs.
        vary: Each key's values, such as `{"numBlocks": [8, 16], "const.TILE": range(256, 2049, 256)}`.
            Without any, a built-in kernel's tiling is searched.
        source: Ascend C files or an operator's folder.
        include: Folders that `#include` looks in.
        inputs: Arrays by their tensors' names. Other inputs are random.
        reference: Computes the outputs, where no `expect.` key does.
    """
    flags = _source_flags(source, include)
    for key, values in (vary or {}).items():
        listed = values if isinstance(values, str) else ",".join(map(str, values))
        flags.append(f"--vary={key}={listed}")
    flags += ["--ask-reference"] if reference else []
    with tempfile.TemporaryDirectory(prefix="ascend-sim-") as folder:
        flags += _saved(folder, "input", inputs or {})
        report = _command.report(
            ["tune", *flags], scenario, _reference.Oracle(reference).answer if reference else None
        )
    return TuneResult(report["status"], report["summary"], report)


def _source_flags(source: Paths, include: Paths) -> list[str]:
    def listed(paths: Paths) -> list[str]:
        return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]

    return [f"--source={path}" for path in listed(source)] + [f"-I={path}" for path in listed(include)]


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.dtype.kind in "biu" else array.astype(np.float64)


def _run(
    scenario: str,
    flags: Sequence[str],
    inputs: Mapping[str, ArrayLike],
    outputs: Sequence[str],
    golden: Mapping[str, ArrayLike],
) -> RunResult:
    with tempfile.TemporaryDirectory(prefix="ascend-sim-") as folder:
        arguments = ["run", *flags, *_saved(folder, "input", inputs), *_saved(folder, "golden", golden)]
        saved = {name: _file(folder, "output", number, name) for number, name in enumerate(outputs)}
        arguments += [f"--output={name}={path}" for name, path in saved.items()]
        report = _command.report(arguments, scenario)
        loaded = {name: _load(path) for name, path in saved.items() if path.exists()}
    return RunResult(report["status"], loaded, report)


def _saved(folder: str, role: str, arrays: Mapping[str, ArrayLike]) -> list[str]:
    """Writes the arrays, and gives the flags that name their files."""
    flags = []
    for number, (name, array) in enumerate(arrays.items()):
        path = _file(folder, role, number, name)
        np.save(path, np.asarray(array), allow_pickle=False)
        flags.append(f"--{role}={name}={path}")
    return flags


def _file(folder: str, role: str, number: int, name: str) -> Path:
    """Findings quote its name."""
    return Path(folder, f"{role}_{name if name.isidentifier() else number}.npy")


def _load(path: Path) -> NDArray[Any]:
    array: NDArray[Any] = np.load(path)
    # The format has no name for bfloat16.
    return array.view(ml_dtypes.bfloat16) if array.dtype.kind == "V" else array
