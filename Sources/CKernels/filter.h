// Which source samples make each target sample, along one side of a picture.
#pragma once

#include <stdint.h>
#include <stdlib.h>

// The weights of a target sample add up to 2^14.
enum { precision = 14 };

typedef struct {
  // Of target samples.
  int count;
  // Weights come in groups of four. `taps` is the most that any sample really uses.
  int groups;
  int taps;
  int32_t *starts;
  // By group, then by target sample, then by tap.
  int16_t *weights;
} Filter;

static inline int16_t *weight_of(const Filter *filter, int sample, int tap) {
  return filter->weights + ((size_t)(tap / 4) * filter->count + sample) * 4 + tap % 4;
}

// Each target sample is the mean over its own length, or over one source sample's if that is longer.
// `starts` or `weights` is NULL if memory has run out.
static inline Filter make_filter(int from, int to) {
  // A source sample is this long, so that all edges are whole numbers.
  int64_t unit = 2 * (int64_t)to;
  int64_t reach = from > to ? from : to;
  Filter filter = {.count = to, .groups = ((from + to - 1) / to + 1 + 3) / 4};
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
      if (tap >= filter.taps) filter.taps = tap + 1;
    }
  }
  return filter;
}

static inline void free_filter(Filter *filter) {
  free(filter->starts);
  free(filter->weights);
}
