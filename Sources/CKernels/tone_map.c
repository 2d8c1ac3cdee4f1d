// The vector form of `ToneMap`, whose scalar code is the reference.
#include "kernels.h"
#include "vectors.h"

#if HAS_VECTORS
VECTOR_INLINE Floats polynomial(const float *terms, int count, Floats x) {
  Floats sum = floats_of(terms[0]);
#pragma GCC unroll 16
  for (int term = 1; term < count; term++) sum = sum * x + terms[term];
  return sum;
}

VECTOR_INLINE Floats clamped(Floats x, float low, float high) {
  return lesser(greater(x, floats_of(low)), floats_of(high));
}

VECTOR_INLINE Floats light_of(const ToneCurve *curve, Floats signal) {
  Floats root = polynomial(curve->root_of_light, light_terms, clamped(signal * 2.0f - 1.0f, -1, 1));
  return root * root;
}

// The factor that rolls `light` off. Below the knee the excess is zero, which makes it 1.
VECTOR_INLINE Floats gain_of(const ToneCurve *curve, Floats light) {
  float room = 1 - curve->knee;
  float span = (curve->peak - curve->knee) / room;
  light = greater(light, floats_of(curve->knee));
  Floats excess = lesser((light - curve->knee) * (1 / room), floats_of(span));
  Floats rolled = curve->knee * (1.0f + excess) + room * excess * (1.0f + excess * (1 / (span * span)));
  return rolled / ((1.0f + excess) * light);
}

VECTOR_INLINE Ints code_of(const ToneCurve *curve, const float *mix, Floats red, Floats green, Floats blue) {
  Floats light = red * mix[0] + green * mix[1] + blue * mix[2];
  Floats curved = polynomial(curve->code, code_terms, square_root(clamped(light, curve->toe, 1)));
  return rounded(clamped(lesser(curved, light * curve->toe_slope), 0, 255));
}

// A row goes through the steps a piece at a time. Short loops let the processor overlap their long chains of sums.
enum { piece_vectors = 16 };

VECTOR static void map_row(
    const ToneCurve *restrict curve, const uint16_t *ys, const uint16_t *us, const uint16_t *vs, uint8_t *restrict pixels,
    int width) {
  for (int first = 0; first < width; first += piece_vectors * float_lanes) {
    Floats red[piece_vectors], green[piece_vectors], blue[piece_vectors];
    int count = (width - first + float_lanes - 1) / float_lanes;
    if (count > piece_vectors) count = piece_vectors;
    for (int n = 0; n < count; n++) {
      int x = vector_start(first + n * float_lanes, float_lanes, width);
      Floats base = (load_floats(ys + x) - curve->black) * curve->luma;
      Floats u = load_floats_doubled(us + x / 2) - 512.0f;
      Floats v = load_floats_doubled(vs + x / 2) - 512.0f;
      red[n] = light_of(curve, base + v * curve->red_v);
      green[n] = light_of(curve, base - u * curve->green_u - v * curve->green_v);
      blue[n] = light_of(curve, base + u * curve->blue_u);
    }
    for (int n = 0; n < count && curve->has_system_gamma; n++) {
      Floats luminance = red[n] * curve->luminance[0] + green[n] * curve->luminance[1] + blue[n] * curve->luminance[2];
      Floats gain = polynomial(curve->system_gain, gain_terms, square_root(square_root(luminance)));
      red[n] *= gain;
      green[n] *= gain;
      blue[n] *= gain;
    }
    for (int n = 0; n < count; n++) {
      Floats gain = gain_of(curve, greater(red[n], greater(green[n], blue[n])));
      red[n] *= gain;
      green[n] *= gain;
      blue[n] *= gain;
    }
    for (int n = 0; n < count; n++) {
      Ints packed = code_of(curve, curve->primaries, red[n], green[n], blue[n]) << 16 |
                    code_of(curve, curve->primaries + 3, red[n], green[n], blue[n]) << 8 |
                    code_of(curve, curve->primaries + 6, red[n], green[n], blue[n]) | (int32_t)0xFF000000;
      memcpy(pixels + 4 * vector_start(first + n * float_lanes, float_lanes, width), &packed, sizeof packed);
    }
  }
}

static const uint16_t *row_of(Plane plane, int y) { return (const uint16_t *)(plane.data + (intptr_t)y * plane.stride); }

bool tone_map(const ToneCurve *curve, Plane y, Plane u, Plane v, uint8_t *pixels, int stride, int height) {
  if (!has_vector_kernels() || y.width < float_lanes) return false;
  for (int row = 0; row < height; row++) {
    map_row(curve, row_of(y, row), row_of(u, row / 2), row_of(v, row / 2), pixels + (intptr_t)row * stride, y.width);
  }
  return true;
}
#else
bool tone_map(const ToneCurve *curve, Plane y, Plane u, Plane v, uint8_t *pixels, int stride, int height) {
  return false;
}
#endif
