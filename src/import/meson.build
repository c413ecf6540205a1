sources += files('cue_sheet.c', 'designer.c', 'import.c', 'pex.c', 'phrase.c', 'show.c', 'texture.c', 'vocabulary.c')
sources += files('gdx.c', 'gdx_file.c', 'gdx_value.c', 'hge.c', 'plist.c', 'property_list.c', 'xml.c')
libraries += [dependency('expat'), dependency('zlib')]
