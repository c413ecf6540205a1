#include "sim/shape/shape.h"

const sr_kind *const sr_shapes[] = {
    &sr_shape_point.kind,
    &sr_shape_line.kind,
    &sr_shape_box.kind,
    &sr_shape_disc.kind,
    &sr_shape_ring.kind,
    &sr_shape_sphere.kind,
    &sr_shape_cone.kind,
    &sr_shape_polygon.kind,
    &sr_shape_path.kind,
    &sr_shape_model.kind,
    &sr_shape_image.kind,
    &sr_shape_text.kind,
    NULL,
};
