"""Answers each line, such as `MatMul 1024 1024`, with the milliseconds that it takes: float32, one thread."""

import array
import functools
import os
import platform
import sys
import time

# The BLAS libraries read these as they load.
for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
    os.environ[f"{library}_THREADS"] = "1"

import numpy

OPERATIONS = {"Add": numpy.add, "MatMul": numpy.matmul}
VERSIONS = f"NumPy {numpy.__version__},{platform.python_implementation()} {platform.python_version()}"


@functools.lru_cache(maxsize=1)
def inputs(shape):
    return numpy.random.default_rng(1).random((2, *shape), dtype=numpy.float32)


def loop(a, b, passes):
    """The loop of `SCALAR_LOOP` in kernels.js."""
    for _ in range(passes):
        for i in range(len(a)):
            value = a[i]
            if value > 0.0:
                b[i] = value
            else:
                b[i] = value * 0.5


def milliseconds(operation, *words):
    extents = tuple(map(int, words))
    if operation == "Loop":
        length, passes = extents
        a, b = (array.array("f", 2 * floats - 1) for floats in inputs((length,)))
        work = functools.partial(loop, a, b, passes)
    else:
        work = functools.partial(OPERATIONS[operation], *inputs(extents))
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


for line in sys.stdin:
    print(VERSIONS if line.strip() == "versions" else milliseconds(*line.split()), flush=True)
