#include "text.h"

#include <unicode/ubrk.h>
#include <unicode/ucsdet.h>

int32_t text_decode(const void *bytes, int32_t length, uint16_t *text, int32_t room) {
  UErrorCode status = U_ZERO_ERROR;
  UCharsetDetector *detector = ucsdet_open(&status);
  ucsdet_setText(detector, bytes, length, &status);
  int32_t count = ucsdet_getUChars(ucsdet_detect(detector, &status), text, room, &status);
  ucsdet_close(detector);
  return U_SUCCESS(status) ? count : 0;
}

int32_t text_line_breaks(const uint16_t *text, int32_t length, int32_t *offsets) {
  UErrorCode status = U_ZERO_ERROR;
  UBreakIterator *breaks = ubrk_open(UBRK_LINE, "", text, length, &status);
  int32_t count = 0;
  for (int32_t offset; U_SUCCESS(status) && (offset = ubrk_next(breaks)) != UBRK_DONE;) offsets[count++] = offset;
  ubrk_close(breaks);
  return count;
}
