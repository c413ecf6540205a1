/* From an EXR's floats to a picture of any size. */
#pragma once

#include "asset/av/picture.h"
#include "asset/image/exr.h"

/* Fills a picture that is `linear`, or else `deep`. The EXR's values are made finite. */
void sr_linear_picture_fill(sr_exr *exr, const sr_picture *picture);
