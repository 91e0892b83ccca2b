// Integer functions in WGSL. An int64 is a vec2u in two's complement, with its low word in x.
export const INTEGER_FUNCTIONS = `
// Vulkan leaves % undefined for negative numbers, and not every compiler makes up for that.
fn floor_quotient32(a: i32, b: i32) -> i32 { return a / b - i32(a / b * b != a && (a < 0) != (b < 0)); }

fn power32(a: i32, b: i32) -> i32 { return i32(power64(int64_of(a), int64_of(b)).x); }

fn int32_of_float(x: f32) -> i32 { return select(select(i32(x), 0x7fffffff, x >= 0x1p31), 0, is_nan(x)); }

fn int64_of(a: i32) -> vec2u { return vec2u(u32(a), u32(a >> 31u)); }

fn is_negative64(a: vec2u) -> bool { return i32(a.y) < 0; }

fn is_below64(a: vec2u, b: vec2u) -> bool { return a.y < b.y || (a.y == b.y && a.x < b.x); }

fn less64(a: vec2u, b: vec2u) -> bool { return is_below64(a ^ vec2u(0, 0x80000000), b ^ vec2u(0, 0x80000000)); }

fn add64(a: vec2u, b: vec2u) -> vec2u { return a + b + vec2u(0, u32(a.x + b.x < a.x)); }

fn subtract64(a: vec2u, b: vec2u) -> vec2u { return a - b - vec2u(0, u32(a.x < b.x)); }

fn abs64(a: vec2u) -> vec2u { return select(a, subtract64(vec2u(), a), is_negative64(a)); }

fn shift_right64(a: vec2u, n: u32) -> vec2u { return vec2u((a.x >> n) | (a.y << (32 - n)), a.y >> n); }

// All 64 bits of a product, from those of the 16-bit halves.
fn wide_product(a: u32, b: u32) -> vec2u {
  let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u));
}

fn multiply64(a: vec2u, b: vec2u) -> vec2u { return wide_product(a.x, b.x) + vec2u(0, a.x * b.y + a.y * b.x); }

fn power64(a: vec2u, b: vec2u) -> vec2u {
  var result = vec2u(1, 0);
  var base = a;
  for (var n = b; any(n != vec2u()); n = shift_right64(n, 1)) {
    if (n.x % 2 == 1) { result = multiply64(result, base); }
    base = multiply64(base, base);
  }
  return result;
}

// Long division, a bit at a time. The quotient's bits move in as the dividend's move out.
fn floor_quotient64(a: vec2u, b: vec2u) -> vec2u {
  var quotient = abs64(a);
  var rest = vec2u();
  for (var bit = 0; bit < 64; bit++) {
    rest = add64(rest, rest) | vec2u(quotient.y >> 31u, 0);
    quotient = add64(quotient, quotient);
    if (!is_below64(rest, abs64(b))) {
      rest = subtract64(rest, abs64(b));
      quotient.x |= 1u;
    }
  }
  if (is_negative64(a) == is_negative64(b)) { return quotient; }
  return select(~quotient, subtract64(vec2u(), quotient), all(rest == vec2u()));
}

// The leading 32 bits are converted. Their last one notes whether any follow, so that the rounding is right.
fn float_of_int64(a: vec2u) -> f32 {
  let size = abs64(a);
  let spare = countLeadingZeros(size.y);
  let leading = (size.y << spare) | ((size.x >> 1u) >> (31 - spare)) | u32((size.x << spare) != 0);
  let value = select(ldexp(f32(leading), i32(32 - spare)), f32(size.x), size.y == 0);
  return select(value, -value, is_negative64(a));
}

fn int64_of_float(x: f32) -> vec2u {
  if (is_nan(x)) { return vec2u(); }
  if (abs(x) >= 0x1p63) { return select(vec2u(0xffffffff, 0x7fffffff), vec2u(0, 0x80000000), x < 0); }
  let high = floor(abs(x) * 0x1p-32);
  let size = vec2u(u32(abs(x) - high * 0x1p32), u32(high));
  return select(size, subtract64(vec2u(), size), x < 0);
}

// Unsigned keys that are in the order of the floats, with NaN last and one zero.
fn key_of_float(x: f32) -> vec2u {
  let key = select(bits_of(x) | 0x80000000u, ~bits_of(x), bits_of(x) > 0x80000000u);
  return vec2u(select(key, 0xffffffffu, is_nan(x)), 0);
}`;
