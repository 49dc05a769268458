"""Fits the cost model's constants to a manifest of measured times, and cross-validates that over kernels."""

import argparse
import statistics
from dataclasses import dataclass
from pathlib import Path

from cases import Case, Constants, Simulator, read_manifest
from surrogate import Surrogate, fit

# Where each constant of clock/fitted.rs starts. A fold falls back on these, so none is a fitted value.
# They come from Huawei's samples and msKPP's tables, or are a cycle for an operation.
START: Constants = {
    "integer": 1,
    "float": 1,
    "branch": 1,
    "loop": 1,
    # Add as a scalar loop takes 34 cycles for three accesses.
    "ub_load": 11,
    "ub_load_overlapped": 11,
    "ub_store": 11,
    "cache_hit": 11,
    # The latency of a load from L2.
    "cache_miss": 130,
    "cache_miss_overlapped": 130,
    "cache_store_miss": 130,
    # A load and a store of UB.
    "queue_call": 22,
    "reduction_end": 22,
    # Huawei's rate for a reduction of each repeat.
    "reduction_repeat": 7,
    # The latency of a load from GM, for the code.
    "kernel_start": 345,
    "gm_to_ub_kib": 22,
    "l2_to_ub_kib": 22,
    "ub_to_gm_kib": 16,
    "gm_latency": 345,
    "l2_latency": 130,
    "line_turn": 130,
    "l2_kib": 8.75,
    "l0c_to_gm_kib": 8.3,
    # As much again as any row.
    "unaligned_row": 2.1,
}


@dataclass(frozen=True)
class Outcome:
    case: Case
    fitted_us: float | None
    held_out_us: float | None


def summary(errors: list[float]) -> str:
    within = sum(abs(error) <= 0.25 for error in errors)
    median = statistics.median(abs(error) for error in errors)
    return f"{median:.1%} | {within} of {len(errors)} ({within / len(errors):.0%})"


def print_outcomes(outcomes: list[Outcome]) -> None:
    fitted: dict[str, list[float]] = {}
    held_out: dict[str, list[float]] = {}
    print("| Kernel | Measured (µs) | Fitted | Held out |\n|---|--:|--:|--:|")
    for outcome in outcomes:
        case = outcome.case
        if outcome.fitted_us is None or outcome.held_out_us is None:
            print(f"| {case.kernel} | {case.measured_us:g} | no estimate | |")
            continue
        fitted.setdefault(case.kernel, []).append(outcome.fitted_us / case.measured_us - 1)
        held_out.setdefault(case.kernel, []).append(outcome.held_out_us / case.measured_us - 1)
        errors = f"{fitted[case.kernel][-1]:+.0%} | {held_out[case.kernel][-1]:+.0%}"
        print(f"| {case.kernel} | {case.measured_us:g} | {errors} |")
    print("\n| | Median error | Within 25% |\n|---|--:|--:|")
    for name, by_kernel in [("Fitted", fitted), ("Held out", held_out)]:
        print(f"| {name}, by row | {summary([error for errors in by_kernel.values() for error in errors])} |")
        medians = [statistics.median(map(abs, errors)) for errors in by_kernel.values()]
        print(f"| {name}, by kernel | {summary(medians)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--sim", default="ascend-sim", help="the command to run")
    parser.add_argument("--cache", type=Path, help="a file that keeps this build's estimates")
    parser.add_argument("--rounds", type=int, default=2, help="tangent planes for each case")
    parser.add_argument("--full", action="store_true", help="takes the figures from runs at full size")
    arguments = parser.parse_args()

    simulator = Simulator(arguments.sim, arguments.cache)
    surrogates = [Surrogate(case) for case in read_manifest(arguments.manifest)]
    constants = START
    for _ in range(arguments.rounds):
        for surrogate in surrogates:
            surrogate.add_tangent(simulator, constants)
        constants = fit(surrogates, START)
        print(" ".join(f"{name}={cycles:g}" for name, cycles in constants.items()), end="\n\n", flush=True)

    folds: dict[str, Constants] = {}
    outcomes = []
    for case in [surrogate.case for surrogate in surrogates if surrogate.case.is_held_out]:
        if case.kernel not in folds:
            folds[case.kernel] = fit(
                [other for other in surrogates if other.case.kernel != case.kernel], START
            )
        fitted = simulator.microseconds(case.small, constants)
        held_out = simulator.microseconds(case.small, folds[case.kernel])
        if fitted is None or held_out is None:
            outcomes.append(Outcome(case, None, None))
            continue
        whole = simulator.microseconds(case.full, constants) if arguments.full else case.scale * fitted
        outcomes.append(Outcome(case, whole, whole and whole * held_out / fitted))
    print_outcomes(outcomes)


if __name__ == "__main__":
    main()
