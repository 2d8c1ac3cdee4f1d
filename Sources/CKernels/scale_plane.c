// Each row of the target is made in two steps: source rows are blended into one of 14-bit samples, which is resampled.
#include "filter.h"
#include "kernels.h"
#include "vectors.h"

// Two source rows and their weights.
typedef struct {
  const uint8_t *rows[2];
  int16_t weights[2];
} RowPair;

// Adds to the blend from sample `first` on, or begins it. Bits that a sample should not have are dropped.
static void blend_scalar(RowPair pair, int bits, bool begins, int16_t *blend, int first, int width) {
  for (int x = first; x < width; x++) {
    int sum = begins ? 0 : blend[x];
    for (int n = 0; n < 2; n++) {
      int sample = bits > 8 ? ((const uint16_t *)pair.rows[n])[x] & ((1 << bits) - 1) : pair.rows[n][x];
      sum += ((sample << (15 - bits)) * pair.weights[n] + (1 << 14)) >> 15;
    }
    blend[x] = (int16_t)sum;
  }
}

static void resample_scalar(const int16_t *blend, const Filter *filter, int bits, uint8_t *row) {
  int shift = 2 * precision - bits;
  for (int x = 0; x < filter->count; x++) {
    int sum = 1 << (shift - 1);
    for (int tap = 0; tap < filter->taps; tap++) sum += blend[filter->starts[x] + tap] * *weight_of(filter, x, tap);
    if (bits > 8) {
      ((uint16_t *)row)[x] = (uint16_t)(sum >> shift);
    } else {
      row[x] = (uint8_t)(sum >> shift < 255 ? sum >> shift : 255);
    }
  }
}

#if HAS_VECTORS
// One vector's worth of a filter, for `pair_products`: taps 0 and 1, and then taps 2 and 3.
typedef struct {
  uint8_t picks[2][4 * float_lanes];
  int16_t weights[2][2 * float_lanes];
  int32_t starts[float_lanes / 4];
} Block;

// NULL unless any four neighbours draw on only eight source samples, as they do down to about 0.6 of the size.
// Picking from one load is then three times as fast as a load for each.
static Block *make_blocks(const Filter *filter) {
  if (filter->count < float_lanes || filter->taps > 4) return NULL;
  Block *blocks = calloc((filter->count + float_lanes - 1) / float_lanes, sizeof(Block));
  for (int next = 0; blocks && next < filter->count; next += float_lanes) {
    Block *block = blocks + next / float_lanes;
    for (int lane = 0; lane < float_lanes; lane++) {
      int x = vector_start(next, float_lanes, filter->count) + lane;
      if (lane % 4 == 0) block->starts[lane / 4] = filter->starts[x];
      for (int tap = 0; tap < filter->taps; tap++) {
        int sample = filter->starts[x] + tap - block->starts[lane / 4];
        int16_t weight = *weight_of(filter, x, tap);
        if (weight == 0) continue;
        if (sample >= 8) {
          free(blocks);
          return NULL;
        }
        int slot = 2 * lane + tap % 2;
        block->weights[tap / 2][slot] = weight;
        block->picks[tap / 2][2 * slot] = (uint8_t)(2 * sample);
        block->picks[tap / 2][2 * slot + 1] = (uint8_t)(2 * sample + 1);
      }
    }
  }
  return blocks;
}

VECTOR_INLINE Shorts load_as_15_bits(const uint8_t *row, int x, int bits) {
  if (bits == 8) return load_bytes(row + x) << 7;
  Shorts samples;
  memcpy(&samples, row + 2 * x, sizeof samples);
  return (samples & (int16_t)((1 << bits) - 1)) << (int16_t)(15 - bits);
}

// Returns how many samples it has done, which leaves less than a vector.
// A frame has left the caches by the time that it is shown, so the samples `ahead` bytes further on are asked for now.
VECTOR static int blend_vector(RowPair pair, int bits, bool begins, int16_t *blend, int width, intptr_t ahead) {
  int x = 0;
  for (; x + short_lanes <= width; x += short_lanes) {
    for (int n = 0; n < 2; n++) __builtin_prefetch((void *)((intptr_t)pair.rows[n] + (bits > 8 ? 2 * x : x) + ahead));
    Shorts sum = {0};
    if (!begins) memcpy(&sum, blend + x, sizeof sum);
    sum += weighted(load_as_15_bits(pair.rows[0], x, bits), pair.weights[0]);
    sum += weighted(load_as_15_bits(pair.rows[1], x, bits), pair.weights[1]);
    memcpy(blend + x, &sum, sizeof sum);
  }
  return x;
}

VECTOR_INLINE void store_sums(Ints sums, int bits, uint8_t *row, int x) {
  int shift = 2 * precision - bits;
  if (bits > 8) {
    store_shorts((uint16_t *)row + x, (sums + (1 << (shift - 1))) >> shift);
  } else {
    store_bytes(row + x, (sums + (1 << (shift - 1))) >> shift);
  }
}

VECTOR static void resample_blocks(const int16_t *blend, Filter filter, const Block *block, int bits, uint8_t *row) {
  for (int next = 0; next < filter.count; next += float_lanes, block++) {
    Ints sums = pair_products(blend, block->starts, block->picks[0], block->weights[0]);
    if (filter.taps > 2) sums += pair_products(blend, block->starts, block->picks[1], block->weights[1]);
    store_sums(sums, bits, row, vector_start(next, float_lanes, filter.count));
  }
}

VECTOR static void resample_vector(const int16_t *blend, Filter filter, int bits, uint8_t *row) {
  for (int next = 0; next < filter.count; next += float_lanes) {
    int x = vector_start(next, float_lanes, filter.count);
    Ints sums = dot_products(blend, filter.starts + x, filter.weights + 4 * x);
    for (int tap = 4; tap < filter.taps; tap += 4) {
      sums += dot_products(blend + tap, filter.starts + x, weight_of(&filter, x, tap));
    }
    store_sums(sums, bits, row, x);
  }
}
#endif

static void blend_rows(Plane source, const Filter *down, int y, bool uses_vectors, int16_t *blend) {
  const uint8_t *top = source.data + (intptr_t)down->starts[y] * source.stride;
  for (int tap = 0; tap < down->taps; tap += 2) {
    RowPair pair;
    for (int n = 0; n < 2; n++) {
      pair.weights[n] = *weight_of(down, y, tap + n);
      // A row without weight can lie outside the picture.
      pair.rows[n] = pair.weights[n] == 0 ? top : top + (intptr_t)(tap + n) * source.stride;
    }
    if (tap > 0 && pair.weights[0] == 0 && pair.weights[1] == 0) continue;
    int done = 0;
#if HAS_VECTORS
    if (uses_vectors) done = blend_vector(pair, source.bits, tap == 0, blend, source.width, 4 * (intptr_t)source.stride);
#endif
    blend_scalar(pair, source.bits, tap == 0, blend, done, source.width);
  }
}

static void scale_rows(Plane source, Plane target, Filter across, Filter down, bool uses_vectors, int16_t *blend) {
#if HAS_VECTORS
  if (uses_vectors && target.width >= float_lanes) {
    Block *blocks = make_blocks(&across);
    for (int y = 0; y < target.height; y++) {
      uint8_t *row = target.data + (intptr_t)y * target.stride;
      blend_rows(source, &down, y, true, blend);
      if (blocks) {
        resample_blocks(blend, across, blocks, target.bits, row);
      } else {
        resample_vector(blend, across, target.bits, row);
      }
    }
    free(blocks);
    return;
  }
#endif
  for (int y = 0; y < target.height; y++) {
    blend_rows(source, &down, y, false, blend);
    resample_scalar(blend, &across, target.bits, target.data + (intptr_t)y * target.stride);
  }
}

bool scale_plane(Plane source, Plane target, bool uses_vectors) {
  Filter across = make_filter(source.width, target.width);
  Filter down = make_filter(source.height, target.height);
  // Samples past the end of the row are read, with a weight of zero.
  int16_t *blend = calloc(source.width + 4 * across.groups + 8, sizeof(int16_t));
  bool has_memory = blend && across.starts && across.weights && down.starts && down.weights;
  if (has_memory) scale_rows(source, target, across, down, uses_vectors && has_vector_kernels(), blend);
  free(blend);
  free_filter(&across);
  free_filter(&down);
  return has_memory;
}
