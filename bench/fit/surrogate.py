"""A cheap stand-in for the simulator, and the fit of the constants to it.

An estimate is the longest path through sums of cycles, so it is close to convex and piecewise linear in the
constants. The largest of a few tangent planes therefore stands in for it.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from cases import Case, Constants, Simulator
from numpy.typing import NDArray

Vector = NDArray[np.float64]

STEP = 0.2
"""How much a constant is raised to find its slope. Less would measure the order in which cores run."""
NOISE = 0.1
"""The error, as a logarithm, beyond which a case pulls less and less (Cauchy's loss)."""
SPREAD = 1.0
"""How far a constant is expected to lie from its starting value, as a logarithm."""


@dataclass
class Surrogate:
    case: Case
    intercepts: list[float] = field(default_factory=list)
    slopes: list[Vector] = field(default_factory=list)

    def add_tangent(self, simulator: Simulator, at: Constants) -> None:
        """Adds none if the case has no estimate."""
        base = simulator.microseconds(self.case.small, at)
        if base is None:
            return
        names = list(at)
        slopes = dict.fromkeys(names, 0.0)

        # Most constants have no part in most cases, so they are tried in halves.
        def explore(group: list[str]) -> None:
            raised = at | {name: at[name] * (1 + STEP) for name in group}
            rise = (simulator.microseconds(self.case.small, raised) or base) - base
            if abs(rise) < 0.001 * base:
                return
            if len(group) == 1:
                slopes[group[0]] = rise / (STEP * at[group[0]])
                return
            explore(group[: len(group) // 2])
            explore(group[len(group) // 2 :])

        explore(names)
        intercept = base - sum(slopes[name] * at[name] for name in names)
        self.intercepts.append(self.case.scale * intercept)
        self.slopes.append(self.case.scale * np.array(list(slopes.values())))

    def evaluate(self, cycles: Vector) -> tuple[float, Vector]:
        """The logarithm of estimate over measurement, and its gradient by the logarithms of the constants."""
        planes = np.array(self.intercepts) + np.array(self.slopes) @ cycles
        highest = int(planes.argmax())
        estimate = max(float(planes[highest]), 0.01 * self.case.measured_us)
        return float(np.log(estimate / self.case.measured_us)), self.slopes[highest] * cycles / estimate


def fit(surrogates: list[Surrogate], start: Constants) -> Constants:
    """Damped Gauss-Newton steps from `start`. A kernel that was measured at n sizes weighs as √n kernels."""
    surrogates = [surrogate for surrogate in surrogates if surrogate.slopes]
    sizes = Counter(surrogate.case.kernel for surrogate in surrogates)
    weights = np.array([sizes[surrogate.case.kernel] ** -0.5 for surrogate in surrogates])
    origin = np.log(np.array(list(start.values())))
    logarithms = origin.copy()
    for step in range(200):
        evaluated = [surrogate.evaluate(np.exp(logarithms)) for surrogate in surrogates]
        errors = np.array([error for error, _ in evaluated])
        gradients = np.array([gradient for _, gradient in evaluated])
        # At first nearly every case is far off, and none may be taken for an outlier.
        tolerance = max(NOISE, 0.95**step)
        pull = weights / (NOISE**2 * (1 + (errors / tolerance) ** 2))
        curvature = gradients.T @ (pull[:, None] * gradients) + np.eye(len(origin)) / SPREAD**2
        slope = gradients.T @ (pull * errors) + (logarithms - origin) / SPREAD**2
        logarithms -= 0.3 * np.clip(np.linalg.solve(curvature, slope), -1, 1)
    return {name: float(f"{cycles:.3g}") for name, cycles in zip(start, np.exp(logarithms), strict=True)}
