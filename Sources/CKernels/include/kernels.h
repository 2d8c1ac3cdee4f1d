#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Shrinks an 8-bit plane bilinearly, to no less than half its width and height: five times as fast as swscale.
///
/// Rows of `target` need room for a multiple of 8 pixels. Returns false, having done nothing, for other sizes and on
/// processors without SSSE3.
bool shrink_plane(
    const uint8_t *source, int source_stride, int source_width, int source_height, uint8_t *target, int target_stride,
    int target_width, int target_height);
