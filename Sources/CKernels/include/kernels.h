// The inner loops that a moving picture passes through, written for AVX2 and NEON.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// One component of a picture. Samples of more than 8 bits take two bytes, the low one first.
typedef struct {
  uint8_t *data;
  /// Bytes from one row to the next.
  int stride;
  int width;
  int height;
  /// From 8 to 14.
  int bits;
} Plane;

/// Whether this processor runs the vector code: AVX2 with FMA, or NEON.
bool has_vector_kernels(void);

/// Fills `target` from `source`. Shrinking averages the area that each sample covers, and enlarging is bilinear.
///
/// The vector code and the scalar code give the same samples. Returns false if memory has run out.
bool scale_plane(Plane source, Plane target, bool uses_vectors);

/// A part of a plane, in samples and their fractions from its top left corner.
typedef struct {
  double x, y, width, height;
} View;

/// Fills `target` with a view of `source` by a Lanczos filter, which is equally sharp at every fraction of a sample.
/// Beyond its edges the source repeats them. Each sample has one channel of up to 16 bits, or 4 `channels` of 8.
///
/// Returns false if memory has run out.
bool resample(Plane source, View view, Plane target, int channels, bool uses_vectors);

enum { light_terms = 10, gain_terms = 4, code_terms = 5 };

/// A tone map as arithmetic, because vectors are slow at looking things up. Polynomials begin with the highest power.
typedef struct {
  /// Ten-bit samples to signals from 0 to 1: the luma of black, and the factors of the colour matrix.
  float black, luma, red_v, green_u, green_v, blue_u;
  /// The square root of the light, by the signal stretched to -1...1.
  float root_of_light[light_terms];
  /// For HLG: the weights that make the luminance, with the peak as 1, and by its fourth root the factor for the light.
  bool has_system_gamma;
  float luminance[3], system_gain[gain_terms];
  /// Light up to `knee` passes unchanged. The rest rolls off, so that `peak` becomes 1.
  float knee, peak;
  /// Rows for red, green and blue: the screen's primaries from the picture's.
  float primaries[9];
  /// The 8-bit sRGB code by the square root of the light. Below `toe` it is `toe_slope` times the light instead.
  float code[code_terms];
  float toe, toe_slope;
} ToneCurve;

/// Maps ten-bit 4:2:0 planes to opaque pixels, blue first. `pixels` needs the width of `y`, which must be even.
///
/// Returns false, having done nothing, without vector kernels and for a picture narrower than one vector.
bool tone_map(const ToneCurve *curve, Plane y, Plane u, Plane v, uint8_t *pixels, int stride, int height);
