#include "kernels.h"

#if defined(__x86_64__)
#include <stdlib.h>
#include <tmmintrin.h>

// For eight output pixels: where their sixteen input bytes start, which two each takes, and with which weights.
typedef struct {
  int start;
  uint8_t picks[16];
  int8_t weights[16];
} Block;

// The centre of output pixel `place` in 64ths of an input pixel, kept short of the last one.
static int position(int place, int from, int to) {
  int64_t sixty_fourths = ((int64_t)place * 2 + 1) * from * 32 / to - 32;
  int64_t last = (int64_t)(from - 1) * 64 - 1;
  return (int)(sixty_fourths < last ? sixty_fourths : last);
}

__attribute__((target("ssse3"))) static inline __m128i mix(__m128i pairs, __m128i weights) {
  return _mm_mulhrs_epi16(_mm_maddubs_epi16(pairs, weights), _mm_set1_epi16(512));
}

__attribute__((target("ssse3"))) static void blend_rows(
    const uint8_t *upper, const uint8_t *lower, int share, uint8_t *row, int width) {
  __m128i weights = _mm_set1_epi16((short)(share << 8 | (64 - share)));
  for (int next = 0; next < width; next += 16) {
    // The last block overlaps the one before, so that nothing past the row is read.
    int x = next + 16 <= width ? next : width - 16;
    __m128i a = _mm_loadu_si128((const __m128i *)(upper + x)), b = _mm_loadu_si128((const __m128i *)(lower + x));
    __m128i mixed = _mm_packus_epi16(mix(_mm_unpacklo_epi8(a, b), weights), mix(_mm_unpackhi_epi8(a, b), weights));
    _mm_storeu_si128((__m128i *)(row + x), mixed);
  }
}

__attribute__((target("ssse3"))) static void narrow_row(
    const uint8_t *row, const Block *blocks, int count, uint8_t *target) {
  for (const Block *block = blocks; block < blocks + count; block++, target += 8) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(row + block->start));
    __m128i pairs = _mm_shuffle_epi8(bytes, _mm_loadu_si128((const __m128i *)block->picks));
    __m128i mixed = mix(pairs, _mm_loadu_si128((const __m128i *)block->weights));
    _mm_storel_epi64((__m128i *)target, _mm_packus_epi16(mixed, mixed));
  }
}

bool shrink_plane(
    const uint8_t *source, int source_stride, int source_width, int source_height, uint8_t *target, int target_stride,
    int target_width, int target_height) {
  if (!__builtin_cpu_supports("ssse3") || source_width < 16 || source_height < 2 || target_width > source_width ||
      target_height > source_height || target_width * 2 < source_width || target_height * 2 < source_height) {
    return false;
  }
  int count = (target_width + 7) / 8;
  Block *blocks = calloc(1, count * sizeof(Block) + source_width + 16);
  if (!blocks) return false;
  uint8_t *row = (uint8_t *)(blocks + count);
  for (int x = 0; x < count * 8; x++) {
    Block *block = blocks + x / 8;
    int place = position(x, source_width, target_width), lane = x % 8 * 2;
    if (lane == 0) block->start = place / 64;
    for (int side = 0; side < 2; side++) {
      block->picks[lane + side] = (uint8_t)(place / 64 - block->start + side);
      block->weights[lane + side] = (int8_t)(side ? place % 64 : 64 - place % 64);
    }
  }
  for (int y = 0; y < target_height; y++) {
    int place = position(y, source_height, target_height);
    const uint8_t *upper = source + (intptr_t)(place / 64) * source_stride;
    blend_rows(upper, upper + source_stride, place % 64, row, source_width);
    narrow_row(row, blocks, count, target + (intptr_t)y * target_stride);
  }
  free(blocks);
  return true;
}
#else
bool shrink_plane(
    const uint8_t *source, int source_stride, int source_width, int source_height, uint8_t *target, int target_stride,
    int target_width, int target_height) {
  return false;
}
#endif
