// All that differs between AVX2 and NEON. The kernels are written once, in these terms.
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>

#define HAS_VECTORS 1
// Only functions with this mark use AVX2, so the program still runs on a processor without it.
#define VECTOR __attribute__((target("avx2,fma")))
#define VECTOR_INLINE static inline __attribute__((always_inline)) VECTOR

enum { float_lanes = 8, short_lanes = 16 };
typedef float Floats __attribute__((vector_size(32)));
typedef int32_t Ints __attribute__((vector_size(32)));
typedef int16_t Shorts __attribute__((vector_size(32)));

VECTOR_INLINE Floats floats_of(float value) { return _mm256_set1_ps(value); }
VECTOR_INLINE Floats lesser(Floats a, Floats b) { return _mm256_min_ps(a, b); }
VECTOR_INLINE Floats greater(Floats a, Floats b) { return _mm256_max_ps(a, b); }
VECTOR_INLINE Floats square_root(Floats a) { return _mm256_sqrt_ps(a); }
VECTOR_INLINE Ints rounded(Floats a) { return (Ints)_mm256_cvtps_epi32(a); }

VECTOR_INLINE Floats load_floats(const uint16_t *samples) {
  return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)samples)));
}

// Half as many samples, each of them twice.
VECTOR_INLINE Floats load_floats_doubled(const uint16_t *samples) {
  __m128i half = _mm_loadl_epi64((const __m128i *)samples);
  return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_unpacklo_epi16(half, half)));
}

VECTOR_INLINE Shorts load_bytes(const uint8_t *samples) {
  return (Shorts)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)samples));
}

// (a * weight + 2^14) >> 15
VECTOR_INLINE Shorts weighted(Shorts a, int16_t weight) {
  return (Shorts)_mm256_mulhrs_epi16((__m256i)a, _mm256_set1_epi16(weight));
}

VECTOR_INLINE __m256i load_four_fours(const int16_t *row, const int32_t *starts) {
  __m256i fours[4];
  for (int lane = 0; lane < 4; lane++) {
    fours[lane] = _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)(row + starts[lane])));
  }
  return _mm256_blend_epi32(
      _mm256_blend_epi32(fours[0], fours[1], 0x0C), _mm256_blend_epi32(fours[2], fours[3], 0xC0), 0xF0);
}

// For each lane: the four samples at its start, times its four weights, added up.
VECTOR_INLINE Ints dot_products(const int16_t *row, const int32_t *starts, const int16_t *weights) {
  __m256i low = _mm256_madd_epi16(load_four_fours(row, starts), _mm256_loadu_si256((const __m256i *)weights));
  __m256i high = _mm256_madd_epi16(load_four_fours(row, starts + 4), _mm256_loadu_si256((const __m256i *)weights + 1));
  return (Ints)_mm256_permute4x64_epi64(_mm256_hadd_epi32(low, high), 0xD8);
}

// For each lane: two samples, times its two weights, added up. Four lanes share a start, and `picks` has the bytes
// of their samples, counted from there and less than sixteen.
VECTOR_INLINE Ints pair_products(const int16_t *row, const int32_t *starts, const uint8_t *picks, const int16_t *weights) {
  __m256i samples = _mm256_loadu2_m128i((const __m128i *)(row + starts[1]), (const __m128i *)(row + starts[0]));
  __m256i pairs = _mm256_shuffle_epi8(samples, _mm256_loadu_si256((const __m256i *)picks));
  return (Ints)_mm256_madd_epi16(pairs, _mm256_loadu_si256((const __m256i *)weights));
}

VECTOR_INLINE __m128i narrowed(Ints values) {
  return _mm_packus_epi32(_mm256_castsi256_si128((__m256i)values), _mm256_extracti128_si256((__m256i)values, 1));
}

VECTOR_INLINE void store_shorts(uint16_t *samples, Ints values) {
  _mm_storeu_si128((__m128i *)samples, narrowed(values));
}

VECTOR_INLINE void store_bytes(uint8_t *samples, Ints values) {
  _mm_storel_epi64((__m128i *)samples, _mm_packus_epi16(narrowed(values), narrowed(values)));
}

#elif defined(__aarch64__)
#include <arm_neon.h>

#define HAS_VECTORS 1
#define VECTOR
#define VECTOR_INLINE static inline __attribute__((always_inline))

enum { float_lanes = 4, short_lanes = 8 };
typedef float32x4_t Floats;
typedef int32x4_t Ints;
typedef int16x8_t Shorts;

VECTOR_INLINE Floats floats_of(float value) { return vdupq_n_f32(value); }
VECTOR_INLINE Floats lesser(Floats a, Floats b) { return vminq_f32(a, b); }
VECTOR_INLINE Floats greater(Floats a, Floats b) { return vmaxq_f32(a, b); }
VECTOR_INLINE Floats square_root(Floats a) { return vsqrtq_f32(a); }
VECTOR_INLINE Ints rounded(Floats a) { return vcvtnq_s32_f32(a); }
VECTOR_INLINE Floats load_floats(const uint16_t *samples) { return vcvtq_f32_u32(vmovl_u16(vld1_u16(samples))); }

VECTOR_INLINE Floats load_floats_doubled(const uint16_t *samples) {
  return vcvtq_f32_u32(vcombine_u32(vdup_n_u32(samples[0]), vdup_n_u32(samples[1])));
}

VECTOR_INLINE Shorts load_bytes(const uint8_t *samples) { return vreinterpretq_s16_u16(vmovl_u8(vld1_u8(samples))); }
VECTOR_INLINE Shorts weighted(Shorts a, int16_t weight) { return vqrdmulhq_n_s16(a, weight); }

VECTOR_INLINE Ints dot_products(const int16_t *row, const int32_t *starts, const int16_t *weights) {
  Ints products[4];
  for (int lane = 0; lane < 4; lane++) {
    products[lane] = vmull_s16(vld1_s16(row + starts[lane]), vld1_s16(weights + 4 * lane));
  }
  return vpaddq_s32(vpaddq_s32(products[0], products[1]), vpaddq_s32(products[2], products[3]));
}

VECTOR_INLINE Ints pair_products(const int16_t *row, const int32_t *starts, const uint8_t *picks, const int16_t *weights) {
  Shorts pairs = vreinterpretq_s16_u8(vqtbl1q_u8(vld1q_u8((const uint8_t *)(row + starts[0])), vld1q_u8(picks)));
  Shorts factors = vld1q_s16(weights);
  return vpaddq_s32(vmull_s16(vget_low_s16(pairs), vget_low_s16(factors)), vmull_high_s16(pairs, factors));
}

VECTOR_INLINE void store_shorts(uint16_t *samples, Ints values) { vst1_u16(samples, vqmovun_s32(values)); }

VECTOR_INLINE void store_bytes(uint8_t *samples, Ints values) {
  uint8x8_t bytes = vqmovn_u16(vcombine_u16(vqmovun_s32(values), vqmovun_s32(values)));
  memcpy(samples, &bytes, float_lanes);
}
#endif

// Where the vector that would begin at `next` does begin: the last one overlaps the one before, to stay inside the row.
static inline int vector_start(int next, int lanes, int width) { return next + lanes <= width ? next : width - lanes; }
