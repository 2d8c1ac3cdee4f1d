// Each loop is written once, in the compiler's own vectors, and compiled twice: for AVX2 or NEON, and for any processor.
#include "matching.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "vectors.h"

#ifndef HAS_VECTORS
#define VECTOR
#endif
#define INLINE static inline __attribute__((always_inline))

enum { lanes = 32 };
typedef uint8_t Bytes __attribute__((vector_size(lanes), aligned(1), may_alias));
typedef uint64_t Words __attribute__((vector_size(lanes)));

// By how much `a` is greater than `b`, or zero.
#define EXCESS(a, b) __builtin_elementwise_sub_sat(a, b)
#define IS_ANY(bytes) (__builtin_reduce_or((Words)(bytes)) != 0)
#define ALL(value) ((Bytes){0} + (uint8_t)(value))

static inline int least(int a, int b) { return a < b ? a : b; }
static inline int most(int a, int b) { return a > b ? a : b; }
static inline const uint8_t *at(Plane plane, int x, int y) { return plane.data + (ptrdiff_t)y * plane.stride + x; }

// MARK: Changes

INLINE bool column_differs(Plane before, Plane after, int x, int top, int bottom, int noise) {
  if (before.width < lanes) {
    for (int y = top; y < bottom; y += 2) {
      for (int n = 0; n < before.width; n++) {
        if (abs(*at(before, n, y) - *at(after, n, y)) > noise) return true;
      }
    }
    return false;
  }
  x = vector_start(x, lanes, before.width);
  Bytes greatest = {0};
  for (int y = top; y < bottom; y += 2) {
    Bytes a = *(const Bytes *)at(before, x, y), b = *(const Bytes *)at(after, x, y);
    greatest = __builtin_elementwise_max(greatest, EXCESS(a, b) | EXCESS(b, a));
  }
  return IS_ANY(EXCESS(greatest, ALL(noise)));
}

INLINE bool changes(Plane before, Plane after, int noise, Columns *bands) {
  bool has_any = false;
  for (int top = 0; top < before.height; top += band_height) {
    int bottom = least(top + band_height, before.height), first = 0, last = (before.width - 1) / lanes * lanes;
    while (first <= last && !column_differs(before, after, first, top, bottom, noise)) first += lanes;
    while (last > first && !column_differs(before, after, last, top, bottom, noise)) last -= lanes;
    bool is_changed = first <= last;
    has_any |= is_changed;
    if (is_changed && !bands) return true;
    if (!bands) continue;
    bands[top / band_height] =
        is_changed ? (Columns){most(0, least(first, before.width - lanes)), least(last + lanes, before.width)}
                   : (Columns){0, 0};
  }
  return has_any;
}

VECTOR static bool changes_vector(Plane before, Plane after, int noise, Columns *bands) {
  return changes(before, after, noise, bands);
}

bool find_changes(Plane before, Plane after, int noise, Columns *bands, bool uses_vectors) {
  return uses_vectors ? changes_vector(before, after, noise, bands) : changes(before, after, noise, bands);
}

int sample_range(Plane plane) {
  uint8_t low = 255, high = 0;
  for (int y = 0; y < plane.height; y++) {
    const uint8_t *row = at(plane, 0, y);
    for (int x = 0; x < plane.width; x++) {
      low = row[x] < low ? row[x] : low;
      high = row[x] > high ? row[x] : high;
    }
  }
  return most(0, high - low);
}

// MARK: Contrasts

// How many of the first `count` contrasts must hold. Nearly all places fail after four or eight.
static inline int needed(int count) { return count <= 4 ? count / 2 : count <= 8 ? count * 5 / 8 : count * 11 / 16; }

static bool contrasts_hold(Plane picture, const Contrast *contrasts, int count, int x, int y) {
  int same = 0, reversed = 0;
  for (int done = 0, stage = 4; done < count; stage *= 2) {
    for (; done < least(stage, count); done++) {
      Contrast one = contrasts[done];
      int step = *at(picture, x + one.light.x, y + one.light.y) - *at(picture, x + one.dark.x, y + one.dark.y);
      same += step > one.least;
      reversed += -step > one.least;
    }
    if (most(same, reversed) < needed(done)) return false;
  }
  return true;
}

// Counts contrasts `first` up to `limit` for a vector of places, and leaves the loop if none of them can still hold.
#define COUNT(first, limit)                                                                 \
  for (int n = first; n < (limit); n++) {                                                   \
    Bytes a = *(const Bytes *)(corner + light[n]), b = *(const Bytes *)(corner + dark[n]);  \
    same += __builtin_elementwise_min(EXCESS(EXCESS(a, b), floor[n]), ALL(1));              \
    reversed += __builtin_elementwise_min(EXCESS(EXCESS(b, a), floor[n]), ALL(1));          \
  }                                                                                         \
  holds = EXCESS(__builtin_elementwise_max(same, reversed), ALL(needed(limit) - 1));        \
  if (!IS_ANY(holds)) continue;

VECTOR static int contrasts_vector(Plane picture, const Contrast *contrasts, int count, Area corners, Spot *hits,
                                   int capacity) {
  ptrdiff_t light[most_contrasts], dark[most_contrasts];
  Bytes floor[most_contrasts] __attribute__((aligned(lanes)));
  for (int n = 0; n < count; n++) {
    light[n] = (ptrdiff_t)contrasts[n].light.y * picture.stride + contrasts[n].light.x;
    dark[n] = (ptrdiff_t)contrasts[n].dark.y * picture.stride + contrasts[n].dark.x;
    floor[n] = ALL(contrasts[n].least);
  }
  int found = 0, second = least(16, count);
  for (int y = corners.y; y < corners.y + corners.height; y++) {
    for (int next = 0; next < corners.width; next += lanes) {
      int start = vector_start(next, lanes, corners.width);
      const uint8_t *corner = at(picture, corners.x + start, y);
      Bytes same = {0}, reversed = {0}, holds;
      COUNT(0, 4)
      COUNT(4, 8)
      COUNT(8, second)
      COUNT(second, count)
      for (int lane = next - start; lane < lanes; lane++) {
        if (!holds[lane] || !contrasts_hold(picture, contrasts, count, corners.x + start + lane, y)) continue;
        if (found == capacity) return found;
        hits[found++] = (Spot){corners.x + start + lane, y};
      }
    }
  }
  return found;
}

int find_contrasts(Plane picture, const Contrast *contrasts, int count, Area corners, Spot *hits, int capacity,
                   bool uses_vectors) {
  count = least(count, most_contrasts);
  if (uses_vectors && corners.width >= lanes && count >= 8) {
    return contrasts_vector(picture, contrasts, count, corners, hits, capacity);
  }
  int found = 0;
  for (int y = corners.y; y < corners.y + corners.height; y++) {
    for (int x = corners.x; x < corners.x + corners.width && found < capacity; x++) {
      if (contrasts_hold(picture, contrasts, count, x, y)) hits[found++] = (Spot){x, y};
    }
  }
  return found;
}

// MARK: Likeness

enum { longest_row = 512, most_rows = 16 };

// `count` samples of a row from a place in half pixels. The two kernels, 1 2 1 and 1 3 3 1, smooth about alike.
INLINE void smooth_row(Plane plane, int half_x, int half_y, int count, float *row) {
  static const int16_t kernels[2][4] = {{2, 4, 2, 0}, {1, 3, 3, 1}};
  const int16_t *across = kernels[half_x & 1], *down = kernels[half_y & 1];
  const uint8_t *rows[4];
  for (int n = 0; n < 4; n++) rows[n] = at(plane, 0, most(0, least(plane.height - 1, (half_y >> 1) - 1 + n)));
  int16_t blend[longest_row + 3];
  int left = (half_x >> 1) - 1, first = most(0, -left), limit = least(count + 3, plane.width - left);
  for (int n = first; n < limit; n++) {
    int x = left + n;
    blend[n] = (int16_t)(rows[0][x] * down[0] + rows[1][x] * down[1] + rows[2][x] * down[2] + rows[3][x] * down[3]);
  }
  for (int n = 0; n < first; n++) blend[n] = blend[first];
  for (int n = limit; n < count + 3; n++) blend[n] = blend[limit - 1];
  for (int n = 0; n < count; n++) {
    row[n] = (int16_t)(blend[n] * across[0] + blend[n + 1] * across[1] + blend[n + 2] * across[2] +
                       blend[n + 3] * across[3] - 128 * 64);
  }
}

INLINE Likeness likeness(Plane pattern, Area part, Plane picture, Spot halves) {
#pragma clang fp reassociate(on)
  int left = most(part.x, -(halves.x >> 1)), right = least(part.x + part.width, picture.width - (halves.x >> 1));
  int top = most(part.y, -(halves.y >> 1)), bottom = least(part.y + part.height, picture.height - (halves.y >> 1));
  double both = 0, own = 0, other = 0;
  for (int y = top; y < bottom; y += (bottom - top + most_rows - 1) / most_rows) {
    for (int x = left; x < right; x += longest_row) {
      int count = least(longest_row, right - x);
      float a[longest_row], b[longest_row], sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
      smooth_row(pattern, 2 * x, 2 * y, count, a);
      smooth_row(picture, 2 * x + halves.x, 2 * y + halves.y, count, b);
      for (int n = 0; n < count; n++) sum_a += a[n], sum_b += b[n];
      for (int n = 0; n < count; n++) {
        float p = a[n] - sum_a / count, q = b[n] - sum_b / count;
        aa += p * p, bb += q * q, ab += p * q;
      }
      both += ab, own += aa, other += bb;
    }
  }
  if (own < 1 || other < 1) return (Likeness){0, 0, halves};
  return (Likeness){(float)(both / sqrt(own * other)), (float)sqrt(other / own), halves};
}

// Climbs towards the peak, and gives up at once where there is none near.
INLINE Likeness climb(Plane pattern, Area part, Plane picture, Spot start, int reach) {
  Likeness best = likeness(pattern, part, picture, start);
  if (fabsf(best.score) < 0.25f) return best;
  static const Spot steps[4] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  for (int length = most(1, reach / 3); length > 0; length /= 2) {
    for (int n = 0, failures = 0; failures < 4 && fabsf(best.score) < 0.98f; n = (n + 1) & 3) {
      Spot next = {best.halves.x + steps[n].x * length, best.halves.y + steps[n].y * length};
      failures++;
      if (abs(next.x - start.x) > reach || abs(next.y - start.y) > reach) continue;
      Likeness tried = likeness(pattern, part, picture, next);
      if (fabsf(tried.score) > fabsf(best.score)) best = tried, failures = 0;
    }
  }
  return best;
}

VECTOR static Likeness climb_vector(Plane pattern, Area part, Plane picture, Spot start, int reach) {
  return climb(pattern, part, picture, start, reach);
}

Likeness best_likeness(Plane pattern, Area part, Plane picture, Spot halves, int reach, bool uses_vectors) {
  return uses_vectors ? climb_vector(pattern, part, picture, halves, reach) : climb(pattern, part, picture, halves, reach);
}

// MARK: Cells

// Compilers turn each row into one instruction, on any processor.
INLINE int cell_distance(const uint8_t *a, int a_stride, const uint8_t *b, int b_stride) {
  int sum = 0;
  for (int y = 0; y < cell_height; y++, a += a_stride, b += b_stride) {
#pragma clang loop unroll(disable) vectorize_width(cell_width)
    for (int x = 0; x < cell_width; x++) sum += abs(a[x] - b[x]);
  }
  return sum;
}

Cell make_cell(Plane plane, Spot corner, Spot offset) {
  Cell cell = {at(plane, corner.x, corner.y), plane.stride, offset, 0};
  // The flat block that is nearest has the median.
  int median = 0;
  for (int bit = 128; bit > 0; bit >>= 1) {
    uint8_t tried = (uint8_t)(median + bit), below = 0;
    for (int y = 0; y < cell_height; y++) {
      for (int x = 0; x < cell_width; x++) below += cell.samples[y * cell.stride + x] < tried;
    }
    if (below <= cell_width * cell_height / 2) median = tried;
  }
  uint8_t flat[cell_width];
  memset(flat, median, cell_width);
  cell.detail = cell_distance(cell.samples, cell.stride, flat, 0);
  return cell;
}

float cell_fit(Cell cell, Plane picture, Spot corner) {
  int x = corner.x + cell.offset.x, y = corner.y + cell.offset.y;
  if (x < 0 || y < 0 || x + cell_width > picture.width || y + cell_height > picture.height) return -1;
  int distance = cell_distance(cell.samples, cell.stride, at(picture, x, y), picture.stride);
  return distance >= cell.detail ? 0 : 1 - (float)distance / (float)cell.detail;
}

Placing place_cells(const Cell *cells, int count, Plane picture, Area corners, Spot likely, Placing best) {
  for (int y = corners.y; y < corners.y + corners.height; y++) {
    for (int x = corners.x; x < corners.x + corners.width; x++) {
      float sum = 0;
      int inside = 0;
      for (int n = 0; n < count; n++) {
        float fit = cell_fit(cells[n], picture, (Spot){x, y});
        if (fit >= 0) sum += fit, inside++;
        if (inside == 8 && sum < 0.5f) break;
      }
      float way = (float)(abs(x - likely.x) + abs(y - likely.y));
      float fit = sum / (float)(inside + 2) * (1 - 0.15f * way / (way + 100));
      if (fit > best.fit) best = (Placing){{x, y}, fit};
    }
  }
  return best;
}

// MARK: Correlation

// Where the parabola through three scores peaks, from the middle one.
static float vertex(float before, float middle, float after) {
  float bend = before - 2 * middle + after;
  return bend < 0 ? fmaxf(-0.5f, fminf(0.5f, 0.5f * (before - after) / bend)) : 0;
}

INLINE Peak peak(Plane patch, Plane window) {
#pragma clang fp reassociate(on)
  int area = patch.width * patch.height, columns = window.width - patch.width + 1, rows = window.height - patch.height + 1;
  float *weights = malloc(sizeof(float) * (size_t)(2 * area + window.width * window.height + columns * rows));
  if (!weights) return (Peak){0, 0, 0};
  float *model = weights + area, *samples = model + area, *scores = samples + window.width * window.height;
  float total = 0, mean = 0, energy = 0;
  for (int n = 0; n < area; n++) {
    int x = n % patch.width, y = n / patch.width;
    float u = 2 * (x + 0.5f) / patch.width - 1, v = 2 * (y + 0.5f) / patch.height - 1;
    weights[n] = (1 - 0.9f * u * u) * (1 - 0.9f * v * v);
    model[n] = *at(patch, x, y);
    total += weights[n], mean += weights[n] * model[n];
  }
  mean /= total;
  for (int n = 0; n < area; n++) {
    energy += weights[n] * (model[n] - mean) * (model[n] - mean);
    model[n] = weights[n] * (model[n] - mean);
  }
  for (int y = 0; y < window.height; y++) {
    for (int x = 0; x < window.width; x++) samples[y * window.width + x] = *at(window, x, y) - mean;
  }
  int best = 0;
  float best_rank = -2;
  for (int place = 0; place < columns * rows; place++) {
    float sum = 0, squares = 0, both = 0;
    for (int y = 0; y < patch.height; y++) {
      const float *row = samples + (place / columns + y) * window.width + place % columns;
      const float *weight = weights + y * patch.width, *wanted = model + y * patch.width;
#pragma clang loop interleave_count(1)
      for (int x = 0; x < patch.width; x++) {
        sum += weight[x] * row[x], squares += weight[x] * row[x] * row[x], both += wanted[x] * row[x];
      }
    }
    // A step of noise in each sample keeps a flat window from correlating with anything.
    scores[place] = both / sqrtf((energy + total) * (fmaxf(0, squares - sum * sum / total) + total));
    float u = place % columns - (columns - 1) / 2.0f, v = place / columns - (rows - 1) / 2.0f;
    float rank = scores[place] - 0.1f * sqrtf((u * u + v * v) / area);
    if (rank > best_rank) best_rank = rank, best = place;
  }
  int x = best % columns, y = best / columns;
  Peak found = {x, y, scores[best]};
  if (x > 0 && x < columns - 1) found.x += vertex(scores[best - 1], scores[best], scores[best + 1]);
  if (y > 0 && y < rows - 1) found.y += vertex(scores[best - columns], scores[best], scores[best + columns]);
  free(weights);
  return found;
}

VECTOR static Peak peak_vector(Plane patch, Plane window) { return peak(patch, window); }

Peak correlate(Plane patch, Plane window, bool uses_vectors) {
  return uses_vectors ? peak_vector(patch, window) : peak(patch, window);
}
