/* FFmpeg's large libraries, each of which is loaded at its first call. libavutil is small, and is linked. */
#pragma once

#include "base/lazy.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

#define SR_AVCODEC(name) SR_LAZY("libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR), name)
#define SR_AVFORMAT(name) SR_LAZY("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), name)
#define SR_SWRESAMPLE(name) SR_LAZY("libswresample.so." AV_STRINGIFY(LIBSWRESAMPLE_VERSION_MAJOR), name)
#define SR_SWSCALE(name) SR_LAZY("libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR), name)
