// Each row of the target is made in two steps: source rows are blended into one of floats, which is resampled.
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "kernels.h"
#include "vectors.h"

#ifndef HAS_VECTORS
#define VECTOR
#endif
#define INLINE static inline __attribute__((always_inline))

enum { lobes = 3, group = 8 };
typedef float Pixel __attribute__((vector_size(16), aligned(4), may_alias));
typedef float Group __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t PixelInts __attribute__((vector_size(16)));
typedef uint8_t PixelBytes __attribute__((vector_size(4), aligned(1), may_alias));

// For each sample of the target along one axis: its first sample of the source, and `pitch` weights.
typedef struct {
  int *starts;
  float *weights;
  int count;
  // `count`, rounded up to whole groups. The weights beyond it are zero.
  int pitch;
} Taps;

static float lanczos(float x) {
  if (fabsf(x) < 1e-5f) return 1;
  float angle = (float)M_PI * x;
  return fabsf(x) >= lobes ? 0 : lobes * sinf(angle) * sinf(angle / lobes) / (angle * angle);
}

static Taps make_taps(double origin, double length, int source, int target) {
  double step = length / target, width = fmax(1, step);
  int reach = (int)ceil(lobes * width), count = 2 * reach < source ? 2 * reach : source;
  int pitch = (count + group - 1) / group * group;
  Taps taps = {malloc(sizeof(int) * (size_t)target), calloc((size_t)target * pitch, sizeof(float)), count, pitch};
  for (int n = 0; n < target && taps.starts && taps.weights; n++) {
    double centre = origin + (n + 0.5) * step - 0.5;
    int first = (int)floor(centre) - reach + 1;
    int start = taps.starts[n] = first < 0 ? 0 : first > source - count ? source - count : first;
    float *weights = taps.weights + (size_t)n * pitch, sum = 0;
    for (int sample = first; sample < first + 2 * reach; sample++) {
      float weight = lanczos((float)((sample - centre) / width));
      weights[(sample < 0 ? 0 : sample >= source ? source - 1 : sample) - start] += weight;
      sum += weight;
    }
    for (int tap = 0; tap < count; tap++) weights[tap] /= sum;
  }
  return taps;
}

INLINE void fill(Plane source, Plane target, int channels, Taps across, Taps down, float *restrict blend) {
  int first = across.starts[0] * channels, limit = (across.starts[target.width - 1] + across.count) * channels;
  float top = (float)((1 << target.bits) - 1);
  for (int y = 0; y < target.height; y++) {
    memset(blend + first, 0, sizeof(float) * (size_t)(limit - first));
    for (int tap = 0; tap < down.count; tap++) {
      const uint8_t *row = source.data + (ptrdiff_t)(down.starts[y] + tap) * source.stride;
      float weight = down.weights[(size_t)y * down.pitch + tap];
      if (source.bits > 8) {
        for (int x = first; x < limit; x++) blend[x] += weight * ((const uint16_t *)row)[x];
      } else {
        for (int x = first; x < limit; x++) blend[x] += weight * row[x];
      }
    }
    uint8_t *row = target.data + (ptrdiff_t)y * target.stride;
    for (int x = 0; x < target.width; x++) {
      const float *weights = across.weights + (size_t)x * across.pitch, *from = blend + across.starts[x] * channels;
      if (channels == 4) {
        Pixel sum = (Pixel){0} + 0.5f;
        for (int tap = 0; tap < across.count; tap++) sum += ((const Pixel *)from)[tap] * weights[tap];
        PixelInts whole = __builtin_elementwise_max(__builtin_convertvector(sum, PixelInts), (PixelInts){0});
        ((PixelBytes *)row)[x] = __builtin_convertvector(__builtin_elementwise_min(whole, (PixelInts){0} + 255), PixelBytes);
        continue;
      }
      Group sums = {0};
      for (int tap = 0; tap < across.pitch; tap += group) sums += *(const Group *)(from + tap) * *(const Group *)(weights + tap);
      Pixel half = __builtin_shufflevector(sums, sums, 0, 1, 2, 3) + __builtin_shufflevector(sums, sums, 4, 5, 6, 7);
      float sum = (half[0] + half[2]) + (half[1] + half[3]) + 0.5f;
      sum = sum < 0 ? 0 : sum > top ? top : sum;
      if (target.bits > 8) {
        ((uint16_t *)row)[x] = (uint16_t)sum;
      } else {
        row[x] = (uint8_t)sum;
      }
    }
  }
}

VECTOR static void fill_vector(Plane source, Plane target, int channels, Taps across, Taps down, float *blend) {
  fill(source, target, channels, across, down, blend);
}

bool resample(Plane source, View view, Plane target, int channels, bool uses_vectors) {
  Taps across = make_taps(view.x, view.width, source.width, target.width);
  Taps down = make_taps(view.y, view.height, source.height, target.height);
  float *blend = calloc((size_t)(source.width + group) * channels, sizeof(float));
  bool has_memory = across.starts && across.weights && down.starts && down.weights && blend;
  if (has_memory && uses_vectors) fill_vector(source, target, channels, across, down, blend);
  if (has_memory && !uses_vectors) fill(source, target, channels, across, down, blend);
  free(across.starts), free(across.weights), free(down.starts), free(down.weights), free(blend);
  return has_memory;
}
