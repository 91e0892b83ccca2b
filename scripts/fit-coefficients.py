"""Prints src/kernels/simd/coefficients.h. Needs mpmath.

python scripts/fit-coefficients.py | clang-format > src/kernels/simd/coefficients.h
"""

from collections.abc import Callable

from mpmath import atan, atanh, chebyfit, cos, cot, coth, erf, erfc, exp, log, mp, mpf, pi, sin, sqrt

mp.prec = 1400
TWO_OVER_PI = int(2 / pi * 2 ** (32 * 38))
mp.prec = 250


def hexadecimal(value: mpf, bits: int) -> str:
    with mp.workprec(bits):
        digits, exponent = float(+value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}"


def table(declaration: str, items: list[str]) -> None:
    print(f"static const {declaration}[] = {{{', '.join(items)}}};")


def fit(name: str, what: str, f: Callable[[mpf], mpf], ends: list[mpf], terms32: int, terms64: int) -> None:
    """Interpolates at Chebyshev nodes, which comes within a bit or two of the best polynomial."""
    print(f"\n// {what}")
    for ctype, suffix, bits, terms in ("float", "f32", 24, terms32), ("double", "f64", 53, terms64):
        if terms:
            table(f"{ctype} {name}_{suffix}", [hexadecimal(c, bits) for c in chebyfit(f, ends, terms)])


def fit_even(name: str, what: str, f: Callable[[mpf], mpf], limit: mpf, terms32: int, terms64: int) -> None:
    """Fits an even function on [-limit, limit] as a polynomial in its argument's square."""
    fit(name, what, lambda square: f(sqrt(square)), [mpf(1e-20), limit**2], terms32, terms64)


def pieces(value: mpf, widths: list[int]) -> list[str]:
    result = []
    for bits in widths:
        result.append(hexadecimal(value, bits))
        value -= float.fromhex(result[-1])
    return result


def scaled_tail(t: mpf) -> mpf:
    a = 4 * (1 + t) / (1 - t)
    return (a + 4) * exp(a * a / 2) * erfc(a / sqrt(2)) / 2


print("""// Written by scripts/fit-coefficients.py. Polynomials start with their highest power.
#ifndef LG_KERNELS_SIMD_COEFFICIENTS_H
#define LG_KERNELS_SIMD_COEFFICIENTS_H

#include <stdint.h>""")

LOG_LIMIT = 3 - 2 * sqrt(2)
fit_even("exp_terms", "r coth(r / 2) = 2 + r^2 P(r^2)", lambda r: (r * coth(r / 2) - 2) / r**2, log(2) / 2, 2, 5)
fit_even("tanh_terms", "r coth(r) = 1 + r^2 P(r^2)", lambda r: (r * coth(r) - 1) / r**2, log(2) / 4, 2, 5)
fit_even("log_terms", "2 atanh(s) = 2s + s^3 P(s^2)", lambda s: 2 * (atanh(s) - s) / s**3, LOG_LIMIT, 3, 7)
fit_even(
    "pow_terms",
    "2 atanh(s) = 2s + 2s^3 / 3 + s^5 P(s^2)",
    lambda s: 2 * (atanh(s) - s - s**3 / 3) / s**5,
    LOG_LIMIT,
    0,
    8,
)
fit_even("sin_terms", "sin(r) = r + r^3 P(r^2)", lambda r: (sin(r) - r) / r**3, pi / 4, 3, 6)
fit_even("cos_terms", "cos(r) = 1 + r^2 P(r^2)", lambda r: (cos(r) - 1) / r**2, pi / 4, 4, 7)
fit_even("cot_terms", "r cot(r) = 1 + r^2 P(r^2)", lambda r: (r * cot(r) - 1) / r**2, pi / 4, 0, 9)
fit_even("atan_terms", "atan(t) = t + t^3 P(t^2), up to 1/2", lambda t: (atan(t) - t) / t**3, mpf(0.5), 0, 13)
fit_even("erf_terms", "erf(x) = x + x P(x^2), up to 1", lambda x: erf(x) / x - 1, mpf(1), 7, 13)
fit(
    "tail_terms",
    "A normal variable exceeds a with probability exp(-a^2 / 2) P((a - 4) / (a + 4)) / (a + 4).",
    scaled_tail,
    [mpf(-1), mpf(35) / 43],
    11,
    24,
)

print("\n// Sums whose leading pieces are short, so that their products with a whole number are exact.")
table("float ln2_f32", pieces(log(2), [15, 24]))
table("double ln2_f64", pieces(log(2), [40, 53]))
table("double half_pi", pieces(pi / 2, [33, 33, 33, 53]))

print("\n// The binary digits of 2 / pi, after 64 zeros.")
table("uint32_t two_over_pi", [f"0x{TWO_OVER_PI >> 32 * word & 0xFFFFFFFF:08x}" for word in range(39, -1, -1)])
print("\n#endif")
