"""Calls the user's reference function, for a run or on the command's behalf.

`crates/cli/src/testing/oracle.rs` describes the questions and the answers.
"""

import inspect
import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

#: Computes a kernel's outputs. Its parameters are named after the kernel's inputs, or take them in order;
#: one that is named after a scalar argument or an attribute gets that. Floating inputs come as float64. It
#: returns the only output, all of them in a tuple or a list, or some in a dict.
Reference = Callable[..., ArrayLike | Sequence[ArrayLike | None] | Mapping[str, ArrayLike]]

_DOUBLE = np.dtype("<f8")
_FLOATING: dict[str, Any] = {"float": np.float32, "half": np.float16, "bfloat16": ml_dtypes.bfloat16}


def _argument(text: str) -> Any:
    """The number, the truth value or the list that a key spells; or else its text."""
    try:
        values = json.loads(f"[{text}]")
    except ValueError:
        return text
    return values[0] if len(values) == 1 else values


def call(
    reference: Reference,
    inputs: Mapping[str, NDArray[Any]],
    arguments: Mapping[str, str],
    outputs: Sequence[str],
) -> dict[str, NDArray[Any]]:
    """The reference's results by their outputs' names."""
    try:
        parameters = inspect.signature(reference).parameters
    except ValueError:  # Some functions of C have none.
        parameters = inspect.Signature().parameters
    named = {
        name for name, it in parameters.items() if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY)
    }
    # A ufunc has keywords of its own.
    takes_any = any(it.kind == it.VAR_KEYWORD for it in parameters.values()) and inspect.isroutine(reference)
    takes_order = any(it.kind in (it.POSITIONAL_ONLY, it.VAR_POSITIONAL) for it in parameters.values())
    takes_names = named >= inputs.keys() or (takes_any and not takes_order and named <= {*inputs, *arguments})
    scalars = {name: _argument(text) for name, text in arguments.items() if name in named or takes_any}
    with np.errstate(all="ignore"):
        results = reference(**inputs, **scalars) if takes_names else reference(*inputs.values(), **scalars)
    if results is None:
        raise ValueError(f"the reference returns None, and not the outputs {list(outputs)}")
    if not isinstance(results, Mapping):
        several = (tuple, list) if len(outputs) > 1 else (tuple,)
        listed: Any = results if isinstance(results, several) else (results,)
        if len(listed) != len(outputs):
            raise ValueError(f"the reference gives {len(listed)} results for the outputs {list(outputs)}")
        results = dict(zip(outputs, listed, strict=True))
    if unknown := results.keys() - set(outputs):
        raise ValueError(f"the reference gives {sorted(unknown)}, but the outputs are {list(outputs)}")
    return {name: np.asarray(result) for name, result in results.items() if result is not None}


def check_shape(name: str, result: NDArray[Any], shape: Sequence[int]) -> None:
    """A result may be flat or have more axes than its output, but not the same axes in another order."""
    given = [extent for extent in result.shape if extent != 1]
    wanted = [extent for extent in shape if extent != 1]
    if result.size != math.prod(shape) or (given != wanted and sorted(given) == sorted(wanted)):
        raise ValueError(f"the reference gives {name} the shape {result.shape}, not {tuple(shape)}")


class Oracle:
    """Answers a test's questions."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._has_answered = False
        #: Each output's type in the scenario as it was given.
        self._given_types: dict[str, np.dtype[Any]] = {}

    def answer(self, line: bytes, questions: IO[bytes], answers: IO[bytes]) -> None:
        question = json.loads(line)
        inputs = {tensor["name"]: self._read(tensor, questions) for tensor in question["inputs"]}
        try:
            results = self._results(question, inputs)
        except Exception as error:
            # On the given scenario it is the user's to see. On others it declines the input.
            if not self._has_answered:
                raise
            answers.write(json.dumps({"error": repr(error)}).encode() + b"\n")
        else:
            self._has_answered = True
            answers.write(json.dumps({"outputs": [it is not None for it in results]}).encode() + b"\n")
            answers.writelines(it.astype(_DOUBLE).tobytes() for it in results if it is not None)
        answers.flush()

    @staticmethod
    def _read(tensor: dict[str, Any], questions: IO[bytes]) -> NDArray[Any]:
        data = questions.read(math.prod(tensor["shape"]) * _DOUBLE.itemsize)
        dtype = "float64" if tensor["dtype"] in _FLOATING else tensor["dtype"]
        return np.frombuffer(data, _DOUBLE).reshape(tensor["shape"]).astype(dtype)

    def _results(
        self, question: dict[str, Any], inputs: dict[str, NDArray[Any]]
    ) -> list[NDArray[Any] | None]:
        shapes = {tensor["name"]: tensor["shape"] for tensor in question["outputs"]}
        results = call(self._reference, inputs, dict(question["arguments"]), list(shapes))
        for name, result in results.items():
            check_shape(name, result, shapes[name])
        for tensor in question["outputs"]:
            self._check_type(tensor, results.get(tensor["name"]))
        return [results[name].astype(np.float64) if name in results else None for name in shapes]

    def _check_type(self, tensor: dict[str, Any], result: NDArray[Any] | None) -> None:
        """A function that ends in `.astype(np.float16)` is no reference for the kernel's other types."""
        dtype = np.dtype(_FLOATING.get(tensor["dtype"], tensor["dtype"]))
        given = self._given_types.setdefault(tensor["name"], dtype)
        if result is not None and result.dtype == given and not np.can_cast(dtype, given):
            raise ValueError(f"the reference gives {tensor['name']} as {given}, which cannot hold {dtype}")
