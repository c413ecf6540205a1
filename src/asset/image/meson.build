sources += files('color.c', 'color_cicp.c', 'color_icc.c', 'decode_cmyk.c', 'decode_libav.c', 'decode_png.c', 'image.c',
                 'orientation.c', 'picture.c', 'plain_png.c', 'tiff_tags.c')
