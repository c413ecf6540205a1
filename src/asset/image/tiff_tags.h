/* The tags of a TIFF file or an Exif block, which is laid out alike. */
#pragma once

#include "base/file.h"

enum { SR_TIFF_PHOTOMETRIC = 262, SR_TIFF_ORIENTATION = 274, SR_TIFF_EXTRA_SAMPLES = 338 };

/* The value of a tag of the first directory that holds one short number; 0 if there is none. */
size_t sr_tiff_tag(sr_bytes tiff, size_t tag);
