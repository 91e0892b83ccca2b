MAP(add, 2, HOT, NAME(plus)(x, y))
MAP(subtract, 2, HOT, NAME(minus)(x, y))
MAP(multiply, 2, HOT, NAME(times)(x, y))
MAP(square, 1, HOT, NAME(times)(x, x))
MAP(maximum, 2, COLD, NAME(greatest)(x, y))
MAP(minimum, 2, COLD, NAME(least)(x, y))
MAP(clip, 3, COLD, NAME(least)(NAME(greatest)(x, y), z))
MAP(step, 1, HOT, v_keep(x > 0, HELD(1)))

#if IS_FLOAT

MAP(negative, 1, HOT, -x)
MAP(abs, 1, COLD, v_abs(x))
MAP(sign, 1, COLD, v_or(v_keep(x > 0, v_splat(1)) - v_keep(x < 0, v_splat(1)), x != x))
MAP(floor, 1, COLD, v_floor(x))
MAP(round, 1, COLD, v_round(x))
MAP(relu, 1, HOT, v_pmax(x, v_splat(0)))
MAP(divide, 2, COLD, x / y)
MAP(reciprocal, 1, COLD, 1 / x)
MAP(sqrt, 1, COLD, v_sqrt(x))
MAP(leaky_relu, 2, COLD, v_select(x > 0, x, NAME(times)(x, y)))
MAP(mask, 2, HOT, v_keep(y != 0, x))
MAP(add_flushing, 2, HOT, v_clear(v_abs(x + y) < HELD(SMALLEST_NORMAL), x + y))
MAP(dropout, 3, COLD, v_keep(y >= z, x / (1 - z)))

// The remainder takes the divisor's sign, as in Python.
static T NAME(modulo)(T x, T y) {
  T rest = (T)fmod((double)x, (double)y);
  if (rest == 0) return (T)copysign(0, y);
  return (rest < 0) != (y < 0) ? rest + y : rest;
}

// floor(x / y) would disagree with the remainder when the quotient rounds up to a whole number: 1 // 0.1
// is 9.
static T NAME(floor_quotient)(T x, T y) {
  if (y == 0) return x / y;
  T rest = (T)fmod((double)x, (double)y);
  T quotient = (x - rest) / y;
  if (rest != 0 && (rest < 0) != (y < 0)) quotient -= 1;
  if (quotient == 0) return (T)copysign(0, x / y);
  T whole = (T)floor((double)quotient);
  return quotient - whole > (T)0.5 ? whole + 1 : whole;
}

#else

MAP(negative, 1, COLD, -(UV)x)
MAP(abs, 1, COLD, v_select(x < 0, -(UV)x, x))
MAP(sign, 1, COLD, (x < 0) - (x > 0))
MAP(floor, 1, COLD, x)
MAP(relu, 1, COLD, v_keep(x > 0, x))

// Division traps on a divisor of 0, and on the minimum over -1.
static T NAME(modulo)(T x, T y) {
  if (y == 0 || y == -1) return 0;
  T rest = x % y;
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

static T NAME(floor_quotient)(T x, T y) {
  if (y == 0 || y == -1) return (T)((uint64_t)x * (uint64_t)y);
  return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

#endif

MAP_SCALARS(mod, NAME(modulo))
MAP_SCALARS(floor_divide, NAME(floor_quotient))
