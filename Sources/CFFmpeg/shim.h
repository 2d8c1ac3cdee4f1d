// FFmpeg for Swift: the macros that Swift cannot import, and one spelling for what differs between versions.
#pragma once

#include <errno.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/aes_ctr.h>
#include <libavutil/cpu.h>
#include <libavutil/crc.h>
#include <libavutil/display.h>
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/sha.h>
#include <libavutil/timecode.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

static const int ff_error_again = AVERROR(EAGAIN);
static const int ff_error_end = AVERROR_EOF;
static const int ff_error_http_server = AVERROR_HTTP_SERVER_ERROR;
static const int ff_error_exit = AVERROR_EXIT;
static const int ff_error_invalid_data = AVERROR_INVALIDDATA;
static const int64_t ff_no_timestamp = INT64_MIN;

// Opaque before FFmpeg 8 and a struct since, which Swift sees as different pointer types.
typedef struct SwsContext *ff_scaler;

static const int ff_scale_point = SWS_POINT;
static const int ff_scale_quickly = SWS_FAST_BILINEAR;
static const int ff_scale_bilinear = SWS_BILINEAR;
static const int ff_scale_bicubic = SWS_BICUBIC;
static const int ff_scale_area = SWS_AREA;
static const int ff_scale_accurately = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;

static inline int ff_frame_is_interlaced(const AVFrame *frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  return (frame->flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
  return frame->interlaced_frame;
#endif
}

static inline int ff_frame_is_top_field_first(const AVFrame *frame) {
#ifdef AV_FRAME_FLAG_TOP_FIELD_FIRST
  return (frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
  return frame->top_field_first;
#endif
}

static inline void ff_frame_copy_interlacing(AVFrame *frame, const AVFrame *model) {
#ifdef AV_FRAME_FLAG_INTERLACED
  frame->flags = model->flags;
#else
  frame->interlaced_frame = model->interlaced_frame;
  frame->top_field_first = model->top_field_first;
#endif
}

static inline void ff_frame_clear_interlacing(AVFrame *frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
#else
  frame->interlaced_frame = frame->top_field_first = 0;
#endif
}

static inline const uint8_t *ff_stream_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t *size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
  const AVPacketSideData *found =
      av_packet_side_data_get(stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, type);
  *size = found ? found->size : 0;
  return found ? found->data : NULL;
#else
  return av_stream_get_side_data(stream, type, size);
#endif
}

static inline void ff_stream_add_side_data(AVStream *stream, enum AVPacketSideDataType type, const uint8_t *data,
                                           size_t size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
  AVPacketSideData *added = av_packet_side_data_new(&stream->codecpar->coded_side_data,
                                                    &stream->codecpar->nb_coded_side_data, type, size, 0);
  uint8_t *copy = added ? added->data : NULL;
#else
  uint8_t *copy = av_stream_new_side_data(stream, type, size);
#endif
  if (copy) memcpy(copy, data, size);
}

// Since FFmpeg 6.1 side data is part of the parameters, and is copied along with them.
static inline void ff_parameters_clear_side_data(AVCodecParameters *parameters) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
  av_packet_side_data_free(&parameters->coded_side_data, &parameters->nb_coded_side_data);
#endif
}

// Ends with AV_PIX_FMT_NONE. NULL means any.
static inline const enum AVPixelFormat *ff_encoder_pixel_formats(const AVCodec *codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void *formats = NULL;
  avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
  return formats;
#else
  return codec->pix_fmts;
#endif
}

static inline enum AVSampleFormat ff_encoder_sample_format(const AVCodec *codec) {
  const void *formats = NULL;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_SAMPLE_FORMAT, 0, &formats, NULL);
#else
  formats = codec->sample_fmts;
#endif
  return formats ? *(const enum AVSampleFormat *)formats : AV_SAMPLE_FMT_FLTP;
}

// A decoded frame's duration is in the source's time base, which an encoder would take for its own.
static inline void ff_frame_clear_duration(AVFrame *frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  frame->duration = 0;
#else
  frame->pkt_duration = 0;
#endif
}

// Before FFmpeg 6 the x265 wrapper keeps a copy of a tag that is not 0, and loses it if the frame never comes out.
static inline void ff_frame_clear_tag(AVFrame *frame) {
#if LIBAVUTIL_VERSION_MAJOR < 58
  frame->reordered_opaque = 0;
#endif
}

// Newer versions give raw DV the ticks of its clock, 60000 a second, as its average rate.
static inline AVRational ff_stream_average_rate(const AVStream *stream) {
  return av_q2d(stream->avg_frame_rate) > 10000 ? stream->r_frame_rate : stream->avg_frame_rate;
}

// Newer versions give a raw stream an average rate of 25, whatever its bitstream says.
static inline AVRational ff_stream_frame_rate(const AVFormatContext *context, const AVStream *stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 11, 100)
  if ((context->iformat->flags & AVFMT_NOTIMESTAMPS) && stream->codecpar->framerate.num > 0) {
    return stream->codecpar->framerate;
  }
#endif
  return ff_stream_average_rate(stream);
}

// The context owns the chapter.
static inline AVChapter *ff_add_chapter(AVFormatContext *context) {
  AVChapter *chapter = av_mallocz(sizeof *chapter);
  if (chapter && av_dynarray_add_nofree(&context->chapters, (int *)&context->nb_chapters, chapter) < 0) {
    av_freep(&chapter);
  }
  return chapter;
}

// Readers subtract a Matroska track's codec delay from its timestamps. Before FFmpeg 6 the muxer did not add it.
static const int ff_matroska_adds_codec_delay = LIBAVFORMAT_VERSION_MAJOR >= 60;
// Before FFmpeg 6.1 a display matrix was neither written to Matroska nor read from it.
static const int ff_matroska_holds_rotation = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);

// Its parameter was an int and became the enum, which are different types to Swift.
static inline AVCodecParserContext *ff_parser_init(enum AVCodecID codec) { return av_parser_init(codec); }

// A container's crop. Before FFmpeg 7.1 it is not read, and no side data has this type.
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 10, 100)
static const unsigned ff_side_data_crop = AV_PKT_DATA_FRAME_CROPPING;
#else
static const unsigned ff_side_data_crop = AV_PKT_DATA_NB;
#endif
