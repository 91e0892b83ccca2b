// sin(x + quarters * pi / 2)
LG_NOINLINE V NAME(turned_sine)(V x, unsigned quarters) {
  V magnitude = v_abs(x);
  UV quadrant;
  V r = NAME(reduce_angle)(magnitude, &quadrant);
  quadrant += quarters;
  V square = r * r;
  V sine = r + r * square * POLYNOMIAL(sin_terms, square);
  V cosine = 1 + square * POLYNOMIAL(cos_terms, square);
  V result = v_xor(v_select(-(quadrant & 1), cosine, sine), quadrant >> 1 << (BITS - 1));
  return quarters ? result : v_xor(result, v_xor(x, magnitude));
}

MAP(sin, 1, COLD, NAME(turned_sine)(x, 0))
MAP(cos, 1, COLD, NAME(turned_sine)(x, 1))
