"""The published formulae of fetal growth. Lengths are in millimetres, and weights in grams."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

DATING_WEEKS = 14, 34
_NORMAL = NormalDist()


def gestational_age(head: float, femur: float | None = None) -> float | None:
    """Days, from the head's circumference and perhaps the femur, or None outside `DATING_WEEKS`.

    Papageorghiou et al. 2016, doi:10.1002/uog.15894.
    """
    if not 50 < head < 500 or (femur or 0) > 100:  # far outside, the formulae turn round
        return None
    log = math.log(head)
    if femur is None:
        days = math.exp(0.05970 * log**2 + 6.409e-9 * head**3 + 3.3258)
    else:
        days = math.exp(0.03243 * log**2 + 0.001644 * femur * log + 3.813)
    return days if DATING_WEEKS[0] <= days / 7 <= DATING_WEEKS[1] else None


def age_uncertainty(days: float) -> float | None:
    """Days either way: 7 at 14 weeks and 14 at 26. After that it is only known to be more."""
    return float(np.interp(days / 7, (14, 26), (7, 14))) if days / 7 <= 26 else None


def weight(head: float, abdomen: float, femur: float) -> float:
    """Hadlock et al. 1985, PMID 3881966. One deviation is about 7.5%."""
    hc, ac, fl = head / 10, abdomen / 10, femur / 10
    return 10 ** (1.326 + 0.0107 * hc + 0.0438 * ac + 0.158 * fl - 0.00326 * ac * fl)


class Standard(NamedTuple):
    """How a measure is spread at each age in `weeks`, as a value at z deviations and back."""

    weeks: tuple[int, int]
    value: Callable[[float, float], float]
    z: Callable[[float, float], float]

    def centile(self, weeks: float, value: float) -> float:
        return 100 * _NORMAL.cdf(self.z(weeks, value))

    def at_centile(self, weeks: float, centile: float) -> float:
        return self.value(weeks, _NORMAL.inv_cdf(centile / 100))


def _normal(spread: Callable[[float, float], tuple[float, float]]) -> Standard:
    """From the mean and deviation at g weeks, given g and its logarithm.

    Papageorghiou et al. 2014, doi:10.1016/S0140-6736(14)61490-2.
    """

    def value(weeks: float, z: float) -> float:
        mean, deviation = spread(weeks, math.log(weeks))
        return mean + z * deviation

    def z(weeks: float, value: float) -> float:
        mean, deviation = spread(weeks, math.log(weeks))
        return (value - mean) / deviation

    return Standard((14, 40), value, z)


def _head(g: float, log: float) -> tuple[float, float]:
    mean = -28.2849 + 1.69267 * g**2 - 0.397485 * g**2 * log
    return mean, 1.98735 + g**3 * (0.0136772 - 0.00726264 * log + 0.000976253 * log**2)


def _abdomen(g: float, log: float) -> tuple[float, float]:
    mean = -81.3243 + 11.6772 * g - 0.000561865 * g**3
    return mean, -4.36302 + 0.121445 * g**2 - 0.0130256 * g**3 + 0.00282143 * g**3 * log


def _femur(g: float, _: float) -> tuple[float, float]:
    mean = -39.9616 + 4.32298 * g - 0.0380156 * g**2
    return mean, math.exp(0.605843 - 42.0014 / g**2 + 0.00000917972 * g**3)


def _log_weight(weeks: float) -> tuple[float, float, float]:
    """The skew, median and spread of ln(weight): INTERGROWTH-21st 2020, doi:10.1002/uog.22000."""
    q = weeks / 10
    skew = 9.43643 + (9.41579 - 83.54220 * math.log(q)) / q**2
    median = -2.42272 + 1.86478 * math.sqrt(weeks) - 1.93299e-5 * weeks**3
    return skew, median, 0.0193557 + (0.0310716 - 0.0657587 * math.log(q)) / q**2


def _weight_at(weeks: float, z: float) -> float:
    skew, median, spread = _log_weight(weeks)
    return math.exp(median * (1 + skew * spread * z) ** (1 / skew))


def _weight_z(weeks: float, grams: float) -> float:
    skew, median, spread = _log_weight(weeks)
    return ((math.log(grams) / median) ** skew - 1) / (spread * skew)


HEAD, ABDOMEN, FEMUR = map(_normal, (_head, _abdomen, _femur))
WEIGHT = Standard((18, 41), _weight_at, _weight_z)
