sources += files('color.c', 'color_cicp.c', 'color_icc.c', 'decode_cmyk.c', 'decode_libav.c', 'decoders.c', 'exr.c',
                 'image.c', 'orientation.c', 'png_decoder.c', 'svg.c', 'tiff_tags.c')
