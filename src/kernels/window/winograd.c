#include "kernels/window/winograd.h"

#include "base/memory.h"
#include "kernels/gemm/tiles.h"
#include "kernels/simd/simd.h"

enum {
  LANES = 4,
  PANEL = LG_PANEL_BYTES / sizeof(float),
  PRODUCTS = 16,
  // The sides of one block of each product. The filter is transformed again for each block of tiles, and the
  // image for each block of columns, so no transformed copy of either is ever held whole.
  MOST_TILES = 64,
  MOST_DEPTH = 64,
  MOST_COLUMNS = 64,
  FEWEST_TILES = 12,
  FEWEST_CHANNELS = 8,
  // Keeps the 16 matrices of a block from meeting in one set of the cache.
  SKEW = 16,
  BLOCKS_AT_ONCE = 3,
};

#define EACH(index, count) _Pragma("GCC unroll 16") for (size_t index = 0; (index) < (count); (index)++)

static size_t halves(int32_t length) {
  return ((size_t)length + 1) / 2;
}

size_t lg_band_count(const lg_window *window) {
  return (size_t)window->batch * halves(window->y.output);
}

size_t lg_first_pixel_of_band(const lg_window *window, size_t band) {
  size_t image = band / halves(window->y.output), row = band % halves(window->y.output) * 2;
  return (image * (size_t)window->y.output + row) * (size_t)window->x.output;
}

static bool is_plain_three(lg_window_axis axis) {
  return axis.size == 3 && axis.stride == 1 && axis.dilation == 1 && axis.output > 1;
}

bool lg_suits_winograd(const lg_window *window, lg_dtype dtype) {
  return dtype == LG_FLOAT32 && window->groups == 1 && is_plain_three(window->y) &&
         is_plain_three(window->x) && window->in_channels >= FEWEST_CHANNELS &&
         window->in_channels % LANES == 0 && window->out_channels % PANEL == 0 &&
         lg_band_count(window) * halves(window->x.output) >= FEWEST_TILES;
}

size_t lg_bands_at_once(const lg_window *window) {
  return 1 + ((size_t)BLOCKS_AT_ONCE * MOST_TILES - 1) / halves(window->x.output);
}

// Some tiles, input channels and output channels, and the 16 matrices of each kind that hold them.
typedef struct block {
  const lg_winograd *work;
  size_t tile, tiles, channel, depth, column, columns;
  float *inputs, *taps, *sums;              // tiles by depth; depth by columns, in panels; tiles by columns
  size_t inputs_step, taps_step, sums_step; // from one matrix to the next
} block;

static block lay_out(const lg_window *window) {
  size_t tiles = lg_min_size(lg_band_count(window) * halves(window->x.output), MOST_TILES);
  size_t depth = lg_min_size((size_t)window->in_channels, MOST_DEPTH);
  size_t columns = lg_min_size((size_t)window->out_channels, MOST_COLUMNS);
  return (block){.inputs_step = tiles * depth + SKEW,
                 .taps_step = depth * columns + SKEW,
                 .sums_step = tiles * columns + SKEW};
}

size_t lg_winograd_scratch_bytes(const lg_window *window) {
  block at = lay_out(window);
  return PRODUCTS * (at.inputs_step + at.taps_step + at.sums_step) * sizeof(float);
}

LG_INLINE f32x4 load(const float *from) {
  return (f32x4)load_bytes(from);
}

// Returns the place in the next matrix.
LG_INLINE float *put(float *to, f32x4 value, size_t step) {
  store_bytes(to, (u8x16)value);
  to += step;
  LG_OPAQUE(to);
  return to;
}

// Where a tile's pixels are, in a square of `side` whose corner is `shift` before the tile's. Those outside
// the image are `outside`.
LG_INLINE void find_pixels(const float **pixels, const block *at, size_t tile, bool of_input,
                           const float *outside) {
  const lg_window *window = at->work->window;
  const lg_window_axis y = window->y, x = window->x;
  const size_t side = of_input ? 4 : 2, band = tile / halves(x.output);
  const size_t height = (size_t)(of_input ? y.input : y.output),
               width = (size_t)(of_input ? x.input : x.output);
  const size_t channels = (size_t)(of_input ? window->in_channels : window->out_channels);
  const float *image = of_input ? at->work->image + at->channel : at->work->out + at->column;
  image += band / halves(y.output) * height * width * channels;
  // A row or column before the image wraps round to a large number.
  size_t top = band % halves(y.output) * 2 - (size_t)(of_input ? y.before : 0);
  size_t left = tile % halves(x.output) * 2 - (size_t)(of_input ? x.before : 0);
  EACH(i, side) EACH(j, side) {
    size_t row = top + i, column = left + j;
    pixels[i * side + j] =
        row < height && column < width ? image + (row * width + column) * channels : outside;
  }
}

LG_INLINE float *put_input_row(float *to, const f32x4 d[4], size_t step) {
  to = put(to, d[0] - d[2], step);
  to = put(to, d[1] + d[2], step);
  to = put(to, d[2] - d[1], step);
  return put(to, d[1] - d[3], step);
}

LG_NOINLINE void transform_pixels(float *out, const float *const *pixels, size_t depth, size_t step) {
  for (size_t channel = 0; channel < depth; channel += LANES) {
    LG_OPAQUE(channel);
    f32x4 second[4], third[4], row[4];
    EACH(j, 4) third[j] = load(pixels[8 + j] + channel);
    EACH(j, 4) row[j] = load(pixels[j] + channel) - third[j];
    float *to = put_input_row(out + channel, row, step);
    EACH(j, 4) second[j] = load(pixels[4 + j] + channel);
    EACH(j, 4) row[j] = second[j] + third[j];
    to = put_input_row(to, row, step);
    EACH(j, 4) row[j] = third[j] - second[j];
    to = put_input_row(to, row, step);
    EACH(j, 4) row[j] = second[j] - load(pixels[12 + j] + channel);
    put_input_row(to, row, step);
  }
}

static void transform_image(const block *at) {
  static const float zeros[MOST_DEPTH];
  for (size_t i = 0; i < at->tiles; i++) {
    const float *pixels[PRODUCTS];
    find_pixels(pixels, at, at->tile + i, true, zeros);
    transform_pixels(at->inputs + i * at->depth, pixels, at->depth, at->inputs_step);
  }
}

LG_INLINE float *put_tap_row(float *to, const f32x4 g[3], f32x4 half, size_t step) {
  to = put(to, g[0], step);
  to = put(to, (g[0] + g[2] + g[1]) * half, step);
  to = put(to, (g[0] + g[2] - g[1]) * half, step);
  return put(to, g[2], step);
}

LG_NOINLINE void transform_filter(const block *at) {
  const lg_window *window = at->work->window;
  const size_t width = (size_t)window->out_channels, tap = (size_t)window->in_channels * width;
  const size_t depth = at->depth, columns = at->columns, step = at->taps_step;
  const f32x4 half = {0.5F, 0.5F, 0.5F, 0.5F};
  for (size_t channel = 0; channel < depth; channel++) {
    const float *first = at->work->filter + (at->channel + channel) * width + at->column;
    for (size_t column = 0; column < columns; column += LANES) {
      const float *from = first + column;
      f32x4 g[3][3], row[3];
      EACH(i, 3) EACH(j, 3) {
        LG_OPAQUE(from);
        g[i][j] = load(from);
        from += tap;
      }
      float *to = at->taps + (column / PANEL * depth + channel) * PANEL + column % PANEL;
      to = put_tap_row(to, g[0], half, step);
      EACH(j, 3) row[j] = (g[0][j] + g[2][j] + g[1][j]) * half;
      to = put_tap_row(to, row, half, step);
      EACH(j, 3) row[j] = (g[0][j] + g[2][j] - g[1][j]) * half;
      put_tap_row(put_tap_row(to, row, half, step), g[2], half, step);
    }
  }
}

static void multiply(const block *at) {
  lg_block product = {.rows = at->tiles,
                      .columns = at->columns,
                      .depth = at->depth,
                      .a_row = (ptrdiff_t)(at->depth * sizeof(float)),
                      .a_step = sizeof(float),
                      .b_panel = (ptrdiff_t)(at->depth * LG_PANEL_BYTES),
                      .b_step = LG_PANEL_BYTES,
                      .c_row = (ptrdiff_t)(at->columns * sizeof(float)),
                      .accumulate = at->channel != 0};
  for (size_t i = 0; i < PRODUCTS; i++) {
    product.a = (const char *)(at->inputs + i * at->inputs_step);
    product.b = (const char *)(at->taps + i * at->taps_step);
    product.c = (char *)(at->sums + i * at->sums_step);
    lg_tiles[LG_FLOAT32][LG_TILE_A_ROWS](&product);
  }
}

// Returns zeros if all results are finite.
LG_NOINLINE f32x4 transform_sums(float *const *pixels, const float *sums, size_t columns, size_t step) {
  f32x4 spoilt = {0};
  for (size_t column = 0; column < columns; column += LANES) {
    const float *from = sums + column;
    f32x4 across[2][4];
    EACH(i, 4) {
      f32x4 m[4];
      EACH(j, 4) {
        LG_OPAQUE(from);
        m[j] = load(from);
        from += step;
      }
      across[0][i] = m[0] + m[1] + m[2];
      across[1][i] = m[1] - m[2] - m[3];
    }
    EACH(j, 2) {
      const f32x4 *m = across[j];
      f32x4 upper = m[0] + m[1] + m[2], lower = m[1] - m[2] - m[3];
      store_bytes(pixels[j] + column, (u8x16)upper);
      store_bytes(pixels[2 + j] + column, (u8x16)lower);
      spoilt += (upper + lower) * 0;
    }
  }
  return spoilt;
}

static bool write_outputs(const block *at) {
  float discarded[MOST_COLUMNS];
  f32x4 spoilt = {0};
  for (size_t i = 0; i < at->tiles; i++) {
    const float *pixels[4];
    find_pixels(pixels, at, at->tile + i, false, discarded);
    spoilt += transform_sums((float *const *)pixels, at->sums + i * at->columns, at->columns, at->sums_step);
  }
  return !v_any(spoilt != 0);
}

size_t lg_channel_parts(const lg_window *window) {
  return ((size_t)window->out_channels + MOST_COLUMNS - 1) / MOST_COLUMNS;
}

bool lg_run_winograd(const lg_winograd *work, size_t begin, size_t end, size_t part) {
  const lg_window *window = work->window;
  const size_t channels = (size_t)window->in_channels, columns = (size_t)window->out_channels;
  const size_t first = begin * halves(window->x.output), last = end * halves(window->x.output);
  const size_t blocks = (last - first + MOST_TILES - 1) / MOST_TILES;
  const size_t tiles = lg_round_up((last - first + blocks - 1) / blocks, LG_TILE_ROWS);
  block at = lay_out(window);
  at.work = work;
  at.inputs = (float *)work->scratch;
  at.taps = at.inputs + PRODUCTS * at.inputs_step;
  at.sums = at.taps + PRODUCTS * at.taps_step;
  at.column = part * MOST_COLUMNS;
  at.columns = lg_min_size(columns - at.column, MOST_COLUMNS);
  for (at.tile = first; at.tile < last; at.tile += at.tiles) {
    at.tiles = lg_min_size(last - at.tile, tiles);
    for (at.channel = 0; at.channel < channels; at.channel += at.depth) {
      at.depth = lg_min_size(channels - at.channel, MOST_DEPTH);
      if (at.tile == first || channels > MOST_DEPTH) transform_filter(&at);
      transform_image(&at);
      multiply(&at);
    }
    if (!write_outputs(&at)) return false;
  }
  return true;
}
