// OpenH264's decoder for the tests, behind plain functions because its own are a table of pointers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <wels/codec_api.h>

static inline ISVCDecoder *openh264_open(void) {
  ISVCDecoder *decoder = NULL;
  if (WelsCreateDecoder(&decoder) != 0) return NULL;
  int log_level = WELS_LOG_QUIET;
  (*decoder)->SetOption(decoder, DECODER_OPTION_TRACE_LEVEL, &log_level);
  SDecodingParam settings = {.eEcActiveIdc = ERROR_CON_DISABLE, .uiTargetDqLayer = 255};
  (*decoder)->Initialize(decoder, &settings);
  return decoder;
}

// With no bytes it gives a picture that was held back. Returns false for a decoding error.
static inline bool openh264_decode(ISVCDecoder *decoder, const unsigned char *bytes, int count, SBufferInfo *picture) {
  unsigned char *planes[3] = {0};
  return (count > 0 ? (*decoder)->DecodeFrameNoDelay(decoder, bytes, count, planes, picture)
                    : (*decoder)->FlushFrame(decoder, planes, picture)) == dsErrorFree;
}
