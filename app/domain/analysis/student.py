"""Student's t distribution. SciPy is slow to import, so it is loaded when a t is first needed."""

from functools import lru_cache
from math import erfc, sqrt
from statistics import NormalDist

# Smaller p-values say more about the assumed distribution than about the data.
LEAST_P = 1e-12


def two_sided_p(t: float, freedom: float | None = None) -> float:
    """The chance of a statistic at least this far from zero; without `freedom`, under the normal curve."""
    if freedom is None:
        return max(LEAST_P, erfc(abs(t) / sqrt(2)))
    from scipy.special import stdtr

    return max(LEAST_P, 2 * float(stdtr(freedom, -abs(t))))


@lru_cache(maxsize=256)
def critical_95(freedom: float | None = None) -> float:
    """How many standard errors a 95% interval reaches on each side."""
    if freedom is None:
        return NormalDist().inv_cdf(0.975)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
