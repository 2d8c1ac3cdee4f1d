// Each row of the target is made in two steps: source rows are blended into one, and that row is resampled.
#include <stdlib.h>

#include "kernels.h"
#include "vectors.h"

// Weights add up to 2^14, and a blended row has samples of 14 bits.
enum { precision = 14 };

// Which source samples make each target sample, along one side. Weights come in groups of four.
typedef struct {
  int count;
  int groups;
  int32_t *starts;
  // By group, then by target sample, then by tap.
  int16_t *weights;
} Filter;

static int16_t *weight_of(const Filter *filter, int sample, int tap) {
  return filter->weights + ((size_t)(tap / 4) * filter->count + sample) * 4 + tap % 4;
}

// Lengths are in units of which a source sample has 2 * `to`, so that all edges are whole numbers.
static Filter make_filter(int from, int to) {
  int64_t unit = 2 * (int64_t)to;
  int64_t reach = from > to ? from : to;
  int taps = (from + to - 1) / to + 1;
  Filter filter = {.count = to, .groups = (taps + 3) / 4};
  filter.starts = malloc(to * sizeof(int32_t));
  filter.weights = calloc((size_t)filter.groups * to * 4, sizeof(int16_t));
  if (!filter.starts || !filter.weights) return filter;
  for (int sample = 0; sample < to; sample++) {
    int64_t centre = (2 * (int64_t)sample + 1) * from;
    int64_t low = centre > reach ? centre - reach : 0;
    int64_t high = centre + reach < from * unit ? centre + reach : from * unit;
    int start = filter.starts[sample] = (int)(low / unit);
    int given = 0;
    for (int tap = 0; given < 1 << precision; tap++) {
      int64_t edge = (start + tap + 1) * unit;
      int covered = edge < high ? (int)(((edge - low) << precision) / (high - low)) : 1 << precision;
      *weight_of(&filter, sample, tap) = (int16_t)(covered - given);
      given = covered;
    }
  }
  return filter;
}

// Adds one source row to the blend, or begins the blend with it. Bits that a sample should not have are dropped.
static void blend_scalar(const Plane *source, const uint8_t *row, int16_t weight, bool is_first, int16_t *blend) {
  for (int x = 0; x < source->width; x++) {
    int sample = source->bits > 8 ? ((const uint16_t *)row)[x] & ((1 << source->bits) - 1) : row[x];
    int share = ((sample << (15 - source->bits)) * weight + (1 << 14)) >> 15;
    blend[x] = (int16_t)(is_first ? share : blend[x] + share);
  }
}

static void resample_scalar(const int16_t *blend, const Filter *filter, int bits, uint8_t *row) {
  int shift = 2 * precision - bits;
  for (int x = 0; x < filter->count; x++) {
    int sum = 1 << (shift - 1);
    for (int tap = 0; tap < filter->groups * 4; tap++) sum += blend[filter->starts[x] + tap] * *weight_of(filter, x, tap);
    if (bits > 8) {
      ((uint16_t *)row)[x] = (uint16_t)(sum >> shift);
    } else {
      row[x] = (uint8_t)(sum >> shift < 255 ? sum >> shift : 255);
    }
  }
}

#if HAS_VECTORS
VECTOR static void blend_vector(const Plane *source, const uint8_t *row, int16_t weight, bool is_first, int16_t *blend) {
  const int bits = source->bits;
  const int16_t mask = (int16_t)((1 << bits) - 1);
  const int whole = source->width / short_lanes * short_lanes;
  for (int x = 0; x < whole; x += short_lanes) {
    Shorts samples;
    Shorts sum = {0};
    if (bits > 8) {
      memcpy(&samples, row + 2 * x, sizeof samples);
      samples = (samples & mask) << (int16_t)(15 - bits);
    } else {
      samples = load_bytes(row + x) << 7;
    }
    if (!is_first) memcpy(&sum, blend + x, sizeof sum);
    sum += weighted(samples, weight);
    memcpy(blend + x, &sum, sizeof sum);
  }
  Plane rest = {.width = source->width - whole, .bits = bits};
  blend_scalar(&rest, row + (bits > 8 ? 2 * whole : whole), weight, is_first, blend + whole);
}

VECTOR static void resample_vector(const int16_t *blend, const Filter *shared, int bits, uint8_t *row) {
  // A copy, which the stores to `row` cannot be thought to change.
  const Filter filter = *shared;
  const int shift = 2 * precision - bits;
  if (filter.count < float_lanes) return resample_scalar(blend, shared, bits, row);
  for (int next = 0; next < filter.count; next += float_lanes) {
    int x = vector_start(next, float_lanes, filter.count);
    Ints sums = dot_products(blend, filter.starts + x, filter.weights + 4 * x) + (1 << (shift - 1));
    for (int group = 1; group < filter.groups; group++) {
      sums += dot_products(blend + 4 * group, filter.starts + x, weight_of(&filter, x, 4 * group));
    }
    if (bits > 8) {
      store_shorts((uint16_t *)row + x, sums >> shift);
    } else {
      store_bytes(row + x, sums >> shift);
    }
  }
}
#else
#define blend_vector blend_scalar
#define resample_vector resample_scalar
#endif

bool scale_plane(Plane source, Plane target, bool uses_vectors) {
  uses_vectors = uses_vectors && has_vector_kernels();
  Filter across = make_filter(source.width, target.width);
  Filter down = make_filter(source.height, target.height);
  // Taps past the end of the row are read, with a weight of zero.
  int16_t *blend = calloc(source.width + 4 * across.groups, sizeof(int16_t));
  bool has_memory = blend && across.starts && across.weights && down.starts && down.weights;
  for (int y = 0; has_memory && y < target.height; y++) {
    bool is_first = true;
    for (int tap = 0; tap < down.groups * 4; tap++) {
      int16_t weight = *weight_of(&down, y, tap);
      if (weight == 0) continue;
      const uint8_t *row = source.data + (intptr_t)(down.starts[y] + tap) * source.stride;
      (uses_vectors ? blend_vector : blend_scalar)(&source, row, weight, is_first, blend);
      is_first = false;
    }
    uint8_t *row = target.data + (intptr_t)y * target.stride;
    (uses_vectors ? resample_vector : resample_scalar)(blend, &across, target.bits, row);
  }
  free(blend);
  free(across.starts);
  free(across.weights);
  free(down.starts);
  free(down.weights);
  return has_memory;
}
