cli_sources += files('check.c', 'compare.c', 'contact_sheet.c', 'convert.c', 'dump.c', 'edit.c', 'frames.c', 'help.c',
                     'info.c', 'join.c', 'list.c', 'montage.c', 'new.c', 'provenance.c', 'render.c', 'scene_files.c',
                     'scene_hash.c', 'schema.c', 'stats.c', 'watch.c')
