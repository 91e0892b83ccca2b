// A tiny module of its own, which unpacks the others: from base64, and then from LZMA2, the compression in
// .xz files. It is a fifth smaller than gzip's, and no host decodes it. The input always comes from our
// build, so nothing is checked.
//
// LZMA spells data as literal bytes, and as matches that copy earlier output. Each yes or no in that spelling
// has odds that adapt as it goes, and a range coder spends less than a bit on the likelier answer.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// This runs once, before the host has optimised it, so a call would cost more than a bit does.
#define INLINE static inline __attribute__((always_inline))

// The chance that the next bit is 0, in 2048ths.
typedef uint16_t odds;

enum {
  ODDS_BITS = 11,
  ADAPTATION_SHIFT = 5,
  // xz's defaults: odds depend on the position modulo 4, and on the top 3 bits of the byte before.
  PHASES = 4,
  LITERAL_CONTEXT_BITS = 3,
  // A state sums up the last few items. In the first 7, the very last was a literal.
  STATES = 12,
  LITERAL_STATES = 7,
  SHORTEST_MATCH = 2,
  FIRST_FAR_SLOT = 14,
};

typedef struct length_odds {
  odds past_low, past_middle, low[PHASES][8], middle[PHASES][8], high[256];
} length_odds;

static struct {
  odds is_match[STATES][PHASES], is_repeat[STATES], is_older[3][STATES], is_long[STATES][PHASES];
  odds slot[4][64], near_bits[128], far_bits[16];
  length_odds new_length, repeat_length;
  odds literal[1 << LITERAL_CONTEXT_BITS][3 * 256];
} model;

typedef struct decoder {
  const uint8_t *in;
  uint32_t range, code;
  uint32_t state;
  uint32_t *distances; // of the latest four matches, newest first, each less 1
} decoder;

INLINE void refill(decoder *d) {
  if (d->range >> 24) return;
  d->range <<= 8;
  d->code = d->code << 8 | *d->in++;
}

// Written with masks, because no processor can predict a branch on well compressed data.
INLINE uint32_t read_bit(decoder *d, odds *of_zero) {
  uint32_t chance = *of_zero;
  uint32_t bound = (d->range >> ODDS_BITS) * chance;
  uint32_t bit = d->code >= bound, mask = 0 - bit;
  d->code -= bound & mask;
  d->range = bound + ((d->range - 2 * bound) & mask);
  uint32_t towards = (1 << ODDS_BITS) - (mask & ((1 << ODDS_BITS) - (1 << ADAPTATION_SHIFT) + 1));
  *of_zero = (odds)(chance + (uint32_t)((int32_t)(towards - chance) >> ADAPTATION_SHIFT));
  refill(d);
  return bit;
}

// A number below `size`, top bit first. Each bit's odds depend on those before it.
INLINE uint32_t read_tree(decoder *d, odds *tree, uint32_t size) {
  uint32_t node = 1;
  while (node < size) node = 2 * node + read_bit(d, &tree[node]);
  return node - size;
}

// After a match, the byte that would have continued it is a hint, for as long as the bits agree with it.
INLINE uint8_t read_literal(decoder *d, odds *tree, uint32_t hint) {
  uint32_t node = 1;
  for (bool agrees = d->state >= LITERAL_STATES; agrees && node < 256; hint <<= 1) {
    uint32_t hinted = hint >> 7 & 1;
    uint32_t bit = read_bit(d, &tree[256 * (1 + hinted) + node]);
    node = 2 * node + bit;
    agrees = bit == hinted;
  }
  while (node < 256) node = 2 * node + read_bit(d, &tree[node]);
  return (uint8_t)node;
}

INLINE uint32_t read_length(decoder *d, length_odds *lengths, size_t phase) {
  if (!read_bit(d, &lengths->past_low)) return SHORTEST_MATCH + read_tree(d, lengths->low[phase], 8);
  bool high = read_bit(d, &lengths->past_middle);
  odds *tree = high ? lengths->high : lengths->middle[phase];
  return SHORTEST_MATCH + (high ? 16 : 8) + read_tree(d, tree, high ? 256 : 8);
}

// A slot gives the top two bits and how many follow. Of a far distance, only the last four have odds.
INLINE uint32_t read_distance(decoder *d, uint32_t length) {
  uint32_t slot = read_tree(d, model.slot[length < SHORTEST_MATCH + 3 ? length - SHORTEST_MATCH : 3], 64);
  if (slot < 4) return slot;
  uint32_t bits = slot / 2 - 1;
  uint32_t distance = (2 | (slot & 1)) << bits;
  odds *tree = slot < FIRST_FAR_SLOT ? model.near_bits + distance - slot : model.far_bits;
  while (slot >= FIRST_FAR_SLOT && bits > 4) {
    d->range >>= 1;
    uint32_t bit = d->code >= d->range;
    d->code -= d->range * bit;
    distance += bit << --bits;
    refill(d);
  }
  for (uint32_t place = 0, node = 1; place < bits; place++) {
    uint32_t bit = read_bit(d, &tree[node]);
    node = 2 * node + bit;
    distance += bit << place;
  }
  return distance;
}

// Returns the match's length, and puts its distance first. That is a new one, or one of the latest four.
INLINE uint32_t read_match(decoder *d, size_t phase) {
  uint32_t state = d->state, age = 0;
  bool after_literal = state < LITERAL_STATES;
  bool repeats = read_bit(d, &model.is_repeat[state]);
  if (repeats) {
    while (age < 3 && read_bit(d, &model.is_older[age][state])) age++;
    if (age == 0 && !read_bit(d, &model.is_long[state][phase])) {
      d->state = after_literal ? 9 : 11;
      return 1;
    }
  }
  d->state = (after_literal ? 7 : 10) + repeats;
  uint32_t length = read_length(d, repeats ? &model.repeat_length : &model.new_length, phase);
  uint32_t distance = repeats ? d->distances[age] : read_distance(d, length);
  for (uint32_t i = repeats ? age : 3; i > 0; i--) d->distances[i] = d->distances[i - 1];
  d->distances[0] = distance;
  return length;
}

// Decodes from `done` bytes of output up to `end`.
INLINE void read_items(decoder *d, uint8_t *out, size_t done, size_t end) {
  while (done < end) {
    size_t phase = done % PHASES;
    if (read_bit(d, &model.is_match[d->state][phase])) {
      size_t stop = done + read_match(d, phase);
      for (size_t back = d->distances[0] + 1; done < stop; done++) out[done] = out[done - back];
    } else {
      odds *tree = model.literal[done ? out[done - 1] >> (8 - LITERAL_CONTEXT_BITS) : 0];
      uint8_t literal = read_literal(d, tree, done ? out[done - d->distances[0] - 1] : 0);
      out[done++] = literal;
      d->state = d->state < 4 ? 0 : d->state - (d->state < 10 ? 3 : 6);
    }
  }
}

INLINE uint32_t read_big_endian(decoder *d, int bytes) {
  uint32_t value = 0;
  while (bytes--) value = value << 8 | *d->in++;
  return value;
}

// LZMA2 is a series of chunks. A chunk's first byte says whether it is compressed, and what starts afresh.
static void decompress(const uint8_t *in, uint8_t *out) {
  enum { COMPRESSED = 0x80, FRESH_ODDS = 0xA0, WITH_SETTINGS = 0xC0 };
  uint32_t distances[4] = {0};
  decoder d = {.in = in, .distances = distances};
  size_t done = 0;
  for (uint32_t kind; (kind = *d.in++);) {
    size_t end = done + read_big_endian(&d, 2) + 1;
    if (kind < COMPRESSED) {
      while (done < end) out[done++] = *d.in++;
      continue;
    }
    end += (kind & 0x1F) << 16;
    // We need neither the compressed size, nor the settings, nor the range coder's leading 0.
    d.in += 2 + (kind >= WITH_SETTINGS) + 1;
    if (kind >= FRESH_ODDS) {
      for (size_t i = 0; i < sizeof model / sizeof(odds); i++) ((odds *)&model)[i] = 1 << (ODDS_BITS - 1);
      d.state = distances[0] = distances[1] = distances[2] = distances[3] = 0;
    }
    d.range = UINT32_MAX;
    d.code = read_big_endian(&d, 4);
    read_items(&d, out, done, end);
    done = end;
  }
}

static void decode_base64_in_place(uint8_t *text, size_t length) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  static uint8_t value_of[128];
  for (uint8_t value = 0; value < 64; value++) value_of[(uint8_t)digits[value]] = value;
  uint8_t *out = text;
  for (const uint8_t *in = text; in < text + length; in += 4) {
    int bits = value_of[in[0]] << 18 | value_of[in[1]] << 12 | value_of[in[2]] << 6 | value_of[in[3]];
    *out++ = (uint8_t)(bits >> 16);
    *out++ = (uint8_t)(bits >> 8);
    *out++ = (uint8_t)bits;
  }
}

// The bytes go just after the text.
__attribute__((export_name("unpack"))) void lg_unpack(uint8_t *text, size_t length) {
  decode_base64_in_place(text, length);
  decompress(text, text + length);
}
