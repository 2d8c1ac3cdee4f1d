// The inner loops of following a box. All planes here have eight bits.
#pragma once

#include "kernels.h"

typedef struct {
  int x, y, width, height;
} Area;

typedef struct {
  int x, y;
} Spot;

/// Columns from `first` up to `limit`.
typedef struct {
  int first, limit;
} Columns;

enum { band_height = 8, cell_width = 16, cell_height = 8, most_contrasts = 32 };

/// For each band of rows, the columns in which two planes of one size differ by more than `noise`. It reads every
/// second row. Returns whether there are any, which is all that it does if `bands` is null.
bool find_changes(Plane before, Plane after, int noise, Columns *bands, bool uses_vectors);

/// The lightest sample less the darkest.
int sample_range(Plane plane);

/// Two points of a pattern, the first lighter than the second by more than `least`.
typedef struct {
  Spot light, dark;
  int least;
} Contrast;

/// Lists the places among `corners` at which most of the contrasts hold, or most are reversed. No point may lie outside
/// the picture for any of them. Returns how many there are, up to `capacity`.
int find_contrasts(Plane picture, const Contrast *contrasts, int count, Area corners, Spot *hits, int capacity,
                   bool uses_vectors);

typedef struct {
  /// The correlation, from -1 to 1.
  float score;
  /// How strong the picture's detail is, where the pattern's is 1.
  float strength;
  /// Where the pattern's corner lies, in half pixels.
  Spot halves;
} Likeness;

/// Compares a part of a pattern with a picture, at the best place within `reach` half pixels of `halves`.
///
/// Both are smoothed, so that compression and fractions of a pixel count for little, and each row loses its mean, as
/// all lines of text have the same rows. What lies outside the picture is left out.
Likeness best_likeness(Plane pattern, Area part, Plane picture, Spot halves, int reach, bool uses_vectors);

/// A small block of a picture.
typedef struct {
  const uint8_t *samples;
  int stride;
  /// From the corner of the box that it belongs to.
  Spot offset;
  /// How far its samples are from a flat block, added up.
  int detail;
} Cell;

Cell make_cell(Plane plane, Spot corner, Spot offset);

/// The share of a cell's detail that the picture has, with the box's corner at `corner`. Negative outside the picture.
float cell_fit(Cell cell, Plane picture, Spot corner);

typedef struct {
  Spot corner;
  float fit;
} Placing;

/// The corner at which the cells fit best, or else `best`. Few cells and a long way from `likely` count against one.
Placing place_cells(const Cell *cells, int count, Plane picture, Area corners, Spot likely, Placing best);

typedef struct {
  /// Of the patch's corner in the window.
  float x, y;
  float score;
} Peak;

/// Where a patch correlates best with a window, which is no smaller. The middle of each counts for more.
Peak correlate(Plane patch, Plane window, bool uses_vectors);
