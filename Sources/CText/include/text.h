// Text, by ICU. Its headers stay out of this one, as they clash with those of the ICU inside Foundation.
#pragma once

#include <stdint.h>

/// Detects the encoding of `bytes`, and converts them to UTF-16. Returns the number of units written.
int32_t text_decode(const void *bytes, int32_t length, uint16_t *text, int32_t room);

/// Writes the offsets at which a line of UTF-16 may break, and returns their number. It is at most `length`.
int32_t text_line_breaks(const uint16_t *text, int32_t length, int32_t *offsets);
