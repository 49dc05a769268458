"""Answers each line, such as `MatMul 1024 1024`, with NumPy's milliseconds for it: float32, one thread."""

import functools
import os
import sys
import time

# The BLAS libraries read these as they load.
for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
    os.environ[f"{library}_THREADS"] = "1"

import numpy

OPERATIONS = {"Add": numpy.add, "MatMul": numpy.matmul}


@functools.lru_cache(maxsize=1)
def inputs(shape):
    return numpy.random.default_rng(1).random((2, *shape), dtype=numpy.float32)


def milliseconds(operation, *extents):
    a, b = inputs(tuple(map(int, extents)))
    start = time.perf_counter()
    OPERATIONS[operation](a, b)
    return 1000 * (time.perf_counter() - start)


for line in sys.stdin:
    print(numpy.__version__ if line.strip() == "version" else milliseconds(*line.split()), flush=True)
