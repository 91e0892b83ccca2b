// float32 functions in WGSL, for the kernels that name them. Paragraphs are included one by one.
//
// WGSL's own functions cannot be trusted at the edges. Compilers may assume that there is no NaN or infinity, so
// those are made and recognized by their bits. On real GPUs tanh() gives NaN for large arguments and pow() for a
// negative base, and sin(), log() and atan() may keep only a few digits. The polynomials are those of the CPU, from
// src/kernels/simd/coefficients.h.
export const FLOAT_FUNCTIONS = `
fn bits_of(x: f32) -> u32 { return bitcast<u32>(x); }

fn float_of(bits: u32) -> f32 { return bitcast<f32>(bits); }

fn infinity() -> f32 { return float_of(0x7f800000u); }

fn nan() -> f32 { return float_of(0x7fc00000u); }

fn is_nan(x: f32) -> bool { return (bits_of(x) & 0x7fffffffu) > 0x7f800000u; }

fn is_finite(x: f32) -> bool { return (bits_of(x) & 0x7fffffffu) < 0x7f800000u; }

fn is_zero(x: f32) -> bool { return (bits_of(x) << 1u) == 0u; }

fn neither_nan(a: f32, b: f32) -> bool { return !is_nan(a) && !is_nan(b); }

// y, unless x is NaN.
fn keeping_nan(x: f32, y: f32) -> f32 { return select(y, x, is_nan(x)); }

fn negated(x: f32) -> f32 { return float_of(bits_of(x) ^ 0x80000000u); }

fn with_sign(size: f32, signed: f32) -> f32 {
  return float_of((bits_of(size) & 0x7fffffffu) | (bits_of(signed) & 0x80000000u));
}

fn least(a: f32, b: f32) -> f32 {
  let smaller = select(min(a, b), float_of(bits_of(a) | bits_of(b)), a == b); // -0 is below 0
  return keeping_nan(a, keeping_nan(b, smaller));
}

fn greatest(a: f32, b: f32) -> f32 { return negated(least(negated(a), negated(b))); }

fn flushed(x: f32) -> f32 { return select(x, 0, (bits_of(x) & 0x7f800000u) == 0u); }

fn root(x: f32) -> f32 {
  if (x < 0) { return nan(); }
  return select(x, sqrt(x), is_finite(x) && x > 0);
}

fn exponential(x: f32) -> f32 {
  return keeping_nan(x, select(select(exp(x), 0, x < -104), infinity(), x > 88.72283));
}

// exp(x) - 1. Near 0 that would cancel, so there it is the Taylor series.
fn expm1(x: f32) -> f32 {
  let series = x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5 * (1 + x / 6 * (1 + x / 7))))));
  return select(exponential(x) - 1, series, abs(x) < 0.35);
}

// log(1 + f) = 2 atanh(f / (2 + f)), for 1 + f between sqrt(1/2) and sqrt(2).
fn log_near_one(f: f32) -> f32 {
  let s = f / (2 + f);
  let q = s * s;
  return f + s * (q * ((0x1.2ee61p-2 * q + 0x1.997c3p-2) * q + 0x1.55555cp-1) - f);
}

fn logarithm(x: f32) -> f32 {
  if (is_nan(x) || x < 0) { return nan(); }
  if (x < 0x1p-126) { return -infinity(); }
  if (!is_finite(x)) { return x; }
  let doublings = i32(bits_of(x) - 0x3f3504f3u) >> 23u; // from sqrt(1/2)
  return f32(doublings) * 0.69314718056 + log_near_one(float_of(bits_of(x) - (u32(doublings) << 23u)) - 1);
}

fn log1p(x: f32) -> f32 {
  if (x > -0.29 && x < 0.41) { return select(log_near_one(x), x, is_zero(x)); }
  return logarithm(1 + x);
}

fn sigmoid(x: f32) -> f32 {
  let small = exponential(-abs(x));
  return select(1, small, x < 0) / (1 + small);
}

fn hyperbolic_tangent(x: f32) -> f32 {
  let grown = expm1(2 * min(abs(x), 10));
  return keeping_nan(x, with_sign(select(grown / (grown + 2), 1, abs(x) > 9), x));
}

// exp(x) / 2, which is finite a little longer than exp(x).
fn half_exponential(x: f32) -> f32 {
  let factor = exponential(x / 2);
  return 0.5 * factor * factor;
}

fn hyperbolic_sine(x: f32) -> f32 {
  let grown = expm1(abs(x));
  return with_sign(select(half_exponential(abs(x)), (grown + grown / (grown + 1)) / 2, abs(x) < 20), x);
}

fn hyperbolic_cosine(x: f32) -> f32 {
  return select(half_exponential(abs(x)), (exponential(x) + exponential(-x)) / 2, abs(x) < 20);
}

// softplus(logit) - logit * label, in a form in which nothing overflows.
fn binary_loss(logit: f32, label: f32) -> f32 {
  let miss = f32(logit > 0) - label;
  return select(logit * miss, 0, is_zero(miss)) + log1p(exponential(-abs(logit)));
}

// The probability that a standard normal variable exceeds a.
fn normal_tail(a: f32) -> f32 {
  let t = (a - 4) / (a + 4);
  var sum = (((-0x1.9b877cp-16 * t - 0x1.770084p-13) * t + 0x1.6a4da4p-13) * t + 0x1.a3136ep-10) * t;
  sum = ((((sum - 0x1.cb354ep-9) * t - 0x1.ed8e14p-8) * t + 0x1.eed112p-5) * t - 0x1.7dffc2p-3) * t;
  return (((sum + 0x1.8c6d9ep-2) * t - 0x1.373e3ap-1) * t + 0x1.82b4bcp-1) / (a + 4) * exponential(-a * a / 2);
}

fn erf(x: f32) -> f32 {
  if (abs(x) > 1) { return keeping_nan(x, with_sign(1 - 2 * normal_tail(min(abs(x), 6) * 1.41421356237), x)); }
  let q = x * x;
  let sum = (((0x1.4a569p-14 * q - 0x1.a45088p-11) * q + 0x1.54127p-8) * q - 0x1.b7fabap-6) * q;
  return x + x * (((sum + 0x1.ce2d1p-4) * q - 0x1.81273ep-2) * q + 0x1.06eba8p-3);
}

fn gelu(x: f32) -> f32 {
  let a = min(abs(x), 15);
  return keeping_nan(x, select(x, negated(0), x < 0) - a * normal_tail(a));
}

// sin(a + quarters * pi / 2), for a >= 0. The angle in quarter turns is a * 2 / pi, of which only the last two whole
// bits and the fraction matter. Integers give those exactly, from the 96 bits of 2 / pi that can affect them.
fn turned_sine(a: f32, quarters: u32) -> f32 {
  if (!is_finite(a)) { return nan(); }
  var rest = a;
  var quadrant = quarters;
  if (a > 0.785) {
    var digits = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);
    let first = (bits_of(a) >> 23u) - 120u;
    let words = vec4u(digits[first / 32], digits[first / 32 + 1], digits[first / 32 + 2], digits[first / 32 + 3]);
    let window = (words.xyz << vec3u(first % 32)) | ((words.yzw >> vec3u(1)) >> vec3u(31 - first % 32));
    let mantissa = (bits_of(a) & 0x7fffffu) | 0x800000u;
    let turns = add64(wide_product(mantissa, window.y), vec2u(wide_product(mantissa, window.z).y, mantissa * window.x));
    let nearest = (turns.y + 0x20000000u) >> 30u;
    rest = float_of_int64(vec2u(turns.x, turns.y - (nearest << 30u))) * (0x1p-62 * 1.57079632679);
    quadrant += nearest;
  }
  let q = rest * rest;
  let sine = rest + rest * q * ((-0x1.9ac9bp-13 * q + 0x1.110c28p-7) * q - 0x1.555552p-3);
  let cosine = 1 + q * (((0x1.9a6f2cp-16 * q - 0x1.6c0e08p-10) * q + 0x1.55554cp-5) * q - 0.5);
  return select(sine, cosine, quadrant % 2 == 1) * select(1f, -1f, quadrant % 4 >= 2);
}

fn sine_of(x: f32) -> f32 { return turned_sine(abs(x), 0) * with_sign(1, x); }

fn cosine_of(x: f32) -> f32 { return turned_sine(abs(x), 1); }

// atan2. The point is mirrored and turned until it is within pi / 8 of the x axis, where the Taylor series is short.
fn angle_of(y: f32, x: f32) -> f32 {
  if (!neither_nan(x, y)) { return nan(); }
  var slope = min(abs(x), abs(y)) / max(abs(x), abs(y));
  if (abs(x) == abs(y)) { slope = f32(x != 0); }
  let is_steep = slope > 0.4142;
  let t = select(slope, (slope - 1) / (slope + 1), is_steep);
  var series = 0f;
  for (var n = 17f; n > 0; n -= 2) { series = 1 / n - t * t * series; }
  var angle = t * series + select(0, 0.78539816340, is_steep);
  if (abs(y) > abs(x)) { angle = 1.57079632679 - angle; }
  if (with_sign(1, x) < 0) { angle = 3.14159265359 - angle; }
  return with_sign(angle, y);
}

fn power(x: f32, y: f32) -> f32 {
  if (is_zero(y) || bits_of(x) == bits_of(1)) { return 1; }
  let is_whole = floor(y) == y;
  if (!neither_nan(x, y) || (x < 0 && is_finite(x) && !is_whole)) { return nan(); }
  var size = 1f;
  if (is_whole && abs(y) <= 64) {
    var base = abs(x);
    for (var n = u32(abs(y)); n > 0; n /= 2) {
      if (n % 2 == 1) { size *= base; }
      base *= base;
    }
    if (y < 0) { size = 1 / size; }
  } else if (abs(x) != 1) {
    size = exponential(y * logarithm(abs(x)));
  }
  let is_odd = is_whole && abs(y) < 0x1p24 && u32(abs(y)) % 2 == 1;
  return select(size, with_sign(size, x), is_odd);
}

// C's fmod. The operator % rounds its quotient, so this divides the mantissas as integers, 8 bits at a time.
fn remainder(x: f32, y: f32) -> f32 {
  if (!is_finite(x) || is_nan(y) || y == 0) { return nan(); }
  if (abs(x) < abs(y)) { return x; }
  let above = frexp(abs(x));
  let below = frexp(abs(y));
  let divisor = u32(below.fract * 0x1p24);
  var rest = u32(above.fract * 0x1p24) % divisor;
  for (var n = above.exp - below.exp; n > 0; n -= 8) { rest = (rest << u32(min(n, 8))) % divisor; }
  return with_sign(ldexp(f32(rest) * 0x1p-23, below.exp - 1), x);
}

fn modulo(x: f32, y: f32) -> f32 {
  let rest = remainder(x, y);
  if (is_zero(rest)) { return with_sign(0, y); }
  return select(rest, rest + y, (rest < 0) != (y < 0));
}

fn floor_quotient(x: f32, y: f32) -> f32 {
  if (is_zero(y)) { return x / y; }
  let rest = remainder(x, y);
  let quotient = round((x - rest) / y) - f32(rest != 0 && (rest < 0) != (y < 0));
  return select(quotient, with_sign(0, x / y), is_zero(quotient));
}`;
