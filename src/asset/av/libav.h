/* FFmpeg's libraries, which are loaded only for a file that needs them. The program also links libavutil, but the
 * library does not, so code that the library reaches calls that through SR_AVUTIL. */
#pragma once

#include "asset/image/color.h"
#include "base/lazy.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

#define SR_AVUTIL_FILE "libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR)
#define SR_AVCODEC_FILE "libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR)
#define SR_AVFORMAT_FILE "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR)
#define SR_SWRESAMPLE_FILE "libswresample.so." AV_STRINGIFY(LIBSWRESAMPLE_VERSION_MAJOR)
#define SR_SWSCALE_FILE "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR)

#define SR_AVUTIL(name) SR_LAZY(SR_AVUTIL_FILE, name)
#define SR_AVCODEC(name) SR_LAZY(SR_AVCODEC_FILE, name)
#define SR_AVFORMAT(name) SR_LAZY(SR_AVFORMAT_FILE, name)
#define SR_SWRESAMPLE(name) SR_LAZY(SR_SWRESAMPLE_FILE, name)
#define SR_SWSCALE(name) SR_LAZY(SR_SWSCALE_FILE, name)

/* One of these comes before any call above. The first leaves out libavformat, which no still image needs. */
bool sr_libav_load_codecs(const char *for_file, sr_where where, sr_error *error);
bool sr_libav_load(const char *for_file, sr_where where, sr_error *error);

/* What a negative status means, until the end of the enclosing block. */
#define SR_LIBAV_CAUSE(status) sr_libav_cause(status, (char[AV_ERROR_MAX_STRING_SIZE]){0})
const char *sr_libav_cause(int status, char text[AV_ERROR_MAX_STRING_SIZE]);

/* The profile is borrowed from the frame. */
sr_color_tags sr_libav_color_tags(const AVFrame *frame);

/* Opens the decoder, and gives it one whole image file. Returns a libav status. */
int sr_libav_decode_still(AVCodecContext *decoder, sr_bytes bytes, AVFrame *frame);

/* The form of RGB that swscale should make of a frame. From YUV it is planar: for packed RGB, swscale takes twice as
 * long, and rounds its weights so that chroma lands half a pixel too low. */
enum AVPixelFormat sr_libav_rgb_format(const AVFrame *frame, bool deep);
