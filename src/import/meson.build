sources += files('chain.c', 'cue_columns.c', 'cue_sheet.c', 'designer.c', 'format.c', 'gdx.c', 'gdx_file.c',
                 'gdx_value.c', 'hge.c', 'import.c', 'pex.c', 'phrase.c', 'plist.c', 'positions.c',
                 'property_list.c', 'show.c',
                 'texture.c', 'vocabulary.c', 'xml.c')
libraries += [dependency('expat'), dependency('zlib')]
