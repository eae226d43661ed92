"""Linear prediction from power spectra: the coefficients, their line spectral frequencies, and formants.

A predictor is the polynomial A(z) = 1 + a₁z⁻¹ + … + aₚz⁻ᵖ, one per row.
"""

from functools import cache

import numpy as np

from helpers.compiling import compiled
from helpers.reading.audio import RATE

FORMANT_CEILING = 5500  # Hz, with five resonances below it
FORMANT_ORDER = 10
_EDGE = 50  # Hz: a pole this near to 0 or the ceiling shapes the spectrum's slope, and is no formant


@cache
def _cosines(bins: int, order: int) -> np.ndarray:
    """Takes a one-sided power spectrum to its autocorrelation at lags 0 to `order`."""
    matrix = np.cos(np.outer(np.linspace(0, np.pi, bins), np.arange(order + 1)))
    matrix[[0, -1]] /= 2
    return matrix


@compiled()
def _levinson(autocorrelations: np.ndarray) -> np.ndarray:
    predictors, before = np.zeros_like(autocorrelations), np.zeros(autocorrelations.shape[1])
    for row, r in enumerate(autocorrelations):
        a = predictors[row]
        a[0], error = 1.0, r[0] * (1 + 1e-9) + 1e-20  # a trace of white noise keeps silence and pure tones solvable
        for order in range(1, len(r)):
            residue = 0.0
            for i in range(order):
                residue += a[i] * r[order - i]
                before[i] = a[i]
            reflection = -residue / error
            for i in range(order):
                a[order - i] += reflection * before[i]
            error *= 1 - reflection**2
    return predictors


def predictors(power: np.ndarray, order: int) -> np.ndarray:
    """By the autocorrelation method."""
    return _levinson(power @ _cosines(power.shape[1], order))


@compiled(fastmath=True)
def _roots(polynomials: np.ndarray) -> np.ndarray:
    """Of monic polynomials with roots near the unit disc, by Aberth's iteration. Far quicker here than eigenvalues."""
    degree = polynomials.shape[1] - 1
    roots = np.empty((len(polynomials), degree), np.complex128)
    for row, a in enumerate(polynomials):
        z = roots[row]
        for i in range(degree):
            z[i] = 0.9 * np.exp(2j * np.pi * (i + 0.3) / degree)
        for _ in range(100):
            moved = 0.0
            for i in range(degree):
                value, slope, repulsion = 1 + 0j, 0j, 0j
                for k in range(1, degree + 1):
                    value, slope = value * z[i] + a[k], slope * z[i] + value
                for j in range(degree):
                    gap = z[i] - z[j]
                    repulsion += gap.conjugate() * (1 / (gap.real**2 + gap.imag**2 + 1e-300))
                below = slope - value * repulsion
                step = value * below.conjugate() * (1 / (below.real**2 + below.imag**2 + 1e-300))
                z[i] -= step
                moved += step.real**2 + step.imag**2
            if moved < 1e-12:
                break
    return roots


@cache
def _to_cosine_polynomials(order: int) -> np.ndarray:
    """Takes a predictor to its sum and difference polynomials, as two monic polynomials in cos ω.

    Each loses its trivial root at ∓1. What remains is symmetric, and so a Chebyshev series.
    """
    matrix, half = np.zeros((order + 1, 2, order // 2 + 1)), order // 2
    for i, unit in enumerate(np.eye(order + 1, order + 2)):
        for side, sign in enumerate((1, -1)):
            series = np.polydiv(unit + sign * unit[::-1], [1, sign])[0][half::-1] * np.r_[1, np.full(half, 2)]
            powers = np.polynomial.chebyshev.cheb2poly(series)
            matrix[i, side, ::-1][: len(powers)] = powers / 2**half
    return matrix.reshape(order + 1, -1)


def line_spectral_frequencies(a: np.ndarray) -> np.ndarray:
    """In Hz and ascending, for predictors of even order."""
    polynomials = (a @ _to_cosine_polynomials(a.shape[1] - 1)).reshape(2 * len(a), -1)
    cosines = _roots(polynomials).real.reshape(len(a), -1).clip(-1, 1)
    return np.sort(np.arccos(cosines), axis=1) * RATE / (2 * np.pi)


def formants(power: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies and bandwidths in Hz, from a predictor fitted to the spectrum below the ceiling alone.

    A formant that is not found has the ceiling for its frequency and its bandwidth.
    """
    bins = round(FORMANT_CEILING / (RATE / 2) * (power.shape[1] - 1)) + 1
    poles = _roots(predictors(power[:, :bins], FORMANT_ORDER))
    frequency, radius = np.angle(poles) * FORMANT_CEILING / np.pi, np.abs(poles)
    bandwidth = -np.log(radius + 1e-30) * 2 * FORMANT_CEILING / np.pi
    found = (frequency > _EDGE) & (frequency < FORMANT_CEILING - _EDGE) & (bandwidth < FORMANT_CEILING)
    frequency[~found] = bandwidth[~found] = FORMANT_CEILING
    rows, ascending = np.arange(len(poles))[:, None], np.argsort(frequency, axis=1)
    return frequency[rows, ascending], bandwidth[rows, ascending]
