import math

print(7 / 2, 7 // 2, -7 // 2, 7 % -2, -7 % 2, 7.5 // 2, -7.5 % 2, 1 // 0.1, 6 / 3)
print(2 ** 10, 2 ** -1, 2 ** 0.5, -2 ** 2, (-2) ** 3, 2 ** 3 ** 2, 2 ** 100, 0 ** 0, (-1) ** 1001)
print(1., .5, 1.e-3, 1e3, 1_000, 0x1f, 0b101, [1., 2.], 0.)
print(0.1 + 0.2, 1e16, 1e15, 1e-4, 1e-5, -0.0, 123456789.125, 5e-324, float("inf"), float("nan"))
print(True + True, True & False, 5 & 3, 5 | 3, 5 ^ 3, ~5, 1 << 70, -9 >> 1, +True)
print(1 == 1.0, 1 < 2 < 3, 1 < 2 > 5, (1 < 2) < 2, 3 != 3.5, "a" < "b", [1, 2] < [1, 3], (1,) < (1, 0))
print(not 0 and 0, not 1 or 2, 0 or not 0 and 5, not not 3, not 1 == 2, 1 and [] or "x", None is None)
print(round(0.5), round(1.5), round(-2.5), round(2.675, 2), round(1234, -2), round(1250, -2), round(-0.04, 1))
print(int(-3.9), int("42"), float("1e-2"), float(3), bool([]), bool("0"), abs(-3), abs(-0.5), divmod(-7, 2))
print(min(3, 1, 2), max([1, 2.5]), max(["aa", "b"], key=len), sum([1, 2, 3]), sum([0.5], 1), pow(2, 5))
print(math.pi, math.sqrt(16), math.floor(-0.5), math.ceil(0.5), math.isnan(math.nan), math.prod([2, 3]))
print(type(1), type(1.0).__name__, isinstance(True, int), isinstance(1, (float, str)), isinstance((), tuple))
